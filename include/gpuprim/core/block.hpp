// What a tile body sees of the machine. Everything that differs between the two executors sits behind these types.
#pragma once

#include <cstddef>
#include <gpuprim/core/executor.hpp>
#include <gpuprim/util/array.hpp>
#include <gpuprim/util/packet.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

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

/// Issues all loads above before anything below. The compiler would sink each into the branch that uses it, where
/// it waits for the one before.
GPUPRIM_HD void issueLoads() {
#if defined(__CUDA_ARCH__)
  asm volatile("" ::: "memory");
#endif
}

/// Lets the next kernel in the stream start. It still waits for this one before it touches memory.
GPUPRIM_HD void releaseSuccessor() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// A kernel may start before the one ahead of it in the stream has finished. This waits for that one, and then lets the
/// next one start, unless both are large: its waiting blocks would crowd the first multiprocessors to fall idle. The
/// launcher calls it first, unless a body says with `awaits_predecessor` that it does so before it touches memory.
template <class Body>
GPUPRIM_HD void awaitPredecessor() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  constexpr unsigned blocks_at_once = 4 * 132;  // two such launches fit an H100 side by side
  constexpr bool next_is_small = requires { requires Body::precedes_small_launch; };
  asm volatile("griddepcontrol.wait;" ::: "memory");
  if (next_is_small || gridDim.x <= blocks_at_once) releaseSuccessor();
#endif
}

/// Asks for memory to be brought into the L2 cache. That cache is coherent, so this may precede awaitPredecessor.
GPUPRIM_HD void prefetch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

template <class T>
concept AtomicInteger = std::integral<T> && sizeof(T) >= 4;

/// A block on the CPU: a phase is a loop over the threads.
template <int Threads>
struct HostBlock : TileIndex {
  static constexpr int threads = Threads;

  /// One T per thread, kept from phase to phase and indexed by the thread.
  template <class T>
  using PerThread = Array<T, Threads>;

  ThreadOrder order;

  template <class Work>
  GPUPRIM_HD void phase(const Work& work) const {
    for (int i = 0; i < Threads; ++i) work(order == ThreadOrder::ascending ? i : Threads - 1 - i);
  }

  /// Starts to copy an aligned word to shared memory. The thread calls `awaitCopies` before its phase ends.
  template <int Bytes>
  GPUPRIM_HD static void copyAsync(std::byte* to, const std::byte* from) {
    *reinterpret_cast<Word<Bytes>*>(to) = *reinterpret_cast<const Word<Bytes>*>(from);
  }

  GPUPRIM_HD static void awaitCopies() {}

  /// For an integer in shared or global memory. Floats are left out, because their sum would depend on the order.
  template <AtomicInteger T>
  GPUPRIM_HD static void atomicAdd(T& sum, std::type_identity_t<T> addend) {
#if defined(__CUDA_ARCH__)
    using Native = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
    ::atomicAdd(reinterpret_cast<Native*>(&sum), static_cast<Native>(addend));
#else
    __atomic_fetch_add(&sum, addend, __ATOMIC_RELAXED);
#endif
  }
};

#if defined(__CUDACC__)

/// A block on the GPU: a phase is one call and a barrier. The members are those of HostBlock.
template <int Threads>
struct DeviceBlock : TileIndex {
  static constexpr int threads = Threads;

  template <class T>
  struct PerThread {
    T value;
    GPUPRIM_HD T& operator[](int /*thread*/) { return value; }
  };

  template <class Work>
  __device__ __forceinline__ void phase(const Work& work) const {
    const auto thread = static_cast<int>(threadIdx.x);
    __builtin_assume(thread >= 0 && thread < Threads);
    work(thread);
    __syncthreads();
  }

  template <int Bytes>
  __device__ __forceinline__ static void copyAsync(std::byte* to, const std::byte* from) {
#if __CUDA_ARCH__ >= 800
    const auto sharedAddress = static_cast<unsigned>(__cvta_generic_to_shared(to));
    if constexpr (Bytes == 16) {
      asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(sharedAddress), "l"(from));
    } else {
      asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(sharedAddress), "l"(from), "n"(Bytes));
    }
#else
    HostBlock<Threads>::template copyAsync<Bytes>(to, from);
#endif
  }

  __device__ __forceinline__ static void awaitCopies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  }

  template <AtomicInteger T>
  __device__ __forceinline__ static void atomicAdd(T& sum, std::type_identity_t<T> addend) {
    HostBlock<Threads>::atomicAdd(sum, addend);
  }
};

#endif

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
