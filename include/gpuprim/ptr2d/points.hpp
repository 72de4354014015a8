#pragma once

#include <gpuprim/util/rect.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim {

struct PointsPtr {
  static constexpr bool has_border = true;
  static constexpr std::size_t element_bytes = 1;  // it reads no memory

  int rows;
  int cols;

  GPUPRIM_HD Point operator()(int y, int x) const { return {x, y}; }
};

/// A source of each pixel's own position. In a zip, it tells a functor where it is.
GPUPRIM_HD PointsPtr pointsPtr(int rows, int cols) { return {rows, cols}; }

}  // namespace gpuprim
