#pragma once

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/antialias_tile.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/resize_tile.hpp>
#include <gpuprim/grid/detail/wide_area_tile.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/ptr2d/resize.hpp>

namespace gpuprim {

/// A block makes `tile_rows` rows of the result from a run of the source's columns, a packet of them to each thread.
template <int Threads, int TileRows>
struct ResizePolicy {
  static_assert(Threads >= 1 && Threads <= detail::max_block_threads, "gpuprim: choose threads from 1 to 1024");
  static_assert(TileRows >= 1 && TileRows <= 8, "gpuprim: choose tile_rows from 1 to 8");

  static constexpr int threads = Threads;
  static constexpr int tile_rows = TileRows;
};

/// Stands for ResizeTuning of the source's value type and the method.
struct DefaultResizePolicy {};
GPUPRIM_POLICY_FAMILY(ResizePolicy, DefaultResizePolicy, threads, tile_rows);

template <class T, class Method>
struct ResizeTuning {
  static constexpr int threads = (sizeof(T) == 1 || sizeof(T) == 3) && std::same_as<Method, Linear> ? 256 : 128;
  static constexpr int tile_rows = sizeof(T) == 3 && std::same_as<Method, Linear> ? 3
                                   : sizeof(T) == 1 && std::same_as<Method, Area> ? 4
                                                                                  : 2;
};

template <class T, class Method>
struct ResizeTuning<T, Antialiased<Method>> : ResizePolicy<128, (sizeof(T) == 1 ? 4 : 2)> {};

namespace detail {

template <class Policy, Readable Src, class Method, Images Dst, Executor Exec>
void launchResize(const char* function, const ResizePtr<Src, Method>& result, const Dst& dst, const Exec& executor) {
  using Resized = ResizePtr<Src, Method>;
  checkUniform<Dst>();
  checkCall<Exec, ValueOf<Resized>, Sizes::ragged>(function, result, dst, extentOf(result));
  if (isEmpty(extentOf(dst))) return;
  checkApart(function, {"src", result.inner}, {"dst", dst});

  if constexpr (is_antialiased<Method>) {
    launch(function, AntialiasTile<Policy, Src, Method, Dst>(result, dst), executor);
  } else {
    if constexpr (!Picks<Method>) {
      const ResizeTile<Policy, Src, Method, Dst> tile(result, dst);
      if (tile.suits()) return launch(function, tile, executor);
    }
    if constexpr (std::same_as<Method, Area>) {
      using Wide = WideAreaTile<Src, Dst>;
      if (result.resizer.across.taps() >= Wide::fewest_columns) return launch(function, Wide{result, dst}, executor);
    }
    using OneByOne = CopyPolicy<Policy::threads, Picks<Method> ? Policy::tile_rows : 1>;
    launch(function, CopyTile<OneByOne, Resized, Dst>(result, dst), executor);
  }
}

template <class Policy, Readable Src, class Method, Images Dst, Executor Exec>
void resize(const ResizePtr<Src, Method>& result, Dst& dst, const Exec& executor) {
  constexpr const char* function = "gridResize";
  const auto out = withDepthOf<ResizePtr<Src, Method>>(dst, depthOf(result.inner));
  withShallow(function, result.inner, {{"dst", out}}, executor, [&]<class In>(const In& in, const Exec& exec) {
    launchResize<Policy>(function, ResizePtr<In, Method>(in, result.rows, result.cols, result.resizer), out, exec);
  });
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Resizes `src` to the size of `dst`, which must not overlap it. The bits are those of `resizePtr`.
template <class Policy = DefaultResizePolicy, Readable Src, Images Dst, ResizeMethod<ValueOf<Src>> Method,
          Executor Exec,
          class Resolved = detail::ResolvedPolicy<ResizePolicy, Policy, ResizeTuning<ValueOf<Src>, Method>>>
void gridResize(const Src& src, Dst&& dst, Method /*method*/, const Exec& executor) {
  if constexpr (detail::NeedsSampler<Src, Method>) {
    detail::checkUniform<Dst>();
    const auto result = detail::stretched<Method>("gridResize", src, dst.rows, dst.cols);
    // Each thread reads and checks its item's view, so it should make several results.
    detail::copy<CopyPolicy<Resolved::threads, 2 * Resolved::tile_rows>>(
        "gridResize", result, detail::withDepthOf<decltype(result)>(dst), detail::extentOf(result),
        detail::canonical(executor));
  } else {
    detail::checkArgument("gridResize", "dst", detail::viewOf(dst));
    detail::resize<Resolved>(detail::resized<Method>("gridResize", detail::viewOf(src), dst.rows, dst.cols), dst,
                             detail::canonical(executor));
  }
}

/// The same by `factors`, which must give the size of `dst`.
template <class Policy = DefaultResizePolicy, Readable Src, Images Dst, ResizeMethod<ValueOf<Src>> Method,
          Executor Exec,
          class Resolved = detail::ResolvedPolicy<ResizePolicy, Policy, ResizeTuning<ValueOf<Src>, Method>>>
void gridResize(const Src& src, Dst&& dst, ResizeFactors factors, Method /*method*/, const Exec& executor) {
  detail::resize<Resolved>(detail::resized<Method>("gridResize", detail::viewOf(src), factors), dst,
                           detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
