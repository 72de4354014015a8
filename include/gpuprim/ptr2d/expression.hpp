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
  static constexpr bool takes_integers = TakesIntegers<Op>;

  Constant constant;

  /// Only says which values it takes; `atDepth` is called.
  template <Operands<Constant> Value>
  GPUPRIM_HD void operator()(const Value& value) const;

  template <class Value, class Depth>
  GPUPRIM_HD auto atDepth(const Operand<Value, Depth>& in) const {
    if constexpr (depth_use_of<Op> == DepthUse::bits) {
      // A literal is an int, which must not add bits for a later `~` to set.
      using Channel = ChannelOf<decltype(in.pixel())>;
      return mapChannels([](auto bits) { return static_cast<Channel>(bits); }, Op{}(in.pixel(), constant));
    } else if constexpr (OnLeft) {
      return callAtDepth(Op{}, operandOf(constant), in);
    } else {
      return callAtDepth(Op{}, in, operandOf(constant));
    }
  }

  GPUPRIM_HD static auto depthAfter(const auto& depth) { return detail::depthAfter<Op>(depth, depthFor<Constant>()); }
};

template <class T>
concept ConstantOperand = Pixel<std::remove_cvref_t<T>>;

/// Two sources, or a source and a constant.
template <class A, class B>
concept SourceOperands = (Readable<A> && (Readable<B> || ConstantOperand<B>)) || (ConstantOperand<A> && Readable<B>);

template <class Op, class A, SourceOperands<A> B>
GPUPRIM_HD auto lazily(A&& a, B&& b) {
  if constexpr (ConstantOperand<A>) {
    return transformPtr(GPUPRIM_FORWARD(b), WithConstant<Op, std::remove_cvref_t<A>, true>{a});
  } else if constexpr (ConstantOperand<B>) {
    return transformPtr(GPUPRIM_FORWARD(a), WithConstant<Op, std::remove_cvref_t<B>, false>{b});
  } else {
    return transformPtr(zipPtr(sourceOf(GPUPRIM_FORWARD(a)), sourceOf(GPUPRIM_FORWARD(b))), Op{});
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
inline constexpr int value_bits = 64;
template <IntegerPixels T>
inline constexpr int value_bits<T> = std::numeric_limits<ChannelOf<T>>::digits;
template <Readable T>
inline constexpr int value_bits<T> = value_bits<ValueOf<T>>;
template <class Op, int Bits, class Indices, class Src>
inline constexpr int value_bits<Pointwise<OnLoad<InInt<Op, Bits>>, Indices, Src>> = Bits;
template <class Op, int Bits, class Fixed, bool OnLeft, class Indices, class Src>
inline constexpr int value_bits<Pointwise<OnLoad<WithConstant<InInt<Op, Bits>, Fixed, OnLeft>>, Indices, Src>> = Bits;

/// Keeps a chain of sums and differences of narrow integers in 32 bits.
template <class Op, class A, class B,
          int Bits = greater(value_bits<std::remove_cvref_t<A>>, value_bits<std::remove_cvref_t<B>>) + 1>
using SumOp = std::conditional_t<(Bits < 32), InInt<Op, Bits>, Op>;

}  // namespace detail

#define GPUPRIM_LAZY_UNARY(name, ...)                         \
  template <Readable Src>                                     \
  GPUPRIM_HD auto name(Src&& src) {                           \
    return transformPtr(GPUPRIM_FORWARD(src), __VA_ARGS__{}); \
  }

#define GPUPRIM_LAZY_BINARY(name, ...)                                          \
  template <class A, detail::SourceOperands<A> B>                               \
  GPUPRIM_HD auto name(A&& a, B&& b) {                                          \
    return detail::lazily<__VA_ARGS__>(GPUPRIM_FORWARD(a), GPUPRIM_FORWARD(b)); \
  }

GPUPRIM_LAZY_BINARY(operator+, detail::SumOp<Plus, A, B>)
GPUPRIM_LAZY_BINARY(operator-, detail::SumOp<Minus, A, B>)
GPUPRIM_LAZY_BINARY(operator*, Multiplies)
GPUPRIM_LAZY_BINARY(operator/, Divides)
GPUPRIM_LAZY_BINARY(operator%, Modulus)
GPUPRIM_LAZY_BINARY(operator==, EqualTo)
GPUPRIM_LAZY_BINARY(operator!=, NotEqualTo)
GPUPRIM_LAZY_BINARY(operator<, Less)
GPUPRIM_LAZY_BINARY(operator<=, LessEqual)
GPUPRIM_LAZY_BINARY(operator>, Greater)
GPUPRIM_LAZY_BINARY(operator>=, GreaterEqual)
GPUPRIM_LAZY_BINARY(operator&&, LogicalAnd)
GPUPRIM_LAZY_BINARY(operator||, LogicalOr)
GPUPRIM_LAZY_BINARY(operator&, BitAnd)
GPUPRIM_LAZY_BINARY(operator|, BitOr)
GPUPRIM_LAZY_BINARY(operator^, BitXor)
GPUPRIM_LAZY_BINARY(operator<<, ShiftLeft)
GPUPRIM_LAZY_BINARY(operator>>, ShiftRight)

GPUPRIM_LAZY_UNARY(operator-, Negate)
GPUPRIM_LAZY_UNARY(operator!, LogicalNot)
GPUPRIM_LAZY_UNARY(operator~, BitNot)
GPUPRIM_LAZY_UNARY(conj, Conjugate)
GPUPRIM_LAZY_UNARY(squaredMagnitude, SquaredMagnitude)
GPUPRIM_LAZY_UNARY(real, RealPart)

}  // namespace gpuprim
