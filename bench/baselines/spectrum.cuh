// The textbook way to correlate spectra over channels: one kernel for the products, and one for their sums.
#pragma once

#include <gpuprim/core/error.hpp>

namespace bench::baselines {

struct SpectrumShape {
  int targets;
  int scales;
  int channels;
  int rows;
  int cols;
};

// A block per plane, and a thread per bin.
static __global__ void multiplyByConjugate(const float2* x, const float2* z, float2* products, SpectrumShape shape) {
  const unsigned channel = blockIdx.x;
  const unsigned index =
      ((blockIdx.z * shape.scales + blockIdx.y) * shape.channels + channel) * blockDim.x + threadIdx.x;
  const float2 a = x[index];
  const float2 b = z[(blockIdx.z * shape.channels + channel) * blockDim.x + threadIdx.x];
  products[index] = {a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y};
}

static __global__ void sumChannels(const float2* products, float2* sums, int channels) {
  float2 sum{0, 0};
  for (int channel = 0; channel < channels; ++channel) {
    const float2 product = products[(blockIdx.x * channels + channel) * blockDim.x + threadIdx.x];
    sum = {sum.x + product.x, sum.y + product.y};
  }
  sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

inline void correlateSpectra(const float2* x, const float2* z, float2* products, float2* sums, SpectrumShape shape,
                             cudaStream_t stream) {
  const int bins = shape.rows * shape.cols;
  multiplyByConjugate<<<dim3(shape.channels, shape.scales, shape.targets), bins, 0, stream>>>(x, z, products, shape);
  sumChannels<<<shape.targets * shape.scales, bins, 0, stream>>>(products, sums, shape.channels);
  gpuprim::checkCuda(cudaGetLastError(), "correlateSpectra");
}

}  // namespace bench::baselines
