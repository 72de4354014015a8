// Views of memory from cudaMallocPitch and cudaMalloc3D.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <gpuprim/interop/detail/strided.hpp>

namespace gpuprim {
namespace detail {

template <Element T>
ResidentPtr<T, Reach::gpu> pitchedSlice(const char* function, const cudaPitchedPtr& memory) {
  if (memory.xsize % sizeof(T) != 0) {
    refuse(function, "memory is ", memory.xsize, " bytes wide, which does not fit an element type of ", sizeof(T),
           " bytes");
  }
  // Programs often fill it with a count of elements. That shows where CUDA's padding fits only this reading.
  constexpr std::size_t padding = 512;
  if (memory.xsize + padding <= memory.pitch && memory.pitch - memory.xsize * sizeof(T) < padding) {
    refuse(function, "memory has an xsize of ", memory.xsize, " and a pitch of ", memory.pitch,
           ", so xsize seems to count elements, not bytes; call fromPitched(data, pitch, rows, cols)");
  }
  const std::size_t cols = memory.xsize / sizeof(T);
  if (greater(memory.ysize, cols) > std::size_t{max_image_side}) {
    refuse(function, "memory is ", memory.ysize, "x", cols, ", but a side must be at most ", max_image_side);
  }
  const PtrStepSz<T> view(static_cast<int>(memory.ysize), static_cast<int>(cols), static_cast<T*>(memory.ptr),
                          memory.pitch);
  return ResidentPtr<T, Reach::gpu>(checkedView(function, "memory", view));
}

}  // namespace detail

/// A view, for streams, of what cudaMallocPitch returned. `cols` counts elements.
template <Element T>
ResidentPtr<T, Reach::gpu> fromPitched(T* data, std::size_t pitchBytes, int rows, int cols) {
  return ResidentPtr<T, Reach::gpu>(
      detail::checkedView("fromPitched", "memory", globPtr(data, pitchBytes, rows, cols)));
}

/// A view, for streams, of the first slice. `xsize` counts bytes, as cudaMalloc3D leaves it.
template <Element T>
ResidentPtr<T, Reach::gpu> fromPitched(const cudaPitchedPtr& memory) {
  return detail::pitchedSlice<T>("fromPitched", memory);
}

/// The same for the first `depth` slices, as a batch.
template <Element T>
BatchPtr<ResidentPtr<T, Reach::gpu>> fromPitchedBatch(const cudaPitchedPtr& memory, int depth) {
  const auto first = detail::pitchedSlice<T>("fromPitchedBatch", memory);
  return detail::checkedView("fromPitchedBatch", "memory", batchPtr(first, depth, memory.pitch * memory.ysize));
}

}  // namespace gpuprim
