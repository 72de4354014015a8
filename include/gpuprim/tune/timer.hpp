// How long work takes.
#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <concepts>
#include <gpuprim/core/build.hpp>
#include <gpuprim/core/error.hpp>
#include <gpuprim/core/executor.hpp>
#include <memory>

namespace gpuprim {
GPUPRIM_PER_BUILD_BEGIN

double microsecondsOf(const Host& /*executor*/, const std::invocable auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

/// Waits for what `work()` queues on `stream`. The events around it add a few microseconds, so queue many calls.
double microsecondsOf(cudaStream_t stream, const std::invocable auto& work) {
  constexpr const char* context = "gpuprim::microsecondsOf";
  const auto create = [&] {
    cudaEvent_t event = nullptr;
    checkCuda(cudaEventCreate(&event), context);
    return std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>(event, cudaEventDestroy);
  };
  const auto start = create();
  const auto stop = create();
  checkCuda(cudaEventRecord(start.get(), stream), context);
  work();
  checkCuda(cudaEventRecord(stop.get(), stream), context);
  checkCuda(cudaEventSynchronize(stop.get()), context);
  float milliseconds = 0;
  checkCuda(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), context);
  return 1e3 * milliseconds;
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
