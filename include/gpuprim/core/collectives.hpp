// What the threads of a block compute together. The only header that includes CUB, which is slow to compile.
#pragma once

#include <gpuprim/core/block.hpp>

#if defined(__CUDACC__)
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#endif

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

inline constexpr int warp_size = 32;

/// A phase that combines the values of each warp, always in the same order, and calls `use(warp, result)` once for it.
template <int Threads, class T, class Combine, class Use>
GPUPRIM_HD void reduceWarps(const HostBlock<Threads>& /*block*/, Array<T, Threads>& values, const Combine& combine,
                            const Use& use) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    for (int thread = 0; thread < Threads; thread += 2 * distance) {
      values[thread] = combine(values[thread], values[thread + distance]);
    }
  }
  for (int warp = 0; warp < Threads / warp_size; ++warp) use(warp, values[warp * warp_size]);
}

/// A phase that calls `use(thread, before, all)` with the combined values of the threads before it, and of all threads.
/// `T{}` must leave a value as it is.
template <int Threads, class T, class Combine, class Use>
GPUPRIM_HD void scanBlock(const HostBlock<Threads>& block, Array<T, Threads>& values, const Combine& combine,
                          const Use& use) {
  T all{};
  for (int thread = 0; thread < Threads; ++thread) {
    const T own = values[thread];
    values[thread] = all;
    all = combine(all, own);
  }
  block.phase([&](int thread) { use(thread, values[thread], all); });
}

#if defined(__CUDACC__)

template <int Threads, class PerThread, class Combine, class Use>
__device__ __forceinline__ void scanBlock(const DeviceBlock<Threads>& block, PerThread& values, const Combine& combine,
                                          const Use& use) {
  using T = decltype(values.value);
  using BlockScan = cub::BlockScan<T, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename BlockScan::TempStorage storage;
  block.phase([&](int thread) {
    T before;
    T all;
    BlockScan(storage).ExclusiveScan(values.value, before, T{}, combine, all);
    use(thread, before, all);
  });
}

template <int Threads, class PerThread, class Combine, class Use>
__device__ __forceinline__ void reduceWarps(const DeviceBlock<Threads>& block, PerThread& values,
                                            const Combine& combine, const Use& use) {
  using WarpReduce = cub::WarpReduce<decltype(values.value)>;
  [[maybe_unused]] __shared__ typename WarpReduce::TempStorage storage[Threads / warp_size];
  block.phase([&](int thread) {
    auto result = values.value;
    if constexpr (requires { Combine::mergeWarp(result); }) {
      result = Combine::mergeWarp(result);
    } else {
      result = WarpReduce(storage[thread / warp_size]).Reduce(result, combine);
    }
    if (thread % warp_size == 0) use(thread / warp_size, result);
  });
}

#endif

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
