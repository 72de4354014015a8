// Checks a layer's results against a direct convolution in float64, which shares no index logic with it.
#pragma once

#include <vector>

#include "im2col/geometry.hpp"

namespace conv {

struct Inputs {
  std::vector<float> input;
  std::vector<float> weights;
  std::vector<float> bias;
  std::vector<float> outputGradient;
};

struct Results {
  std::vector<float> output;
  std::vector<float> inputGradient;
  std::vector<float> weightGradient;
  std::vector<float> biasGradient;
};

/// Each result is a sum, and its error is counted in units of the sum of its terms' magnitudes. Floats give about 1e-7.
inline constexpr double tolerance = 5e-6;

/// The largest error in each tensor; infinite if a result is NaN.
struct Errors {
  double output;
  double inputGradient;
  double weightGradient;
  double biasGradient;

  double worst() const;
};

/// Uniform in [-1, 1), and the same on every run.
Inputs randomInputs(const Geometry& geometry);

/// Checks all of a small tensor. Of a large one it checks both ends and a seeded sample.
Errors compareWithDirect(const Geometry& geometry, const Inputs& inputs, const Results& results);

}  // namespace conv
