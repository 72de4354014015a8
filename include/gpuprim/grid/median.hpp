#pragma once

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/counting_median_tile.hpp>
#include <gpuprim/grid/detail/selection_tile.hpp>
#include <gpuprim/grid/neighborhood.hpp>

namespace gpuprim {

/// The largest size of a median of pixels of T.
template <Pixel T>
inline constexpr int max_median_size = sizeof(ChannelOf<T>) == 1 ? 63 : 7;

template <class T>
struct MedianTuning : std::conditional_t<sizeof(T) == 1, NeighborhoodPolicy<256, 16, 8, 4>,
                                         NeighborhoodPolicy<(sizeof(T) <= 8 ? 128 : 32), 16, 4, 4>> {};

namespace detail {

template <class Policy, Readable Src, Images Dst, Executor Exec>
void median(const Src& src, const Dst& dst, int size, const Exec& executor) {
  constexpr const char* function = "gridMedian";
  using T = ValueOf<Src>;
  static_assert(Bordered<Src>, "gpuprim: a median needs a border; wrap the source, as in brdReplicate(src)");
  static_assert(Pixel<T> && !ComplexLike<T>,
                "gpuprim: a median reads pixels of real numbers; combine a zip with transformPtr");
  if (size < 1 || size % 2 == 0 || size > max_median_size<T>) {
    refuse(function, "size is ", size, ", but must be odd and from 1 to ", max_median_size<T>, " for channels of ",
           8 * sizeof(ChannelOf<T>), " bits",
           std::same_as<T, PixelOf<Src>> ? "" : "; round filtered or resized bytes with castPtr");
  }
  checkCall<Exec, T, Sizes::ragged>(function, src, dst, extentOf(src));
  if (size == 1) return copy<CopyPolicy<256, 2>>(function, src, dst, extentOf(src), executor);
  if (size <= 5) {
    return withFittingTile<Policy, NeighborhoodPolicy<32, 32, 4, 4>, Src>(
        src.cols, [&]<class Fitting>(Fitting /*policy*/) {
          if (size == 3) return tiles(function, src, dst, SelectionTile<Fitting, T, SelectMedian<3>>{}, executor);
          tiles(function, src, dst, SelectionTile<Fitting, T, SelectMedian<5>>{}, executor);
        });
  }
  // More columns would only repeat its long code.
  using Narrow = NeighborhoodPolicy<lesser(Policy::tile_cols, 128), Policy::tile_rows, 4, Policy::rows_per_thread>;
  if (size == 7) return tiles(function, src, dst, SelectionTile<Narrow, T, SelectMedian<7>>{}, executor);
  if constexpr (sizeof(ChannelOf<T>) == 1) {
    if (size * size < 256) return tiles(function, src, dst, CountingMedianTile<T, 8>{size}, executor);
    tiles(function, src, dst, CountingMedianTile<T, 16>{size}, executor);
  }
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// `dst(y, x)` is the median of the `size` x `size` pixels around `src(y, x)`, channel by channel: with brdReplicate,
/// cv::medianBlur. `src` needs a border, and must not overlap `dst`. Takes a NeighborhoodPolicy.
template <class Policy = DefaultNeighborhoodPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<NeighborhoodPolicy, Policy, MedianTuning<ValueOf<Src>>>>
void gridMedian(const Src& src, Dst&& dst, int size, const Exec& executor) {
  const auto out = detail::withDepthOf<Src>(dst, detail::depthOf(src));
  detail::withShallow<true>("gridMedian", detail::viewOf(src), {{"dst", out}}, detail::canonical(executor),
                            [&](const auto& in, const auto& exec) { detail::median<Resolved>(in, out, size, exec); });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
