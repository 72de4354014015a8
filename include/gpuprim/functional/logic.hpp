// Comparisons, and operations on truth values and on bits, as functors, channel by channel.
#pragma once

#include <gpuprim/functional/detail/channelwise.hpp>
#include <type_traits>

namespace gpuprim {
namespace detail {

GPUPRIM_HD uchar flag(bool truth) { return truth ? 1 : 0; }

/// Whether a shift of a promoted `value` by `count` bits is defined.
GPUPRIM_HD bool canShift(std::integral auto value, std::integral auto count) {
  return static_cast<std::make_unsigned_t<decltype(+count)>>(count) < 8 * sizeof(+value);
}

}  // namespace detail

// A truth value is a uchar, 0 or 1. As an operand, all but zero is true.
struct EqualTo : detail::Channelwise<EqualTo, 2> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a == b); }
};

struct NotEqualTo : detail::Channelwise<NotEqualTo, 2> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a != b); }
};

struct Less : detail::Channelwise<Less, 2> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a < b); }
};

struct LessEqual : detail::Channelwise<LessEqual, 2> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a <= b); }
};

struct Greater : detail::Channelwise<Greater, 2> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a > b); }
};

struct GreaterEqual : detail::Channelwise<GreaterEqual, 2> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a >= b); }
};

struct LogicalAnd : detail::Channelwise<LogicalAnd, 2> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a != 0 && b != 0); }
};

struct LogicalOr : detail::Channelwise<LogicalOr, 2> {
  GPUPRIM_HD static uchar of(auto a, auto b) { return detail::flag(a != 0 || b != 0); }
};

struct LogicalNot : detail::Channelwise<LogicalNot> {
  GPUPRIM_HD static uchar of(auto a) { return detail::flag(a == 0); }
};

// These keep their operands' type, so the complement of a uchar is a uchar.
struct BitAnd : detail::IntegerFunction<BitAnd, 2> {
  GPUPRIM_HD static auto of(auto a, auto b) { return decltype(a)(a & b); }
};

struct BitOr : detail::IntegerFunction<BitOr, 2> {
  GPUPRIM_HD static auto of(auto a, auto b) { return decltype(a)(a | b); }
};

struct BitXor : detail::IntegerFunction<BitXor, 2> {
  GPUPRIM_HD static auto of(auto a, auto b) { return decltype(a)(a ^ b); }
};

struct BitNot : detail::IntegerFunction<BitNot> {
  GPUPRIM_HD static auto of(auto a) { return decltype(a)(~a); }
};

/// The result has the promoted type of `values`. A count that is negative or too large shifts every bit out.
struct ShiftLeft {
  template <class A, detail::IntegerPixels<A> B>
  GPUPRIM_HD auto operator()(const A& values, const B& counts) const {
    return mapChannels([](auto value, auto count) { return detail::canShift(value, count) ? value << count : 0; },
                       values, counts);
  }
};

/// The same to the right, where the sign and the type stay.
struct ShiftRight {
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
