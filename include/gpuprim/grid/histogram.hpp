#pragma once

#include <gpuprim/functional/reducers.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/histogram_tile.hpp>
#include <gpuprim/grid/detail/reduce_across_tile.hpp>
#include <gpuprim/grid/detail/scratch_images.hpp>
#include <gpuprim/grid/reduce_policy.hpp>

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
struct HistogramTuning : CopyPolicy<1024, 2> {};

namespace detail {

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
  checkApart(function, {"src"}, src, wholeOf(src), dst);

  const auto run = [&](const auto& body) { launch(function, body, body.grid(), executor); };
  const EvenBins bins(dst.cols, range.low, range.high);
  const PixelShares<Policy, Src> shares(extentOf(src));
  if (bins.count() > HistogramTile<Policy, Src, Dst>::most_bins) {
    return withScratchImages<long long>(
        function, src, wholeOf(src), dst, extentOf(dst), executor, [&](const auto& counts) {
          copy<CopyPolicy<256, 2>>(function, constantPtr(0LL, 1, dst.cols), counts, extentOf(counts), executor);
          run(WideHistogramTile<Policy, Src>{src, counts, bins, shares});
          copy<CopyPolicy<256, 2>>(function, counts, dst, extentOf(counts), executor);
        });
  }
  if (shares.parts() == 1) return run(HistogramTile<Policy, Src, Dst>(src, dst, bins, shares));

  using Parts = BatchPtr<PtrStepSz<unsigned>>;
  const Extent extent{shares.parts(), dst.cols, countOf(src)};
  withScratchImages<unsigned>(function, src, wholeOf(src), dst, extent, executor, [&](const Parts& parts) {
    run(HistogramTile<Policy, Src, Parts>(src, parts, bins, shares));
    run(ReduceAcrossTile<ReduceAcrossPolicy<2, 16, 9>, Layers::rows, Parts, SumOf<unsigned>, Dst>(parts, {}, dst,
                                                                                                  parts.rows, 1));
  });
}

}  // namespace detail

/// Counts the values of each image in `dst.cols` bins of equal width, into a `dst` of one row. Values outside the
/// range, NaN and what a mask leaves out are not counted. Takes a CopyPolicy.
template <class Policy = DefaultCopyPolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = decltype(detail::resolveCopyPolicy<Policy, HistogramTuning<ValueOf<Src>>>())>
void gridHistogram(const Src& src, Dst&& dst, HistogramRange range, const Exec& executor) {
  detail::histogram<Resolved>(detail::viewOf(src), detail::viewOf(dst), range, detail::canonical(executor));
}

}  // namespace gpuprim
