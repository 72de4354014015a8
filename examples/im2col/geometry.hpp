// The shape of a convolution layer, and how much of a batch fits a workspace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <gpuprim/ptr2d/patches.hpp>
#include <string>
#include <vector>

namespace conv {

inline constexpr std::int64_t max_tensor_values = std::int64_t{1} << 28;
inline constexpr std::size_t max_workspace_bytes = std::size_t{4} << 30;

/// The slope of the leaky ReLU below zero, as in darknet.
inline constexpr float leak = 0.1F;

/// Tensors are packed. The input is batch x channels x rows x cols, the output batch x filters x patches, and the
/// weights are filters x (channels / groups) x the kernel.
struct Geometry {
  int batch = 1;
  int channels = 1;
  int filters = 1;
  int rows = 1;
  int cols = 1;
  gpuprim::Patches patches{};
  int groups = 1;
};

/// What follows from a geometry. Every count fits an int.
struct Sizes {
  /// Throws one line if the geometry is impossible or too large.
  explicit Sizes(const Geometry& geometry);

  /// One image's matrix: taps x patches.
  gpuprim::ColumnShape columns{};
  int groupTaps = 0;
  int groupFilters = 0;
  int inputValues = 0;
  int outputValues = 0;
  int weightValues = 0;
};

/// How many images' matrices fit the workspace, up to the whole batch. Throws, saying what is needed, if none does.
int imagesPerPiece(const Geometry& geometry, std::size_t workspaceBytes);

/// For example "n8 c3 416x416 f16 k3 s1 p1". It shows the patches' y axis.
std::string describe(const Geometry& geometry);

/// The layers of a small darknet-style network, or a miniature of them.
std::vector<Geometry> network(bool miniature);

}  // namespace conv
