#include "support/reference.hpp"

#include <algorithm>
#include <cmath>

namespace test {
namespace {

int indexInside(int index, int size, Border border) {
  if (border == Border::replicate || size == 1) return std::clamp(index, 0, size - 1);
  while (index < 0 || index >= size) {
    if (border == Border::wrap) {
      index += index < 0 ? size : -size;
    } else {
      const int repeatsEdge = border == Border::reflect ? 1 : 0;
      index = index < 0 ? -index - repeatsEdge : 2 * (size - 1) - index + repeatsEdge;
    }
  }
  return index;
}

/// The image with as much of its border around it as `height` x `width` taps need.
Values padded(const Values& image, int height, int width, int top, int left, Border border) {
  Values result(image.rows + height - 1, image.cols + width - 1, image.channels);
  for (int y = 0; y < result.rows; ++y) {
    for (int i = 0; i < result.cols * image.channels; ++i) {
      result.at(y, 0, i) = sampleWithBorder(image, y - top, i / image.channels - left, i % image.channels, border);
    }
  }
  return result;
}

/// Only the positions at which all taps lie inside the image.
Values correlateInside(const Values& image, const Values& taps) {
  Values result(image.rows - taps.rows + 1, image.cols - taps.cols + 1, image.channels);
  const int rowLength = result.cols * image.channels;
  for (int y = 0; y < result.rows; ++y) {
    double* sums = &result.at(y, 0);
    for (int k = 0; k < taps.rows * taps.cols; ++k) {
      const double tap = taps.at(0, k);
      const double* inputs =
          image.data.data() + (std::ptrdiff_t{y + k / taps.cols} * image.cols + k % taps.cols) * image.channels;
      for (int i = 0; i < rowLength; ++i) sums[i] += tap * inputs[i];
    }
  }
  return result;
}

}  // namespace

double sampleWithBorder(const Values& image, int y, int x, int channel, Border border) {
  if (border != Border::constant) {
    return image.at(indexInside(y, image.rows, border), indexInside(x, image.cols, border), channel);
  }
  return y < 0 || y >= image.rows || x < 0 || x >= image.cols ? border_value : image.at(y, x, channel);
}

double Kernel::sumOfMagnitudes() const {
  double sum = 0;
  for (const double tap : taps.data) sum += std::abs(tap);
  return sum;
}

Kernel rowKernel(const std::vector<float>& taps, int anchor) {
  Values row(1, static_cast<int>(taps.size()));
  std::copy(taps.begin(), taps.end(), row.data.begin());
  return {row, 0, anchor};
}

Kernel columnKernel(const std::vector<float>& taps, int anchor) {
  return {rowKernel(taps, anchor).taps.transposed(), anchor, 0};
}

Values correlate(const Values& image, const Kernel& kernel, Border border) {
  const Values& taps = kernel.taps;
  return correlateInside(padded(image, taps.rows, taps.cols, kernel.anchorY, kernel.anchorX, border), taps);
}

Values correlateSeparably(const Values& image, const Kernel& row, const Kernel& column, Border border) {
  const Values input = padded(image, column.taps.rows, row.taps.cols, column.anchorY, row.anchorX, border);
  return correlateInside(correlateInside(input, row.taps), column.taps);
}

}  // namespace test
