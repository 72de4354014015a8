// The policies of the reductions, and their defaults.
#pragma once

#include <bit>
#include <concepts>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <type_traits>

namespace gpuprim {

/// For reductions of images and of rows: a block has `threads` threads, each with `packets_per_thread` loads in flight.
template <int Threads, int PacketsPerThread>
struct ReducePolicy {
  static_assert(Threads >= 32 && Threads <= detail::max_block_threads && std::has_single_bit(unsigned{Threads}),
                "gpuprim: choose a power of two from 32 to 1024 for threads");
  static_assert(PacketsPerThread >= 1 && Threads * PacketsPerThread <= 4096,
                "gpuprim: choose packets_per_thread so that threads * packets_per_thread is at most 4096");

  static constexpr int threads = Threads;
  static constexpr int packets_per_thread = PacketsPerThread;
};

/// For reductions to a row and across planes: `lanes` threads lie side by side, `slices` such sets share the rows or
/// planes, and each thread has `loads_per_thread` loads in flight.
template <int Lanes, int Slices, int LoadsPerThread>
struct ReduceAcrossPolicy {
  static_assert(Lanes >= 1 && Slices >= 1 && Lanes * Slices <= detail::max_block_threads,
                "gpuprim: choose lanes and slices so that their product is from 1 to 1024");
  static_assert(LoadsPerThread >= 1 && LoadsPerThread <= 16, "gpuprim: choose loads_per_thread from 1 to 16");

  static constexpr int lanes = Lanes;
  static constexpr int slices = Slices;
  static constexpr int loads_per_thread = LoadsPerThread;
};

/// Stands for the reduction's own tuning trait: ReduceTuning, ReduceToRowTuning and so on.
struct DefaultReducePolicy {};
GPUPRIM_POLICY_FAMILY(ReducePolicy, DefaultReducePolicy, threads, packets_per_thread);
GPUPRIM_POLICY_FAMILY(ReduceAcrossPolicy, DefaultReducePolicy, lanes, slices, loads_per_thread);

template <class T>
struct ReduceTuning : ReducePolicy<256, (sizeof(T) == 1 || sizeof(T) == 3 ? 4
                                         : sizeof(T) <= 16                ? 8
                                                                          : 2)> {};

template <class T>
struct ReduceToColumnTuning
    : std::conditional_t<sizeof(T) == 1, ReducePolicy<128, 4>, ReducePolicy<256, (sizeof(T) <= 16 ? 8 : 2)>> {};

template <class T>
struct ReduceToRowTuning : ReduceAcrossPolicy<32, (sizeof(T) == 1 ? 4 : 8), (sizeof(T) <= 16 ? 8 : 2)> {};

template <class T>
struct ReducePlanesTuning : ReduceAcrossPolicy<64, 2, (sizeof(T) <= 16 ? 11 : 2)> {};

}  // namespace gpuprim
