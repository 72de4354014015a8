// The parts of the standard library that device code uses. NVRTC has no host headers, so there they are libcu++'s.
#pragma once

#if defined(__CUDACC_RTC__)

#include <cuda/std/bit>
#include <cuda/std/concepts>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

namespace gpuprim::std {
using namespace ::cuda::std;
// NVRTC has these built in, and libcu++ has only some of them.
using ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cbrt, ::ceil, ::cos, ::cosh, ::exp, ::exp2, ::fabs,
    ::floor, ::fma, ::fmax, ::fmin, ::hypot, ::isfinite, ::isinf, ::isnan, ::log, ::log10, ::log2, ::pow, ::rint, ::sin,
    ::sinh, ::sqrt, ::tan, ::tanh;
}  // namespace gpuprim::std

#else

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#endif
