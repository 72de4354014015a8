#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/tuning.hpp>

namespace gpuprim {

/// A block has `threads` threads, each of which moves `packets_per_thread` packets of about 16 bytes.
template <int Threads, int PacketsPerThread>
struct CopyPolicy {
  static_assert(Threads >= 1 && Threads <= detail::max_block_threads, "gpuprim: choose threads from 1 to 1024");
  static_assert(PacketsPerThread >= 1 && PacketsPerThread <= 16, "gpuprim: choose packets_per_thread from 1 to 16");

  static constexpr int threads = Threads;
  static constexpr int packets_per_thread = PacketsPerThread;
};

/// Stands for CopyTuning, or for a histogram HistogramTuning, of the source's value type.
struct DefaultCopyPolicy {};
GPUPRIM_POLICY_FAMILY(CopyPolicy, DefaultCopyPolicy, threads, packets_per_thread);

template <class T>
struct CopyTuning : std::conditional_t<sizeof(T) == 1, CopyPolicy<128, 4>, CopyPolicy<256, 2>> {};

}  // namespace gpuprim
