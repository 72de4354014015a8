// The textbook im2col and col2im, which this example and the benchmarks compare gpuprim with: one thread per channel
// and pixel, and one launch per image, as in darknet and Caffe. Tensors are packed NCHW, and indices within an image
// int.
#pragma once

#include <concepts>
#include <cstddef>
#include <gpuprim/core/executor.hpp>
#include <gpuprim/ptr2d/patches.hpp>
#include <gpuprim/util/macros.hpp>

namespace conv::textbook {

struct Shape {
  int channels;
  int rows;
  int cols;
  gpuprim::Patches patches;
  gpuprim::ColumnShape columns = gpuprim::im2colShape(gpuprim::Nchw{channels}, patches, rows, cols);

  std::ptrdiff_t imageValues() const { return std::ptrdiff_t{channels} * rows * cols; }
  std::ptrdiff_t columnValues() const { return std::ptrdiff_t{columns.rows} * columns.cols; }
};

/// A thread copies one channel of one patch.
struct CopyPatch {
  Shape shape;

  GPUPRIM_HD void operator()(int index, const float* __restrict__ image, float* __restrict__ columns) const {
    const auto& [down, across] = shape.patches;
    const int line = index / shape.columns.patchCols;
    const int patchX = index % shape.columns.patchCols;
    const int patchY = line % shape.columns.patchRows;
    const int channel = line / shape.columns.patchRows;
    const float* plane = image + channel * shape.rows * shape.cols;
    int to = channel * down.kernel * across.kernel * shape.columns.cols + patchY * shape.columns.patchCols + patchX;
    for (int i = 0; i < down.kernel; ++i) {
      const int y = patchY * down.stride - down.padBefore + i * down.dilation;
      for (int j = 0; j < across.kernel; ++j, to += shape.columns.cols) {
        const int x = patchX * across.stride - across.padBefore + j * across.dilation;
        columns[to] = y >= 0 && y < shape.rows && x >= 0 && x < shape.cols ? plane[y * shape.cols + x] : 0.F;
      }
    }
  }
};

/// A thread sums the taps that lie on one channel of one pixel. Only dilated patches pay for a division per tap.
template <bool Dilated>
struct SumTaps {
  Shape shape;

  GPUPRIM_HD void operator()(int index, const float* __restrict__ columns, float* __restrict__ image) const {
    const auto& [down, across] = shape.patches;
    const int line = index / shape.cols;
    const int x = index % shape.cols + across.padBefore;
    const int y = line % shape.rows + down.padBefore;
    const int channel = line / shape.rows;
    const Range ys = patchesOver(y, down, shape.columns.patchRows);
    const Range xs = patchesOver(x, across, shape.columns.patchCols);
    float sum = 0;
    for (int patchY = ys.begin; patchY < ys.end; ++patchY) {
      for (int patchX = xs.begin; patchX < xs.end; ++patchX) {
        int i = y - patchY * down.stride;
        int j = x - patchX * across.stride;
        if constexpr (Dilated) {
          if (i % down.dilation != 0 || j % across.dilation != 0) continue;
          i /= down.dilation;
          j /= across.dilation;
        }
        const int tap = (channel * down.kernel + i) * across.kernel + j;
        sum += columns[tap * shape.columns.cols + patchY * shape.columns.patchCols + patchX];
      }
    }
    image[index] = sum;
  }

  struct Range {
    int begin;
    int end;
  };

  GPUPRIM_HD static Range patchesOver(int padded, const gpuprim::PatchAxis& axis, int patchCount) {
    const int span = (axis.kernel - 1) * axis.dilation + 1;
    const int end = padded / axis.stride + 1;
    return {padded < span ? 0 : (padded - span) / axis.stride + 1, end < patchCount ? end : patchCount};
  }
};

template <class Body>
concept ThreadBody = std::invocable<const Body&, int, const float*, float*>;

template <ThreadBody Body>
void launch(const Body& body, int threads, const float* src, float* dst, gpuprim::Host /*host*/) {
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int index = 0; index < threads; ++index) body(index, src, dst);
}

/// Only nvcc has a definition.
template <ThreadBody Body>
void launch(const Body& body, int threads, const float* src, float* dst, cudaStream_t stream);

#ifdef __CUDACC__
template <ThreadBody Body>
__global__ void runThreads(Body body, int threads, const float* __restrict__ src, float* __restrict__ dst) {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (index < threads) body(index, src, dst);
}

template <ThreadBody Body>
void launch(const Body& body, int threads, const float* src, float* dst, cudaStream_t stream) {
  constexpr unsigned block = 512;
  runThreads<<<(static_cast<unsigned>(threads) + block - 1) / block, block, 0, stream>>>(body, threads, src, dst);
  gpuprim::checkCuda(cudaGetLastError(), "a textbook kernel");
}
#endif

template <gpuprim::Executor Exec>
void im2col(const float* images, float* columns, int count, const Shape& shape, Exec executor) {
  for (int i = 0; i < count; ++i) {
    launch(CopyPatch{shape}, shape.channels * shape.columns.cols, images + i * shape.imageValues(),
           columns + i * shape.columnValues(), executor);
  }
}

template <gpuprim::Executor Exec>
void col2im(const float* columns, float* images, int count, const Shape& shape, Exec executor) {
  const int threads = static_cast<int>(shape.imageValues());
  for (int i = 0; i < count; ++i) {
    const float* src = columns + i * shape.columnValues();
    float* dst = images + i * shape.imageValues();
    if (shape.patches.y.dilation > 1 || shape.patches.x.dilation > 1) {
      launch(SumTaps<true>{shape}, threads, src, dst, executor);
    } else {
      launch(SumTaps<false>{shape}, threads, src, dst, executor);
    }
  }
}

}  // namespace conv::textbook
