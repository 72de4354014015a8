// Box filters, morphology, medians and template sums.
#pragma once

#include <gpuprim/grid/box_filter.hpp>
#include <gpuprim/grid/median.hpp>
#include <gpuprim/grid/morphology.hpp>
#include <gpuprim/grid/template_sums.hpp>
#include <gpuprim/ptr2d/constant.hpp>

#include "catalog/entry.hpp"

namespace catalog {

using WindowPolicies =
    PolicyList<WindowPolicy<64, 32>, WindowPolicy<128, 16>, WindowPolicy<128, 32>, WindowPolicy<256, 16>>;

template <Pixel T>
struct BoxFilter : Entry<T> {
  static constexpr const char* name = "box-filter";
  using Trait = BoxFilterTuning<T>;
  using Candidates = WindowPolicies;

  Size box;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridBoxFilter<Policy...>(brdReplicate(src), dst, box.rows, box.cols, exec);
  }
};

template <Pixel T>
struct Morphology : Entry<T> {
  static constexpr const char* name = "morphology";
  using Trait = MorphologyTuning<T>;
  using Candidates = WindowPolicies;

  StructuringElement element;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    if constexpr (Scalar<T>) {
      gridErode<Policy...>(brdReplicate(src), dst, element, exec);
    } else {
      gridDilate<Policy...>(brdReplicate(src), dst, element, exec);
    }
  }
};

template <Pixel T>
struct Median : Entry<T> {
  static constexpr const char* name = "median";
  using Trait = MedianTuning<T>;
  using Candidates = ForScalars<T, PolicyList<NeighborhoodPolicy<64, 32, 4, 4>, NeighborhoodPolicy<128, 32, 4, 8>,
                                              NeighborhoodPolicy<256, 16, 8, 4>>>;

  int size;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridMedian<Policy...>(brdReplicate(src), dst, size, exec);
  }
};

struct TemplateSums : Entry<uchar> {
  static constexpr const char* name = "template-sums";
  using Result = uint3;
  using Trait = TemplateSumsTuning<uchar>;
  using Candidates = WindowPolicies;

  int side;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridTemplateSums<Policy...>(brdReplicate(src), constantPtr(uchar{3}, side, side), dst, exec);
  }
};

template <Pixel T, Purpose For>
void windows(const auto& visit) {
  if constexpr (std::same_as<T, uchar>) visit(TemplateSums{{}, For == Purpose::tuning ? 32 : 3});
  if constexpr (For == Purpose::conformance) {
    // Each call has several kernels, so the types share them out.
    if constexpr (Scalar<T>) visit(BoxFilter<T>{{}, {4, std::integral<T> ? 9 : 129}});
    if constexpr (!std::same_as<T, uchar>) visit(Morphology<T>{{}, crossElement(3, 4)});
    if constexpr (std::same_as<T, uchar>) {
      for (const int size : {3, 9}) visit(Median<T>{{}, size});
    }
  } else {
    visit(BoxFilter<T>{{}, {15, 15}});
    visit(Morphology<T>{{}, rectElement(15, 15)});
    visit(Median<T>{{}, For == Purpose::tuning ? 5 : 7});
  }
}

}  // namespace catalog
