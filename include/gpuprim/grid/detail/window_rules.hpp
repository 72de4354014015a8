// What box filters and morphology make of a rectangle. A rule names the folds of one channel: `Down` the columns of a
// tile and `Across` its rows, for `lanes` windows at once; and `Long` for one window of any size. Its `weight()` is
// applied to the fold of each single pixel.
#pragma once

#include <bit>
#include <gpuprim/block/detail/keys.hpp>
#include <gpuprim/block/detail/slide.hpp>
#include <gpuprim/ptr2d/detail/weights.hpp>

namespace gpuprim {

/// The longest side of a box or a structuring element. The sum of such a box of bytes just fits 32 bits.
inline constexpr int max_window_side = 4096;

namespace detail {

/// The longest side of a rectangle that is folded within a tile.
inline constexpr int max_tiled_side = 128;

struct Unweighted {
  template <Fold F>
  GPUPRIM_HD F operator()(F fold) const {
    return fold;
  }
};

template <class K, bool Larger>
struct Extreme {
  static constexpr int lanes = K::lanes;
  using Channel = typename K::Channel;

  K key;

  GPUPRIM_HD static Extreme none() { return {K::template weakest<Larger>()}; }
  GPUPRIM_HD Extreme operator+(Extreme other) const { return {K::template extreme<Larger>(key, other.key)}; }

  GPUPRIM_HD static Extreme of(Channel channel) { return {K::of(channel)}; }
  GPUPRIM_HD static Extreme partOf(const ChannelWord<Channel>& word, int part) { return {K::partOf(word, part)}; }
  GPUPRIM_HD static Extreme joined(Extreme a, Extreme b, int lane) { return {K::joined(a.key, b.key, lane)}; }
  GPUPRIM_HD static Extreme straddling(Extreme a, Extreme b) { return {K::straddling(a.key, b.key)}; }
  GPUPRIM_HD static ChannelWord<Channel> wordOf(Extreme first, Extreme last) { return K::wordOf(first.key, last.key); }
  GPUPRIM_HD Extreme across() const { return *this; }
  GPUPRIM_HD Channel operator[](int lane) const { return key[lane]; }
};

template <Pixel T, bool Larger>
struct ExtremeRule {
  using Down = Extreme<Keys<ChannelOf<T>>, Larger>;
  using Across = Down;
  using Long = Extreme<SingleKey<ChannelOf<T>>, Larger>;
  using Result = T;

  GPUPRIM_HD static Unweighted weight() { return {}; }

  template <class Pixels, int N>
  GPUPRIM_HD static Packet<T, N> results(const Folds<Pixels, N>& windows, int lane) {
    return pixelsOfLane<T, N>([&](int i, int channel) { return windows[i][channel].key; }, lane);
  }
};

template <Scalar T>
struct Summed {
  static constexpr int lanes = 1;

  T sum;

  GPUPRIM_HD static Summed none() { return {0}; }

  GPUPRIM_HD Summed operator+(Summed other) const {
    if constexpr (std::integral<T>) {  // what lies past the image in a tile may overflow
      using Wrapping = std::make_unsigned_t<T>;
      return {static_cast<T>(static_cast<Wrapping>(sum) + static_cast<Wrapping>(other.sum))};
    } else {
      return {sum + other.sum};
    }
  }

  GPUPRIM_HD static Summed of(Scalar auto channel) { return {static_cast<T>(arithmetic(channel))}; }
  GPUPRIM_HD static Summed partOf(const auto& word, int part) { return of(word[part]); }
  GPUPRIM_HD static Summed joined(Summed first, Summed /*second*/, int /*lane*/) { return first; }
  GPUPRIM_HD Summed across() const { return *this; }
  GPUPRIM_HD T operator[](int /*lane*/) const { return sum; }
};

/// Two sums of up to 257 bytes, as the halves of a word.
struct SummedPair {
  static constexpr int lanes = 2;

  /// Two longer sums. The low half may run over into the high one, which is also summed by itself.
  struct Wide {
    unsigned both;
    unsigned high;

    GPUPRIM_HD static Wide none() { return {0, 0}; }
    GPUPRIM_HD Wide operator+(Wide other) const { return {both + other.both, high + other.high}; }
    GPUPRIM_HD int operator[](int lane) const { return static_cast<int>(lane == 0 ? both - (high << 16) : high); }
  };

  unsigned bits;

  GPUPRIM_HD static SummedPair none() { return {0}; }
  GPUPRIM_HD SummedPair operator+(SummedPair other) const { return {bits + other.bits}; }

  GPUPRIM_HD static SummedPair partOf(const ChannelWord<uchar>& word, int part) {
    return {pickBytes(__builtin_bit_cast(unsigned, word), 0, 0x4240 + 0x0101 * part)};
  }

  GPUPRIM_HD static SummedPair joined(SummedPair a, SummedPair b, int lane) {
    return {joinHalves(a.bits, b.bits, lane)};
  }

  GPUPRIM_HD Wide across() const { return {bits, bits >> 16}; }
};

/// Scales each term by a power of two, so that a sum stays finite where the mean is. Only a term that becomes subnormal
/// is rounded.
template <std::floating_point Real>
struct Shrink {
  Real factor;

  GPUPRIM_HD Summed<Real> operator()(Summed<Real> term) const { return {term.sum * factor}; }
};

template <Pixel T>
class MeanRule {
  using Channel = ChannelOf<T>;
  using Real = SampleReal<T>;
  static constexpr bool exact = std::integral<Channel> && sizeof(Channel) <= 4;
  using ByteSum = std::conditional_t<std::is_signed_v<Channel>, int, unsigned>;
  using LongSum = std::conditional_t<exact, std::conditional_t<sizeof(Channel) == 1, ByteSum, long long>, Real>;
  using TileSum = std::conditional_t<exact && sizeof(Channel) <= 2, int, LongSum>;

 public:
  using Down = std::conditional_t<std::same_as<Channel, uchar>, SummedPair, Summed<TileSum>>;
  using Across = decltype(Down{}.across());
  using Long = Summed<LongSum>;
  using Result = RealPixel<T>;

  explicit MeanRule(int area)
      : area_(area),
        divide_(static_cast<float>(area)),
        shrink_{1 / static_cast<Real>(std::bit_ceil(static_cast<unsigned>(area)))} {}

  GPUPRIM_HD auto weight() const {
    if constexpr (exact) {
      return Unweighted{};
    } else {
      return shrink_;
    }
  }

  template <class F, int Channels, int N>
  GPUPRIM_HD Packet<Result, N> results(const Folds<Folds<F, Channels>, N>& windows, int lane) const {
    const auto means = [&](const auto& meanOf) {
      const auto run =
          makePacket<N * Channels>([&](int i) { return meanOf(windows[i / Channels][i % Channels][lane]); });
      return __builtin_bit_cast(Packet<Result, N>, run);
    };
    if constexpr (exact && std::same_as<Real, float>) {
      // Below this area, a float holds the sum, and tells the mean from a tie between two levels.
      constexpr int area_for_floats = 1 << (24 - 8 * sizeof(Channel));
      if (std::same_as<F, SummedPair::Wide> || area_ < area_for_floats)
        return means([&](auto sum) { return divide_(static_cast<float>(sum)); });
      return means([&](auto sum) { return narrowWithoutTie(static_cast<double>(sum) / area_); });
    } else {
      const Real weights = static_cast<Real>(area_) * (exact ? 1 : shrink_.factor);
      return means([&](auto sum) { return static_cast<Real>(sum) / weights; });
    }
  }

 private:
  int area_;
  DivideBy<float> divide_;
  Shrink<Real> shrink_;
};

}  // namespace detail
}  // namespace gpuprim
