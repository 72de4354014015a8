// The linear filters.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <gpuprim/grid/filter.hpp>
#include <vector>

#include "catalog/entry.hpp"

namespace catalog {

/// Taps that are not symmetric, sum to less than 1, and give exact sums. In a std::array, unless Count is dynamic_taps.
template <int Count>
auto lineTaps(int count) {
  std::vector<float> taps(static_cast<std::size_t>(count));
  const auto divisor = static_cast<float>(std::bit_ceil(2 * taps.size()));
  for (std::size_t i = 0; i < taps.size(); ++i) taps[i] = static_cast<float>(i % 3 + 1) / divisor;
  if constexpr (Count == dynamic_taps) {
    return taps;
  } else {
    std::array<float, Count> fixed{};
    std::copy_n(taps.begin(), Count, fixed.begin());
    return fixed;
  }
}

template <int Side>
auto squareTaps(int side) {
  const std::vector<float> taps = lineTaps<dynamic_taps>(side * side);
  if constexpr (Side == dynamic_taps) {
    return Taps2D{taps, side, side};
  } else {
    std::array<std::array<float, Side>, Side> fixed{};
    for (std::size_t i = 0; i < taps.size(); ++i) fixed[i / Side][i % Side] = taps[i];
    return fixed;
  }
}

template <Pixel T, int Count>
struct Filter : Entry<T> {
  static constexpr int compiled_taps = Count;
  using Candidates =
      ForScalars<T, PolicyList<FilterPolicy<64, 32, 4>, FilterPolicy<128, 16, 2>, FilterPolicy<128, 64, 8>>>;

  explicit Filter(int count = Count) : Entry<T>{count} {}
};

template <Pixel T, int Count = dynamic_taps>
struct RowFilter : Filter<T, Count> {
  using Filter<T, Count>::Filter;
  static constexpr const char* name = "row-filter";
  using Trait = RowFilterTuning<T, Count>;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridRowFilter<Policy...>(brdReplicate(src), dst, lineTaps<Count>(this->taps), exec);
  }
};

template <Pixel T, int Count = dynamic_taps>
struct ColumnFilter : Filter<T, Count> {
  using Filter<T, Count>::Filter;
  static constexpr const char* name = "column-filter";
  using Trait = ColumnFilterTuning<T, Count>;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridColumnFilter<Policy...>(brdReplicate(src), dst, lineTaps<Count>(this->taps), exec);
  }
};

template <Pixel T, int Side = dynamic_taps>
struct Filter2D : Filter<T, Side> {
  using Filter<T, Side>::Filter;
  static constexpr const char* name = "filter2d";
  using Trait = Filter2DTuning<T, Side>;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridFilter2D<Policy...>(brdReplicate(src), dst, squareTaps<Side>(this->taps), exec);
  }
};

template <Pixel T, int Count = dynamic_taps>
struct Separable : Filter<T, Count> {
  using Filter<T, Count>::Filter;
  static constexpr const char* name = "separable";
  using Trait = SeparableFilterTuning<T, Count>;
  using Candidates = std::conditional_t<
      Scalar<T>,
      PolicyList<FilterPolicy<64, 32, 4>, FilterPolicy<64, 64, 4>, FilterPolicy<64, 96, 8>, FilterPolicy<128, 32, 4>>,
      PolicyList<FilterPolicy<32, 32, 2>, FilterPolicy<32, 64, 4>, FilterPolicy<64, 16, 2>, FilterPolicy<64, 56, 7>>>;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    const auto line = lineTaps<Count>(this->taps);
    gridSeparableFilter<Policy...>(brdReplicate(src), dst, line, line, exec);
  }
};

template <Pixel T, Purpose For>
void filters(const auto& visit) {
  constexpr int most_in_one_pass = 63;
  constexpr int line = For == Purpose::conformance ? 3 : For == Purpose::tuning ? 11 : max_taps_by_value;
  if constexpr (For != Purpose::conformance) visit(Separable<T, 5>());
  if constexpr (For == Purpose::tuning) visit(Separable<T, 9>());
  if constexpr (For == Purpose::tuning && Scalar<T>) {
    visit(Separable<T, 15>());
    visit(Separable<T, 31>());
    visit(RowFilter<T, 9>());
    visit(ColumnFilter<T, 9>());
    visit(Filter2D<T, 3>());
    visit(Filter2D<T, 5>());
  }
  if constexpr (For != Purpose::tuning || Scalar<T>) {
    visit(Separable<T>(line));
    visit(RowFilter<T>(line));
    visit(ColumnFilter<T>(line));
    visit(Filter2D<T>(For == Purpose::toolchains ? 16 : line));
  }
  if constexpr (For == Purpose::conformance) visit(Separable<T>(most_in_one_pass + 1));
  if constexpr (For == Purpose::toolchains) visit(Separable<T>(most_in_one_pass));
}

}  // namespace catalog
