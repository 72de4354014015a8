#pragma once

#include <gpuprim/grid/detail/window_call.hpp>

namespace gpuprim {

GPUPRIM_PER_BUILD_BEGIN

/// `dst(y, x)` is the mean of the `rows` x `cols` pixels from `src(y - rows / 2, x - cols / 2)` on, as cv::blur's is.
/// Integers are summed exactly. `src` needs a border, and must not overlap `dst`.
template <class Policy = DefaultWindowPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<WindowPolicy, Policy, BoxFilterTuning<ValueOf<Src>>>>
void gridBoxFilter(const Src& src, Dst&& dst, int rows, int cols, const Exec& executor) {
  constexpr const char* function = "gridBoxFilter";
  static_assert(Pixel<ValueOf<Src>>, "gpuprim: a box filter reads pixels; combine a zip with transformPtr");
  using Rule = detail::MeanRule<ValueOf<Src>>;
  detail::checkWindowSize(function, rows, cols);
  const Rect window{-(cols / 2), -(rows / 2), cols, rows};
  const auto out = detail::withDepthOf<Src, true>(dst, detail::depthOf(src));
  detail::withWindowChecks<typename Rule::Result>(
      function, detail::viewOf(src), out, window, detail::canonical(executor), [&](const auto& in, const auto& exec) {
        detail::withTileForWindow<Resolved>(in, window, [&](auto policy) {
          detail::foldRectangle<decltype(policy), detail::OneSlab>(function, in, out, Rule(rows * cols), window, exec);
        });
      });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
