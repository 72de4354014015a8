// The 32 lanes of a warp, which trade values without shared memory and without the block's barrier.
#pragma once

#include <gpuprim/block/block.hpp>

namespace gpuprim {

template <class T>
using PerLane = PerThread<T, warp_size>;

/// All lanes make its calls together, so do not make them inside `eachLane`.
struct Warp {
  /// Its place in the block. Its lanes are the threads from `index * warp_size` on.
  int index;
  detail::Turns lanes;

  /// Calls `work(lane)` for every lane, then waits for all.
  template <class Work>
  GPUPRIM_HD void eachLane(const Work& work) const {
    lanes.each<warp_size>(work);
#if defined(__CUDA_ARCH__)
    __syncwarp();
#endif
  }

  /// Gives each lane the value of lane `from(lane)`, which counts modulo 32.
  template <class T, class From>
  GPUPRIM_HD PerLane<T> shuffle(const PerLane<T>& values, const From& from) const {
    PerLane<T> result{};
    lanes.each<warp_size>([&](int lane) {
#if defined(__CUDA_ARCH__)
      unsigned words[(sizeof(T) + 3) / 4]{};
      memcpy(words, &values[lane], sizeof(T));
      GPUPRIM_UNROLL
      for (unsigned& word : words) word = __shfl_sync(~0U, word, from(lane));
      memcpy(&result[lane], words, sizeof(T));
#else
      result[lane] = values[from(lane) & (warp_size - 1)];
#endif
    });
    return result;
  }

  /// Moves the values `distance` lanes up, or down if that is negative. Those that pass one end come in at the other.
  template <class T>
  GPUPRIM_HD PerLane<T> shift(const PerLane<T>& values, int distance) const {
    return shuffle(values, [distance](int lane) { return lane - distance; });
  }

  /// A word whose bit `lane` is `test(lane)`.
  template <class Test>
  GPUPRIM_HD unsigned ballot(const Test& test) const {
    unsigned bits = 0;
    lanes.each<warp_size>([&](int lane) {
#if defined(__CUDA_ARCH__)
      bits = __ballot_sync(~0U, static_cast<bool>(test(lane)));
#else
      bits |= static_cast<bool>(test(lane)) ? 1U << lane : 0;
#endif
    });
    return bits;
  }
};

/// A phase that calls `work(warp)` for every warp of the block.
template <int Threads, class Work>
GPUPRIM_HD void eachWarp(const ThreadBlock<Threads>& block, const Work& work) {
  static_assert(Threads % warp_size == 0, "gpuprim: give the block a multiple of 32 threads");
  block.phase([&](int thread) {
    const Warp warp{thread / warp_size, {thread % warp_size, block.turns.reversed}};
#if !defined(__CUDA_ARCH__)
    if (warp.lanes.own != 0) return;  // one turn serves all lanes
#endif
    work(warp);
  });
}

}  // namespace gpuprim
