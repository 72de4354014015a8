#pragma once

#include <cstddef>
#include <gpuprim/ptr2d/mat.hpp>
#include <optional>
#include <string>

#include "harness/workload.hpp"

namespace bench {

/// Input and output memory many times the size of the L2 cache, and the ways to run a call on it.
class Arena {
 public:
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Seconds per call: the median replay of a graph of calls that walk through the arena.
  double time(const Workload& workload, const Call& call, std::size_t replays = 15);

  /// Says how a peer's result differs from ours, if it does by more than it may.
  std::optional<std::string> disagreement(const Workload& workload, const Peer& peer);

  /// A plain kernel that reads the input's bytes and writes the output's bytes once.
  static Call floorOf(const Workload& workload);

 private:
  Slot slot(const Workload& workload, std::size_t index);
  double wallTime(const Workload& workload, const Call& call);
  std::vector<float> resultOf(const Workload& workload, const Call& call);

  gpuprim::GpuMat<std::byte> in_;
  gpuprim::GpuMat<std::byte> out_;
  gpuprim::GpuMat<std::byte> scratch_;
  std::optional<Numbers> content_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace bench
