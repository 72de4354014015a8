// Between box filters or morphology and their bodies: the checks, and the choice of one launch or two.
#pragma once

#include <gpuprim/grid/detail/long_window_tile.hpp>
#include <gpuprim/grid/detail/narrow.hpp>
#include <gpuprim/grid/detail/scratch.hpp>
#include <gpuprim/grid/detail/window_tile.hpp>
#include <gpuprim/grid/window_policy.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim::detail {

inline void checkWindowSize(const char* function, int rows, int cols) {
  if (rows < 1 || cols < 1 || rows > max_window_side || cols > max_window_side) {
    refuse(function, "the size is ", rows, "x", cols, ", but each side must be from 1 to ", max_window_side);
  }
}

// Below, a `window` is the rectangle that the result at (0, 0) is made of.

template <Images P>
Rect reachOf(Rect window, const P& images) {
  return {window.x, window.y, images.cols + window.width - 1, images.rows + window.height - 1};
}

/// Checks a call. Unless it has nothing to do, calls `run(source, executor)` with a source of the values of `src`.
template <class Result, Readable Src, Images Dst, Executor Exec, class Run>
void withWindowChecks(const char* function, const Src& src, const Dst& dst, Rect window, const Exec& executor,
                      const Run& run) {
  static_assert(Bordered<Src>, "gpuprim: a window needs a border; wrap the source, as in brdReplicate(src)");
  withShallow<true>(function, src, {{"dst", dst}}, executor, [&](const auto& in, const Exec& exec) {
    checkCall<Exec, Result, Sizes::ragged>(function, in, dst, extentOf(in));
    if (isEmpty(extentOf(dst))) return;
    checkApart(function, {"src", in, reachOf(window, in)}, {"dst", dst});
    run(in, exec);
  });
}

/// As withFittingTile. Each narrow tile repeats the halo, so a wide window counts against them.
template <class Policy, Images P, class Run>
void withTileForWindow(const P& images, Rect window, const Run& run) {
  const int cols = lesser(int{images.cols}, Policy::tile_cols) + window.width / 2;
  withFittingTile<Policy, WindowPolicy<32, Policy::tile_rows>, P>(images.cols <= 32 ? images.cols : cols, run);
}

template <class Layout>
Layout layoutFor(Rect window) {
  return {window.height, window.width, -window.x & (Layout::granule - 1)};
}

/// `Slabs` is any list that can be made of one.
template <class Policy, class Slabs, class Rule, Readable Src, Images Dst, Executor Exec>
void foldRectangle(const char* function, const Src& src, const Dst& dst, const Rule& rule, Rect window,
                   const Exec& executor) {
  using Body = WindowTile<Policy, Rule, Slabs, Src, Dst>;
  auto layout = layoutFor<typename Body::Layout>(window);
  if (layout.fit()) {
    const Slab whole{static_cast<short>(window.y),      static_cast<short>(window.x),    0, 0,
                     static_cast<uchar>(window.height), static_cast<uchar>(window.width)};
    return launch(function, Body{src, dst, rule, layout, Slabs::of(whole)}, executor);
  }
  using Keep = KeepFolds<typename Rule::Long, channel_count<ValueOf<Src>>>;
  const Rect reach = reachOf(window, src);
  withScratch(function, {{"src", src, reach}, {"dst", dst}}, executor, [&] {
    auto turned = scratchImages<typename Keep::Result>(function, {reach.width, dst.rows, countOf(dst)}, executor);
    using Turned = decltype(turned);
    using FirstPass = LongWindowTile<Keep, Src, Turned, decltype(rule.weight())>;
    launch(function, FirstPass{src, turned, {}, window.y, window.x, window.height, rule.weight()}, executor);
    launch(function, LongWindowTile<Rule, Turned, Dst>{turned, dst, rule, 0, 0, window.width}, executor);
  });
}

}  // namespace gpuprim::detail
