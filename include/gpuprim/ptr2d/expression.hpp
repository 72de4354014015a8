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
    if constexpr (std::same_as<Op, BitAnd> || std::same_as<Op, BitOr> || std::same_as<Op, BitXor>) {
      // A literal is an int, which must not add bits for a later `~` to set.
      return mapChannels([](auto bits) { return static_cast<ChannelOf<Value>>(bits); }, Op{}(value, constant));
    } else if constexpr (OnLeft) {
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

/// Plus or Minus, for operands that are known to give at most `Bits` bits beside the sign.
template <class Op, int Bits>
struct InInt {
  template <class A, Operands<A> B>
  GPUPRIM_HD auto operator()(const A& a, const B& b) const {
    return mapChannels([](auto wide) { return static_cast<int>(wide); }, Op{}(a, b));
  }
};

/// The bits beside the sign that an operand's values need. A sum of narrow integers needs fewer than its int has.
template <class T>
inline constexpr int value_bits = [] {
  if constexpr (Readable<T>) {
    return value_bits<ValueOf<T>>;
  } else if constexpr (IntegerPixels<T>) {
    return std::numeric_limits<ChannelOf<T>>::digits;
  } else {
    return 64;
  }
}();
template <class Src, class Op, int Bits>
inline constexpr int value_bits<TransformPtr<Src, InInt<Op, Bits>>> = Bits;
template <class Src, class Op, int Bits, class Constant, bool OnLeft>
inline constexpr int value_bits<TransformPtr<Src, WithConstant<InInt<Op, Bits>, Constant, OnLeft>>> = Bits;

/// Keeps a chain of sums and differences of narrow integers in 32 bits.
template <class Op, class A, class B, int Bits = greater(value_bits<A>, value_bits<B>) + 1>
using SumOp = std::conditional_t<(Bits < 32), InInt<Op, Bits>, Op>;

}  // namespace detail

template <class A, detail::SourceOperands<A> B>
auto operator+(const A& a, const B& b) {
  return detail::lazily<detail::SumOp<Plus, A, B>>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto operator-(const A& a, const B& b) {
  return detail::lazily<detail::SumOp<Minus, A, B>>(a, b);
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
