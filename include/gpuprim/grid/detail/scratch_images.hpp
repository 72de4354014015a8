#pragma once

#include <cstddef>
#include <gpuprim/core/scratch.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/ptr2d/batch.hpp>

namespace gpuprim::detail {

/// Calls `use(images)` with a batch of T in scratch memory, for a call that reads `region` of `src` and writes `dst`.
template <Element T, Readable Src, Images Dst, Executor Exec, class Use>
void withScratchImages(const char* function, const Src& src, Rect region, const Dst& dst, Extent extent,
                       const Exec& executor, const Use& use) {
  static_assert(alignof(T) <= Workspace::alignment, "gpuprim: use a result type that is aligned to at most 16 bytes");
  // Wide rows start at cache lines. Narrow ones would be mostly padding.
  const std::size_t rowBytes = static_cast<std::size_t>(extent.cols) * sizeof(T);
  const std::size_t step = alignUp(rowBytes, rowBytes > cache_line ? cache_line : Workspace::alignment);
  const auto rows = static_cast<std::size_t>(extent.rows);
  const auto count = static_cast<std::size_t>(extent.count);
  if (step > max_span_bytes / rows / count) {
    refuse(function, "scratch for ", count, " images of ", rows, "x", extent.cols, " overflows the address space");
  }
  withScratch(function, executor, step * rows * count, [&](std::byte* scratch) {
    const auto images =
        batchPtr(PtrStepSz(extent.rows, extent.cols, reinterpret_cast<T*>(scratch), step), extent.count, step * rows);
    checkApart(function, {"dst", "the workspace"}, dst, wholeOf(dst), images);
    checkApart(function, {"src", "the workspace"}, src, region, images);
    use(images);
  });
}

}  // namespace gpuprim::detail
