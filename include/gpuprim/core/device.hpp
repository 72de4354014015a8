// What a call asks of the current GPU, apart from its launches.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <gpuprim/core/error.hpp>
#include <gpuprim/util/host_atomics.hpp>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace gpuprim::detail {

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

/// CUDA knows neither ordinary memory nor what a graph allocates before it runs. Only the first can be read, and a pipe
/// tells that without a fault.
inline bool isOrdinaryMemory([[maybe_unused]] const void* address) {
#if __has_include(<unistd.h>)
  int ends[2];
  if (::pipe(ends) != 0) return false;
  const bool readable = ::write(ends[1], address, 1) == 1;
  for (const int end : ends) ::close(end);
  return readable;
#else
  return false;
#endif
}

/// Refuses memory on which a kernel would fault, which ends the use of the GPU for the whole process.
inline void checkGpuReaches(const char* function, const char* name, const void* address) {
  cudaPointerAttributes memory{};
  checkCuda(cudaPointerGetAttributes(&memory, address), function);
  if (memory.devicePointer != nullptr) return;
  if (memory.type == cudaMemoryTypeUnregistered) {
    if (gpuAttribute(function, cudaDevAttrPageableMemoryAccess) != 0 || !isOrdinaryMemory(address)) return;
    refuse(function, name,
           " uses ordinary host memory, which this GPU cannot reach; upload it to a GpuMat, use a "
           "MappedMat, or pass gpuprim::host");
  }
  if (memory.type != cudaMemoryTypeDevice || memory.device == currentGpu(function)) return;
  // A thread that has not used its GPU yet is told of no access at all.
  const RelaxedCapture relaxed;
  checkCuda(cudaFree(nullptr), function);
  checkCuda(cudaPointerGetAttributes(&memory, address), function);
  if (memory.devicePointer != nullptr) return;
  refuse(function, name, " uses memory of GPU ", memory.device, ", but the current one is GPU ", currentGpu(function),
         "; call cudaSetDevice, or enable peer access");
}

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
    return new cudaMemPool_t[static_cast<std::size_t>(gpus)]{};
  }();
  cudaMemPool_t& slot = pools[currentGpu(function)];
  cudaMemPool_t pool = hostAtomicLoad(slot);
  if (pool != nullptr) return pool;
  if (gpuAttribute(function, cudaDevAttrMemoryPoolsSupported) == 0) {
    refuse(function, "this GPU has no memory pools, so the call needs a workspace of ", bytes,
           " bytes; pass Device{stream, Workspace{data, bytes}}");
  }
  cudaMemPool_t made = makeScratchPool(function);
  pool = hostCompareSwap(slot, pool, made);
  if (pool == nullptr) return made;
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

}  // namespace gpuprim::detail
