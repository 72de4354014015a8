// Lazy sources that a body of their own stores faster than CopyTile does.
#pragma once

#include <gpuprim/grid/copy_policy.hpp>
#include <gpuprim/grid/detail/antialias_tile.hpp>
#include <gpuprim/grid/detail/enlarge_tile.hpp>
#include <gpuprim/grid/detail/resize_tile.hpp>
#include <gpuprim/grid/detail/small_copy_tile.hpp>
#include <gpuprim/grid/detail/sparse_resize_tile.hpp>
#include <gpuprim/grid/detail/transpose_tile.hpp>
#include <gpuprim/grid/detail/warp_tile.hpp>
#include <gpuprim/grid/detail/wide_area_tile.hpp>
#include <gpuprim/grid/resize_policy.hpp>
#include <gpuprim/grid/transpose_policy.hpp>
#include <gpuprim/grid/warp_policy.hpp>
#include <gpuprim/ptr2d/flip.hpp>

namespace gpuprim::detail {

// Each takes arguments that have been checked, and are not empty.

template <class Policy, Readable Warped, Images Dst, Executor Exec>
void launchWarp(const char* function, const Warped& src, const Dst& dst, const Exec& executor) {
  if constexpr (!stages_samples<Warped>) {
    launchCopy<CopyPolicy<256, 2>>(function, src, dst, executor);
  } else if (!launchIfSmall<tiny_image_pixels>(function, src, dst, executor)) {
    launch(function, WarpTile<Policy, Warped, Dst>(src, dst), executor);
  }
}

template <Readable Warped, Images Dst, Executor Exec>
  requires(stages_samples<Warped> && !Ragged<Dst>)
void launchGather(const char* function, const Warped& src, const Dst& dst, const Exec& executor) {
  using T = SampledBy<Warped>;
  // A remap keeps its places in registers, and crops are often small.
  using Policy = std::conditional_t<is_remap<Warped> || is_crops<Warped>, SmallWarpPolicy<T>,
                                    ResolvedPolicy<FilterPolicy, DefaultFilterPolicy, WarpTuning<T>>>;
  launchWarp<Policy>(function, src, dst, executor);
}

template <Readable Src, Images Dst, Executor Exec>
  requires(!Ragged<Dst> && Element<ValueOf<Src>> && !StaysInRegisters<ValueOf<Src>> && !is_masked<ValueOf<Src>>)
void launchGather(const char* function, const TransposePtr<Src>& src, const Dst& dst, const Exec& executor) {
  using Policy = ResolvedPolicy<TransposePolicy, DefaultTransposePolicy, TransposeTuning<ValueOf<Src>>>;
  launchTranspose<Policy>(function, src.inner, dst, executor);
}

template <Launchable Body, Executor Exec>
bool launchIfSuited(const char* function, const Body& body, const Exec& executor) {
  if (body.suits()) launch(function, body, executor);
  return body.suits();
}

/// Runs a blending resize in one of the bodies for few taps, and returns whether one suits it.
template <class Policy, Readable Src, class Method, Images Dst, Executor Exec>
bool launchFewTaps(const char* function, const ResizePtr<Src, Method>& result, const Dst& dst, const Exec& executor) {
  if (launchIfSuited(function, ResizeTile<Policy, Src, Method, Dst>(result, dst), executor)) return true;
  if constexpr (std::same_as<Method, Linear> && OnlyMemory<Src>) {
    return launchIfSuited(function, SparseResizeTile<Policy, Src, Dst>{result, dst}, executor);
  } else {
    return false;
  }
}

/// The means of 2x2 pixels are what Linear gives too, and its taps are known at compile time.
template <Readable Src, Images Dst, Executor Exec>
bool launchHalving(const char* function, const ResizePtr<Src, Area>& result, const Dst& dst, const Exec& executor) {
  const auto halves = [](const auto& axis, int from, int to) {
    return axis.taps() == 2 && from % 2 == 0 && from / 2 == to && axis[0].weight(0) == axis[0].weight(1);
  };
  if (!halves(result.resizer.down, result.inner.rows, result.rows) ||
      !halves(result.resizer.across, result.inner.cols, result.cols))
    return false;
  using Policy = ResolvedPolicy<ResizePolicy, DefaultResizePolicy, ResizeTuning<ValueOf<Src>, Linear>>;
  return launchFewTaps<Policy>(function, resized<Linear>(function, result.inner, result.rows, result.cols), dst,
                               executor);
}

template <class Policy, Readable Src, class Method, Images Dst, Executor Exec>
void launchResizeBody(const char* function, const ResizePtr<Src, Method>& result, const Dst& dst,
                      const Exec& executor) {
  if constexpr (is_antialiased<Method>) {
    // A tile has a thread for each run of the source's columns.
    if (result.inner.cols <= Policy::threads && launchIfSmall(function, result, dst, executor)) return;
    launch(function, AntialiasTile<Policy, Src, Method, Dst>(result, dst), executor);
  } else {
    if constexpr (std::same_as<Method, Area> && std::same_as<ChannelOf<ValueOf<Src>>, uchar>) {
      if (launchHalving(function, result, dst, executor)) return;
    }
    if constexpr (std::same_as<Method, Area>) {
      const bool tall = result.resizer.down.taps() >= 8;
      if (tall && launchWideArea(function, result, dst, 256, executor)) return;
    }
    if constexpr (std::same_as<Method, Linear>) {
      if (launchIfSmall<tiny_image_pixels>(function, result, dst, executor)) return;
      using Enlarge = EnlargeTile<Policy, Src, Dst>;
      if (Enlarge::suits(result)) return launch(function, Enlarge(result, dst), executor);
    }
    if constexpr (!Picks<Method>) {
      if (launchFewTaps<Policy>(function, result, dst, executor)) return;
    }
    if constexpr (std::same_as<Method, Area>) {
      if (launchWideArea(function, result, dst, 64, executor)) return;
    }
    using OneByOne = CopyPolicy<Policy::threads, Picks<Method> ? Policy::tile_rows : 1>;
    launchCopy<OneByOne>(function, result, dst, executor);
  }
}

template <Readable Src, class Method, Images Dst, Executor Exec>
  requires(!Ragged<Dst>)
void launchGather(const char* function, const ResizePtr<Src, Method>& src, const Dst& dst, const Exec& executor) {
  using Policy = ResolvedPolicy<ResizePolicy, DefaultResizePolicy, ResizeTuning<ValueOf<Src>, Method>>;
  launchResizeBody<Policy>(function, src, dst, executor);
}

template <class Src, class Dst, class Exec>
concept HasOwnBody = requires(const Src& src, const Dst& dst, const Exec& executor) {
  requires Ours<Src>;
  detail::launchGather("", src, dst, executor);
};

}  // namespace gpuprim::detail
