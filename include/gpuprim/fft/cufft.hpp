// ForwardFft and InverseFft on the GPU. Link gpuprim::cufft.
#pragma once

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <cstddef>
#include <gpuprim/core/error.hpp>
#include <gpuprim/fft/plan.hpp>
#include <mutex>
#include <string>

namespace gpuprim {

/// cuFFT reported a failure.
class CufftError : public Error {
 public:
  CufftError(cufftResult status, const std::string& context)
      : Error(context + ": " + describe(status) + " (cufftResult " + std::to_string(status) + ")"), status_(status) {}

  cufftResult status() const { return status_; }

 private:
  // cuFFT has no function for this.
  static const char* describe(cufftResult status) {
    if (status == CUFFT_ALLOC_FAILED) return "cuFFT is out of memory";
    if (status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED) return "cuFFT does not support this transform";
    if (status == CUFFT_EXEC_FAILED) return "cuFFT could not launch the transform";
    return "cuFFT failed";
  }

  cufftResult status_;
};

/// Throws CufftError, with `context` in its message, unless `status` is CUFFT_SUCCESS.
inline void checkCufft(cufftResult status, const char* context) {
  if (status != CUFFT_SUCCESS) throw CufftError(status, context);
}

namespace detail {

class CufftHandle {
 public:
  explicit CufftHandle(const char* context) { checkCufft(cufftCreate(&handle_), context); }
  CufftHandle(const CufftHandle&) = delete;
  CufftHandle& operator=(const CufftHandle&) = delete;
  ~CufftHandle() { static_cast<void>(cufftDestroy(handle_)); }  // a destructor cannot throw

  cufftHandle get() const { return handle_; }

 private:
  cufftHandle handle_{};
};

template <FftReal Real, FftDirection Direction>
class FftEngine<Device, Real, Direction> {
 public:
  /// cuFFT wants real data aligned as complex data is.
  static constexpr std::size_t alignment = 2 * sizeof(Real);

  explicit FftEngine(Extent real) {
    constexpr cufftType type = forward ? (single ? CUFFT_R2C : CUFFT_D2Z) : (single ? CUFFT_C2R : CUFFT_Z2D);
    long long sides[] = {real.rows, real.cols};
    const int rank = real.rows == 1 ? 1 : 2;
    // A work area inside the plan would be shared by all streams.
    checkCufft(cufftSetAutoAllocation(handle_.get(), 0), name);
    // Without embeddings the layout is packed, and strides and distances are ignored.
    checkCufft(cufftMakePlanMany64(handle_.get(), rank, sides + 2 - rank, nullptr, 1, 1, nullptr, 1, 1, type,
                                   real.count, &workBytes_),
               name);
    // Planning may still be filling its tables on the default stream, which non-blocking streams do not wait for.
    checkCuda(cudaStreamSynchronize(cudaStreamLegacy), name);
  }

  std::size_t workBytes() const { return workBytes_; }

  void run(const void* in, void* out, void* work, const Device& executor) {
    // The stream and the work area are state of the handle, which the launches read.
    const std::scoped_lock lock(mutex_);
    checkCufft(cufftSetStream(handle_.get(), executor.stream), name);
    checkCufft(cufftSetWorkArea(handle_.get(), work), name);
    checkCufft(execute(const_cast<void*>(in), out), name);  // a packed forward transform only reads its input
  }

 private:
  static constexpr bool forward = Direction == FftDirection::forward;
  static constexpr bool single = std::same_as<Real, float>;
  static constexpr const char* name = forward ? "gpuprim::ForwardFft" : "gpuprim::InverseFft";

  cufftResult execute(void* in, void* out) const {
    if constexpr (forward && single) {
      return cufftExecR2C(handle_.get(), static_cast<cufftReal*>(in), static_cast<cufftComplex*>(out));
    } else if constexpr (forward) {
      return cufftExecD2Z(handle_.get(), static_cast<cufftDoubleReal*>(in), static_cast<cufftDoubleComplex*>(out));
    } else if constexpr (single) {
      return cufftExecC2R(handle_.get(), static_cast<cufftComplex*>(in), static_cast<cufftReal*>(out));
    } else {
      return cufftExecZ2D(handle_.get(), static_cast<cufftDoubleComplex*>(in), static_cast<cufftDoubleReal*>(out));
    }
  }

  CufftHandle handle_{name};
  std::size_t workBytes_ = 0;
  std::mutex mutex_;
};

}  // namespace detail
}  // namespace gpuprim
