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
    const float squared = dx * dx + dy * dy;
#if defined(__CUDA_ARCH__)
    // One instruction, where the correctly rounded root takes ten and a branch.
    float length;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(length) : "f"(squared));
#else
    const float length = std::sqrt(squared);
#endif
    return gpuprim::saturate_cast<gpuprim::uchar>(length * std::numbers::log2e_v<float>);
  }
};

}  // namespace icf
