// Words as sets of 32 places, on both executors.
#pragma once

#include <gpuprim/util/macros.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim::detail {

inline constexpr int word_bits = 32;

GPUPRIM_HD int countBits(unsigned word) {
#if defined(__CUDA_ARCH__)
  return __popc(word);
#else
  return std::popcount(word);
#endif
}

/// The place of the lowest bit of a word that is not zero.
GPUPRIM_HD int firstBit(unsigned word) {
#if defined(__CUDA_ARCH__)
  return __clz(static_cast<int>(__brev(word)));
#else
  return std::countr_zero(word);
#endif
}

/// The place of its highest.
GPUPRIM_HD int lastBit(unsigned word) {
#if defined(__CUDA_ARCH__)
  return word_bits - 1 - __clz(static_cast<int>(word));
#else
  return word_bits - 1 - std::countl_zero(word);
#endif
}

/// The place of the bit that has `n` others below it.
GPUPRIM_HD int nthBit(unsigned word, int n) {
  int place = 0;
  GPUPRIM_UNROLL
  for (int step = word_bits / 2; step > 0; step /= 2) {
    if (countBits(word << (word_bits - place - step)) <= n) place += step;
  }
  return place;
}

GPUPRIM_HD bool hasBit(unsigned word, int place) { return (word >> place & 1) != 0; }

/// The places from 0 to `place`, which is one of them.
GPUPRIM_HD unsigned bitsThrough(int place) { return ~0U >> (word_bits - 1 - place); }

/// The first bit of each run of set bits.
GPUPRIM_HD unsigned runStarts(unsigned word) { return word & ~(word << 1); }

/// The lowest of `marks` in each run of `word`, which has all their bits. A carry runs there from the run's start.
GPUPRIM_HD unsigned firstInEachRun(unsigned word, unsigned marks) {
  return ((word & ~marks) + runStarts(word)) & marks;
}

/// Calls `use(place)` for each bit that is set, from the lowest.
template <class Use>
GPUPRIM_HD void forEachBit(unsigned word, const Use& use) {
  GPUPRIM_NO_UNROLL
  for (; word != 0; word &= word - 1) use(firstBit(word));
}

}  // namespace gpuprim::detail
