#pragma once

#include <cmath>
#include <gpuprim/util/saturate_cast.hpp>
#include <numbers>

namespace icf {

/// Sobel's kernels sum eight differences between neighbours.
inline constexpr float sobel_scale = 1.F / 8;

/// The length of a gradient, divided by ln 2, in 8 bits.
struct Magnitude {
  GPUPRIM_HD gpuprim::uchar operator()(float dx, float dy) const {
    return gpuprim::saturate_cast<gpuprim::uchar>(std::sqrt(dx * dx + dy * dy) * std::numbers::log2e_v<float>);
  }
};

}  // namespace icf
