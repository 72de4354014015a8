// The BLAS of the GPU.
#pragma once

#include <cublas_v2.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "im2col/gemm.hpp"

namespace conv {

template <>
class Blas<cudaStream_t> {
 public:
  explicit Blas(cudaStream_t stream) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle), "cublasCreate");
    handle_.reset(handle);
    check(cublasSetStream(handle, stream), "cublasSetStream");
    check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH), "cublasSetMathMode");  // Full floats, not TF32.
  }

  void operator()(const Gemm& gemm) const {
    const auto& [m, n, k, a, b, c, accumulate, count] = gemm;
    const float alpha = 1;
    const float beta = accumulate ? 1.F : 0.F;
    check(cublasSgemmStridedBatched(handle_.get(), operation(a.transposed), operation(b.transposed), m, n, k, &alpha,
                                    a.data, a.leading, a.stride, b.data, b.leading, b.stride, &beta, c.data, c.leading,
                                    c.stride, count),
          "cublasSgemmStridedBatched");
  }

 private:
  static cublasOperation_t operation(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

  static void check(cublasStatus_t status, const char* call) {
    if (status != CUBLAS_STATUS_SUCCESS) {
      throw std::runtime_error(std::string(call) + ": " + cublasGetStatusString(status));
    }
  }

  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> handle_{nullptr, cublasDestroy};
};

}  // namespace conv
