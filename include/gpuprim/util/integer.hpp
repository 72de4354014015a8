// Index arithmetic for both executors.
#pragma once

#include <gpuprim/util/macros.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim::detail {

// By value, unlike std::min and std::max: GPU code cannot take the address of a static constant.
template <std::totally_ordered T>
GPUPRIM_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <std::totally_ordered T>
GPUPRIM_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <std::totally_ordered T>
GPUPRIM_HD constexpr T clamp(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

/// The greatest of some constants.
template <auto First, auto... Rest>
inline constexpr auto greatest = First;
template <auto First, auto Second, auto... Rest>
inline constexpr auto greatest<First, Second, Rest...> = greatest<greater(First, Second), Rest...>;

template <std::integral T>
GPUPRIM_HD constexpr T divideUp(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

/// Rounds towards minus infinity to a multiple of a power of two.
template <std::integral T>
GPUPRIM_HD constexpr T alignDown(T value, T powerOfTwo) {
  return value & ~(powerOfTwo - 1);
}

template <std::integral T>
GPUPRIM_HD constexpr T alignUp(T value, T powerOfTwo) {
  return alignDown<T>(value + powerOfTwo - 1, powerOfTwo);
}

/// The largest power of two that divides `value`.
template <std::integral T>
GPUPRIM_HD constexpr T lowestBit(T value) {
  return value & (~value + 1);
}

/// The exponent of the least power of two that is at least `value`, which is positive.
GPUPRIM_HD int log2Up(int value) {
#if defined(__CUDA_ARCH__)
  return 32 - __clz(value - 1);
#else
  return 32 - std::countl_zero(static_cast<unsigned>(value - 1));
#endif
}

/// Whether 0 <= index < size.
GPUPRIM_HD constexpr bool inRange(int index, int size) {
  return static_cast<unsigned>(index) < static_cast<unsigned>(size);
}

/// `value / divisor` for operands in [0, 2^20], or any larger divisor, in a fifth of the instructions of the GPU's
/// integer division.
GPUPRIM_HD int divideSmall(int value, int divisor) {
#if defined(__CUDA_ARCH__)
  float inverse;  // __fdividef would first look for subnormal divisors
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(static_cast<float>(divisor)));
  return __float2int_rz((static_cast<float>(value) + 0.5F) * inverse);
#else
  return value / divisor;
#endif
}

struct Division {
  int quotient;
  int remainder;
};

/// Divides non-negative ints by a divisor that is known beforehand, with a multiplication and a shift.
class FastDivisor {
 public:
  GPUPRIM_HD explicit FastDivisor(int divisor)
      : divisor_(divisor),
        shift_(log2Up(divisor)),
        multiplier_(
            static_cast<unsigned>(divideUp(std::uint64_t{1} << (31 + shift_), static_cast<std::uint64_t>(divisor)))) {}

  GPUPRIM_HD int divisor() const { return divisor_; }

  GPUPRIM_HD Division divide(int value) const {
    const auto high = static_cast<unsigned>(std::uint64_t{2U * static_cast<unsigned>(value)} * multiplier_ >> 32);
    const auto quotient = static_cast<int>(high >> shift_);
    return {quotient, value - quotient * divisor_};
  }

 private:
  int divisor_;
  int shift_;
  unsigned multiplier_;
};

}  // namespace gpuprim::detail
