// The five thresholds of cv::threshold, applied to each channel, and cv::inRange. NaN is never above a level.
// An integer level is compared with the rounded pixel, if the values are floats that stand for integers.
#pragma once

#include <gpuprim/functional/detail/channelwise.hpp>
#include <gpuprim/util/saturate_cast.hpp>
#include <gpuprim/util/vec_math.hpp>
#include <gpuprim/util/vec_traits.hpp>

namespace gpuprim {
namespace detail {

/// As nextafter downwards, with no branch.
GPUPRIM_HD float floatBelow(float value) { return std::fma(std::fabs(value), -0x1.000002p-24F, value); }

/// Exact up to 32 bits, where the usual common type would round an integer, or turn a negative one into a huge one.
template <Scalar Value, Scalar Level>
GPUPRIM_HD bool isAbove(Value value, Level level) {
  if constexpr (std::integral<Value> && std::integral<Level>) {
    using Common = typename CommonChannel<Value, Level>::type;
    return saturate_cast<Common>(value) > saturate_cast<Common>(level);
  } else if constexpr (std::same_as<ExactReal<Value>, float> && !std::same_as<Level, double>) {
    // Doubles are slow on most GPUs. These depend on the level alone, which is usually the same for all pixels.
    const auto nearest = saturate_cast<float>(level);
    const bool roundedUp =
        !std::same_as<ExactReal<Level>, float> && saturate_cast<double>(nearest) > saturate_cast<double>(level);
    return saturate_cast<float>(value) > (roundedUp ? floatBelow(nearest) : nearest);
  } else {
    return saturate_cast<double>(value) > saturate_cast<double>(level);
  }
}

/// The level that a float is above if it rounds to more than `level`, which saves rounding each pixel.
template <std::integral Level, std::integral Channel>
GPUPRIM_HD float unroundedLevel(Level level, Levels<Channel> depth) {
  // With no branch, so that the compiler finds it once for all pixels.
  const float tie = static_cast<float>(level) + 0.5F;
  const float below = floatBelow(tie);
  const bool never = !isAbove(highest<Channel>, level);
  const bool always = isAbove(lowest<Channel>, level);
  const float within = level % 2 == 0 ? tie : below;
  const float saturated = never ? highest<float> : always ? lowest<float> : within;
  return depth.bounded ? saturated : within;
}

/// Applies a Threshold or a ThresholdInverse to the pixel that an operand stands for.
template <template <class, class> class Kind, std::integral Level, class High, class T, class Depth>
GPUPRIM_HD auto thresholdRounded(const Kind<Level, High>& threshold, const Operand<T, Depth>& in) {
  if constexpr (Operand<T, Depth>::unrounded && std::same_as<ChannelOf<T>, float>) {
    return Kind<float, High>{unroundedLevel(threshold.level, in.depth), threshold.high}(in.value);
  } else {
    return threshold(in.rounded());
  }
}

template <Scalar Level>
inline constexpr DepthUse use_of_level = std::integral<Level> ? DepthUse::rounds : DepthUse::passes;

}  // namespace detail

/// `high` above the level, else 0.
template <Scalar Level, Scalar High = Level>
struct Threshold {
  template <class Op>
  static constexpr bool speaks_for = (std::same_as<Op, Threshold>);

  Level level;
  High high = saturate_cast<High>(255);

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    return mapChannels([this](auto value) { return detail::isAbove(value, level) ? high : High{}; }, pixel);
  }

  GPUPRIM_HD auto atDepth(const auto& in) const
    requires std::integral<Level>
  {
    return detail::thresholdRounded(*this, in);
  }
};

/// 0 above the level, else `high`.
template <Scalar Level, Scalar High = Level>
struct ThresholdInverse {
  template <class Op>
  static constexpr bool speaks_for = (std::same_as<Op, ThresholdInverse>);

  Level level;
  High high = saturate_cast<High>(255);

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    return mapChannels([this](auto value) { return detail::isAbove(value, level) ? High{} : high; }, pixel);
  }

  GPUPRIM_HD auto atDepth(const auto& in) const
    requires std::integral<Level>
  {
    return detail::thresholdRounded(*this, in);
  }
};

/// The level above the level, else the value.
template <Scalar Level>
struct ThresholdTruncate {
  static constexpr auto depth_use = detail::use_of_level<Level>;

  Level level;

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    // Rounded down for integers, so that no result is above the level.
    constexpr bool rounds = std::integral<ChannelOf<T>> && !std::integral<Level>;
    const auto cap = rounds ? saturate_cast<ChannelOf<T>>(std::floor(saturate_cast<double>(level)))
                            : saturate_cast<ChannelOf<T>>(level);
    return mapChannels([&](auto value) { return detail::isAbove(value, level) ? cap : value; }, pixel);
  }
};

/// The value above the level, else 0.
template <Scalar Level>
struct ThresholdToZero {
  static constexpr auto depth_use = detail::use_of_level<Level>;

  Level level;

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    return mapChannels([this](auto value) { return detail::isAbove(value, level) ? value : ChannelOf<T>{}; }, pixel);
  }
};

/// 0 above the level, else the value.
template <Scalar Level>
struct ThresholdToZeroInverse {
  static constexpr auto depth_use = detail::use_of_level<Level>;

  Level level;

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    return mapChannels([this](auto value) { return detail::isAbove(value, level) ? ChannelOf<T>{} : value; }, pixel);
  }
};

/// 255 where every channel lies from `low` to `high`, both included, and else 0: cv::inRange. NaN is in no range.
template <Pixel Bound>
struct InRange {
  static constexpr auto depth_use = detail::IntegerPixel<Bound> ? detail::DepthUse::rounds : detail::DepthUse::ends;

  Bound low;
  Bound high;

  template <MatchingPixels<Bound> T>
  GPUPRIM_HD uchar operator()(const T& pixel) const {
    const auto within = [](auto x, auto from, auto to) {
      return !std::isnan(saturate_cast<float>(x)) && !detail::isAbove(from, x) && !detail::isAbove(x, to) ? 1 : 0;
    };
    const auto flags = mapChannels(within, pixel, low, high);
    return detail::sumOfChannels(flags) == channel_count<std::remove_const_t<decltype(flags)>> ? 255 : 0;
  }
};

// clang-format off
template <class Bound> InRange(Bound, Bound) -> InRange<Bound>;
template <class Level> Threshold(Level) -> Threshold<Level>;
template <class Level, class High> Threshold(Level, High) -> Threshold<Level, High>;
template <class Level> ThresholdInverse(Level) -> ThresholdInverse<Level>;
template <class Level, class High> ThresholdInverse(Level, High) -> ThresholdInverse<Level, High>;
template <class Level> ThresholdTruncate(Level) -> ThresholdTruncate<Level>;
template <class Level> ThresholdToZero(Level) -> ThresholdToZero<Level>;
template <class Level> ThresholdToZeroInverse(Level) -> ThresholdToZeroInverse<Level>;
// clang-format on

}  // namespace gpuprim
