#include "../round_trip.hpp"
#include "every_header.hpp"

namespace {

/// This file is built for per-thread default streams, unlike the others, so its null stream can be captured.
bool capturesNullStream() {
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && defined(GPUPRIM_TEST_CUFFT)
  if (gpuprim::detail::canonical(nullptr).stream != cudaStreamPerThread) return false;
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) return true;
  gpuprim::MappedMat<float> pixels(1, 2);
  gpuprim::GpuMat<float> image(1, 2);
  gpuprim::MappedMat<cuda::std::complex<float>> spectrum(1, 2);
  const gpuprim::ForwardFft<gpuprim::Device> plan(1, 2);
  const gpuprim::Graph graph(cudaStreamPerThread, [&] {
    image.upload(pixels, nullptr);
    plan(image, spectrum, nullptr);
  });
  pixels(0, 0) = 5;
  pixels(0, 1) = 2;
  graph.replay(nullptr);
  gpuprim::checkCuda(cudaStreamSynchronize(nullptr), "cudaStreamSynchronize");
  return spectrum(0, 0) == 7.F && spectrum(0, 1) == 3.F;
#else
  return true;
#endif
}

}  // namespace

bool runSecondFile() { return package_test::roundTripEverywhere() && capturesNullStream(); }
