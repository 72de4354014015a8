// Runs one layer forward and backward, and times its steps.
#pragma once

#include "common/device.hpp"
#include "im2col/reference.hpp"

namespace conv {

#ifdef CONV_WITH_CUBLAS
inline constexpr bool with_cublas = true;
#else
inline constexpr bool with_cublas = false;
#endif

/// In seconds, for the forward pass of the whole batch.
struct Times {
  double im2col;
  double gemm;
  double textbookIm2col;
};

struct Trial {
  Results results;
  Times times;
};

/// `device` is host or, `with_cublas`, cuda.
Trial runTrial(const Geometry& geometry, const Inputs& inputs, std::size_t workspaceBytes, examples::Device device);

}  // namespace conv
