#pragma once

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/warp_tile.hpp>
#include <gpuprim/grid/warp_policy.hpp>
#include <gpuprim/ptr2d/warp.hpp>

namespace gpuprim {

namespace detail {

template <class S>
struct SampledValue {
  using type = ValueOf<WarpPtr<S, AffineMap>>;
};

template <Readable Src, class Rule>
struct SampledValue<InterPtr<Src, Rule>> {
  using type = ValueOf<Src>;
};

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Stores `warpAffinePtr(sampler, toSource, dst.rows, dst.cols)`. Takes a FilterPolicy.
template <
    class Policy = DefaultFilterPolicy, Sampler S, Images Dst, Executor Exec,
    class Resolved = detail::ResolvedPolicy<FilterPolicy, Policy, WarpTuning<typename detail::SampledValue<S>::type>>>
void gridWarpAffine(const S& sampler, Dst&& dst, const Affine& toSource, const Exec& executor) {
  constexpr const char* function = "gridWarpAffine";
  const WarpPtr<S, detail::AffineMap> warped(sampler, {function, toSource, dst.rows, dst.cols},
                                             detail::warpedExtent(function, sampler, dst.rows, dst.cols));
  const auto out = detail::withDepthOf<decltype(warped)>(dst, detail::depthOf(warped));
  detail::withShallow(function, warped, {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) {
                        detail::checkCall<Exec, ValueOf<decltype(warped)>>(function, in, out, detail::extentOf(in));
                        if (detail::isEmpty(detail::extentOf(out))) return;
                        detail::checkApart(function, {"src", in}, {"dst", out});
                        detail::launchWarp<Resolved>(function, in, out, exec);
                      });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
