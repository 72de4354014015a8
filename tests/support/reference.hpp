// Plain float64 definitions of what the library computes. They share no code with it.
#pragma once

#include "support/values.hpp"

namespace test {

enum class Border { constant, replicate, reflect, reflect101, wrap };

/// What the tests put around an image with a constant border.
inline constexpr double border_value = 7;

double sampleWithBorder(const Values& image, int y, int x, int channel, Border border);

/// Taps as an image of one channel, with the position that lies over the result.
struct Kernel {
  Values taps;
  int anchorY;
  int anchorX;

  double sumOfMagnitudes() const;
};

Kernel rowKernel(const std::vector<float>& taps, int anchor);
Kernel columnKernel(const std::vector<float>& taps, int anchor);

Values correlate(const Values& image, const Kernel& kernel, Border border);

/// The same as correlating with the product of a row and a column kernel, in fewer steps.
Values correlateSeparably(const Values& image, const Kernel& row, const Kernel& column, Border border);

}  // namespace test
