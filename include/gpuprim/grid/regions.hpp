// Statistics of the regions of an image of labels.
#pragma once

#include <gpuprim/grid/detail/list_call.hpp>
#include <gpuprim/grid/detail/region_tile.hpp>
#include <gpuprim/ptr2d/zip.hpp>

namespace gpuprim {

template <class T>
struct RegionTuning : CopyPolicy<256, 8> {};

namespace detail {

template <class Reducer, class T>
auto regionStatistic() {
  static_assert(!is_masked<T>, "gpuprim: to leave pixels out, clear their labels, as in select(mask, labels, 0)");
  static_assert(Scalar<T> && sizeof(T) <= 4,
                "gpuprim: reduce one channel of at most 32 bits by region; use channelPtr or castPtr<float>");
  if constexpr (!std::same_as<Reducer, Sum>) {
    static_assert(std::same_as<Reducer, Min> || std::same_as<Reducer, Max>,
                  "gpuprim: reduce regions with Sum, Min or Max; a mean is the sum over gridRegionStats's area");
    return RegionExtreme<T, std::same_as<Reducer, Max>>{};
  } else if constexpr (std::integral<T>) {
    return RegionIntegerSum<T>{};
  } else {
    return RegionRealSum<T>{};
  }
}

template <class Policy, class Statistic, Readable Labels, Readable Values, Images Dst, Executor Exec>
void reduceRegions(const char* function, const Labels& labels, const Values& values, const Dst& dst,
                   const Exec& outer) {
  static_assert(std::integral<ValueOf<Labels>>,
                "gpuprim: labels are integers with one channel; in place of a mask, write select(mask, labels, 0)");
  const auto both = pointwise(function, Zip{}, labels, values);
  withShallow(function, both, {{"dst", dst}}, outer, [&]<class Src>(const Src& src, const Exec& executor) {
    const Extent results{1, dst.cols, countOf(src)};
    checkCall<Exec, decltype(Statistic{}.result())>(function, src, dst, results);
    checkPixelCount(function, extentOf(src));
    if (isEmpty(results)) return;
    checkApart(function, {"src", src}, {"dst", dst});
    withScratch(function, {{"src", src}, {"dst", dst}}, executor, [&] {
      const auto totals = scratchRows<Statistic>(function, results.count, results.cols, executor);
      launch(function, RegionStartTile<Statistic>{totals}, executor);
      if (!isEmpty(extentOf(src))) launch(function, RegionTile<Policy, Statistic, Src>{src, totals}, executor);
      launch(function, RegionResultTile<Statistic, Dst>{{totals}, dst}, executor);
    });
  });
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Stores the Region of label `i + 1` in column `i` of `regions`, which is one row. Other labels are left out. Takes a
/// CopyPolicy.
template <class Policy = DefaultCopyPolicy, Readable Labels, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<CopyPolicy, Policy, RegionTuning<ValueOf<Labels>>>>
void gridRegionStats(const Labels& labels, Dst&& regions, const Exec& executor) {
  detail::reduceRegions<Resolved, detail::RegionShape>("gridRegionStats", detail::pixelsOf(labels),
                                                       constantPtr(0, labels.rows, labels.cols),
                                                       detail::viewOf(regions), detail::canonical(executor));
}

/// The same with the `Sum{}`, `Min{}` or `Max{}` of each region's values in `src`.
template <class Policy = DefaultCopyPolicy, Readable Labels, Readable Src, Images Dst, class Reducer, Executor Exec,
          class Resolved = detail::ResolvedPolicy<CopyPolicy, Policy, RegionTuning<ValueOf<Labels>>>>
void gridReduceRegions(const Labels& labels, const Src& src, Dst&& dst, const Reducer& /*reducer*/,
                       const Exec& executor) {
  using Statistic = decltype(detail::regionStatistic<Reducer, ValueOf<Src>>());
  detail::reduceRegions<Resolved, Statistic>("gridReduceRegions", detail::pixelsOf(labels), detail::viewOf(src),
                                             detail::viewOf(dst), detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
