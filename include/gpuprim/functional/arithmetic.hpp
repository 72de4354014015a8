// The four operations and negation as functors: on complex numbers by their rules, and on other pixels channel by
// channel, where integers widen so that those of up to 32 bits never overflow.
#pragma once

#include <gpuprim/functional/complex.hpp>
#include <gpuprim/util/vec_math.hpp>

namespace gpuprim {

template <class A, class B>
concept Operands =
    detail::ComplexOperands<A, B> || (MatchingPixels<A, B> && !detail::ComplexLike<A> && !detail::ComplexLike<B>);

namespace detail {

/// Sums and differences act on the parts of complex numbers as they do on channels.
template <Operation Op, class A, Operands<A> B>
GPUPRIM_HD auto combineParts(const A& a, const B& b) {
  if constexpr (ComplexOperands<A, B>) {
    using C = ComplexResult<A, B>;
    return mapChannelsTo<C>([](auto p, auto q) { return Op == Operation::sum ? p + q : p - q; }, asComplex<C>(a),
                            asComplex<C>(b));
  } else {
    return combineWidely<Op>(a, b);
  }
}

}  // namespace detail

struct Plus {
  template <class A, Operands<A> B>
  GPUPRIM_HD auto operator()(const A& a, const B& b) const {
    return detail::combineParts<detail::Operation::sum>(a, b);
  }
};

struct Minus {
  template <class A, Operands<A> B>
  GPUPRIM_HD auto operator()(const A& a, const B& b) const {
    return detail::combineParts<detail::Operation::difference>(a, b);
  }
};

struct Negate {
  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& value) const {
    if constexpr (detail::ComplexLike<T>) {
      return T{-value.real(), -value.imag()};
    } else if constexpr (std::integral<ChannelOf<T>>) {
      return Minus{}(ChannelOf<T>{}, value);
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
      return detail::combineWidely<detail::Operation::product>(a, b);
    }
  }
};

/// Never divides as integers do: their quotient is a float, or a double for 32 or 64 bits. So a zero divisor is no
/// fault.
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
