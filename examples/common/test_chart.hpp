#pragma once

#include "common/image.hpp"

namespace examples {

/// A BGR chart on which filtering is easy to see: colour bars on top, a grey ramp at the bottom, and between them
/// rings that get finer outwards beside a checkerboard that gets finer to the right.
Image drawTestChart(int rows, int cols);

}  // namespace examples
