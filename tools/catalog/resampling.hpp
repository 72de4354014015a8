// Resizes, warps and pyramids.
#pragma once

#include <gpuprim/grid/pyramid.hpp>
#include <gpuprim/grid/resize.hpp>
#include <gpuprim/grid/warp.hpp>

#include "catalog/entry.hpp"

namespace catalog {

/// Rounds up.
inline Size scaled(Size size, int numerator, int denominator) {
  const auto side = [&](int length) { return (length * numerator + denominator - 1) / denominator; };
  return {side(size.rows), side(size.cols)};
}

template <Pixel T, ResizeMethod<T> Method>
struct Resize : Entry<T> {
  static constexpr const char* name = std::same_as<Method, Linear>                ? "resize-linear"
                                      : std::same_as<Method, Area>                ? "resize-area"
                                      : std::same_as<Method, Antialiased<Linear>> ? "resize-antialiased"
                                                                                  : "resize";
  using Trait = ResizeTuning<T, Method>;
  using Candidates = PolicyList<ResizePolicy<64, 2>, ResizePolicy<128, 4>, ResizePolicy<256, 2>>;

  int numerator;
  int denominator;

  Size resultSize(Size src) const { return scaled(src, numerator, denominator); }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridResize<Policy...>(src, dst, Method{}, exec);
  }
};

template <Pixel T>
struct WarpAffine : Entry<T> {
  static constexpr const char* name = "warp-affine";
  using Trait = WarpTuning<T>;
  using Candidates = PolicyList<FilterPolicy<32, 16, 1>, FilterPolicy<32, 32, 4>, FilterPolicy<64, 32, 2>>;

  double degrees;
  double scale;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    const Affine turn = rotationAbout(src.cols / 2.0, src.rows / 2.0, degrees, scale);
    gridWarpAffine<Policy...>(interLinear(brdReplicate(src)), dst, turn, exec);
  }
};

using PyramidPolicies = PolicyList<FilterPolicy<32, 32, 2>, FilterPolicy<64, 32, 2>, FilterPolicy<128, 16, 4>>;

template <Pixel T>
struct PyrDown : Entry<T> {
  static constexpr const char* name = "pyr-down";
  using Trait = PyrDownTuning<T>;
  using Candidates = PyramidPolicies;

  static Size resultSize(Size src) { return scaled(src, 1, 2); }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridPyrDown<Policy...>(src, dst, exec);
  }
};

template <Pixel T>
struct PyrUp : Entry<T> {
  static constexpr const char* name = "pyr-up";
  using Trait = PyrUpTuning<T>;
  using Candidates = PyramidPolicies;

  static Size resultSize(Size src) { return scaled(src, 2, 1); }
  static Sizes jobSizes(Size larger) { return {scaled(larger, 1, 2), larger}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridPyrUp<Policy...>(src, dst, exec);
  }
};

template <Pixel T, Purpose For>
void resampling(const auto& visit) {
  if constexpr (For == Purpose::toolchains) {
    visit(Resize<T, Cubic>{{}, 2, 1});
    visit(WarpAffine<T>{{}, 45, 1.5});
  } else {
    visit(Resize<T, Linear>{{}, 1, 2});
    visit(WarpAffine<T>{{}, 10, 1});
  }
  if constexpr (For == Purpose::conformance) {
    visit(Resize<T, Linear>{{}, 1, 1});
  } else {
    visit(Resize<T, Area>{{}, 16, 45});  // Areas of a whole number of pixels would be too easy.
  }
  visit(Resize<T, Antialiased<Linear>>{{}, 16, 45});
  visit(PyrDown<T>{});
  visit(PyrUp<T>{});
}

}  // namespace catalog
