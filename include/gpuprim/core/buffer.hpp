#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <gpuprim/core/error.hpp>
#include <gpuprim/core/executor.hpp>
#include <new>
#include <utility>

namespace gpuprim::detail {

inline constexpr std::size_t cache_line = 128;

/// Owns uninitialised bytes: on the heap, on the GPU, or (`Reach::both`) pinned and mapped into the GPU.
template <Reach Where>
class Buffer {
 public:
  static constexpr std::size_t alignment = 256;

  Buffer() = default;

  explicit Buffer(std::size_t bytes) {
    if (bytes == 0) return;
    if constexpr (Where == Reach::cpu) {
      data_ = ::operator new(bytes, std::align_val_t{alignment}, std::nothrow);
      if (data_ == nullptr) throw Error("gpuprim: cannot allocate " + text(bytes) + " bytes of host memory");
    } else {
      const cudaError_t status = Where == Reach::gpu
                                     ? cudaMalloc(&data_, bytes)
                                     : cudaHostAlloc(&data_, bytes, cudaHostAllocMapped | cudaHostAllocPortable);
      if (status != cudaSuccess) checkCuda(status, ("gpuprim: cannot allocate " + text(bytes) + " bytes").c_str());
    }
  }

  Buffer(Buffer&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  // A destructor cannot throw. A failure stays in the runtime, where cudaGetLastError finds it.
  ~Buffer() {
    if (data_ == nullptr) return;
    if constexpr (Where == Reach::cpu) {
      ::operator delete(data_, std::align_val_t{alignment});
    } else {
      static_cast<void>(Where == Reach::gpu ? cudaFree(data_) : cudaFreeHost(data_));
    }
  }

  std::byte* data() const { return static_cast<std::byte*>(data_); }

 private:
  void* data_ = nullptr;
};

}  // namespace gpuprim::detail
