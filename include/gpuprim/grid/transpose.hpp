#pragma once

#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/transpose_tile.hpp>
#include <gpuprim/grid/transpose_policy.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {

namespace detail {

template <class Policy, Readable Src, Images Dst, Executor Exec>
void transpose(const Src& src, const Dst& dst, const Exec& executor) {
  constexpr const char* function = "gridTranspose";
  const Extent result{src.cols, src.rows, countOf(src)};
  checkCall<Exec, ValueOf<Src>, Sizes::ragged>(function, src, dst, result);
  if (isEmpty(result)) return;
  checkApart(function, {"src", src}, {"dst", dst});
  launchTranspose<Policy>(function, src, dst, executor);
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// `dst(x, y) = saturate_cast(src(y, x))`, for any trivially copyable element. `dst` must not overlap `src`.
template <class Policy = DefaultTransposePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<TransposePolicy, Policy, TransposeTuning<ValueOf<Src>>>>
void gridTranspose(const Src& src, Dst&& dst, const Exec& executor) {
  const auto out = detail::withDepthOf<Src>(dst, detail::depthOf(src));
  detail::withShallow("gridTranspose", detail::viewOf(src), {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) { detail::transpose<Resolved>(in, out, exec); });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
