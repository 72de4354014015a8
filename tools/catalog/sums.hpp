// Reductions, integrals and histograms.
#pragma once

#include <gpuprim/grid/histogram.hpp>
#include <gpuprim/grid/integral.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/transform.hpp>
#include <limits>

#include "catalog/entry.hpp"

namespace catalog {

template <Pixel T>
using Total = MakeVec<std::conditional_t<std::integral<ChannelOf<T>>, int, ChannelOf<T>>, channel_count<T>>;

template <Pixel T, class Reducer = Sum>
struct Summing : Entry<T> {
  using Result = std::conditional_t<std::same_as<Reducer, MeanStdDev>, MeanAndDeviation<channel_count<T>>, Total<T>>;
  /// The policy decides the order of a float sum.
  static constexpr double tolerance = std::integral<ChannelOf<T>> ? 0 : 1e-5;
};

/// One list of results, which gridReduce wants, from a batch that has an image for each.
template <Images Dst>
decltype(auto) asList(Dst& results) {
  if constexpr (InMemory<Dst>) {
    return results;
  } else {
    return PtrStepSz(results.count * results.rows, results.cols, results.first.data, results.stride);
  }
}

template <Pixel T>
using AlongPolicies = ForScalars<T, PolicyGrid<ReducePolicy, Choices<128, 512>, Choices<4, 8>>>;

template <Pixel T, class Reducer = Sum>
struct Reduce : Summing<T, Reducer> {
  static constexpr const char* name = "reduce";
  using Trait = ReduceTuning<T>;
  using Candidates = AlongPolicies<T>;

  static Size resultSize(Size /*src*/) { return {1, 1}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridReduce<Policy...>(src, asList(dst), Reducer{}, exec);
  }
};

/// Makes one number of a result that has several.
struct Digest {
  GPUPRIM_HD double operator()(const MeanAndDeviation<>& moments) const { return moments.mean + moments.deviation; }

  template <Scalar T>
  GPUPRIM_HD float operator()(const Extremes<T>& found) const {
    return static_cast<float>(found.max.value - found.min.value) + static_cast<float>(found.min.y + found.max.x);
  }
};

/// A short form of gridReduce.
template <Scalar T, class Call>
struct ShortForm : Entry<T> {
  const char* name;
  double emptyResult;
  Call form;
  using Result = float;

  std::optional<double> ofNothing() const { return emptyResult; }
  static Size resultSize(Size /*src*/) { return {1, 1}; }

  void call(const auto& src, auto& dst, const auto& exec) const { form(src, asList(dst), exec); }
};

template <Scalar T>
void shortForms(const auto& visit) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const auto add = [&](const char* name, double ofNothing, auto form) {
    visit(ShortForm<T, decltype(form)>{{}, name, ofNothing, form});
  };
  add("sum", 0, [](auto& src, auto&& dst, auto exec) { gridCalcSum(src, dst, exec); });
  add("squared-norm", 0, [](auto& src, auto&& dst, auto exec) { gridSquaredNorm(src, dst, exec); });
  add("count", 0, [](auto& src, auto&& dst, auto exec) { gridCountNonZero(src, dst, exec); });
  add("minimum", nan, [](auto& src, auto&& dst, auto exec) { gridFindMinVal(src, dst, exec); });
  add("maximum", nan, [](auto& src, auto&& dst, auto exec) { gridFindMaxVal(src, dst, exec); });
  add("moments", nan, [](auto& src, auto&& dst, auto exec) { gridMeanStdDev(src, onStore(dst, Digest{}), exec); });
  add("locations", nan, [](auto& src, auto&& dst, auto exec) { gridMinMaxLoc(src, onStore(dst, Digest{}), exec); });
}

template <Pixel T>
struct ReduceToColumn : Summing<T> {
  static constexpr const char* name = "reduce-to-column";
  using Trait = ReduceToColumnTuning<T>;
  using Candidates = AlongPolicies<T>;

  static Size resultSize(Size src) { return {src.rows, 1}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridReduceToColumn<Policy...>(src, dst, Sum{}, exec);
  }
};

template <Pixel T, class Reducer>
struct ReduceToRow : Summing<T, Reducer> {
  static constexpr const char* name = "reduce-to-row";
  using Trait = ReduceToRowTuning<T>;
  using Candidates = ForScalars<T, PolicyGrid<ReduceAcrossPolicy, Choices<16, 32>, Choices<4, 16>, Choices<8>>>;

  static Size resultSize(Size src) { return {1, src.cols}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridReduceToRow<Policy...>(src, dst, Reducer{}, exec);
  }
};

/// One image is cut into planes. In a batch, each result has one plane.
template <Pixel T, class Reducer>
struct ReducePlanes : Summing<T, Reducer> {
  static constexpr const char* name = "reduce-planes";
  static constexpr int planes = 44;
  using Trait = ReducePlanesTuning<T>;
  using Candidates = ForScalars<T, PolicyGrid<ReduceAcrossPolicy, Choices<32, 128>, Choices<1, 4>, Choices<8>>>;

  static Sizes jobSizes(Size image) {
    const int rows = (image.rows + planes - 1) / planes;
    return {{planes * rows, image.cols}, {rows, image.cols}};
  }

  template <class... Policy, Images Src>
  void call(const Src& src, auto& dst, const auto& exec) const {
    if constexpr (InMemory<Src>) {
      gridReducePlanes<Policy...>(splitRows(src, planes), dst, Reducer{}, exec);
    } else {
      gridReducePlanes<Policy...>(src, dst, Reducer{}, exec);
    }
  }
};

template <Pixel T>
struct Integral : Summing<T> {
  static constexpr const char* name = "integral";
  using Trait = IntegralTuning<Total<T>>;
  using Candidates = ForScalars<T, PolicyGrid<IntegralPolicy, Choices<128, 512>, Choices<6, 12>>>;

  static Size resultSize(Size src) { return {src.rows + 1, src.cols + 1}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridIntegral<Policy...>(src, dst, exec);
  }
};

template <Scalar T>
struct Histogram : Entry<T> {
  static constexpr const char* name = "histogram";
  using Result = int;
  using Trait = HistogramTuning<T>;
  using Candidates = PolicyGrid<CopyPolicy, Choices<512, 1024>, Choices<2, 8>>;

  int bins;
  HistogramRange range;

  Size resultSize(Size /*src*/) const { return {1, bins}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridHistogram<Policy...>(src, dst, range, exec);
  }
};

template <Pixel T, Purpose For>
void sums(const auto& visit) {
  // This reducer has the largest state.
  using Reducer = std::conditional_t<For == Purpose::toolchains, MeanStdDev, Sum>;
  visit(Reduce<T, Reducer>{});
  visit(ReduceToColumn<T>{});
  visit(ReduceToRow<T, Reducer>{});
  visit(ReducePlanes<T, Reducer>{});
  visit(Integral<T>{});
  if constexpr (once<T, For>) shortForms<T>(visit);
  if constexpr (Scalar<T> && For == Purpose::conformance) visit(Histogram<T>{{}, 5, {0, 10}});
  if constexpr (Scalar<T> && For == Purpose::tuning) visit(Histogram<T>{{}, 256, {0, std::integral<T> ? 256 : 1}});
  if constexpr (once<T, For> && For == Purpose::toolchains) {
    // Past the most bins that fit into shared memory.
    for (int bins = 1; bins <= 65536; bins *= 2) visit(Histogram<T>{{}, bins, {}});
  }
}

}  // namespace catalog
