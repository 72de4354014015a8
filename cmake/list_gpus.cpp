// Prints each GPU's architecture on a line of its own. Fails if the runtime cannot be used.
#include <cuda_runtime_api.h>

#include <cstdio>

int main() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) {
    return 1;
  }
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    if (cudaGetDeviceProperties(&properties, device) != cudaSuccess) {
      return 1;
    }
    std::printf("%d%d\n", properties.major, properties.minor);
  }
  return 0;
}
