// What a call asks of the current GPU, apart from its launches.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <gpuprim/core/build.hpp>
#include <gpuprim/core/error.hpp>

namespace gpuprim::detail {
GPUPRIM_PER_BUILD_BEGIN  // Each shared library may have a CUDA runtime of its own.

inline int currentGpu(const char* function) {
  int gpu = 0;
  checkCuda(cudaGetDevice(&gpu), function);
  return gpu;
}

inline int gpuAttribute(const char* function, cudaDeviceAttr attribute) {
  int value = 0;
  checkCuda(cudaDeviceGetAttribute(&value, attribute, currentGpu(function)), function);
  return value;
}

/// While one lives, CUDA lets this thread allocate, even if it or another thread is capturing a graph.
class RelaxedCapture {
 public:
  RelaxedCapture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

inline cudaMemPool_t makeScratchPool(const char* function) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = currentGpu(function);
  cudaMemPool_t pool = nullptr;
  checkCuda(cudaMemPoolCreate(&pool, &properties), function);
  // By default a pool gives all back at each synchronise, and may make one stream wait for another's memory.
  std::uint64_t keptBytes = std::uint64_t{1} << 30;
  int mayWait = 0;
  checkCuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keptBytes), function);
  checkCuda(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &mayWait), function);
  return pool;
}

/// Our own pool on the current GPU. A pool belongs to no context, so it outlasts cudaDeviceReset, and is never freed.
inline cudaMemPool_t scratchPool(const char* function, std::size_t bytes) {
  static auto* const pools = [function] {
    int gpus = 0;
    checkCuda(cudaGetDeviceCount(&gpus), function);
    return new std::atomic<cudaMemPool_t>[static_cast<std::size_t>(gpus)] {};
  }();
  std::atomic<cudaMemPool_t>& slot = pools[currentGpu(function)];
  cudaMemPool_t pool = slot.load();
  if (pool != nullptr) return pool;
  if (gpuAttribute(function, cudaDevAttrMemoryPoolsSupported) == 0) {
    refuse(function, "this GPU has no memory pools, so the call needs a workspace of ", bytes,
           " bytes; pass Device{stream, Workspace{data, bytes}}");
  }
  cudaMemPool_t made = makeScratchPool(function);
  if (slot.compare_exchange_strong(pool, made)) return made;
  checkCuda(cudaMemPoolDestroy(made), function);  // another thread was faster
  return pool;
}

/// Scratch for the work that is queued on a stream while this lives.
class StreamBuffer {
 public:
  StreamBuffer() = default;
  StreamBuffer(const StreamBuffer&) = delete;
  StreamBuffer& operator=(const StreamBuffer&) = delete;

  // A destructor cannot throw. A failure stays in the runtime, where cudaGetLastError finds it.
  ~StreamBuffer() {
    if (data_ == nullptr) return;
    const RelaxedCapture relaxed;
    static_cast<void>(cudaFreeAsync(data_, stream_));
  }

  void* allocate(const char* function, std::size_t bytes, cudaStream_t stream) {
    const RelaxedCapture relaxed;
    stream_ = stream;
    checkCuda(cudaMallocFromPoolAsync(&data_, bytes, scratchPool(function, bytes), stream), function);
    return data_;
  }

 private:
  void* data_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim::detail
