// Operators on sources. Each operator gives a lazy source, so a whole expression is evaluated in one launch.
#pragma once

#include <gpuprim/functional/arithmetic.hpp>
#include <gpuprim/functional/complex.hpp>
#include <gpuprim/functional/logic.hpp>
#include <gpuprim/ptr2d/transform.hpp>
#include <gpuprim/ptr2d/zip.hpp>

namespace gpuprim {
namespace detail {

/// A binary functor with one operand fixed.
template <class Op, Pixel Constant, bool OnLeft>
struct WithConstant {
  Constant constant;

  template <Operands<Constant> Value>
  GPUPRIM_HD auto operator()(const Value& value) const {
    if constexpr (OnLeft) {
      return Op{}(constant, value);
    } else {
      return Op{}(value, constant);
    }
  }
};

/// Two sources, or a source and a constant.
template <class A, class B>
concept SourceOperands = (Readable<A> && (Readable<B> || Pixel<B>)) || (Pixel<A> && Readable<B>);

template <class Op, class A, SourceOperands<A> B>
auto lazily(const A& a, const B& b) {
  if constexpr (Pixel<A>) {
    return transformPtr(b, WithConstant<Op, A, true>{a});
  } else if constexpr (Pixel<B>) {
    return transformPtr(a, WithConstant<Op, B, false>{b});
  } else {
    return transformPtr(zipPtr(a, b), Op{});
  }
}

}  // namespace detail

template <class A, detail::SourceOperands<A> B>
auto operator+(const A& a, const B& b) {
  return detail::lazily<Plus>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator-(const A& a, const B& b) {
  return detail::lazily<Minus>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator*(const A& a, const B& b) {
  return detail::lazily<Multiplies>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator/(const A& a, const B& b) {
  return detail::lazily<Divides>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator%(const A& a, const B& b) {
  return detail::lazily<Modulus>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator==(const A& a, const B& b) {
  return detail::lazily<EqualTo>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator!=(const A& a, const B& b) {
  return detail::lazily<NotEqualTo>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator<(const A& a, const B& b) {
  return detail::lazily<Less>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator<=(const A& a, const B& b) {
  return detail::lazily<LessEqual>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator>(const A& a, const B& b) {
  return detail::lazily<Greater>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator>=(const A& a, const B& b) {
  return detail::lazily<GreaterEqual>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator&&(const A& a, const B& b) {
  return detail::lazily<LogicalAnd>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator||(const A& a, const B& b) {
  return detail::lazily<LogicalOr>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator&(const A& a, const B& b) {
  return detail::lazily<BitAnd>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator|(const A& a, const B& b) {
  return detail::lazily<BitOr>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator^(const A& a, const B& b) {
  return detail::lazily<BitXor>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator<<(const A& a, const B& b) {
  return detail::lazily<ShiftLeft>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator>>(const A& a, const B& b) {
  return detail::lazily<ShiftRight>(a, b);
}

template <Readable Src>
auto operator-(const Src& src) {
  return transformPtr(src, Negate{});
}

template <Readable Src>
auto operator!(const Src& src) {
  return transformPtr(src, LogicalNot{});
}

template <Readable Src>
auto operator~(const Src& src) {
  return transformPtr(src, BitNot{});
}

template <Readable Src>
auto conj(const Src& src) {
  return transformPtr(src, Conjugate{});
}

template <Readable Src>
auto squaredMagnitude(const Src& src) {
  return transformPtr(src, SquaredMagnitude{});
}

template <Readable Src>
auto real(const Src& src) {
  return transformPtr(src, RealPart{});
}

}  // namespace gpuprim
