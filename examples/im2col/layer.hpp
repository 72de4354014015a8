// A convolution layer with bias and leaky ReLU, written once for both executors: a cudaStream_t, or gp::host.
#pragma once

#include <algorithm>
#include <concepts>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/im2col.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/zip.hpp>

#include "im2col/gemm.hpp"
#include "im2col/geometry.hpp"
#include "im2col/packed.hpp"

namespace conv {

namespace gp = gpuprim;

/// A source that has one value along each row.
struct RowValues {
  int rows;
  int cols;
  const float* values;

  GPUPRIM_HD float operator()(int y, int /*x*/) const { return values[y]; }
};

struct Activate {
  GPUPRIM_HD float operator()(float sum, float bias) const {
    const float value = sum + bias;
    return value > 0 ? value : leak * value;
  }
};

struct ThroughActivation {
  GPUPRIM_HD float operator()(float gradient, float output) const { return output > 0 ? gradient : leak * gradient; }
};

/// Where backward() puts the gradients. They are overwritten.
struct Gradients {
  float* input;
  float* weights;
  float* bias;
};

/// A run of images whose matrices fit the workspace together.
struct Piece {
  int first;
  int count;
};

/// Pointers are to packed tensors that the executor can reach. On a stream, calls only queue work.
template <gp::Executor Exec>
class Layer {
 public:
  /// Allocates up to `workspaceBytes` for the matrices, and one float for each patch of an image.
  Layer(const Geometry& geometry, std::size_t workspaceBytes, Exec executor)
      : geometry_(geometry),
        sizes_(geometry),
        pieceImages_(imagesPerPiece(geometry, workspaceBytes)),
        executor_(executor),
        blas_(executor),
        columns_(pieceImages_ * sizes_.columns.rows, patchCount(), gp::Padding::none),
        ones_(1, patchCount()) {
    gp::gridFill(ones_, 1.F, executor_);
  }

  void forward(const float* input, const float* weights, const float* bias, float* output) {
    forEachPiece([&](Piece piece) {
      unfold(input, piece);
      applyWeights(weights, output, piece);
    });
    const auto sums = outputPlanes(output);
    gp::gridTransform(gp::zipPtr(sums, RowValues{sums.rows, sums.cols, bias}), sums, Activate{}, executor_);
  }

  /// `delta` comes in as the gradient of `output`, and leaves as that of the sums before the activation, as in darknet.
  void backward(const float* input, const float* weights, const float* output, float* delta, Gradients gradients) {
    gp::gridTransform(gp::zipPtr(outputPlanes(delta), outputPlanes(output)), outputPlanes(delta), ThroughActivation{},
                      executor_);
    const int groups = geometry_.groups;
    const Matrices<const float> ones{ones_.data(), patchCount(), 1, 0, 0};
    multiply(blas_, outputMatrices<const float>(delta, 0), ones, filterMatrices(gradients.bias, 1), geometry_.batch,
             groups);

    forEachPiece([&](Piece piece) {
      const auto deltas = outputMatrices<const float>(delta, piece.first);
      unfold(input, piece);
      multiply(blas_, deltas, columnMatrices<const float>().transpose(),
               filterMatrices(gradients.weights, sizes_.groupTaps), piece.count, groups, piece.first > 0);
      // The patches have been used, so their gradients can take their place.
      multiply(blas_, filterMatrices(weights, sizes_.groupTaps).transpose(), deltas, columnMatrices<float>(),
               piece.count, groups);
      gp::gridCol2im(columnBatch(piece), inputPlanes(gradients.input, piece), layout(), geometry_.patches, executor_);
    });
  }

  // The steps of forward(), for those who time them.

  template <std::invocable<Piece> Step>
  void forEachPiece(const Step& step) const {
    for (int first = 0; first < geometry_.batch; first += pieceImages_) {
      step(Piece{first, std::min(pieceImages_, geometry_.batch - first)});
    }
  }

  void unfold(const float* input, Piece piece) {
    gp::gridIm2col(inputPlanes(input, piece), columnBatch(piece), layout(), geometry_.patches, executor_);
  }

  void applyWeights(const float* weights, float* output, Piece piece) {
    multiply(blas_, filterMatrices(weights, sizes_.groupTaps), columnMatrices<const float>(),
             outputMatrices(output, piece.first), piece.count, geometry_.groups);
  }

  float* workspace() { return columns_.data(); }

 private:
  int patchCount() const { return sizes_.columns.cols; }
  gp::Nchw layout() const { return {geometry_.channels}; }

  // The tensors as gpuprim sees them.

  template <gp::Element T>
  auto inputPlanes(T* tensor, Piece piece) const {
    return packed(tensor + piece.first * (sizes_.inputValues / geometry_.batch), piece.count * geometry_.channels,
                  geometry_.rows, geometry_.cols);
  }

  template <gp::Element T>
  auto outputPlanes(T* tensor) const {
    return packed(tensor, geometry_.batch, geometry_.filters, patchCount());
  }

  auto columnBatch(Piece piece) { return packed(workspace(), piece.count, sizes_.columns.rows, patchCount()); }

  // The tensors as the BLAS sees them. A group has a run of the filters, and a run of the rows of taps.

  template <gp::Element T>
  Matrices<T> filterMatrices(T* tensor, int cols) const {
    return {tensor, sizes_.groupFilters, cols, 0, sizes_.groupFilters * cols};
  }

  template <gp::Element T>
  Matrices<T> outputMatrices(T* tensor, int firstImage) const {
    const int imageValues = geometry_.filters * patchCount();
    return {tensor + firstImage * imageValues, sizes_.groupFilters, patchCount(), imageValues,
            imageValues / geometry_.groups};
  }

  template <gp::Element T>
  Matrices<T> columnMatrices() {
    const int imageValues = sizes_.columns.rows * patchCount();
    return {workspace(), sizes_.groupTaps, patchCount(), imageValues, imageValues / geometry_.groups};
  }

  Geometry geometry_;
  Sizes sizes_;
  int pieceImages_;
  Exec executor_;
  Blas<Exec> blas_;
  gp::MatFor<Exec, float> columns_;
  gp::MatFor<Exec, float> ones_;
};

}  // namespace conv
