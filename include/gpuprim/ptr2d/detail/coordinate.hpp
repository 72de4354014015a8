// Continuous coordinates, where pixel i covers [i, i + 1).
#pragma once

#include <gpuprim/util/saturate_cast.hpp>

namespace gpuprim {

/// Samplers clamp coordinates to plus or minus this, and refuse an image with a longer side. NaN is the lower limit.
inline constexpr int max_sample_coordinate = 1 << 26;

namespace detail {

/// Up to here, floats place a sample to a few thousandths of a pixel. Maps that reach further compute in double.
inline constexpr int float_coordinates = 1 << 14;

/// Like clamp, but NaN gives `low`.
template <std::floating_point Real>
GPUPRIM_HD Real confine(Real value, Real low, Real high) {
  return lesser(greater(low, value), high);
}

/// `origin + offset`, which keeps its fraction where a float alone would not.
struct Coordinate {
  float offset;
  int origin = 0;

  GPUPRIM_HD static Coordinate of(double value) {
    const auto confined = confine<double>(value, -max_sample_coordinate, max_sample_coordinate);
    return {static_cast<float>(confined - std::floor(confined)), static_cast<int>(std::floor(confined))};
  }

  GPUPRIM_HD Coordinate confined() const {
    constexpr auto limit = static_cast<float>(max_sample_coordinate);
    return {confine(offset, -limit, limit), origin};
  }

  GPUPRIM_HD int pixel() const { return origin + static_cast<int>(std::floor(offset)); }
  GPUPRIM_HD float rounded() const { return static_cast<float>(origin) + offset; }
};

/// Where a result is sampled.
struct SampleBox {
  Coordinate y;
  Coordinate x;
  float height = 1;
  float width = 1;
};

/// The side of the upright box with the spread of a pixel whose edges move a coordinate by these two steps.
GPUPRIM_HD float spreadOf(float first, float second) { return std::sqrt(first * first + second * second); }

}  // namespace detail
}  // namespace gpuprim
