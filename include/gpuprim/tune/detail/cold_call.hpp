// The time of one call among others, when the L2 cache holds none of its data.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/tune/ranking.hpp>
#include <gpuprim/tune/timer.hpp>
#include <vector>

namespace gpuprim::detail {

inline constexpr const char* tune_function = "tunePolicies";

GPUPRIM_PER_BUILD_BEGIN

/// Alternates the call with a copy that evicts the cache, and subtracts what the copies take alone, events included.
template <Executor Exec>
class ColdCalls {
 public:
  explicit ColdCalls(const Exec& executor) : executor_(executor), from_(rowsToEvict(), cols), to_(from_.rows, cols) {
    const std::size_t bytes = from_.step() * static_cast<std::size_t>(from_.rows);
    checkCuda(cudaMemsetAsync(from_.data(), 0, bytes, executor_.stream), tune_function);
    std::vector<double> samples(fewest_samples_to_win);
    for (double& sample : samples) sample = withCopy([] {});
    copyAlone_ = summarize(samples).median;
  }

  double microseconds(const std::function<void()>& call) { return greater(withCopy(call) - copyAlone_, 0.01); }

 private:
  static constexpr int cols = 4096;
  static constexpr int repeats = 4;

  double withCopy(const std::function<void()>& call) {
    const auto queue = [&](int count) {
      for (int i = 0; i < count; ++i) {
        call();
        gridCopy<CopyPolicy<256, 2>>(from_, to_, executor_);
      }
    };
    queue(1);  // While this lasts, the host queues the rest, so that the GPU does not wait for it.
    return microsecondsOf(executor_.stream, [&] { queue(repeats); }) / repeats;
  }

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
  double copyAlone_ = 0;
};

/// The host serves to test a search, so its caches stay as they are.
template <>
struct ColdCalls<Host> {
  explicit ColdCalls(const Host& /*executor*/) {}

  static double microseconds(const std::function<void()>& call) { return microsecondsOf(host, call); }
};

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim::detail
