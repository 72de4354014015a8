#include "common/timing.hpp"

#include <cstdio>
#include <gpuprim/core/error.hpp>
#include <gpuprim/tune/timer.hpp>
#include <memory>

namespace examples {
namespace {

using gpuprim::checkCuda;

using DeviceMemory = std::unique_ptr<void, decltype(&cudaFree)>;

DeviceMemory allocateZeros(std::size_t bytes, cudaStream_t stream) {
  void* data = nullptr;
  checkCuda(cudaMalloc(&data, bytes), "cudaMalloc");
  DeviceMemory memory(data, cudaFree);
  checkCuda(cudaMemsetAsync(data, 0, bytes, stream), "cudaMemsetAsync");
  return memory;
}

double floorSeconds(std::size_t bytes, cudaStream_t stream) {
  const DeviceMemory src = allocateZeros(bytes, stream);
  const DeviceMemory dst = allocateZeros(bytes, stream);
  return secondsPerCall(stream, [&] {
    checkCuda(cudaMemcpyAsync(dst.get(), src.get(), bytes, cudaMemcpyDeviceToDevice, stream), "cudaMemcpyAsync");
  });
}

}  // namespace

double secondsPerCall(gpuprim::Host host, const std::function<void()>& call) {
  return 1e-6 * gpuprim::microsecondsOf(host, call);
}

double secondsPerCall(cudaStream_t stream, const std::function<void()>& call) {
  constexpr int warm_up_calls = 3;  // The first one loads the kernel.
  constexpr int timed_calls = 20;
  const auto repeat = [&](int count) {
    for (int i = 0; i < count; ++i) call();
  };
  repeat(warm_up_calls);
  return 1e-6 * gpuprim::microsecondsOf(stream, [&] { repeat(timed_calls); }) / timed_calls;
}

void runTimed(const char* name, std::size_t /*imageBytes*/, gpuprim::Host host, const std::function<void()>& step) {
  std::printf("%s: %.2f ms\n", name, secondsPerCall(host, step) * 1e3);
}

void runTimed(const char* name, std::size_t imageBytes, cudaStream_t stream, const std::function<void()>& step) {
  const double seconds = secondsPerCall(stream, step);
  const double floor = floorSeconds(imageBytes, stream);
  std::printf("%s: %.1f us, %.0f GB/s, %.0f%% of the floor (a plain copy takes %.1f us)\n", name, seconds * 1e6,
              2e-9 * static_cast<double>(imageBytes) / seconds, 100 * floor / seconds, floor * 1e6);
}

}  // namespace examples
