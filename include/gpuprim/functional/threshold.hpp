// The five thresholds of cv::threshold, applied to each channel, and cv::inRange. NaN is never above a level.
#pragma once

#include <cmath>
#include <gpuprim/functional/detail/channelwise.hpp>
#include <gpuprim/util/saturate_cast.hpp>
#include <gpuprim/util/vec_math.hpp>
#include <gpuprim/util/vec_traits.hpp>
#include <type_traits>

namespace gpuprim {
namespace detail {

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
    const float previous = std::fma(std::fabs(nearest), -0x1.000002p-24F, nearest);  // nextafter, with no branch
    return saturate_cast<float>(value) > (roundedUp ? previous : nearest);
  } else {
    return saturate_cast<double>(value) > saturate_cast<double>(level);
  }
}

}  // namespace detail

/// `high` above the level, else 0.
template <Scalar Level, Scalar High = Level>
struct Threshold {
  Level level;
  High high = saturate_cast<High>(255);

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    return mapChannels([this](auto value) { return detail::isAbove(value, level) ? high : High{}; }, pixel);
  }
};

/// 0 above the level, else `high`.
template <Scalar Level, Scalar High = Level>
struct ThresholdInverse {
  Level level;
  High high = saturate_cast<High>(255);

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    return mapChannels([this](auto value) { return detail::isAbove(value, level) ? High{} : high; }, pixel);
  }
};

/// The level above the level, else the value.
template <Scalar Level>
struct ThresholdTruncate {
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
  Level level;

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    return mapChannels([this](auto value) { return detail::isAbove(value, level) ? value : ChannelOf<T>{}; }, pixel);
  }
};

/// 0 above the level, else the value.
template <Scalar Level>
struct ThresholdToZeroInverse {
  Level level;

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    return mapChannels([this](auto value) { return detail::isAbove(value, level) ? ChannelOf<T>{} : value; }, pixel);
  }
};

/// 255 where every channel lies from `low` to `high`, both included, and else 0: cv::inRange. NaN is in no range.
template <Pixel Bound>
struct InRange {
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
