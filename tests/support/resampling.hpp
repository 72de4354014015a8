// Plain float64 definitions of sampling and resizing. They share no code with the library.
#pragma once

#include <vector>

#include "support/values.hpp"

namespace test {

enum class Method { nearest, linear, cubic, area, lanczos };

struct Tap {
  int index;
  double weight;
};

/// The pixels along one axis that make the sample of an interval. They may lie outside the image.
std::vector<Tap> tapsOf(Method method, double center, double size);

Values resized(const Values& image, int rows, int cols, Method method);

/// Pillow's, with a linear, cubic or Lanczos kernel.
Values antialiased(const Values& image, int rows, int cols, Method method);

}  // namespace test
