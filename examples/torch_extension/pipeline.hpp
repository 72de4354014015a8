// All that op.cpp and pipeline.cu share, so that nvcc never reads PyTorch's headers.
#pragma once

#include <gpuprim/core/executor.hpp>
#include <gpuprim/ptr2d/batch.hpp>

/// RGB frames to grey, through a 7x7 Gaussian, to `(value / 255 - mean) / deviation`.
struct Pipeline {
  gpuprim::BatchPtr<gpuprim::PtrStepSz<const uchar3>> frames;
  gpuprim::BatchPtr<gpuprim::PtrStepSz<float>> result;
  double sigma;
  double mean;
  double deviation;
};

void run(const Pipeline& pipeline, cudaStream_t stream);
void run(const Pipeline& pipeline, gpuprim::Host host);
