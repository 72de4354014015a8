// Arithmetic on sources. Each operator gives a lazy source, so a whole expression is evaluated in one launch.
#pragma once

#include <gpuprim/functional/arithmetic.hpp>
#include <gpuprim/functional/complex.hpp>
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
