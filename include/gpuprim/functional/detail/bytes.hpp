// Arithmetic on packets of bytes, four in a word.
#pragma once

#include <gpuprim/util/packet.hpp>

namespace gpuprim::detail {

/// A packet of N pixels in which each channel fills whole words.
template <class T, int N>
concept PackedBytes = std::same_as<ChannelOf<T>, uchar> && N % 4 == 0;

/// One channel of each pixel.
template <class T, int N>
  requires PackedBytes<T, N>
GPUPRIM_HD Packet<unsigned, N / 4> wordsOfChannel(const Packet<T, N>& packet, [[maybe_unused]] int channel) {
  constexpr int step = channel_count<T>;
  const auto words = __builtin_bit_cast(Packet<unsigned, N / 4 * step>, packet);
  if constexpr (step == 1) {
    return words;
  } else {
    const auto pairFrom = [&](int pixel) {
      const int first = pixel * step + channel;
      return pickBytes(words[first / 4], words[(first + step) / 4], 0x40 + first % 4 + (first + step) % 4 * 0x10);
    };
    return makePacket<N / 4>([&](int i) { return pickBytes(pairFrom(4 * i), pairFrom(4 * i + 2), 0x5410); });
  }
}

/// `sum` plus the products of the bytes.
GPUPRIM_HD unsigned addProducts(unsigned a, unsigned b, unsigned sum) {
#if defined(__CUDA_ARCH__)
  return __dp4a(a, b, sum);
#else
  for (int shift = 0; shift < 32; shift += 8) sum += (a >> shift & 0xFFU) * (b >> shift & 0xFFU);
  return sum;
#endif
}

inline constexpr unsigned each_byte = 0x01010101;

/// The sum of the bytes, or of their squares.
template <bool Squares, int Count>
GPUPRIM_HD unsigned sumOfBytes(const Packet<unsigned, Count>& words) {
  unsigned sum = 0;
  GPUPRIM_UNROLL
  for (int i = 0; i < Count; ++i) sum = addProducts(words[i], Squares ? words[i] : each_byte, sum);
  return sum;
}

/// The top bit of each byte that is not zero.
GPUPRIM_HD unsigned nonZeroBytes(unsigned word) {
  return (((word & 0x7F * each_byte) + 0x7F * each_byte) | word) & 0x80 * each_byte;
}

/// The largest or the smallest byte.
template <bool Largest, int Count>
GPUPRIM_HD unsigned extremeByte(const Packet<unsigned, Count>& words) {
  // Of two 16-bit numbers, the upper bytes decide.
  const auto better = [](unsigned a, unsigned b) {
#if defined(__CUDA_ARCH__)
    return Largest ? __vmaxu2(a, b) : __vminu2(a, b);
#else
    const auto of = [&](unsigned mask) { return Largest ? greater(a & mask, b & mask) : lesser(a & mask, b & mask); };
    return of(0xFFFFU) | of(0xFFFF0000U);
#endif
  };
  unsigned best = better(words[0], words[0] << 8);
  GPUPRIM_UNROLL
  for (int i = 1; i < Count; ++i) best = better(better(best, words[i]), words[i] << 8);
  return better(best, best << 16) >> 24;
}

/// The place of the first byte that is `wanted`. There must be one.
template <int Count>
GPUPRIM_HD int firstByte(const Packet<unsigned, Count>& words, unsigned wanted) {
  unsigned marks = 0;
  int place = 0;
  GPUPRIM_UNROLL
  for (int i = Count - 1; i >= 0; --i) {
    // A borrow may mark bytes above the first that is equal, but none below.
    const unsigned difference = words[i] ^ wanted * each_byte;
    const unsigned equal = (difference - each_byte) & ~difference & 0x80 * each_byte;
    place = equal != 0 ? 4 * i : place;
    marks = equal != 0 ? equal : marks;
  }
  return place + log2Up(static_cast<int>(lowestBit(marks) >> 7)) / 8;
}

}  // namespace gpuprim::detail
