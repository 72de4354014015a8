#include "im2col/report.hpp"

#include <cstdio>
#include <stdexcept>

#include "im2col/trial.hpp"

namespace conv {
namespace {

using examples::Device;

Device chooseDevice(Device requested) {
  if (with_cublas) return examples::resolveDevice(requested);
  if (requested == Device::cuda) throw std::runtime_error("--device cuda, but this program was built without cuBLAS");
  return Device::host;
}

std::string describeExecutor(Device device) {
  if (device == Device::cuda) return "cuda, " + examples::gpuName();
  return with_cublas ? "host" : "host (built without cuBLAS, which the GPU needs)";
}

/// Whether the results are right.
bool reportLayer(const Geometry& geometry, std::size_t workspaceBytes, Device device) {
  const Inputs inputs = randomInputs(geometry);
  const auto [results, times] = runTrial(geometry, inputs, workspaceBytes, device);
  const Errors errors = compareWithDirect(geometry, inputs, results);
  const bool right = errors.worst() <= tolerance;
  const int pieces = (geometry.batch - 1) / imagesPerPiece(geometry, workspaceBytes) + 1;
  std::printf("%-36s %6d %8.1e %8.1e %8.1e %8.1e %9.1f %9.1f %9.1f%s\n", describe(geometry).c_str(), pieces,
              errors.output, errors.inputGradient, errors.weightGradient, errors.biasGradient, times.im2col * 1e6,
              times.gemm * 1e6, times.textbookIm2col * 1e6, right ? "" : "  WRONG");
  std::fflush(stdout);
  return right;
}

}  // namespace

void report(const std::optional<Geometry>& layer, std::size_t workspaceBytes, Device requested) {
  const Device device = chooseDevice(requested);
  const std::vector<Geometry> layers = layer ? std::vector{*layer} : network(device == Device::host);
  for (const Geometry& geometry : layers) imagesPerPiece(geometry, workspaceBytes);  // Refuses before any work is done.

  std::printf("executor: %s\nworkspace: %zu bytes\n", describeExecutor(device).c_str(), workspaceBytes);
  std::printf("%-43s %-35s %s\n", "", "  error against float64", "   forward time in us");
  std::printf("%-36s %6s %8s %8s %8s %8s %9s %9s %9s\n", "layer", "pieces", "output", "d input", "d weight", "d bias",
              "im2col", "GEMM", "textbook");
  int wrong = 0;
  for (const Geometry& geometry : layers) wrong += reportLayer(geometry, workspaceBytes, device) ? 0 : 1;
  std::printf("tolerance: %.0e of the sum of the terms' magnitudes\n", tolerance);
  if (wrong > 0)
    throw std::runtime_error("an error is past the tolerance in " + std::to_string(wrong) + " of the layers");
}

}  // namespace conv
