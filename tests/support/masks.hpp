// Masks that are hard to label or to measure, and plain references for what is computed from them.
#pragma once

#include <array>

#include "support/values.hpp"

namespace test {

enum class Pattern {
  clear,
  full,
  checkerboard,
  snake,
  uprightSnake,
  spiral,
  dust,
  pinholes,
  near8Way,
  near4Way,
  discs
};

inline constexpr std::array all_patterns{
    Pattern::clear, Pattern::full,     Pattern::checkerboard, Pattern::snake,    Pattern::uprightSnake, Pattern::spiral,
    Pattern::dust,  Pattern::pinholes, Pattern::near8Way,     Pattern::near4Way, Pattern::discs};

/// Zeros and ones. `near8Way` and `near4Way` are noise at the density where one region starts to span the image.
Values maskOf(Pattern pattern, int rows, int cols, Random& random);

/// `lower` below `upper`.
Values stacked(Values upper, const Values& lower);

/// By flooding from each pixel in turn.
Values labelsOf(const Values& mask, bool diagonals);

/// The x and y of the nearest zero, by trying them all: among equals the leftmost, and then the upper.
Values nearestZerosOf(const Values& mask);

/// Canny's edges as 0 and 255, in integers, with OpenCV's rules for thresholds and ties.
Values cannyOf(const Values& gray, double low, double high, bool l2);

}  // namespace test
