// Depth: what a source knows about its values beyond their type. Resized bytes are floats, but stand for bytes, and
// what takes pixels must get the pixels that a store would have made. docs/functors.md has the rules.
#pragma once

#include <gpuprim/functional/detail/call.hpp>
#include <gpuprim/util/zipped.hpp>

namespace gpuprim::detail {

/// One of our views, adaptors or functors, or a type derived from one that leaves its values as they are.
template <class P>
concept Ours = P::template speaks_for<P>;

/// A type derived from one of ours that changes the values. The members that it inherits would bypass that.
template <class P>
concept Altered = !Ours<P> && requires { P::template speaks_for<P>; };

// A zip's depth is a Zipped of these.

struct NoDepth {};

/// The values are integers of this type, or unrounded floats that stand for them.
template <std::integral T>
struct Levels {
  using Channel = T;

  /// False after taps that do not sum to 1, such as Sobel's, whose results are not meant to fit the type.
  bool bounded = true;
  /// True after taps that sum to nearly 0, but not to 0, as those that scale levels to [0, 1] do.
  bool faint = false;
};

/// The 0 or 1 of a comparison.
struct Truth {};

/// Floats that are whole numbers below 2^24, as a derivative of pixels is. Their squares need no care.
struct SmallIntegers {};

/// What is left of a depth once its values are blended, or joined by others.
template <class Depth>
using Lasting = std::conditional_t<std::same_as<Depth, SmallIntegers>, NoDepth, Depth>;

/// What a colour conversion makes of floats: most channels end at 1.
struct UnitRange {};

template <class Depth>
concept HasLevels = requires { typename Depth::Channel; };

template <class Depth>
concept WholeNumbers = HasLevels<Depth> || std::same_as<Depth, Truth>;

template <class Value>
concept IntegerPixel = std::integral<ChannelOf<Value>>;

template <std::size_t Index, class Depth>
GPUPRIM_HD auto partOf(const Depth& depth) {
  if constexpr (is_zipped<Depth>) {
    return depth.template get<Index>();
  } else {
    return depth;
  }
}

/// The depth of a Value that comes with `carried`.
template <class Value, class Depth = NoDepth>
GPUPRIM_HD auto depthFor([[maybe_unused]] const Depth& carried = {}) {
  if constexpr (is_masked<Value>) {
    return depthFor<decltype(Value::value)>(carried);
  } else if constexpr (is_zipped<Value>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return makeZipped(depthFor<decltype(std::declval<Value>().template get<I>())>(partOf<I>(carried))...);
    }(typename Value::Indices{});
  } else if constexpr (IntegerPixel<Value>) {
    constexpr bool truth = std::same_as<Depth, Truth> || std::same_as<ChannelOf<Value>, bool>;
    return std::conditional_t<truth, Truth, Levels<ChannelOf<Value>>>{};
  } else if constexpr (Pixel<Value> && !std::same_as<Depth, Truth>) {
    return carried;
  } else {
    return NoDepth{};
  }
}

/// The depth of a value that may be any of several.
template <class Depth>
GPUPRIM_HD Depth commonDepth(const Depth& only) {
  return only;
}

template <class A, class B, class... Rest>
GPUPRIM_HD auto commonDepth([[maybe_unused]] const A& a, [[maybe_unused]] const B& b, const Rest&... rest) {
  if constexpr (HasLevels<A> && HasLevels<B>) {
    using Wider = decltype(true ? typename A::Channel{} : typename B::Channel{});
    return commonDepth(Levels<Wider>{a.bounded && b.bounded, a.faint && b.faint}, rest...);
  } else if constexpr (std::same_as<A, B> || (WholeNumbers<A> && WholeNumbers<B>)) {
    return commonDepth(makeZipped(a, b).template get<HasLevels<B> ? 1 : 0>(), rest...);
  } else {
    return NoDepth{};
  }
}

/// The depth after taps that sum to `gain`.
template <class Depth>
GPUPRIM_HD Lasting<Depth> filteredDepth([[maybe_unused]] const Depth& depth, [[maybe_unused]] double gain) {
  if constexpr (HasLevels<Depth>) {
    constexpr double slight = 1.0 / 64;
    const bool keepsLevels = std::fabs(gain - 1) < slight;
    return {depth.bounded && keepsLevels, keepsLevels ? depth.faint : gain > 1e-6 && gain < slight};
  } else {
    return {};
  }
}

/// An argument of a functor, with its depth.
template <class Value, class Depth>
struct Operand {
  static constexpr bool unrounded = HasLevels<Depth> && Pixel<Value> && !IntegerPixel<Value>;

  const Value& value;
  Depth depth;

  /// What a store would have made of it.
  GPUPRIM_HD auto pixel() const {
    if constexpr (unrounded) {
      return saturate_cast<MakeVec<typename Depth::Channel, channel_count<Value>>>(value);
    } else {
      return value;
    }
  }

  /// The same in its own type, and saturated only if the levels are bounded.
  GPUPRIM_HD Value rounded() const {
    if constexpr (unrounded) {
      using Real = ChannelOf<Value>;
      constexpr auto low = static_cast<Real>(lowest<typename Depth::Channel>);
      constexpr auto high = static_cast<Real>(highest<typename Depth::Channel>);
      return mapChannelsTo<Value>([&](Real v) { return std::rint(depth.bounded ? clamp(v, low, high) : v); }, value);
    } else {
      return value;
    }
  }
};

template <class Value, class Depth = NoDepth>
GPUPRIM_HD auto operandOf(const Value& value, const Depth& carried = {}) {
  return Operand<Value, decltype(depthFor<Value>(carried))>{value, depthFor<Value>(carried)};
}

/// What a functor of ours declares as its `depth_use`. It may also have `atDepth(operands...)`, which is then called
/// in its place, and so needs `speaks_for`; and `depthAfter(depths...)`.
enum class DepthUse {
  ends,      // sees unrounded values, and its result has only the depth of its type
  passes,    // picks or moves values
  rounds,    // the same, by comparing them with whole levels
  compares,  // gives a truth value, of whole levels if all operands stand for those
  bits,      // gives a truth value if all operands are
  converts,  // a colour conversion, whose ranges depend on the depth
};

template <class Op>
inline constexpr DepthUse depth_use_of = DepthUse::ends;
template <class Op>
  requires(!Altered<Op> && requires { DepthUse{Op::depth_use}; })
inline constexpr DepthUse depth_use_of<Op> = Op::depth_use;

/// A functor of ours for integers of any width.
template <class Op>
concept TakesIntegers = Op::takes_integers;

template <class Op, class... Depths>
GPUPRIM_HD auto depthAfter([[maybe_unused]] const Depths&... depths) {
  constexpr DepthUse use = depth_use_of<Op>;
  constexpr bool truths = (std::same_as<Depths, Truth> && ...);
  if constexpr (requires { Op::depthAfter(depths...); }) {
    return Op::depthAfter(depths...);
  } else if constexpr (use == DepthUse::passes || (use == DepthUse::rounds && !truths)) {
    return commonDepth(depths...);
  } else if constexpr (use == DepthUse::compares || (use == DepthUse::bits && truths)) {
    return Truth{};
  } else {
    return std::conditional_t<use == DepthUse::converts, UnitRange, NoDepth>{};
  }
}

template <class Op, class... Operands>
concept TakesOperands = Takes<Op, std::remove_cvref_t<decltype(Operands::value)>...> ||
                        ((Operands::unrounded || ...) && Takes<Op, decltype(std::declval<Operands>().pixel())...>);

template <class Op, class... Values, class... Depths>
GPUPRIM_HD auto callAtDepth(const Op& op, const Operand<Values, Depths>&... in) {
  constexpr DepthUse use = depth_use_of<Op>;
  if constexpr (!Altered<Op> && requires { op.atDepth(in...); }) {
    return op.atDepth(in...);
  } else if constexpr (use == DepthUse::rounds || (use == DepthUse::compares && (WholeNumbers<Depths> && ...))) {
    return op(in.rounded()...);
  } else if constexpr (use != DepthUse::converts && Takes<Op, Values...>) {
    return detail::call(op, in.value...);
  } else {
    return detail::call(op, in.pixel()...);
  }
}

/// Applies a functor to a Value, which is spread over its parameters if it is a zip's and the functor takes it so.
template <class Op, class Value, class Depth, class Indices = void>
struct Application {
  static constexpr bool possible = TakesOperands<Op, Operand<Value, Depth>>;

  GPUPRIM_HD static auto result(const Op& op, const Value& value, const Depth& depth) {
    return callAtDepth(op, Operand<Value, Depth>{value, depth});
  }
  GPUPRIM_HD static auto depthOfResult(const Depth& depth) { return depthAfter<Op>(depth); }
};

template <class Op, class... Values, class... Depths, std::size_t... I>
  requires TakesOperands<Op, Operand<Values, Depths>...>
struct Application<Op, Zipped<Values...>, Zipped<Depths...>, std::index_sequence<I...>> {
  static constexpr bool possible = true;

  GPUPRIM_HD static auto result(const Op& op, const Zipped<Values...>& values, Zipped<Depths...> depths) {
    return callAtDepth(op, Operand<Values, Depths>{fieldOf<I>(values), fieldOf<I>(depths)}...);
  }
  GPUPRIM_HD static auto depthOfResult(const Zipped<Depths...>& depths) {
    return depthAfter<Op>(fieldOf<I>(depths)...);
  }
};

template <class Value>
struct IndicesOf : std::type_identity<void> {};
template <class... Values>
struct IndicesOf<Zipped<Values...>> : std::type_identity<std::index_sequence_for<Values...>> {};

template <class Op, class Value, class Carried>
using Apply = Application<Op, Value, decltype(depthFor<Value, Carried>()), typename IndicesOf<Value>::type>;

}  // namespace gpuprim::detail
