#include "common/device.hpp"

#include <cuda_runtime_api.h>

#include <stdexcept>

namespace examples {
namespace {

#ifdef GPUPRIM_EXAMPLES_HOST_ONLY
constexpr bool built_with_nvcc = false;
#else
constexpr bool built_with_nvcc = true;
#endif

/// Empty if the GPU can be used.
std::string whyNoGpu() {
  if (!built_with_nvcc) {
    return "this program was built without nvcc";
  }
  int driverVersion = 0;
  if (cudaDriverGetVersion(&driverVersion) != cudaSuccess || driverVersion == 0) {
    return "no NVIDIA driver is installed";
  }
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, 0); status != cudaSuccess) {
    return cudaGetErrorString(status);
  }
  if (properties.major * 10 + properties.minor < 75) {
    return std::string(properties.name) + " is older than sm_75";
  }
  return {};
}

}  // namespace

Device resolveDevice(Device requested) {
  if (requested == Device::host) {
    return Device::host;
  }
  const std::string reason = whyNoGpu();
  if (requested == Device::cuda && !reason.empty()) {
    throw std::runtime_error("--device cuda, but there is no usable GPU: " + reason);
  }
  return reason.empty() ? Device::cuda : Device::host;
}

std::string gpuName() {
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, 0); status != cudaSuccess) {
    throw std::runtime_error(std::string("cannot query the GPU: ") + cudaGetErrorString(status));
  }
  return properties.name;
}

}  // namespace examples
