// What every consumer in these tests does: one transpose and one filter, checked.
#pragma once

#include <array>
#include <cstdio>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/mat.hpp>

namespace package_test {

GPUPRIM_PER_BUILD_BEGIN

/// `Mat` is memory that both the host and the executor can reach.
template <class Mat, class Executor>
bool roundTrip(Executor executor) {
  Mat src(2, 3);
  Mat transposed(3, 2);
  Mat filtered(3, 2);
  for (int i = 0; i < 6; ++i) {
    src(i / 3, i % 3) = static_cast<float>(i);
  }
  const std::array<float, 3> taps{1, 1, 1};
  gpuprim::gridTranspose(src, transposed, executor);
  gpuprim::gridSeparableFilter(gpuprim::brdReplicate(transposed), filtered, taps, taps, executor);
  if constexpr (gpuprim::DeviceExecutor<Executor>) {
    gpuprim::checkCuda(cudaStreamSynchronize(executor), "cudaStreamSynchronize");
  }
  return transposed(2, 0) == 2 && filtered(0, 0) == 12 && filtered(2, 1) == 33;
}

GPUPRIM_PER_BUILD_END

/// On the host, and on the GPU too if this file is CUDA and there is one. Static, as it depends on the compiler.
static bool roundTripEverywhere() {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess) {
    gpus = 0;
  }
  bool correct = roundTrip<gpuprim::HostMat<float>>(gpuprim::host);
#ifdef __CUDACC__
  if (gpus > 0) {
    correct = correct && roundTrip<gpuprim::MappedMat<float>>(cudaStreamPerThread);
  }
#endif
  std::printf("%s, with %d GPUs present\n", correct ? "correct" : "WRONG", gpus);
  return correct;
}

}  // namespace package_test
