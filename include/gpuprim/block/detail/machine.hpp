// What bodies know of the GPU: its sizes, and instructions that the host does without.
#pragma once

#include <gpuprim/util/packet.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim::detail {

inline constexpr int max_block_threads = 1024;

/// What a block gets on sm_75, the smallest GPU that we support. So a policy that compiles launches everywhere.
inline constexpr int max_shared_bytes = 64 * 1024;

/// An asynchronous copy fetches each 32-byte sector twice unless the sector is aligned in shared memory too.
inline constexpr int sector_bytes = 32;

/// Work is cut up to fill an H100. It is not asked of the device, so that the order of a sum is the same on all.
inline constexpr int multiprocessors = 132;

/// Blocks of a few hundred threads that keep such a GPU busy.
inline constexpr int enough_blocks = 8 * multiprocessors;

/// Threads that fill a little less than half of it, which leaves room for the launch before.
inline constexpr int enough_threads = (multiprocessors - 4) * max_block_threads;

template <class Body>
concept NamesRegisters = Body::registers >= 32;

/// How many blocks of a body share a multiprocessor, if it says how many `registers` a thread gets; else 0. Left to
/// itself, the compiler chooses by small things, and a step up or down can cost a short kernel a fifth of its speed.
template <class Body>
GPUPRIM_HD constexpr int residentBlocks() {
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)  // 2048 threads
  if constexpr (NamesRegisters<Body>) {
    return clamp(64 * 1024 / Body::registers / alignUp(Body::threads, 32), 1, 32);
  }
#endif
  return 0;
}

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
  constexpr bool next_is_small = requires { requires Body::precedes_small_launch; };
  asm volatile("griddepcontrol.wait;" ::: "memory");
  if (next_is_small || gridDim.x <= enough_blocks / 2) releaseSuccessor();
#endif
}

/// Starts to copy an aligned word from global to shared memory. The thread calls `awaitCopies` before its phase ends.
template <int Bytes>
GPUPRIM_HD void copyAsync(void* to, const void* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto sharedAddress = static_cast<unsigned>(__cvta_generic_to_shared(to));
  if constexpr (Bytes == 16) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(sharedAddress), "l"(from));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(sharedAddress), "l"(from), "n"(Bytes));
  }
#else
  *static_cast<Word<Bytes>*>(to) = *static_cast<const Word<Bytes>*>(from);
#endif
}

GPUPRIM_HD void awaitCopies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace gpuprim::detail
