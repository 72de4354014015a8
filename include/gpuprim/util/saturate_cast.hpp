#pragma once

#include <gpuprim/util/integer.hpp>
#include <gpuprim/util/vec_traits.hpp>

namespace gpuprim {

/// What `saturate_cast<To>` accepts: To itself, whatever it is, or a pixel with as many channels.
template <class From, class To>
concept CastableTo = std::same_as<From, To> || (Pixel<From> && Pixel<To> && channel_count<From> == channel_count<To>);

namespace detail {

// Variables, because GPU code cannot call the functions of std::numeric_limits.
template <class T>
inline constexpr T lowest = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T highest = (std::numeric_limits<T>::max)();

/// The narrowest floating-point type that holds every T.
template <Scalar T>
using ExactReal = std::conditional_t<std::same_as<T, float> || sizeof(T) <= 2, float, double>;

template <Pixel T>
using RealPixel = MakeVec<ExactReal<ChannelOf<T>>, channel_count<T>>;

template <std::integral To, std::integral From>
GPUPRIM_HD constexpr To clampInteger(From value) {
  if constexpr (std::is_signed_v<From> && (std::is_unsigned_v<To> || sizeof(To) < sizeof(From))) {
    value = greater(value, static_cast<From>(lowest<To>));
  }
  if constexpr (std::numeric_limits<To>::digits < std::numeric_limits<From>::digits) {
    value = lesser(value, static_cast<From>(highest<To>));
  }
  return static_cast<To>(value);
}

template <std::integral To, std::floating_point From>
GPUPRIM_HD To roundToInteger(From value) {
#if defined(__CUDA_ARCH__)
  // These conversions saturate, and turn NaN into 0.
  if constexpr (std::same_as<From, float> && std::same_as<To, uchar>) {
    unsigned result;
    asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(result) : "f"(value));
    return static_cast<uchar>(result);
  } else if constexpr (std::same_as<From, float> && std::numeric_limits<To>::digits <= 31) {
    return clampInteger<To>(__float2int_rn(value));
  } else
#endif
  {
    if (value >= static_cast<From>(highest<To>)) return highest<To>;
    if (value > static_cast<From>(lowest<To>)) return static_cast<To>(std::rint(value));
    return std::isnan(value) ? To{0} : lowest<To>;
  }
}

template <std::integral From>
GPUPRIM_HD float smallIntegerToFloat(From value) {
#if defined(__CUDA_ARCH__)
  // Left to itself, the compiler converts 8 and 16 bits on a unit with a quarter of the speed.
  float result;
  asm("cvt.rn.f32.s32 %0, %1;" : "=f"(result) : "r"(int{value}));
  return result;
#else
  return static_cast<float>(value);
#endif
}

/// A scalar in a type that C++ can compute with: float for half and bfloat16.
template <Scalar T>
GPUPRIM_HD constexpr auto arithmetic(T value) {
  if constexpr (std::same_as<T, __half>) {
    return __half2float(value);
  } else if constexpr (std::same_as<T, __nv_bfloat16>) {
    return __bfloat162float(value);
  } else {
    return value;
  }
}

template <Scalar To>
struct SaturateChannel {
  template <Scalar From>
  GPUPRIM_HD To operator()(From value) const {
    constexpr bool exact_in_float = std::same_as<From, float> || sizeof(From) <= 2;
    if constexpr (std::same_as<From, To>) {
      return value;
    } else if constexpr (NarrowFloat<From>) {
      return (*this)(arithmetic(value));
    } else if constexpr (std::same_as<To, __half>) {
      return exact_in_float ? __float2half_rn(static_cast<float>(value)) : __double2half(static_cast<double>(value));
    } else if constexpr (std::same_as<To, __nv_bfloat16>) {
      return exact_in_float ? __float2bfloat16_rn(static_cast<float>(value))
                            : __double2bfloat16(static_cast<double>(value));
    } else if constexpr (std::same_as<To, float> && sizeof(From) <= 2) {
      return smallIntegerToFloat(value);
    } else if constexpr (std::floating_point<To> || std::same_as<To, bool>) {
      return static_cast<To>(value);
    } else if constexpr (std::floating_point<From>) {
      return roundToInteger<To>(value);
    } else {
      return clampInteger<To>(value);
    }
  }
};

}  // namespace detail

/// Converts channel by channel, rounding to nearest even. An integer result is clamped to its type's range, and is
/// 0 for NaN. A floating-point result overflows to infinity.
template <class To, CastableTo<To> From>
GPUPRIM_HD To saturate_cast(const From& value) {  // NOLINT(readability-identifier-naming): cudev's name
  if constexpr (std::same_as<From, To>) {
    return value;
  } else {
    return detail::mapChannelsTo<To>(detail::SaturateChannel<ChannelOf<To>>{}, value);
  }
}

}  // namespace gpuprim
