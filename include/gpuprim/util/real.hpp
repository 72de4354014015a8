// Floating-point arithmetic for both executors.
#pragma once

#include <gpuprim/util/macros.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim::detail {

inline constexpr double pi = 3.141592653589793;  // Not every NVRTC has <numbers>.

template <std::floating_point Real>
inline constexpr Real infinity = std::numeric_limits<Real>::infinity();

/// A real number or none, which is NaN. The host keeps its bits, since fast maths there assumes that no float is NaN.
template <std::floating_point Real>
class MaybeReal {
 public:
  MaybeReal() = default;
  GPUPRIM_HD explicit MaybeReal(Real value) : bits_(__builtin_bit_cast(Bits, value)) {}

  GPUPRIM_HD static MaybeReal none() { return __builtin_bit_cast(MaybeReal, Bits{magnitude}); }

  GPUPRIM_HD Real value() const { return __builtin_bit_cast(Real, bits_); }

  GPUPRIM_HD bool isNone() const {
#if defined(__CUDA_ARCH__)
    return std::isnan(value());
#else
    return (bits_ & magnitude) > (magnitude & ~Bits{0} << (std::numeric_limits<Real>::digits - 1));
#endif
  }

  /// The larger or the smaller of the two, skipping one that is none.
  template <bool Larger>
  GPUPRIM_HD MaybeReal extreme(MaybeReal other) const {
#if !defined(__CUDA_ARCH__)
    if (isNone() || other.isNone()) return isNone() ? other : *this;
#endif
    return MaybeReal(Larger ? std::fmax(value(), other.value()) : std::fmin(value(), other.value()));
  }

  GPUPRIM_HD bool differsFrom(MaybeReal other) const {
#if !defined(__CUDA_ARCH__)
    if (isNone() || other.isNone()) return true;
#endif
    return value() != other.value();
  }

 private:
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Bits magnitude = ~Bits{0} >> 1;

  Bits bits_;
};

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

/// As std::hypot, if the larger number is 0 or lies between 2^-30 and 2^60.
GPUPRIM_HD float hypotenuseNearOne(float x, float y) {
#if defined(__CUDA_ARCH__)
  const float square = std::fma(x, x, y * y);
  float inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square + 0x1p-100F));
  const float rough = square * inverse;
  return std::fma(std::fma(-rough, rough, square), 0.5F * inverse, rough);
#else
  return std::hypot(x, y);
#endif
}

/// As std::hypot, whose branches on the GPU keep neighbouring results from overlapping.
template <std::floating_point Real>
GPUPRIM_HD Real hypotenuse(Real x, Real y) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::same_as<Real, float>) {
    const float larger = std::fmax(std::fabs(x), std::fabs(y));
    const unsigned exponent = __float_as_uint(larger) & 0x7E000000U;
    const float scale = __uint_as_float(0x7E800000U - exponent);
    const float root = hypotenuseNearOne(x * scale, y * scale) * __uint_as_float(exponent + 0x00800000U);
    return std::isinf(larger) ? larger : root;
  } else
#endif
  {
    return std::hypot(x, y);
  }
}

/// The correctly rounded quotient in three instructions, for values far from a float's limits (Markstein, 1990).
template <std::floating_point Real>
class DivideBy {
 public:
  GPUPRIM_HD explicit DivideBy(Real divisor) : divisor_(divisor), inverse_(1 / divisor) {}

  /// The same without the branch of the GPU's division. A divisor of 0 gives NaN.
  GPUPRIM_HD static DivideBy quickly(float divisor)
    requires std::same_as<Real, float>
  {
    const float rough = roughReciprocal(divisor);
    return {divisor, std::fma(std::fma(-divisor, rough, 1.F), rough, rough)};
  }

  GPUPRIM_HD Real operator()(Real value) const {
    const Real estimate = value * inverse_;
    return std::fma(std::fma(-estimate, divisor_, value), inverse_, estimate);
  }

 private:
  GPUPRIM_HD DivideBy(Real divisor, Real inverse) : divisor_(divisor), inverse_(inverse) {}

  Real divisor_;
  Real inverse_;
};

}  // namespace gpuprim::detail
