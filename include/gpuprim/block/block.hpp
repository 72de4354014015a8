// A block of threads on either executor. Code is written as phases: a call and a barrier on the GPU, a loop on the
// host.
#pragma once

#include <gpuprim/block/detail/machine.hpp>
#include <gpuprim/util/host_atomics.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim {

inline constexpr int warp_size = 32;

/// One T for each thread, kept from phase to phase. A thread may use only its own.
template <class T, int Threads>
struct PerThread {
#if defined(__CUDA_ARCH__)
  static constexpr int kept = 1;
#else
  static constexpr int kept = Threads;
#endif
  T values[kept];

  GPUPRIM_HD T& operator[](int thread) { return values[kept == 1 ? 0 : thread]; }
  GPUPRIM_HD const T& operator[](int thread) const { return values[kept == 1 ? 0 : thread]; }
};

/// Floats are left out, because their sum would depend on the order.
template <class T>
concept AtomicInteger = std::integral<T> && sizeof(T) >= 4;

namespace detail {

/// Which tile of which batch item a block works on.
struct TileIndex {
  int x;
  int y;
  int item;
};

/// The `Shared` type of a body that needs no shared memory.
struct NoShared {};

/// The `Shared` type of a body that lays out `sharedBytes()` bytes itself.
struct alignas(widest_access) SharedBytes {
  GPUPRIM_HD std::byte* data() { return reinterpret_cast<std::byte*>(this); }
};

/// Stands in for threads that run side by side.
struct Turns {
  /// On the GPU, the number of the one that runs this code.
  int own = 0;
  /// On the host, whether the last goes first.
  bool reversed = false;

  template <int Count, class Work>
  GPUPRIM_HD void each(const Work& work) const {
#if defined(__CUDA_ARCH__)
    __builtin_assume(own >= 0 && own < Count);
    work(int{own});
#else
    for (int i = 0; i < Count; ++i) work(reversed ? Count - 1 - i : i);
#endif
  }
};

}  // namespace detail

/// Its `x`, `y` and `item` say which tile of which image it works on.
template <int Threads>
struct ThreadBlock : detail::TileIndex {
  static constexpr int threads = Threads;

  template <class T>
  using PerThread = gpuprim::PerThread<T, Threads>;

  detail::Turns turns;

  /// Calls `work(thread)` for every thread, then waits for all.
  template <class Work>
  GPUPRIM_HD void phase(const Work& work) const {
    turns.each<Threads>(work);
#if defined(__CUDA_ARCH__)
    __syncthreads();
#endif
  }

  /// Reads an integer that other blocks may be changing.
  template <AtomicInteger T>
  GPUPRIM_HD static T atomicLoad(T& held) {
#if defined(__CUDA_ARCH__)
    return static_cast<const volatile T&>(held);
#else
    return detail::hostAtomicLoad(held);
#endif
  }

  // Each of these changes an integer in shared or global memory, and returns what it held before.

  template <AtomicInteger T>
  GPUPRIM_HD static T atomicAdd(T& sum, std::type_identity_t<T> addend) {
#if defined(__CUDA_ARCH__)
    return static_cast<T>(::atomicAdd(reinterpret_cast<Bits<T>*>(&sum), static_cast<Bits<T>>(addend)));
#else
    return detail::hostAtomicAdd(sum, addend);
#endif
  }

  /// Stores `desired` if the integer is `expected`.
  template <AtomicInteger T>
  GPUPRIM_HD static T atomicCompareSwap(T& held, std::type_identity_t<T> expected, std::type_identity_t<T> desired) {
#if defined(__CUDA_ARCH__)
    return static_cast<T>(
        ::atomicCAS(reinterpret_cast<Bits<T>*>(&held), static_cast<Bits<T>>(expected), static_cast<Bits<T>>(desired)));
#else
    return detail::hostCompareSwap(held, expected, desired);
#endif
  }

  template <AtomicInteger T>
  GPUPRIM_HD static T atomicMin(T& least, std::type_identity_t<T> value) {
    return bound<false>(least, value);
  }

  template <AtomicInteger T>
  GPUPRIM_HD static T atomicMax(T& most, std::type_identity_t<T> value) {
    return bound<true>(most, value);
  }

 private:
  template <class T>
  using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

  template <bool Upper, class T>
  GPUPRIM_HD static T bound(T& held, T value) {
#if defined(__CUDA_ARCH__)
    using Native = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Bits<T>>, Bits<T>>;
    auto* address = reinterpret_cast<Native*>(&held);
    return static_cast<T>(Upper ? ::atomicMax(address, Native{value}) : ::atomicMin(address, Native{value}));
#else
    T seen = detail::hostAtomicLoad(held);
    while (Upper ? seen < value : value < seen) {
      const T expected = std::exchange(seen, detail::hostCompareSwap(held, seen, value));
      if (seen == expected) break;
    }
    return seen;
#endif
  }
};

namespace detail {

/// For code that needs nothing else of a block.
using Atomics = ThreadBlock<1>;

}  // namespace detail

#if defined(__CUDACC__)
/// The block that runs your own kernel, with `blockIdx` as its `x`, `y` and `item`. It may have any shape, but the
/// kernel fails unless it has Threads threads.
template <int Threads>
__device__ __forceinline__ ThreadBlock<Threads> thisBlock() {
  if (blockDim.x * blockDim.y * blockDim.z != Threads) __trap();
  return {{static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y), static_cast<int>(blockIdx.z)},
          {static_cast<int>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)}};
}
#endif

}  // namespace gpuprim
