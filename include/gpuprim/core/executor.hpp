// Where a call runs: on a CUDA stream, or on the CPU.
#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <gpuprim/core/reach.hpp>

namespace gpuprim {

/// Caller-owned scratch memory, aligned to `Workspace::alignment`. Calls that may run at once need one each.
struct Workspace {
  static constexpr std::size_t alignment = 16;

  void* data = nullptr;
  std::size_t bytes = 0;
};

/// Queues work on a stream. A bare cudaStream_t is an executor too, and means a Device with no workspace.
struct Device {
  cudaStream_t stream = nullptr;
  Workspace workspace{};
};

/// The order in which the host runs the blocks, and the threads of each. Correct code gives the same result in both.
enum class ThreadOrder { ascending, descending };

/// Runs the GPU's tile code on the CPU, and returns when it is done. Uses OpenMP where that is enabled.
struct Host {
  Workspace workspace{};
  ThreadOrder order = ThreadOrder::ascending;
};

inline constexpr Host host{};

/// Runs nothing, but checks the arguments and raises `*bytes` to the scratch that the call needs.
struct ScratchQuery {
  std::size_t* bytes;
};

template <class E>
concept DeviceExecutor = std::derived_from<E, Device> || std::convertible_to<E, cudaStream_t>;

template <class E>
concept HostExecutor = std::derived_from<E, Host>;

template <class E>
concept Executor = DeviceExecutor<E> || HostExecutor<E> || std::derived_from<E, ScratchQuery>;

/// The size of a workspace that serves every call that `calls(executor)` makes.
template <std::invocable<ScratchQuery> Calls>
std::size_t scratchBytes(const Calls& calls) {
  std::size_t bytes = 0;
  calls(ScratchQuery{&bytes});
  return bytes;
}

}  // namespace gpuprim
