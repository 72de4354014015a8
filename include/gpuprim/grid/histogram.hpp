#pragma once

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/histogram_tile.hpp>
#include <gpuprim/grid/detail/scratch.hpp>
#include <utility>

namespace gpuprim {

/// The values from `low` up to, but not including, `high`.
struct HistogramRange {
  double low = 0;
  double high = 256;

  HistogramRange() = default;

  template <Scalar Low, Scalar High>
  HistogramRange(Low from, High to) : low(saturate_cast<double>(from)), high(saturate_cast<double>(to)) {}
};

template <class T>
struct HistogramTuning : std::conditional_t<sizeof(T) < 4, CopyPolicy<1024, 4>, CopyPolicy<512, 2>> {};

namespace detail {

/// Memory that atomics can add to.
template <class Dst>
concept CountsInPlace = (InMemory<Dst> || is_strided_batch<Dst>) && AtomicInteger<ValueOf<Dst>>;

template <class Policy, Readable Src, CountsInPlace Dst, Executor Exec>
void countInto(const char* function, const Src& src, const Dst& counts, const EvenBins& bins, const Exec& executor) {
  // Each image takes a block of its own, which tiny ones would leave idle.
  constexpr int few_threads = 128;
  if constexpr (Batch<Src> && Policy::threads > few_threads) {
    if (std::int64_t{src.rows} * src.cols <= 64 * few_threads && countOf(src) > multiprocessors) {
      return countInto<CopyPolicy<few_threads, Policy::packets_per_thread>>(function, src, counts, bins, executor);
    }
  }
  using Body = HistogramTile<Policy, Src, Dst>;
  const PixelShares<Policy, Src> shares(function, extentOf(src));
  const bool wide = bins.count() > Body::most_bins;
  if (wide || shares.parts() > 1) launch(function, ClearTile<Dst>{counts}, executor);
  if (wide) return launch(function, WideHistogramTile<Policy, Src, Dst>(function, src, counts, bins), executor);
  launch(function, Body(src, counts, bins, shares), executor);
}

template <class Policy, Readable Src, Images Dst, Executor Exec>
void histogram(const Src& src, const Dst& dst, HistogramRange range, const Exec& executor) {
  constexpr const char* function = "gridHistogram";
  static_assert(Scalar<typename Unmasked<ValueOf<Src>>::type>,
                "gpuprim: a histogram counts one channel; pick it with channelPtr, or combine them with transformPtr");
  checkUniform<Dst>();
  checkCall<Exec, long long, Sizes::ragged>(function, src, dst, {1, dst.cols, countOf(src)});
  const double width = range.high - range.low;
  if (!(width >= 1e-290 && width <= 1e290)) {
    refuse(function, "the range is from ", range.low, " to ", range.high, ", but must be finite and not empty");
  }
  if (isEmpty(extentOf(dst))) return;
  checkApart(function, {"src", src}, {"dst", dst});

  const EvenBins bins(dst.cols, range.low, range.high);
  if constexpr (CountsInPlace<Dst>) {
    if (std::cmp_greater(std::int64_t{src.rows} * src.cols, highest<ValueOf<Dst>>)) {
      refuse(function, "src is ", src.rows, "x", src.cols, ", so dst needs counts of 64 bits");
    }
    countInto<Policy>(function, src, dst, bins, executor);
  } else {
    withScratch(function, {{"src", src}, {"dst", dst}}, executor, [&] {
      const auto counts = scratchImages<long long>(function, extentOf(dst), executor);
      countInto<Policy>(function, src, counts, bins, executor);
      copy<CopyPolicy<256, 2>>(function, counts, dst, extentOf(counts), executor);
    });
  }
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Counts the values of each image in `dst.cols` bins of equal width, into a `dst` of one row. A batch needs a batch
/// of such rows, as `splitRows(counts, count)` gives. Values outside the range, NaN and what a mask leaves out are not
/// counted. Takes a CopyPolicy.
template <
    class Policy = DefaultCopyPolicy, Readable Src, Images Dst, Executor Exec,
    class Resolved = detail::ResolvedPolicy<CopyPolicy, Policy, HistogramTuning<ValueOf<detail::PixelsOf<const Src&>>>>>
void gridHistogram(const Src& src, Dst&& dst, HistogramRange range, const Exec& executor) {
  const auto& out = detail::viewOf(dst);
  detail::withShallow("gridHistogram", detail::pixelsOf(src), {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) { detail::histogram<Resolved>(in, out, range, exec); });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
