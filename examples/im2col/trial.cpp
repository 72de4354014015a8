#include "im2col/trial.hpp"

#include <limits>

#include "common/timing.hpp"
#include "im2col/layer.hpp"
#include "im2col/textbook.hpp"
#ifdef CONV_WITH_CUBLAS
#include "im2col/cublas.hpp"
#endif

namespace conv {
namespace {

template <gp::Executor Exec>
gp::MatFor<Exec, float> load(const std::vector<float>& values, [[maybe_unused]] Exec executor) {
  gp::MatFor<Exec, float> tensor(1, static_cast<int>(values.size()));
  if constexpr (gp::DeviceExecutor<Exec>) {
    tensor.upload({1, tensor.cols, values.data()}, executor);
  } else {
    std::copy(values.begin(), values.end(), tensor.data());
  }
  return tensor;
}

template <gp::Executor Exec>
std::vector<float> save(const gp::MatFor<Exec, float>& tensor, [[maybe_unused]] Exec executor) {
  std::vector<float> values(static_cast<std::size_t>(tensor.cols));
  if constexpr (gp::DeviceExecutor<Exec>) {
    tensor.download({1, tensor.cols, values.data()}, executor);
    gp::checkCuda(cudaStreamSynchronize(executor), "cudaStreamSynchronize");
  } else {
    std::copy_n(tensor.data(), tensor.cols, values.begin());
  }
  return values;
}

/// Full of NaN, so that the check finds what the layer has not written.
template <gp::Executor Exec>
gp::MatFor<Exec, float> unwritten(int count, Exec executor) {
  gp::MatFor<Exec, float> tensor(1, count);
  gp::gridFill(tensor, std::numeric_limits<float>::quiet_NaN(), executor);
  return tensor;
}

template <gp::Executor Exec>
Times timeSteps(Layer<Exec>& layer, const Geometry& geometry, const float* input, const float* weights, float* output,
                Exec executor) {
  const auto time = [&](const auto& step) {
    return examples::secondsPerCall(executor, [&] { layer.forEachPiece(step); });
  };
  const textbook::Shape shape{geometry.channels, geometry.rows, geometry.cols, geometry.patches};
  Times times{};
  times.im2col = time([&](Piece piece) { layer.unfold(input, piece); });
  times.gemm = time([&](Piece piece) { layer.applyWeights(weights, output, piece); });
  times.textbookIm2col = time([&](Piece piece) {
    textbook::im2col(input + piece.first * shape.imageValues(), layer.workspace(), piece.count, shape, executor);
  });
  return times;
}

template <gp::Executor Exec>
Trial runOn(const Geometry& geometry, const Inputs& inputs, std::size_t workspaceBytes, Exec executor) {
  Layer<Exec> layer(geometry, workspaceBytes, executor);
  const auto input = load(inputs.input, executor);
  const auto weights = load(inputs.weights, executor);
  const auto bias = load(inputs.bias, executor);
  auto delta = load(inputs.outputGradient, executor);
  auto output = unwritten(delta.cols, executor);
  auto inputGradient = unwritten(input.cols, executor);
  auto weightGradient = unwritten(weights.cols, executor);
  auto biasGradient = unwritten(bias.cols, executor);

  layer.forward(input.data(), weights.data(), bias.data(), output.data());
  layer.backward(input.data(), weights.data(), output.data(), delta.data(),
                 {inputGradient.data(), weightGradient.data(), biasGradient.data()});

  Trial trial{};
  trial.results = {save(output, executor), save(inputGradient, executor), save(weightGradient, executor),
                   save(biasGradient, executor)};
  trial.times = timeSteps(layer, geometry, input.data(), weights.data(), output.data(), executor);
  return trial;
}

}  // namespace

Trial runTrial(const Geometry& geometry, const Inputs& inputs, std::size_t workspaceBytes,
               [[maybe_unused]] examples::Device device) {
#ifdef CONV_WITH_CUBLAS
  if (device == examples::Device::cuda) return runOn(geometry, inputs, workspaceBytes, cudaStreamPerThread);
#endif
  return runOn(geometry, inputs, workspaceBytes, gp::host);
}

}  // namespace conv
