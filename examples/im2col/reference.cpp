#include "im2col/reference.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <random>

namespace conv {
namespace {

/// How many terms are summed to check one tensor, unless that is too few for `min_samples` results.
constexpr std::int64_t term_budget = 4'000'000;
constexpr std::int64_t min_samples = 8;

struct Sum {
  double value = 0;
  double magnitude = 0;

  void add(double term) {
    value += term;
    magnitude += std::abs(term);
  }
};

double at(const std::vector<float>& tensor, int index) { return tensor[static_cast<std::size_t>(index)]; }

/// Each result by its definition, from its index in its tensor.
class Direct {
 public:
  Direct(const Geometry& geometry, const Inputs& inputs, const std::vector<float>& output)
      : geometry_(geometry), sizes_(geometry), inputs_(inputs), output_(output) {}

  Sum output(int index) const {
    const int image = index / patches_ / geometry_.filters;
    const int filter = index / patches_ % geometry_.filters;
    Sum sum;
    sum.add(at(inputs_.bias, filter));
    for (int tap = 0; tap < sizes_.groupTaps; ++tap) {
      sum.add(at(inputs_.weights, filter * sizes_.groupTaps + tap) * inputUnder(image, filter, tap, index % patches_));
    }
    if (sum.value < 0) sum.value *= leak;
    return sum;
  }

  Sum inputGradient(int index) const {
    const auto& [down, across] = geometry_.patches;
    const int plane = index / geometry_.cols / geometry_.rows;
    const int channel = plane % geometry_.channels;
    const int firstFilter = channel / groupChannels_ * sizes_.groupFilters;
    Sum sum;
    for (int i = 0; i < down.kernel; ++i) {
      const int patchY = patchWithTapAt(index / geometry_.cols % geometry_.rows, i, down, sizes_.columns.patchRows);
      for (int j = 0; j < across.kernel; ++j) {
        const int patchX = patchWithTapAt(index % geometry_.cols, j, across, sizes_.columns.patchCols);
        if (patchY < 0 || patchX < 0) continue;
        const int tap = (channel % groupChannels_ * down.kernel + i) * across.kernel + j;
        for (int filter = firstFilter; filter < firstFilter + sizes_.groupFilters; ++filter) {
          sum.add(at(inputs_.weights, filter * sizes_.groupTaps + tap) *
                  delta(plane / geometry_.channels, filter, patchY * sizes_.columns.patchCols + patchX));
        }
      }
    }
    return sum;
  }

  Sum weightGradient(int index) const {
    const int filter = index / sizes_.groupTaps;
    Sum sum;
    for (int image = 0; image < geometry_.batch; ++image) {
      for (int patch = 0; patch < patches_; ++patch) {
        sum.add(delta(image, filter, patch) * inputUnder(image, filter, index % sizes_.groupTaps, patch));
      }
    }
    return sum;
  }

  Sum biasGradient(int filter) const {
    Sum sum;
    for (int image = 0; image < geometry_.batch; ++image) {
      for (int patch = 0; patch < patches_; ++patch) sum.add(delta(image, filter, patch));
    }
    return sum;
  }

 private:
  /// -1 if there is none.
  static int patchWithTapAt(int position, int tap, const gpuprim::PatchAxis& axis, int patchCount) {
    const int corner = position + axis.padBefore - tap * axis.dilation;
    return corner >= 0 && corner % axis.stride == 0 && corner / axis.stride < patchCount ? corner / axis.stride : -1;
  }

  double inputUnder(int image, int filter, int tap, int patch) const {
    const auto& [down, across] = geometry_.patches;
    const int line = tap / across.kernel;
    const int channel = filter / sizes_.groupFilters * groupChannels_ + line / down.kernel;
    const int y = patch / sizes_.columns.patchCols * down.stride + line % down.kernel * down.dilation - down.padBefore;
    const int x =
        patch % sizes_.columns.patchCols * across.stride + tap % across.kernel * across.dilation - across.padBefore;
    if (y < 0 || y >= geometry_.rows || x < 0 || x >= geometry_.cols) return 0;
    return at(inputs_.input, ((image * geometry_.channels + channel) * geometry_.rows + y) * geometry_.cols + x);
  }

  // The slope follows the layer's own output, because near zero a rounding may change the sign.
  double delta(int image, int filter, int patch) const {
    const int index = (image * geometry_.filters + filter) * patches_ + patch;
    return at(inputs_.outputGradient, index) * (at(output_, index) > 0 ? 1.F : leak);
  }

  Geometry geometry_;
  Sizes sizes_;
  int patches_ = sizes_.columns.cols;
  int groupChannels_ = geometry_.channels / geometry_.groups;
  const Inputs& inputs_;
  const std::vector<float>& output_;
};

template <std::invocable<int> Exact>
double largestError(const std::vector<float>& tensor, int termsPerResult, const Exact& exact) {
  double largest = 0;
  const auto check = [&](int index) {
    const Sum sum = exact(index);
    const double error = std::abs(at(tensor, index) - sum.value);
    if (error == 0) return;
    largest = std::isnan(error) || sum.magnitude == 0 ? std::numeric_limits<double>::infinity()
                                                      : std::max(largest, error / sum.magnitude);
  };

  const int count = static_cast<int>(tensor.size());
  const std::int64_t samples = std::max(term_budget / termsPerResult, min_samples);
  if (count <= samples) {
    for (int index = 0; index < count; ++index) check(index);
    return largest;
  }
  std::mt19937 random(1);
  std::uniform_int_distribution<int> anywhere(0, count - 1);
  check(0);
  check(count - 1);
  for (std::int64_t i = 2; i < samples; ++i) check(anywhere(random));
  return largest;
}

}  // namespace

double Errors::worst() const { return std::max({output, inputGradient, weightGradient, biasGradient}); }

Inputs randomInputs(const Geometry& geometry) {
  const Sizes sizes(geometry);
  std::mt19937 random(1);
  const auto noise = [&](int count) {
    std::vector<float> values(static_cast<std::size_t>(count));
    for (float& value : values) value = static_cast<float>(random() >> 8) * 0x1p-23F - 1;
    return values;
  };
  return {noise(sizes.inputValues), noise(sizes.weightValues), noise(geometry.filters), noise(sizes.outputValues)};
}

Errors compareWithDirect(const Geometry& geometry, const Inputs& inputs, const Results& results) {
  const Sizes sizes(geometry);
  const Direct direct(geometry, inputs, results.output);
  const int positions = sizes.outputValues / geometry.filters;
  return {largestError(results.output, sizes.groupTaps, [&](int i) { return direct.output(i); }),
          largestError(results.inputGradient, sizes.weightValues / geometry.channels,
                       [&](int i) { return direct.inputGradient(i); }),
          largestError(results.weightGradient, positions, [&](int i) { return direct.weightGradient(i); }),
          largestError(results.biasGradient, positions, [&](int i) { return direct.biasGradient(i); })};
}

}  // namespace conv
