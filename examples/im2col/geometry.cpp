#include "im2col/geometry.hpp"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>

namespace conv {
namespace {

using std::to_string;

int valueCount(const std::string& tensor, std::initializer_list<int> sides) {
  std::int64_t count = 1;
  for (const int side : sides) {
    count *= side;
    if (count > max_tensor_values) {
      throw std::invalid_argument(tensor + " would have more than " + to_string(max_tensor_values) + " values");
    }
  }
  return static_cast<int>(count);
}

}  // namespace

Sizes::Sizes(const Geometry& geometry) {
  const auto& [batch, channels, filters, rows, cols, patches, groups] = geometry;
  if (std::min({batch, channels, filters, groups}) < 1) {
    throw std::invalid_argument("the batch, channels, filters and groups must be at least 1");
  }
  if (channels % groups != 0 || filters % groups != 0) {
    throw std::invalid_argument(to_string(channels) + " channels and " + to_string(filters) +
                                " filters do not both split into " + to_string(groups) + " groups");
  }
  columns = gpuprim::im2colShape(gpuprim::Nchw{channels}, patches, rows, cols);
  groupTaps = columns.rows / groups;
  groupFilters = filters / groups;
  inputValues = valueCount("the input", {batch, channels, rows, cols});
  outputValues = valueCount("the output", {batch, filters, columns.cols});
  weightValues = valueCount("the weights", {filters, groupTaps});
}

int imagesPerPiece(const Geometry& geometry, std::size_t workspaceBytes) {
  const gpuprim::ColumnShape shape = Sizes(geometry).columns;
  const std::size_t needed =
      static_cast<std::size_t>(shape.rows) * static_cast<std::size_t>(shape.cols) * sizeof(float);
  const std::size_t usable = std::min(workspaceBytes, max_workspace_bytes);
  if (needed > usable) {
    throw std::invalid_argument("one image of " + describe(geometry) + " needs a workspace of " + to_string(needed) +
                                " bytes, but " +
                                (needed > max_workspace_bytes ? "the limit is " + to_string(max_workspace_bytes)
                                                              : "it has " + to_string(usable)));
  }
  return std::min(static_cast<int>(usable / needed), geometry.batch);
}

std::string describe(const Geometry& geometry) {
  const auto& [batch, channels, filters, rows, cols, patches, groups] = geometry;
  const gpuprim::PatchAxis& axis = patches.y;
  return "n" + to_string(batch) + " c" + to_string(channels) + " " + to_string(rows) + "x" + to_string(cols) + " f" +
         to_string(filters) + " k" + to_string(axis.kernel) + " s" + to_string(axis.stride) + " p" +
         to_string(axis.padBefore) + (axis.dilation > 1 ? " d" + to_string(axis.dilation) : "") +
         (groups > 1 ? " g" + to_string(groups) : "");
}

std::vector<Geometry> network(bool miniature) {
  const int batch = miniature ? 2 : 8;
  const int width = miniature ? 2 : 16;
  int channels = 3;
  int size = miniature ? 48 : 416;
  std::vector<Geometry> layers;
  const auto add = [&](int filters, int kernel, int stride, int groups = 1) {
    layers.push_back({batch, channels, filters, size, size, {{kernel, stride, kernel / 2}}, groups});
    channels = filters;
    size = Sizes(layers.back()).columns.patchRows;
  };
  add(width, 3, 1);
  for (int factor = 2; factor <= 32; factor *= 2) add(factor * width, 3, 2);
  add(32 * width, 3, 1, 4);
  add(64 * width, 3, 1);
  add(16 * width, 1, 1);
  return layers;
}

}  // namespace conv
