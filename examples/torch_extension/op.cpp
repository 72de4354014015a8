// The PyTorch side: checks a tensor, views it without a copy, and runs the pipeline where the tensor lives.
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include "pipeline.hpp"

namespace gp = gpuprim;

namespace {

/// Views a tensor whose first three axes are items, rows and columns.
template <gp::Element T>
auto batchOf(const at::Tensor& tensor, T* data) {
  const auto size = [&](int axis) { return c10::checked_convert<int>(tensor.size(axis), "int"); };
  const auto bytes = [&](int axis) { return static_cast<std::size_t>(tensor.stride(axis)) * tensor.itemsize(); };
  return gp::batchPtr(gp::PtrStepSz<T>(size(1), size(2), data, bytes(1)), size(0), bytes(0));
}

at::Tensor blurredGrey(const at::Tensor& frames, double sigma, double mean, double deviation) {
  TORCH_CHECK_VALUE(frames.is_cuda() || frames.is_cpu(), "blurred_grey: frames must be on cuda or cpu, not ",
                    frames.device());
  TORCH_CHECK_TYPE(frames.scalar_type() == at::kByte, "blurred_grey: frames must be uint8, not ", frames.dtype());
  TORCH_CHECK_VALUE(frames.dim() == 4 && frames.size(3) == 3, "blurred_grey: frames must be N x H x W x 3, not ",
                    frames.sizes());
  TORCH_CHECK_VALUE(deviation > 0, "blurred_grey: std must be positive, not ", deviation);

  at::Tensor result = at::empty(frames.sizes().slice(0, 3), frames.options().dtype(at::kFloat));
  if (result.numel() == 0) return result;
  TORCH_CHECK_VALUE(frames.stride(3) == 1 && (frames.stride(2) == 3 || frames.size(2) == 1),
                    "blurred_grey: the strides of frames must end in 3, 1, but are ", frames.strides(),
                    "; call .contiguous()");

  const Pipeline pipeline{batchOf(frames, static_cast<const uchar3*>(frames.const_data_ptr())),
                          batchOf(result, result.mutable_data_ptr<float>()), sigma, mean, deviation};
  if (frames.is_cuda()) {
    const c10::cuda::CUDAGuard guard(frames.device());
    run(pipeline, c10::cuda::getCurrentCUDAStream().stream());
  } else {
    run(pipeline, gp::host);
  }
  return result;
}

}  // namespace

TORCH_LIBRARY(gpuprim, library) {
  library.def("blurred_grey(Tensor frames, float sigma, float mean, float std) -> Tensor");
  library.impl("blurred_grey", c10::DispatchKey::CompositeExplicitAutograd, &blurredGrey);
}
