// Channels in the form in which the GPU compares them fastest: two to a register, if they have 8 or 16 bits.
#pragma once

#include <gpuprim/util/packet.hpp>
#include <gpuprim/util/real.hpp>

namespace gpuprim::detail {

/// Half `lane` of `a` in the low half of a word, and that of `b` in the high one.
GPUPRIM_HD unsigned joinHalves(unsigned a, unsigned b, int lane) { return pickBytes(a, b, 0x5410 + 0x2222 * lane); }

template <Scalar T>
inline constexpr int channels_per_word = greater(4 / int{sizeof(T)}, 1);

/// The neighbouring channels that one load of a word brings.
template <Scalar T>
using ChannelWord = Packet<T, channels_per_word<T>>;

/// One channel. Comparisons skip NaN.
template <Scalar T>
struct SingleKey {
  static constexpr int lanes = 1;
  using Channel = T;
  using Promoted = decltype(+arithmetic(T{}));

  Promoted value;

  GPUPRIM_HD static SingleKey of(T channel) { return {+arithmetic(channel)}; }
  GPUPRIM_HD static SingleKey of(T first, T /*second*/) { return of(first); }
  GPUPRIM_HD static SingleKey of(const ChannelWord<T>& first, const ChannelWord<T>& /*second*/, int i) {
    return of(first[i]);
  }
  GPUPRIM_HD static SingleKey partOf(const ChannelWord<T>& word, int part) { return of(word[part]); }
  GPUPRIM_HD static SingleKey joined(SingleKey first, SingleKey /*second*/, int /*lane*/) { return first; }

  GPUPRIM_HD static SingleKey straddling(SingleKey first, SingleKey /*second*/) { return first; }
  GPUPRIM_HD static ChannelWord<T> wordOf(SingleKey first, SingleKey /*last*/) {
    return makePacket<1>([&](int) { return first[0]; });
  }

  /// What never wins.
  template <bool Larger>
  GPUPRIM_HD static SingleKey weakest() {
    if constexpr (std::integral<T>) {
      return {Larger ? lowest<T> : highest<T>};
    } else {
      return {MaybeReal<Promoted>::none().value()};
    }
  }

  template <bool Larger>
  GPUPRIM_HD static SingleKey extreme(SingleKey a, SingleKey b) {
    if constexpr (std::integral<T>) {
      return {Larger ? greater(a.value, b.value) : lesser(a.value, b.value)};
    } else {
      return {MaybeReal(a.value).template extreme<Larger>(MaybeReal(b.value)).value()};
    }
  }

  GPUPRIM_HD T operator[](int /*lane*/) const {
    if constexpr (NarrowFloat<T>) {
      return saturate_cast<T>(value);
    } else {
      return static_cast<T>(value);
    }
  }

  template <int N>
  GPUPRIM_HD static Packet<T, N> runOf(const Array<SingleKey, N>& keys, int lane) {
    return makePacket<N>([&](int i) { return keys[i][lane]; });
  }
};

/// Two channels, as the halves of a word. A byte is the top of its half, and what lies below it does not matter.
template <Scalar T>
struct KeyPair {
  static constexpr int lanes = 2;
  using Channel = T;

  unsigned bits;

  GPUPRIM_HD static KeyPair of(T first, T second) { return {pickBytes(bitsOf(first), bitsOf(second), selectorFor(0))}; }

  /// Channel `i` of two words.
  GPUPRIM_HD static KeyPair of(const ChannelWord<T>& first, const ChannelWord<T>& second, int i) {
    return {pickBytes(__builtin_bit_cast(unsigned, first), __builtin_bit_cast(unsigned, second), selectorFor(i))};
  }

  /// A word of bytes has two parts, the even and the odd ones. Any other word has one.
  GPUPRIM_HD static KeyPair partOf(const ChannelWord<T>& word, int part) {
    return {__builtin_bit_cast(unsigned, word) << (sizeof(T) == 1 && part == 0 ? 8 : 0)};
  }

  /// The word whose first and last part these are.
  GPUPRIM_HD static ChannelWord<T> wordOf(KeyPair first, KeyPair last) {
    return __builtin_bit_cast(ChannelWord<T>, sizeof(T) == 1 ? pickBytes(first.bits, last.bits, 0x7351) : first.bits);
  }

  /// The second lane of `first`, and the first of `second`.
  GPUPRIM_HD static KeyPair straddling(KeyPair first, KeyPair second) {
    return {pickBytes(first.bits, second.bits, 0x5432)};
  }

  GPUPRIM_HD static KeyPair joined(KeyPair first, KeyPair second, int lane) {
    return {joinHalves(first.bits, second.bits, lane)};
  }

  template <bool Larger>
  GPUPRIM_HD static KeyPair weakest() {
    const T channel = SingleKey<T>::template weakest<Larger>()[0];
    return of(channel, channel);
  }

  template <bool Larger>
  GPUPRIM_HD static KeyPair extreme(KeyPair a, KeyPair b) {
#if defined(__CUDA_ARCH__)
    if constexpr (NarrowFloat<T>) {
      using Two = std::conditional_t<std::same_as<T, __half>, __half2, __nv_bfloat162>;
      const Two x = reinterpret_cast<const Two&>(a.bits);
      const Two y = reinterpret_cast<const Two&>(b.bits);
      const Two picked = Larger ? __hmax2(x, y) : __hmin2(x, y);
      return {reinterpret_cast<const unsigned&>(picked)};
    } else if constexpr (std::is_signed_v<T>) {
      return {Larger ? __vmaxs2(a.bits, b.bits) : __vmins2(a.bits, b.bits)};
    } else {
      return {Larger ? __vmaxu2(a.bits, b.bits) : __vminu2(a.bits, b.bits)};
    }
#else
    const auto pick = [&](int i) {
      return SingleKey<T>::template extreme<Larger>(SingleKey<T>::of(a[i]), SingleKey<T>::of(b[i]))[0];
    };
    return of(pick(0), pick(1));
#endif
  }

  GPUPRIM_HD T operator[](int lane) const {
    return __builtin_bit_cast(T, static_cast<Bits>(bits >> (16 * (lane + 1) - 8 * int{sizeof(T)})));
  }

  /// One lane of each pair. N channels fill whole words.
  template <int N>
  GPUPRIM_HD static Packet<T, N> runOf(const Array<KeyPair, N>& pairs, int lane) {
    const auto half = [&](int i) {
      return sizeof(T) == 2 ? pairs[i].bits : pickBytes(pairs[2 * i % N].bits, pairs[(2 * i + 1) % N].bits, 0x7351);
    };
    const auto words = makePacket<N / channels_per_word<T>>([&](int i) {  //
      return joinHalves(half(2 * i), half(2 * i + 1), lane);
    });
    return __builtin_bit_cast(Packet<T, N>, words);
  }

 private:
  using Bits = typename Word<sizeof(T)>::Unit;

  GPUPRIM_HD static unsigned bitsOf(T channel) { return __builtin_bit_cast(Bits, channel); }
  GPUPRIM_HD static int selectorFor(int i) { return sizeof(T) == 1 ? 0x4400 + 0x1111 * i : 0x5410 + 0x2222 * i; }
};

template <Scalar T>
using Keys = std::conditional_t<sizeof(T) <= 2, KeyPair<T>, SingleKey<T>>;

/// N pixels from one lane of `keyAt(pixel, channel)`.
template <Pixel T, int N, class KeyAt>
GPUPRIM_HD Packet<T, N> pixelsOfLane(const KeyAt& keyAt, int lane) {
  constexpr int channels = channel_count<T>;
  const auto keys = makeArray<N * channels>([&](int i) { return keyAt(i / channels, i % channels); });
  return __builtin_bit_cast(Packet<T, N>, decltype(keyAt(0, 0))::runOf(keys, lane));
}

}  // namespace gpuprim::detail
