// Packets at any address that suits their elements: those of a sub-image, or of rows with an odd pitch. Moving them
// element by element would take several times as long.
#pragma once

#include <gpuprim/util/array.hpp>
#include <gpuprim/util/packet.hpp>

namespace gpuprim::detail {

/// How many elements on either side of a packet `loadUnaligned` may read.
inline constexpr int unaligned_margin = 4;

/// The four bytes from byte `skip`, which is less than 4, of two neighbouring words.
GPUPRIM_HD unsigned wordAcross(unsigned low, unsigned high, int skip) {
#if defined(__CUDA_ARCH__)
  return __funnelshift_r(low, high, 8 * skip);
#else
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> 8 * skip);
#endif
}

GPUPRIM_HD int bytesPast(const void* address, int alignment) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % static_cast<unsigned>(alignment));
}

template <class T, int N>
concept WholeWords = std::is_trivially_copyable_v<T> && N > 1 && sizeof(T) * N % 4 == 0;

template <int N, class T>
GPUPRIM_HD Packet<T, N> loadUnaligned(const T* address) {
  if constexpr (WholeWords<T, N> && alignof(T) < 4) {
    constexpr int count = sizeof(T) * N / 4;
    const int skip = bytesPast(address, 4);
    const auto* words = reinterpret_cast<const Word<4>*>(reinterpret_cast<const std::byte*>(address) - skip);
    const auto shifted =
        makePacket<count>([&](int i) { return wordAcross(words[i].units[0], words[i + 1].units[0], skip); });
    return __builtin_bit_cast(Packet<T, N>, shifted);
  } else {
    return makePacket<N>([&](int i) { return address[i]; });
  }
}

/// Stores the bytes of an aligned unit that lie before `cut`, or its Tail from there on.
template <int Bytes, bool Tail>
GPUPRIM_HD void storePart(std::byte* unit, const unsigned* words, int cut) {
  unsigned cutWord = words[0];
  GPUPRIM_UNROLL
  for (int i = 0; i < Bytes / 4; ++i) cutWord = cut >= 4 * i ? words[i] : cutWord;
  // As few stores as possible, since the L2 cache takes as long for a byte as for a sector.
  const int bytes = Tail ? Bytes - cut : cut;
  const auto storeWord = [&](int i) { reinterpret_cast<Word<4>*>(unit)[i] = {words[i]}; };
  if constexpr (Bytes == 16) {
    if ((bytes & 8) != 0) reinterpret_cast<Word<8>*>(unit)[Tail ? 1 : 0] = {words[Tail ? 2 : 0], words[Tail ? 3 : 1]};
    if ((bytes & 12) == 12) storeWord(Tail ? 1 : 2);
  }
  if (Bytes > 4 && (bytes & 12) == 4) storeWord(Tail ? Bytes / 4 - 1 : 0);
  const int inWord = cut % 4;
  const int half = Tail ? 2 : 0;
  if (Tail ? inWord == 1 || inWord == 2 : inWord >= 2) {
    *reinterpret_cast<Word<2>*>(unit + cut - inWord + half) = {static_cast<std::uint16_t>(cutWord >> 8 * half)};
  }
  const int odd = Tail ? cut : cut - 1;
  if (inWord % 2 == 1) unit[odd] = static_cast<std::byte>(cutWord >> 8 * (odd % 4));
}

/// Whether the lanes beside this one store the packets beside its own, at this moment.
struct Neighbours {
  bool before = false;
  bool after = false;
  unsigned lanes = 0;

  /// Puts what a neighbour stored for this lane before the lane's later stores.
  GPUPRIM_HD void leave() const {
#if defined(__CUDA_ARCH__)
    __syncwarp(lanes);
#endif
  }
};

/// Also gives each lane the `last` words of the lane before it.
template <int Count>
GPUPRIM_HD Neighbours meetNeighbours([[maybe_unused]] const void* address, [[maybe_unused]] int bytes,
                                     [[maybe_unused]] unsigned* last) {
#if defined(__CUDA_ARCH__)
  // Any set of lanes that happen to be here together will do.
  const unsigned lanes = __activemask();
  unsigned self;
  asm("mov.u32 %0, %%lanemask_eq;" : "=r"(self));
  const auto own = reinterpret_cast<std::uintptr_t>(address);
  const bool before = __shfl_up_sync(lanes, own, 1) + bytes == own && (lanes & self >> 1) != 0;
  GPUPRIM_UNROLL
  for (int i = 0; i < Count; ++i) last[i] = __shfl_up_sync(lanes, last[i], 1);
  return {before, (__ballot_sync(lanes, before) & self << 1) != 0, lanes};
#else
  return {};
#endif
}

/// Writes only the packet's own bytes, except that a lane may write the end of its neighbour's packet for it.
template <class T, int N>
GPUPRIM_HD void storeUnaligned(T* address, const Packet<T, N>& packet) {
  constexpr std::size_t most_single_stores = 4;
  if constexpr (WholeWords<T, N> && sizeof(T) * N / alignof(T) > most_single_stores) {
    constexpr int unit = Packet<T, N>::alignment;
    constexpr int unit_words = unit / 4;
    constexpr int count = sizeof(T) * N / 4;
    const auto own = __builtin_bit_cast(Packet<unsigned, count>, packet);
    // The neighbour's last unit, the packet, and room to shift in from.
    Array<unsigned, count + 2 * unit_words + 1> words{};
    GPUPRIM_UNROLL
    for (int i = 0; i < count + unit_words; ++i) words[i] = own[(i + count - unit_words) % count];
    const Neighbours neighbours = meetNeighbours<unit_words>(address, 4 * count, words.values);

    // Shifts them into the aligned units that the packet touches. Indices are constant, so these stay registers.
    const int past = bytesPast(address, unit);
    const int skip = (unit - past) % unit;
    GPUPRIM_UNROLL
    for (int step = 1; step < unit_words; step *= 2) {
      GPUPRIM_UNROLL
      for (int i = 0; i < count + unit_words; ++i) words[i] = (skip & 4 * step) != 0 ? words[i + step] : words[i];
    }
    GPUPRIM_UNROLL
    for (int i = 0; i < count + unit_words; ++i) {
      words[i] = wordAcross(words[i], words[i + 1], alignof(T) < 4 ? skip % 4 : 0);
    }

    // An aligned packet counts as lying a whole unit past the one before it.
    const int cut = unit - skip;
    std::byte* first = reinterpret_cast<std::byte*>(address) - cut;
    GPUPRIM_UNROLL
    for (int i = 0; i <= count; i += unit_words) {
      const bool whole = i == 0 ? past != 0 && neighbours.before : i < count || past == 0;
      if (whole)
        makePacket<unit_words>([&](int j) { return words[i + j]; }).store(reinterpret_cast<unsigned*>(first) + i);
    }
    if (past != 0 && !neighbours.before) storePart<unit, true>(first, words.values, cut);
    if (past != 0 && !neighbours.after) storePart<unit, false>(first + 4 * count, words.values + count, cut);
    neighbours.leave();
  } else {
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) address[i] = packet[i];
  }
}

}  // namespace gpuprim::detail
