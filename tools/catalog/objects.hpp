// Lists, labels, statistics of regions, distances and edges.
#pragma once

#include <algorithm>
#include <gpuprim/grid/canny.hpp>
#include <gpuprim/grid/distance.hpp>
#include <gpuprim/grid/largest.hpp>
#include <gpuprim/grid/list.hpp>
#include <gpuprim/grid/regions.hpp>
#include <gpuprim/ptr2d/expression.hpp>
#include <gpuprim/ptr2d/function.hpp>

#include "catalog/entry.hpp"

namespace catalog {

struct Discard {
  GPUPRIM_HD void operator()(int /*item*/, int /*y*/, int /*x*/, int /*count*/) const {}
};

/// An entry has one result, so its counts go nowhere.
template <Images Src>
auto noCounts(const Src& src) {
  if constexpr (Batch<Src>) {
    return functionPtr(Discard{}, 1, 1, src.count);
  } else {
    return functionPtr(Discard{}, 1, 1);
  }
}

/// Makes one number of an entry of a list.
struct EntryDigest {
  GPUPRIM_HD int operator()(Point point) const { return point.x + 3 * point.y; }
  GPUPRIM_HD int operator()(const Region& region) const { return region.area + region.box.x + region.box.height; }

  template <Scalar T>
  GPUPRIM_HD int operator()(const Extremum<T>& found) const {
    return saturate_cast<int>(found.value) + found.x + 3 * found.y;
  }
};

struct Checkerboard {
  GPUPRIM_HD bool operator()(Point point) const { return (point.x + point.y) % 2 == 0; }
};

template <Scalar T>
struct OfMask : Entry<T> {
  using Result = int;

  /// Half of the values lie above it.
  static constexpr T middle = std::integral<T> ? 127 : 4;
};

// Lists are as long as what is found, since the rest would stay as it was.

template <Scalar T>
struct Compact : Entry<T> {
  static constexpr const char* name = "compact";
  using Trait = ListTuning<T>;
  using Candidates = PolicyGrid<CopyPolicy, Choices<128, 512>, Choices<2, 4>>;

  static Size resultSize(Size src) { return {1, (src.rows * src.cols + 1) / 2}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    const auto mask = transformPtr(pointsPtr(src.rows, src.cols), Checkerboard{});
    gridCompact<Policy...>(maskPtr(src, mask), dst, noCounts(src), exec);
  }
};

template <Scalar T>
struct FindNonZero : OfMask<T> {
  static constexpr const char* name = "find-non-zero";

  static Size resultSize(Size src) { return {1, src.rows * src.cols}; }

  void call(const auto& src, auto& dst, const auto& exec) const {
    gridFindNonZero(src + 1, onStore(dst, EntryDigest{}), noCounts(src), exec);
  }
};

template <Scalar T>
struct FindLargest : OfMask<T> {
  static constexpr const char* name = "find-largest";
  using Trait = FindLargestTuning<T>;
  using Candidates = PolicyGrid<CopyPolicy, Choices<128, 512>, Choices<2, 8>>;

  static Size resultSize(Size src) { return {1, std::min(src.rows * src.cols, 40)}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridFindLargest<Policy...>(src, onStore(dst, EntryDigest{}), noCounts(src), exec);
  }
};

using LabelPolicies = PolicyGrid<LabelPolicy, Choices<128, 512>, Choices<16, 32>>;

template <Scalar T>
struct Label : OfMask<T> {
  static constexpr const char* name = "label";
  using Trait = LabelTuning<T>;
  using Candidates = LabelPolicies;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridLabel<Policy...>(src > T{this->middle}, dst, noCounts(src), Connectivity::eight, exec);
  }
};

template <Scalar T>
struct RegionStats : OfMask<T> {
  static constexpr const char* name = "region-stats";
  using Trait = RegionTuning<int>;
  using Candidates = PolicyGrid<CopyPolicy, Choices<128, 512>, Choices<4, 8>>;

  static Size resultSize(Size /*src*/) { return {1, 5}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridRegionStats<Policy...>(castPtr<int>(src), onStore(dst, EntryDigest{}), exec);
  }
};

template <Scalar T>
struct ReduceRegions : Entry<T> {
  static constexpr const char* name = "reduce-regions";

  static Size resultSize(Size /*src*/) { return {1, 5}; }

  void call(const auto& src, auto& dst, const auto& exec) const {
    gridReduceRegions(castPtr<int>(src), src, dst, Sum{}, exec);
  }
};

template <Scalar T>
struct Distance : Entry<T> {
  static constexpr const char* name = "distance";
  using Result = float;
  using Trait = DistanceTuning<T>;
  using Candidates = PolicyGrid<DistancePolicy, Choices<64, 128>, Choices<8, 32>>;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridDistanceTransform<Policy...>(src, dst, exec);
  }
};

template <Scalar T>
struct Canny : Entry<T> {
  static constexpr const char* name = "canny";
  using Trait = CannyTuning<T>;
  using Candidates = LabelPolicies;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridCanny<Policy...>(castPtr<uchar>(src), dst, 3 * OfMask<T>::middle, 7 * OfMask<T>::middle, exec);
  }
};

template <Pixel T, Purpose For>
void objects(const auto& visit) {
  if constexpr (once<T, For> || (For == Purpose::tuning && Scalar<T>)) {
    visit(Compact<T>{});
    visit(FindLargest<T>{});
  }
  // The kernels of these hardly depend on the type of the pixels.
  if constexpr (once<T, For> || (For == Purpose::tuning && std::same_as<T, uchar>)) {
    visit(FindNonZero<T>{});
    visit(Label<T>{});
    visit(RegionStats<T>{});
    visit(ReduceRegions<T>{});
    visit(Distance<T>{});
    visit(Canny<T>{});
  }
}

}  // namespace catalog
