// Bases that make a functor on pixels from `Rule::of`, a function of channels that all have one type.
#pragma once

#include <gpuprim/functional/detail/depth.hpp>

namespace gpuprim::detail {

template <class... Pixels>
concept RealPixels = MatchingPixels<Pixels...> && !(ComplexLike<Pixels> || ...);

template <class... Pixels>
concept IntegerPixels = RealPixels<Pixels...> && (std::integral<ChannelOf<Pixels>> && ...);

/// The common type of C++, except that a signed integer never becomes unsigned.
template <Scalar... Ts>
struct CommonChannel {
  using Usual = std::common_type_t<decltype(arithmetic(Ts{}))...>;
  using type = std::conditional_t<std::is_unsigned_v<Usual> && (std::is_signed_v<Ts> || ...), long long, Usual>;
};

template <class Rule, Scalar Channel, Pixel... Pixels>
GPUPRIM_HD auto mapChannelsAs(const Pixels&... pixels) {
  return mapChannels([](auto... channels) { return Rule::of(static_cast<Channel>(arithmetic(channels))...); },
                     pixels...);
}

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): the functors are aggregates

template <class Rule, int Arity = 1>
struct Channelwise {
  template <class... Pixels>
    requires(sizeof...(Pixels) == Arity && RealPixels<Pixels...>)
  GPUPRIM_HD auto operator()(const Pixels&... pixels) const {
    return mapChannelsAs<Rule, typename CommonChannel<ChannelOf<Pixels>...>::type>(pixels...);
  }
};

template <class Rule, int Arity = 1>
struct IntegerFunction {
  static constexpr bool takes_integers = true;

  template <class... Pixels>
    requires(sizeof...(Pixels) == Arity && IntegerPixels<Pixels...>)
  GPUPRIM_HD auto operator()(const Pixels&... pixels) const {
    return Channelwise<Rule, Arity>{}(pixels...);
  }
};

template <class Rule, int Arity = 2>
struct Comparison : Channelwise<Rule, Arity> {
  static constexpr auto depth_use = DepthUse::compares;
};

template <class Rule, int Arity = 1>
struct RealFunction {
  template <class... Pixels>
    requires(sizeof...(Pixels) == Arity && RealPixels<Pixels...>)
  GPUPRIM_HD auto operator()(const Pixels&... pixels) const {
    constexpr bool precise = (std::same_as<ChannelOf<Pixels>, double> || ...);
    return mapChannelsAs<Rule, std::conditional_t<precise, double, float>>(pixels...);
  }
};

// NOLINTEND(bugprone-crtp-constructor-accessibility)

}  // namespace gpuprim::detail
