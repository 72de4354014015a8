// Temporary memory for a call and the calls inside it: the executor's workspace if it has one, or else one allocation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <gpuprim/core/bound.hpp>
#include <gpuprim/core/buffer.hpp>
#include <gpuprim/core/device.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/ptr2d/batch.hpp>

namespace gpuprim::detail {

inline void* checkedWorkspace(const char* function, Workspace workspace, std::size_t bytes, Arguments arguments) {
  if (workspace.bytes < bytes) {
    refuse(function, "the workspace has ", workspace.bytes, " bytes, but this call needs ", bytes);
  }
  if (reinterpret_cast<std::uintptr_t>(workspace.data) % Workspace::alignment != 0) {
    refuse(function, "the workspace is not aligned to ", Workspace::alignment, " bytes");
  }
  const Footprint used{.data = workspace.data, .elementSize = bytes, .region = {0, 0, 1, 1}};
  for (const Argument& argument : arguments) {
    argument.visit([&](const Footprint& memory) {
      if (!overlap(used, memory)) return;
      refuse(function, "the workspace (", bytes, " bytes at address ", firstByte(used), ") overlaps ", argument.name,
             " (", memory.region.height, "x", memory.region.width, " at address ", firstByte(memory), ")");
    });
  }
  return workspace.data;
}

inline std::byte* takeBytes(const char* function, Arena& arena, std::size_t bytes) {
  const std::size_t start = alignUp(arena.used, cache_line);
  arena.used = start + bytes;
  if (arena.used > max_span_bytes) refuse(function, "the scratch of this call overflows the address space");
  arena.peak = greater(arena.peak, arena.used);
  return reinterpret_cast<std::byte*>(arena.address + start);  // NOLINT(performance-no-int-to-ptr)
}

inline BatchPtr<PtrStepSz<std::byte>> takeRows(const char* function, Arena& arena, Extent extent, std::size_t size) {
  // Wide rows start at cache lines. Narrow ones would be mostly padding.
  const std::size_t rowBytes = static_cast<std::size_t>(extent.cols) * size;
  const std::size_t step = alignUp(rowBytes, rowBytes > cache_line ? cache_line : Workspace::alignment);
  const auto rows = static_cast<std::size_t>(extent.rows);
  const auto count = static_cast<std::size_t>(extent.count);
  if (!isEmpty(extent) && step > max_span_bytes / rows / count) {
    refuse(function, "scratch for ", count, " images of ", rows, "x", extent.cols, " overflows the address space");
  }
  return {{extent.rows, extent.cols, takeBytes(function, arena, step * rows * count), step}, extent.count, step * rows};
}

GPUPRIM_PER_BUILD_BEGIN

/// The outermost scope of a call owns the arena and its memory. One inside it only gives back what it took.
template <Executor Plain>
class ScratchScope {
 public:
  explicit ScratchScope(const Bound<Plain>& executor) : executor_(executor) {
    if (executor.arena == nullptr) executor.arena = &own_;
    usedBefore_ = executor.arena->used;
  }

  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;

  ~ScratchScope() {
    executor_.arena->used = usedBefore_;
    if (executor_.arena == &own_) executor_.arena = nullptr;
  }

  /// Ends a pass. If that was the outermost call's rehearsal, provides the memory and asks for the real one.
  bool again([[maybe_unused]] const char* function, [[maybe_unused]] Arguments arguments) {
    if (executor_.arena != &own_ || !executor_.rehearses()) return false;
    if constexpr (std::same_as<Plain, ScratchQuery>) {
      *executor_.bytes = greater(*executor_.bytes, own_.peak);
      return false;
    } else {
      own_ = {own_.peak == 0 ? 0 : reinterpret_cast<std::uintptr_t>(provide(function, own_.peak, arguments))};
      return true;
    }
  }

 private:
  void* provide(const char* function, std::size_t bytes, Arguments arguments) {
    if (executor_.workspace.data != nullptr) {
      if constexpr (DeviceExecutor<Plain>) checkGpuReaches(function, "the workspace", executor_.workspace.data);
      return checkedWorkspace(function, executor_.workspace, bytes, arguments);
    }
    if constexpr (DeviceExecutor<Plain>) {
      return memory_.allocate(function, bytes, executor_.stream);
    } else {
      memory_ = Buffer<Reach::cpu>(bytes);
      return memory_.data();
    }
  }

  const Bound<Plain>& executor_;
  Arena own_;
  std::size_t usedBefore_;
  std::conditional_t<DeviceExecutor<Plain>, StreamBuffer, Buffer<Reach::cpu>> memory_;
};

/// Runs `work()`, which may take `scratchImages`, launch, and pass `executor` to other primitives. It runs twice, first
/// as a rehearsal, so whatever is refused is refused before the first launch. `arguments` must not overlap a workspace.
template <Executor Plain, std::invocable Work>
void withScratch(const char* function, Arguments arguments, const Bound<Plain>& executor, const Work& work) {
  ScratchScope<Plain> scope(executor);
  do {
    work();
  } while (scope.again(function, arguments));
}

/// An uninitialised batch that lasts to the end of the `withScratch` around it.
template <Element T, Executor Plain>
BatchPtr<PtrStepSz<T>> scratchImages(const char* function, Extent extent, const Bound<Plain>& executor) {
  static_assert(alignof(T) <= Workspace::alignment, "gpuprim: use a result type that is aligned to at most 16 bytes");
  const auto rows = takeRows(function, *executor.arena, extent, sizeof(T));
  return {{extent.rows, extent.cols, reinterpret_cast<T*>(rows.first.data), rows.first.step}, rows.count, rows.stride};
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim::detail
