// The four operations and negation as functors: on complex numbers by their rules, and on other pixels channel by
// channel, where channels promote as C++ scalars do.
#pragma once

#include <gpuprim/functional/complex.hpp>
#include <gpuprim/util/vec_math.hpp>

namespace gpuprim {

template <class A, class B>
concept Operands =
    detail::ComplexOperands<A, B> || (MatchingPixels<A, B> && !detail::ComplexLike<A> && !detail::ComplexLike<B>);

namespace detail {

/// Sums and differences act on the parts of complex numbers as they do on channels.
template <class Op, class A, Operands<A> B>
GPUPRIM_HD auto combineParts(const Op& op, const A& a, const B& b) {
  if constexpr (ComplexOperands<A, B>) {
    using C = ComplexResult<A, B>;
    return mapChannelsTo<C>(op, asComplex<C>(a), asComplex<C>(b));
  } else {
    return combineChannels(op, a, b);
  }
}

}  // namespace detail

struct Plus {
  template <class A, Operands<A> B>
  GPUPRIM_HD auto operator()(const A& a, const B& b) const {
    return detail::combineParts([](auto p, auto q) { return p + q; }, a, b);
  }
};

struct Minus {
  template <class A, Operands<A> B>
  GPUPRIM_HD auto operator()(const A& a, const B& b) const {
    return detail::combineParts([](auto p, auto q) { return p - q; }, a, b);
  }
};

struct Negate {
  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& value) const {
    if constexpr (detail::ComplexLike<T>) {
      return T{-value.real(), -value.imag()};
    } else {
      return mapChannels([](auto p) { return -detail::arithmetic(p); }, value);
    }
  }
};

struct Multiplies {
  template <class A, Operands<A> B>
  GPUPRIM_HD auto operator()(const A& a, const B& b) const {
    if constexpr (detail::ComplexOperands<A, B>) {
      return detail::multiplyComplex(a, b);
    } else {
      return detail::multiplyChannels(a, b);
    }
  }
};

/// Never divides as integers do: their quotient is a float, or a double for 32 bits. So a zero divisor is no fault.
struct Divides {
  template <class A, Operands<A> B>
  GPUPRIM_HD auto operator()(const A& a, const B& b) const {
    if constexpr (detail::ComplexOperands<A, B>) {
      return detail::divideComplex(a, b);
    } else {
      constexpr bool integers = std::integral<ChannelOf<A>> && std::integral<ChannelOf<B>>;
      using Real = std::conditional_t<integers && (sizeof(ChannelOf<A>) > 2), double, float>;
      return detail::combineChannels([](auto p, auto q) { return p / q; }, Multiplies{}(a, Real{1}), b);
    }
  }
};

}  // namespace gpuprim
