// Index arithmetic for both executors.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <gpuprim/util/macros.hpp>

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

/// Whether 0 <= index < size.
GPUPRIM_HD constexpr bool inRange(int index, int size) {
  return static_cast<unsigned>(index) < static_cast<unsigned>(size);
}

/// `value / divisor` for operands in [0, 2^16], in a fifth of the instructions of the GPU's integer division.
GPUPRIM_HD int divideSmall(int value, int divisor) {
#if defined(__CUDA_ARCH__)
  return __float2int_rz(__fdividef(static_cast<float>(value) + 0.5F, static_cast<float>(divisor)));
#else
  return value / divisor;
#endif
}

struct Division {
  int quotient;
  int remainder;
};

/// Divides non-negative ints by a divisor that is fixed on the host, with a multiplication and a shift.
class FastDivisor {
 public:
  explicit FastDivisor(int divisor)
      : divisor_(divisor),
        shift_(32 - std::countl_zero(static_cast<unsigned>(divisor - 1))),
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
