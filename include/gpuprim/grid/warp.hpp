#pragma once

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/warp_tile.hpp>
#include <gpuprim/grid/filter_policy.hpp>
#include <gpuprim/ptr2d/warp.hpp>

namespace gpuprim {

/// T is the type of the source's values. Larger ones get smaller tiles, so that a turned one fits shared memory.
template <class T>
struct WarpTuning : std::conditional_t<sizeof(T) <= 4, FilterPolicy<32, 32, 2>, FilterPolicy<32, 16, 1>> {};

namespace detail {

template <class S>
struct SampledValue {
  using type = ValueOf<WarpPtr<S, AffineMap>>;
};

template <Readable Src, class Rule>
struct SampledValue<InterPtr<Src, Rule>> {
  using type = ValueOf<Src>;
};

template <class Policy, Sampler S, Images Dst>
auto warpBody(const WarpPtr<S, AffineMap>& warped, const Dst& dst) {
  return CopyTile<CopyPolicy<256, 2>, WarpPtr<S, AffineMap>, Dst>(warped, dst);
}

template <class Policy, Readable Src, FixedReach Rule, Images Dst>
  requires Pixel<ValueOf<Src>>
auto warpBody(const WarpPtr<InterPtr<Src, Rule>, AffineMap>& warped, const Dst& dst) {
  return WarpTile<Policy, Src, Rule, Dst>(warped, dst);
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Stores `warpAffinePtr(sampler, toSource, dst.rows, dst.cols)`, faster than gridCopy does. Takes a FilterPolicy.
template <
    class Policy = DefaultFilterPolicy, Sampler S, Images Dst, Executor Exec,
    class Resolved = detail::ResolvedPolicy<FilterPolicy, Policy, WarpTuning<typename detail::SampledValue<S>::type>>>
void gridWarpAffine(const S& sampler, Dst&& dst, const Affine& toSource, const Exec& executor) {
  constexpr const char* function = "gridWarpAffine";
  const auto out = detail::withDepthOf<WarpPtr<S, detail::AffineMap>>(dst);
  const WarpPtr<S, detail::AffineMap> warped(sampler, {function, toSource, out.rows, out.cols},
                                             detail::warpedExtent(function, sampler, out.rows, out.cols));
  detail::withShallow(function, warped, {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) {
                        detail::checkCall<Exec, ValueOf<decltype(warped)>>(function, in, out, detail::extentOf(in));
                        if (detail::isEmpty(detail::extentOf(out))) return;
                        detail::checkApart(function, {"src", in}, {"dst", out});
                        detail::launch(function, detail::warpBody<Resolved>(in, out), exec);
                      });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
