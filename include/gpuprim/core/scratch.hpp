// Temporary memory for one call: the executor's workspace if it has one, or else an allocation.
#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <gpuprim/core/buffer.hpp>
#include <gpuprim/core/error.hpp>
#include <gpuprim/core/executor.hpp>
#include <gpuprim/util/integer.hpp>

namespace gpuprim::detail {

inline std::byte* checkedWorkspace(const char* function, const Workspace& workspace, std::size_t bytes) {
  if (workspace.bytes < bytes) {
    refuse(function, "the workspace has ", workspace.bytes, " bytes, but this call needs ", bytes);
  }
  if (reinterpret_cast<std::uintptr_t>(workspace.data) % Workspace::alignment != 0) {
    refuse(function, "the workspace is not aligned to ", Workspace::alignment, " bytes");
  }
  return static_cast<std::byte*>(workspace.data);
}

template <std::invocable<std::byte*> Use>
void withScratch(const char* /*function*/, ScratchQuery query, std::size_t bytes, const Use& /*use*/) {
  *query.bytes = greater(*query.bytes, bytes);
}

template <std::invocable<std::byte*> Use>
void withScratch(const char* function, const Host& executor, std::size_t bytes, const Use& use) {
  if (executor.workspace.data != nullptr) return use(checkedWorkspace(function, executor.workspace, bytes));
  use(Buffer<Reach::cpu>(bytes).data());
}

template <std::invocable<std::byte*> Use>
void withScratch(const char* function, const Device& executor, std::size_t bytes, const Use& use) {
  if (executor.workspace.data != nullptr) return use(checkedWorkspace(function, executor.workspace, bytes));
  void* scratch = nullptr;
  checkCuda(cudaMallocAsync(&scratch, bytes, executor.stream), function);
  try {
    use(static_cast<std::byte*>(scratch));
  } catch (...) {
    static_cast<void>(cudaFreeAsync(scratch, executor.stream));  // the first failure is the one to report
    throw;
  }
  checkCuda(cudaFreeAsync(scratch, executor.stream), function);
}

}  // namespace gpuprim::detail
