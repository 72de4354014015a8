// Comparisons, and operations on truth values and on bits, as functors, channel by channel.
#pragma once

#include <gpuprim/functional/detail/channelwise.hpp>

namespace gpuprim {
namespace detail {

GPUPRIM_HD uchar flag(bool truth) { return truth ? 1 : 0; }

/// Whether a shift of a promoted `value` by `count` bits is defined.
GPUPRIM_HD bool canShift(std::integral auto value, std::integral auto count) {
  return static_cast<std::make_unsigned_t<decltype(+count)>>(count) < 8 * sizeof(+value);
}

/// A truth value is a single bit, where OpenCV's has all eight, so it must not meet a pixel of up to `Bytes` a channel.
template <class Rule, std::size_t Bytes = 2>
struct Bitwise : IntegerFunction<Rule, 2> {  // NOLINT(bugprone-crtp-constructor-accessibility): an aggregate
  template <class Op>
  static constexpr bool speaks_for = (std::same_as<Op, Rule>);
  static constexpr auto depth_use = DepthUse::bits;

  template <class A, HasLevels Depth, class B>
  GPUPRIM_HD auto atDepth(const Operand<A, Depth>& pixel, const Operand<B, Truth>& truth) const {
    static_assert(sizeof(typename Depth::Channel) > Bytes,
                  "gpuprim: a comparison gives 0 or 1, not a mask of bits; write select(condition, a, 0), or join "
                  "conditions with && and ||");
    return (*this)(pixel.pixel(), truth.value);
  }

  template <class A, class B, HasLevels Depth>
  GPUPRIM_HD auto atDepth(const Operand<A, Truth>& truth, const Operand<B, Depth>& pixel) const {
    return atDepth(pixel, truth);
  }
};

}  // namespace detail

// A truth value is a uchar, 0 or 1. As an operand, all but zero is true.
struct EqualTo : detail::Comparison<EqualTo> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a == b); }
};

struct NotEqualTo : detail::Comparison<NotEqualTo> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a != b); }
};

struct Less : detail::Comparison<Less> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a < b); }
};

struct LessEqual : detail::Comparison<LessEqual> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a <= b); }
};

struct Greater : detail::Comparison<Greater> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a > b); }
};

struct GreaterEqual : detail::Comparison<GreaterEqual> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a >= b); }
};

struct LogicalAnd : detail::Comparison<LogicalAnd> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a != 0 && b != 0); }
};

struct LogicalOr : detail::Comparison<LogicalOr> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a != 0 || b != 0); }
};

struct LogicalNot : detail::Comparison<LogicalNot, 1> {
  GPUPRIM_HD static uchar of(auto a) { return detail::flag(a == 0); }
};

// These keep their operands' type, so the complement of a uchar is a uchar.
struct BitAnd : detail::Bitwise<BitAnd, 8> {
  GPUPRIM_HD static auto of(auto a, auto b) { return decltype(a)(a & b); }
};

struct BitOr : detail::Bitwise<BitOr> {
  GPUPRIM_HD static auto of(auto a, auto b) { return decltype(a)(a | b); }
};

struct BitXor : detail::Bitwise<BitXor> {
  GPUPRIM_HD static auto of(auto a, auto b) { return decltype(a)(a ^ b); }
};

/// The complement of a truth value is its negation.
struct BitNot : detail::IntegerFunction<BitNot> {
  template <class Op>
  static constexpr bool speaks_for = (std::same_as<Op, BitNot>);
  static constexpr auto depth_use = detail::DepthUse::bits;

  template <std::integral T>
  GPUPRIM_HD static T of(T a) {
    return static_cast<T>(std::same_as<T, bool> ? a == 0 : ~+a);
  }

  template <class T>
  GPUPRIM_HD static T atDepth(const detail::Operand<T, detail::Truth>& truth) {
    return saturate_cast<T>(LogicalNot{}(truth.value));
  }
};

/// The result has the promoted type of `values`. A count that is negative or too large shifts every bit out.
struct ShiftLeft {
  static constexpr bool takes_integers = true;

  template <class A, detail::IntegerPixels<A> B>
  GPUPRIM_HD auto operator()(const A& values, const B& counts) const {
    return mapChannels([](auto value, auto count) { return detail::canShift(value, count) ? value << count : 0; },
                       values, counts);
  }
};

/// The same to the right, where the sign and the type stay.
struct ShiftRight {
  static constexpr bool takes_integers = true;

  template <class A, detail::IntegerPixels<A> B>
  GPUPRIM_HD auto operator()(const A& values, const B& counts) const {
    return mapChannels(
        [](auto value, auto count) {
          return static_cast<ChannelOf<A>>(detail::canShift(value, count) ? value >> count
                                                                          : value >> (8 * sizeof(+value) - 1) >> 1);
        },
        values, counts);
  }
};

/// As `%`, and 0 where that would trap.
struct Modulus : detail::IntegerFunction<Modulus, 2> {
  template <std::integral T>
  GPUPRIM_HD static auto of(T a, T b) {
    return b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1)) ? 0 : a % b;
  }
};

/// `condition ? a : b`. A condition of one channel chooses whole pixels, which may be complex.
struct Select {
  template <class Op>
  static constexpr bool speaks_for = (std::same_as<Op, Select>);

  GPUPRIM_HD static auto depthAfter(const auto& /*condition*/, const auto& a, const auto& b) {
    return detail::commonDepth(a, b);
  }

  GPUPRIM_HD auto atDepth(const auto& condition, const auto& a, const auto& b) const {
    return (*this)(condition.rounded(), a.value, b.value);
  }

  template <class Condition, class A, class B>
    requires detail::RealPixels<Condition, A, B> || (Scalar<Condition> && std::same_as<A, B>)
  GPUPRIM_HD auto operator()(const Condition& condition, const A& a, const B& b) const {
    if constexpr (Scalar<Condition> && std::same_as<A, B>) {
      return saturate_cast<bool>(condition) ? a : b;
    } else {
      using Channel = typename detail::CommonChannel<ChannelOf<A>, ChannelOf<B>>::type;
      return mapChannels(
          [](auto truth, auto p, auto q) {
            return saturate_cast<bool>(truth) ? saturate_cast<Channel>(p) : saturate_cast<Channel>(q);
          },
          condition, a, b);
    }
  }
};

}  // namespace gpuprim
