// Mathematical functions as functors, channel by channel.
#pragma once

#include <gpuprim/functional/detail/channelwise.hpp>
#include <gpuprim/util/real.hpp>

namespace gpuprim {

/// Also the magnitude of a complex number. That of the lowest int saturates.
struct Abs {
  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& value) const {
    if constexpr (detail::ComplexLike<T>) {
      return std::hypot(value.real(), value.imag());
    } else {
      return mapChannels([](auto p) { return of(+detail::arithmetic(p)); }, value);
    }
  }

 private:
  template <Scalar T>
  GPUPRIM_HD static T of(T value) {
    if constexpr (std::floating_point<T>) {
      return std::fabs(value);
    } else if constexpr (std::is_signed_v<T>) {
      return value < 0 ? -detail::greater(value, -detail::highest<T>) : value;
    } else {
      return value;
    }
  }
};

/// `|a - b|`, which saturates where an int cannot hold it.
struct AbsDiff : detail::Channelwise<AbsDiff, 2> {
  template <Scalar T>
  GPUPRIM_HD static auto of(T a, T b) {
    if constexpr (std::floating_point<T> || sizeof(T) < sizeof(int)) {
      return Abs{}(a - b);
    } else {
      using Unsigned = std::make_unsigned_t<T>;
      return saturate_cast<T>(static_cast<Unsigned>(detail::greater(a, b)) -
                              static_cast<Unsigned>(detail::lesser(a, b)));
    }
  }
};

/// Skips NaN.
struct Minimum : detail::Channelwise<Minimum, 2> {
  static constexpr auto depth_use = detail::DepthUse::passes;
  GPUPRIM_HD static auto of(std::integral auto a, std::integral auto b) { return detail::lesser(a, b); }
  GPUPRIM_HD static auto of(std::floating_point auto a, std::floating_point auto b) { return std::fmin(a, b); }
};

/// Skips NaN.
struct Maximum : detail::Channelwise<Maximum, 2> {
  static constexpr auto depth_use = detail::DepthUse::passes;
  GPUPRIM_HD static auto of(std::integral auto a, std::integral auto b) { return detail::greater(a, b); }
  GPUPRIM_HD static auto of(std::floating_point auto a, std::floating_point auto b) { return std::fmax(a, b); }
};

// These compute in float, unless an operand is double. Angles are in radians.
// clang-format off
struct Sqrt : detail::RealFunction<Sqrt> { GPUPRIM_HD static auto of(auto x) { return std::sqrt(x); } };
struct Cbrt : detail::RealFunction<Cbrt> { GPUPRIM_HD static auto of(auto x) { return std::cbrt(x); } };
struct Exp : detail::RealFunction<Exp> { GPUPRIM_HD static auto of(auto x) { return std::exp(x); } };
struct Exp2 : detail::RealFunction<Exp2> { GPUPRIM_HD static auto of(auto x) { return std::exp2(x); } };
struct Exp10 : detail::RealFunction<Exp10> { GPUPRIM_HD static auto of(auto x) { return std::pow(decltype(x){10}, x); } };
struct Log : detail::RealFunction<Log> { GPUPRIM_HD static auto of(auto x) { return std::log(x); } };
struct Log2 : detail::RealFunction<Log2> { GPUPRIM_HD static auto of(auto x) { return std::log2(x); } };
struct Log10 : detail::RealFunction<Log10> { GPUPRIM_HD static auto of(auto x) { return std::log10(x); } };
struct Sin : detail::RealFunction<Sin> { GPUPRIM_HD static auto of(auto x) { return std::sin(x); } };
struct Cos : detail::RealFunction<Cos> { GPUPRIM_HD static auto of(auto x) { return std::cos(x); } };
struct Tan : detail::RealFunction<Tan> { GPUPRIM_HD static auto of(auto x) { return std::tan(x); } };
struct Asin : detail::RealFunction<Asin> { GPUPRIM_HD static auto of(auto x) { return std::asin(x); } };
struct Acos : detail::RealFunction<Acos> { GPUPRIM_HD static auto of(auto x) { return std::acos(x); } };
struct Atan : detail::RealFunction<Atan> { GPUPRIM_HD static auto of(auto x) { return std::atan(x); } };
struct Sinh : detail::RealFunction<Sinh> { GPUPRIM_HD static auto of(auto x) { return std::sinh(x); } };
struct Cosh : detail::RealFunction<Cosh> { GPUPRIM_HD static auto of(auto x) { return std::cosh(x); } };
struct Tanh : detail::RealFunction<Tanh> { GPUPRIM_HD static auto of(auto x) { return std::tanh(x); } };
struct Asinh : detail::RealFunction<Asinh> { GPUPRIM_HD static auto of(auto x) { return std::asinh(x); } };
struct Acosh : detail::RealFunction<Acosh> { GPUPRIM_HD static auto of(auto x) { return std::acosh(x); } };
struct Atanh : detail::RealFunction<Atanh> { GPUPRIM_HD static auto of(auto x) { return std::atanh(x); } };
struct Pow : detail::RealFunction<Pow, 2> { GPUPRIM_HD static auto of(auto x, auto y) { return std::pow(x, y); } };
struct Atan2 : detail::RealFunction<Atan2, 2> { GPUPRIM_HD static auto of(auto y, auto x) { return std::atan2(y, x); } };
// clang-format on

struct Hypot : detail::RealFunction<Hypot, 2> {
  template <class Op>
  static constexpr bool speaks_for = (std::same_as<Op, Hypot>);

  GPUPRIM_HD static auto of(auto x, auto y) { return detail::hypotenuse(x, y); }

  GPUPRIM_HD static float atDepth(const detail::Operand<float, detail::SmallIntegers>& x,
                                  const detail::Operand<float, detail::SmallIntegers>& y) {
    return detail::hypotenuseNearOne(x.value, y.value);
  }
};

}  // namespace gpuprim
