// ForwardFft and InverseFft on the GPU. Link gpuprim::cufft.
#pragma once

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <cstddef>
#include <gpuprim/core/device.hpp>
#include <gpuprim/fft/plan.hpp>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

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

  ~CufftHandle() {
    const RelaxedCapture relaxed;
    static_cast<void>(cufftDestroy(handle_));  // a destructor cannot throw
  }

  cufftHandle get() const { return handle_; }

 private:
  cufftHandle handle_{};
};

/// A graph that has captured a transform reads the plan's tables, so it shares the handle. It lets go in a callback,
/// which may not call CUDA; hence one more share is kept here, and dropped when another plan comes or goes.
class CapturedHandles {
 public:
  using Share = std::shared_ptr<CufftHandle>;

  static CapturedHandles& instance() {
    static auto* const handles = new CapturedHandles;  // CUDA may be gone when statics are destroyed
    return *handles;
  }

  void shareWith(cudaGraph_t graph, const Share& handle, const char* context) {
    {
      const std::scoped_lock lock(mutex_);
      std::erase(kept_, handle);
      kept_.push_back(handle);
    }
    auto share = std::make_unique<Share>(handle);
    const auto drop = [](void* held) { delete static_cast<Share*>(held); };
    cudaUserObject_t object = nullptr;
    checkCuda(cudaUserObjectCreate(&object, share.get(), drop, 1, cudaUserObjectNoDestructorSync), context);
    static_cast<void>(share.release());  // NOLINT(bugprone-unused-return-value): the object has it now
    checkCuda(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove), context);
  }

  void dropUnused() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(kept_, [](const Share& handle) { return handle.use_count() == 1; });
  }

 private:
  std::mutex mutex_;
  std::vector<Share> kept_;
};

template <FftReal Real, FftDirection Direction>
class FftEngine<Device, Real, Direction> {
 public:
  /// cuFFT wants real data aligned as complex data is.
  static constexpr std::size_t alignment = 2 * sizeof(Real);

  explicit FftEngine(Extent real) {
    // The first finds the capture of a blocking stream, and leaves it intact. Any other shows only by failing.
    cudaStreamCaptureStatus capture{};
    checkNoCapture(cudaStreamIsCapturing(cudaStreamLegacy, &capture));
    checkNoCapture(cudaStreamSynchronize(cudaStreamLegacy));
    CapturedHandles::instance().dropUnused();
    gpu_ = currentGpu(name);
    handle_ = std::make_shared<CufftHandle>(name);

    constexpr cufftType type = forward ? (single ? CUFFT_R2C : CUFFT_D2Z) : (single ? CUFFT_C2R : CUFFT_Z2D);
    long long sides[] = {real.rows, real.cols};
    const int rank = real.rows == 1 ? 1 : 2;
    // A work area inside the plan would be shared by all streams.
    checkCufft(cufftSetAutoAllocation(handle_->get(), 0), name);
    // Without embeddings the layout is packed, and strides and distances are ignored.
    const cufftResult planned = cufftMakePlanMany64(handle_->get(), rank, sides + 2 - rank, nullptr, 1, 1, nullptr, 1,
                                                    1, type, real.count, &workBytes_);
    if (planned != CUFFT_SUCCESS) checkNoCapture(cudaDeviceSynchronize());  // a relaxed capture gets this far
    checkCufft(planned, name);
    // Planning may still be filling its tables on the default stream, which non-blocking streams do not wait for.
    checkCuda(cudaStreamSynchronize(cudaStreamLegacy), name);
  }

  FftEngine(const FftEngine&) = delete;
  FftEngine& operator=(const FftEngine&) = delete;

  ~FftEngine() {
    handle_.reset();
    CapturedHandles::instance().dropUnused();
  }

  std::size_t workBytes() const { return workBytes_; }

  void run(const void* in, void* out, void* work, const Device& executor) {
    if (const int current = currentGpu(name); current != gpu_) {
      refuse(function, "the plan was made on GPU ", gpu_, ", but the current one is GPU ", current);
    }
    cudaStreamCaptureStatus capture{};
    cudaGraph_t graph = nullptr;
    checkCuda(cudaStreamGetCaptureInfo(executor.stream, &capture, nullptr, &graph), name);
    if (capture == cudaStreamCaptureStatusActive) CapturedHandles::instance().shareWith(graph, handle_, name);

    // The stream and the work area are state of the handle, which the launches read.
    const std::scoped_lock lock(mutex_);
    checkCufft(cufftSetStream(handle_->get(), executor.stream), name);
    checkCufft(cufftSetWorkArea(handle_->get(), work), name);
    checkCufft(execute(const_cast<void*>(in), out), name);  // a packed forward transform only reads its input
  }

 private:
  static constexpr bool forward = Direction == FftDirection::forward;
  static constexpr bool single = std::same_as<Real, float>;
  static constexpr const char* function = forward ? "ForwardFft" : "InverseFft";
  static constexpr const char* name = forward ? "gpuprim::ForwardFft" : "gpuprim::InverseFft";

  static void checkNoCapture(cudaError_t status) {
    if (status == cudaErrorStreamCaptureImplicit || status == cudaErrorStreamCaptureUnsupported) {
      static_cast<void>(cudaGetLastError());
      refuse(function, "a plan cannot be made during the capture of a graph; make it before the capture begins");
    }
    checkCuda(status, name);
  }

  cufftResult execute(void* in, void* out) const {
    if constexpr (forward && single) {
      return cufftExecR2C(handle_->get(), static_cast<cufftReal*>(in), static_cast<cufftComplex*>(out));
    } else if constexpr (forward) {
      return cufftExecD2Z(handle_->get(), static_cast<cufftDoubleReal*>(in), static_cast<cufftDoubleComplex*>(out));
    } else if constexpr (single) {
      return cufftExecC2R(handle_->get(), static_cast<cufftComplex*>(in), static_cast<cufftReal*>(out));
    } else {
      return cufftExecZ2D(handle_->get(), static_cast<cufftDoubleComplex*>(in), static_cast<cufftDoubleReal*>(out));
    }
  }

  CapturedHandles::Share handle_;
  int gpu_ = 0;
  std::size_t workBytes_ = 0;
  std::mutex mutex_;
};

}  // namespace detail
}  // namespace gpuprim
