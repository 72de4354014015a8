// Matrix products for every image and group, over a BLAS: cuBLAS (cublas.hpp), or plain loops on the host.
#pragma once

#include <concepts>
#include <cstdint>
#include <gpuprim/core/executor.hpp>

namespace conv {

/// `c = a * b`, or `c += a * b`, `count` times, with the arguments of a strided-batched BLAS call: matrices are
/// column-major, and after any transposition `a` is m x k and `b` is k x n.
struct Gemm {
  template <class T>
  struct Operand {
    T* data;
    int leading;
    std::int64_t stride;
    bool transposed;
  };

  int m;
  int n;
  int k;
  Operand<const float> a;
  Operand<const float> b;
  Operand<float> c;
  bool accumulate;
  int count;
};

template <gpuprim::Executor Exec>
class Blas;

template <>
class Blas<gpuprim::Host> {
 public:
  explicit Blas(gpuprim::Host /*host*/) {}

  void operator()(const Gemm& gemm) const {
    for (int item = 0; item < gemm.count; ++item) {
      for (int col = 0; col < gemm.n; ++col) {
        for (int row = 0; row < gemm.m; ++row) {
          double sum = 0;
          for (int i = 0; i < gemm.k; ++i) sum += double{at(gemm.a, item, row, i)} * at(gemm.b, item, i, col);
          float& result = at(gemm.c, item, row, col);
          result = static_cast<float>(gemm.accumulate ? result + sum : sum);
        }
      }
    }
  }

 private:
  template <class T>
  static T& at(const Gemm::Operand<T>& matrix, int item, std::int64_t row, std::int64_t col) {
    const std::int64_t offset = matrix.transposed ? row * matrix.leading + col : col * matrix.leading + row;
    return matrix.data[item * matrix.stride + offset];
  }
};

/// Packed row-major matrices of `rows` x `cols` as stored, one for each image and group. A stride of 0 shares one.
template <class T>
  requires std::same_as<const T, const float>
struct Matrices {
  T* data;
  int rows;
  int cols;
  std::int64_t imageStride;
  std::int64_t groupStride;
  bool transposed = false;

  Matrices transpose() const { return {data, rows, cols, imageStride, groupStride, !transposed}; }
};

/// `c = a * b`, or `c += a * b`, for each image and group. If the images share `c`, it gets the sum over them.
template <gpuprim::Executor Exec>
void multiply(const Blas<Exec>& blas, Matrices<const float> a, Matrices<const float> b, Matrices<float> c, int images,
              int groups, bool accumulate = false) {
  // A BLAS batch has one stride, so the other axis is a loop. The items of a batch must not share a result.
  const bool sumsImages = c.imageStride == 0;
  const bool loopsOverImages = sumsImages || images <= groups;
  for (int i = 0; i < (loopsOverImages ? images : groups); ++i) {
    const auto operand = [&]<class T>(const Matrices<T>& all) {
      return loopsOverImages
                 ? Gemm::Operand<T>{all.data + i * all.imageStride, all.cols, all.groupStride, all.transposed}
                 : Gemm::Operand<T>{all.data + i * all.groupStride, all.cols, all.imageStride, all.transposed};
    };
    // Read as column-major, each matrix is its own transpose, and c' = b' * a'.
    blas({.m = c.cols,
          .n = c.rows,
          .k = a.transposed ? a.rows : a.cols,
          .a = operand(b),
          .b = operand(a),
          .c = operand(c),
          .accumulate = accumulate || (sumsImages && i > 0),
          .count = loopsOverImages ? groups : images});
  }
}

}  // namespace conv
