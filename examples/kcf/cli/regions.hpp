// The upright boxes of VOT's polygons and masks.
#pragma once

#include <span>

namespace kcf::cli {

struct Bounds {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

/// Of x1,y1,x2,y2,... Throws if the numbers may as well be a box with decimal commas, or with further columns.
Bounds polygonBounds(std::span<const double> numbers);

/// Of x,y,w,h and then the lengths of runs outside and inside the mask in turn, row by row. Throws if they do not fit.
Bounds maskBounds(std::span<const double> numbers);

}  // namespace kcf::cli
