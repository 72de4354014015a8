// The parts of the standard library that device code uses. NVRTC has no host headers, so there they are libcu++'s.
#pragma once

#if defined(__CUDACC_RTC__)

#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/concepts>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda/std/numbers>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

namespace gpuprim {
namespace std = ::cuda::std;
}

#else

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>
#include <type_traits>
#include <utility>

#endif
