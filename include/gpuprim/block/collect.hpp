// What the threads of a block compute together, always in the same order. Each function is a phase, and uses up
// `values`. The only header that includes CUB, which is slow to compile.
#pragma once

#include <gpuprim/block/block.hpp>

#if defined(__CUDACC__)
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#endif

namespace gpuprim {

/// Shared memory for reduceBlock and scanBlock of values of T. One serves any number of calls.
template <class T, int Threads>
struct CollectStorage {
  static constexpr int warps = Threads / warp_size;
  static_assert(Threads % warp_size == 0, "gpuprim: give the block a multiple of 32 threads");

  // CUB wants a value and a byte for each warp and one value more, at a multiple of 32 bytes.
  alignas(detail::widest_access) std::byte bytes[detail::alignUp((warps + 2) * int{sizeof(T)} + warps, 32) + 16];

  template <class As>
  GPUPRIM_HD As* as() {
    return reinterpret_cast<As*>(bytes + reinterpret_cast<std::uintptr_t>(bytes) % 32);
  }
};

namespace detail {

/// An operator such as Plus may widen its result.
template <class T, class Combine>
struct Closed {
  const Combine& combine;

  GPUPRIM_HD T operator()(const T& a, const T& b) const { return saturate_cast<T>(combine(a, b)); }
};

}  // namespace detail

/// Combines the values of each warp, and calls `use(warp, result)` once for it.
template <int Threads, class T, class Combine, class Use>
GPUPRIM_HD void reduceWarps([[maybe_unused]] const ThreadBlock<Threads>& block, PerThread<T, Threads>& values,
                            const Combine& combine, const Use& use) {
  static_assert(Threads % warp_size == 0, "gpuprim: give the block a multiple of 32 threads");
  [[maybe_unused]] const detail::Closed<T, Combine> merge{combine};
#if defined(__CUDA_ARCH__)
  block.phase([&](int thread) {
    T result = values[thread];
    if constexpr (requires { Combine::mergeWarp(result); }) {
      result = Combine::mergeWarp(result);
    } else {
      typename cub::WarpReduce<T>::TempStorage none;  // a whole warp shuffles
      result = cub::WarpReduce<T>(none).Reduce(result, merge);
    }
    if (thread % warp_size == 0) use(thread / warp_size, result);
  });
#else
  for (int distance = 1; distance < warp_size; distance *= 2) {
    for (int i = 0; i < Threads; i += 2 * distance) values[i] = merge(values[i], values[i + distance]);
  }
  block.turns.template each<Threads / warp_size>([&](int warp) { use(warp, values[warp * warp_size]); });
#endif
}

/// Combines the values of all threads, and calls `use(thread, result)` for each.
template <int Threads, class T, class Combine, class Use>
GPUPRIM_HD void reduceBlock(const ThreadBlock<Threads>& block, CollectStorage<T, Threads>& storage,
                            PerThread<T, Threads>& values, const Combine& combine, const Use& use) {
  T* ofWarps = storage.template as<T>();
  reduceWarps(block, values, combine, [&](int warp, const T& result) { ofWarps[warp] = result; });
  block.phase([&](int thread) {
    T result = ofWarps[0];
    GPUPRIM_UNROLL
    for (int warp = 1; warp < Threads / warp_size; ++warp)
      result = detail::Closed<T, Combine>{combine}(result, ofWarps[warp]);
    use(thread, result);
  });
}

/// Calls `use(thread, before, through)` with the combined values of the lanes before it in its warp, without and with
/// its own. `identity` leaves a value as it is.
template <int Threads, class T, class Combine, class Use>
GPUPRIM_HD void scanWarps(const ThreadBlock<Threads>& block, PerThread<T, Threads>& values,
                          const std::type_identity_t<T>& identity, const Combine& combine, const Use& use) {
  static_assert(Threads % warp_size == 0, "gpuprim: give the block a multiple of 32 threads");
  const detail::Closed<T, Combine> merge{combine};
#if defined(__CUDA_ARCH__)
  block.phase([&](int thread) {
    T before;
    T through;
    typename cub::WarpScan<T>::TempStorage none;  // a whole warp shuffles
    cub::WarpScan<T>(none).Scan(values[thread], through, before, merge);
    use(thread, thread % warp_size == 0 ? T(identity) : T(before), through);
  });
#else
  PerThread<T, Threads> through = values;
  for (int distance = 1; distance < warp_size; distance *= 2) {
    for (int i = Threads - 1; i >= 0; --i) {
      if (i % warp_size >= distance) through[i] = merge(through[i - distance], through[i]);
    }
  }
  block.phase(
      [&](int thread) { use(thread, thread % warp_size == 0 ? identity : through[thread - 1], through[thread]); });
#endif
}

/// Calls `use(thread, before, all)` with the combined values of the threads before it, and of all threads. `identity`
/// leaves a value as it is.
template <int Threads, class T, class Combine, class Use>
GPUPRIM_HD void scanBlock(const ThreadBlock<Threads>& block, [[maybe_unused]] CollectStorage<T, Threads>& storage,
                          PerThread<T, Threads>& values, const std::type_identity_t<T>& identity,
                          const Combine& combine, const Use& use) {
  const detail::Closed<T, Combine> merge{combine};
  T all = identity;
#if defined(__CUDA_ARCH__)
  using Scan = cub::BlockScan<T, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  using Room = typename Scan::TempStorage;
  static_assert(sizeof(Room) + 16 <= sizeof(storage) && alignof(Room) <= 32);
  Scan(*storage.template as<Room>()).ExclusiveScan(values[0], values[0], identity, merge, all);
#else
  // As a tree, which loses as few digits as the GPU's scan.
  for (int distance = 1; distance < Threads; distance *= 2) {
    for (int i = Threads - 1; i >= distance; --i) values[i] = merge(values[i - distance], values[i]);
  }
  for (T& value : values.values) std::swap(value, all);
#endif
  block.phase([&](int thread) { use(thread, values[thread], all); });
}

}  // namespace gpuprim
