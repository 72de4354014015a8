// Floating-point arithmetic for both executors.
#pragma once

#include <gpuprim/util/macros.hpp>

namespace gpuprim::detail {

/// `1 / value` within one unit in the last place, in one instruction of the GPU. Subnormal numbers may count as zero.
GPUPRIM_HD float roughReciprocal(float value) {
#if defined(__CUDA_ARCH__)
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
#else
  return 1 / value;
#endif
}

}  // namespace gpuprim::detail
