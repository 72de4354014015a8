// Times one call, in microseconds.
#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/ptr2d/mat.hpp>

namespace gpuprim::detail {

inline constexpr const char* tune_function = "tunePolicies";

class TimingEvent {
 public:
  TimingEvent() { checkCuda(cudaEventCreate(&event_), tune_function); }
  TimingEvent(const TimingEvent&) = delete;
  TimingEvent& operator=(const TimingEvent&) = delete;
  ~TimingEvent() { static_cast<void>(cudaEventDestroy(event_)); }

  void record(cudaStream_t stream) const { checkCuda(cudaEventRecord(event_, stream), tune_function); }

  double microsecondsSince(const TimingEvent& start) const {
    float milliseconds = 0;
    checkCuda(cudaEventSynchronize(event_), tune_function);
    checkCuda(cudaEventElapsedTime(&milliseconds, start.event_, event_), tune_function);
    return 1e3 * milliseconds;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

/// On the GPU, each call finds the L2 cache full of other data.
template <Executor Exec>
class Timer {
 public:
  explicit Timer(const Exec& executor) : executor_(executor), from_(rowsToEvict(), cols), to_(from_.rows, cols) {
    const std::size_t bytes = from_.step() * static_cast<std::size_t>(from_.rows);
    checkCuda(cudaMemsetAsync(from_.data(), 0, bytes, executor_.stream), tune_function);
  }

  double operator()(const std::function<void()>& call) {
    // The pool gives scratch memory back at every synchronisation, and is slow to get it again.
    call();
    // A copy leaves clean and dirty lines, as a run of real calls does. While it lasts, the host queues the rest, so
    // that the GPU does not wait between the events.
    gridCopy<CopyPolicy<256, 2>>(from_, to_, executor_);
    start_.record(executor_.stream);
    call();
    stop_.record(executor_.stream);
    return stop_.microsecondsSince(start_);
  }

 private:
  static constexpr int cols = 4096;

  /// Twice the cache, and no less than takes the GPU longer than a few launches take the host.
  static int rowsToEvict() {
    int device = 0;
    int cacheBytes = 0;
    checkCuda(cudaGetDevice(&device), tune_function);
    checkCuda(cudaDeviceGetAttribute(&cacheBytes, cudaDevAttrL2CacheSize, device), tune_function);
    return 2 * (greater(cacheBytes, 32 << 20) / (cols * int{sizeof(float)}));
  }

  Exec executor_;
  GpuMat<float> from_;
  GpuMat<float> to_;
  TimingEvent start_;
  TimingEvent stop_;
};

/// The host serves to test a search, so its caches stay as they are.
template <>
class Timer<Host> {
 public:
  explicit Timer(const Host& /*executor*/) {}

  double operator()(const std::function<void()>& call) const {
    const auto start = std::chrono::steady_clock::now();
    call();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
};

}  // namespace gpuprim::detail
