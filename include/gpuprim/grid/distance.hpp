#pragma once

#include <gpuprim/grid/detail/distance_tile.hpp>
#include <gpuprim/grid/detail/list_call.hpp>
#include <gpuprim/ptr2d/zip.hpp>

namespace gpuprim {

/// A block of `threads` threads finishes whole rows. A thread searches once for each `cols_per_thread` results.
template <int Threads, int ColsPerThread>
struct DistancePolicy {
  static_assert(Threads >= 32 && Threads <= 256 && Threads % 32 == 0,
                "gpuprim: choose a multiple of 32, up to 256, for threads");
  static_assert(ColsPerThread >= 1 && 32 % ColsPerThread == 0,
                "gpuprim: choose a power of two up to 32 cols_per_thread");

  static constexpr int threads = Threads;
  static constexpr int cols_per_thread = ColsPerThread;
};

/// Stands for DistanceTuning of the source's value type.
struct DefaultDistancePolicy {};
GPUPRIM_POLICY_FAMILY(DistancePolicy, DefaultDistancePolicy, threads, cols_per_thread);

template <class T>
struct DistanceTuning : DistancePolicy<128, 32> {};

namespace detail {

template <class Policy, Readable Src>
using DistancePolicyFor = ResolvedPolicy<DistancePolicy, Policy, DistanceTuning<PixelOf<Src>>>;

/// Roots are taken in double for a destination that holds more digits than a float.
template <Images Dst, class Held = typename Stored<ItemOf<Dst>, float>::type>
using DistanceIn = std::conditional_t<std::same_as<Held, float> || sizeof(Held) < 4, float, double>;

template <class Policy, std::floating_point Real, bool WithNearest, Readable Src, Images Dst, Executor Exec>
void measureDistances(const char* function, const Src& mask, const Dst& dst, const Exec& executor) {
  const Extent extent = extentOf(mask);
  checkMask<Src>();
  checkCall<Exec, std::conditional_t<WithNearest, Zipped<Real, Point>, Real>>(function, mask, dst, extent);
  checkPixelCount(function, extent);
  if (isEmpty(extent)) return;
  checkApart(function, {"src", mask}, {"dst", dst});
  withScratch(function, {{"src", mask}, {"dst", dst}}, executor, [&] {
    const Extent bands{divideUp(extent.rows, word_bits), extent.cols, extent.count};
    const ColumnZeros zeros{scratchImages<unsigned>(function, bands, executor),
                            scratchImages<int>(function, bands, executor),
                            scratchImages<int>(function, bands, executor)};
    launch(function, BandZerosTile<Src>{mask, zeros}, executor);
    launch(function, CarryZerosTile{zeros}, executor);
    DistanceTile<Policy, Real, WithNearest, Dst> rows{zeros, dst};
    if (rows.spills()) {
      rows.spill = scratchImages<Array<int, Envelope::ints_per_word>>(
          function, {extent.rows, rows.blockWords(), extent.count}, executor);
    }
    launch(function, rows, executor);
  });
}

template <class Policy, std::floating_point Real, bool WithNearest, Readable Src, Images Dst, Executor Exec>
void distanceTransform(const Src& mask, const Dst& dst, const Exec& executor) {
  constexpr const char* function = "gridDistanceTransform";
  withShallow(function, mask, {{"dst", dst}}, executor, [&](const auto& in, const Exec& exec) {
    measureDistances<Policy, Real, WithNearest>(function, in, dst, exec);
  });
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Stores the exact Euclidean distance from each pixel to the nearest that is zero, or infinity if the image has none.
template <class Policy = DefaultDistancePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::DistancePolicyFor<Policy, Src>>
void gridDistanceTransform(const Src& mask, Dst&& dst, const Exec& executor) {
  detail::distanceTransform<Resolved, detail::DistanceIn<Dst>, false>(detail::pixelsOf(mask), detail::viewOf(dst),
                                                                      detail::canonical(executor));
}

/// Also stores the Point of that zero: among equals the leftmost, and then the upper; (-1, -1) if there is none.
template <class Policy = DefaultDistancePolicy, Readable Src, Images Dst, Images Nearest, Executor Exec,
          class Resolved = detail::DistancePolicyFor<Policy, Src>>
void gridDistanceTransform(const Src& mask, Dst&& dst, Nearest&& nearest, const Exec& executor) {
  detail::distanceTransform<Resolved, detail::DistanceIn<Dst>, true>(detail::pixelsOf(mask), zipPtr(dst, nearest),
                                                                     detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
