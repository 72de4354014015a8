#pragma once

#include <gpuprim/util/vec_traits.hpp>

namespace gpuprim {

struct PositionPtr {
  static constexpr bool has_border = true;
  static constexpr std::size_t element_bytes = 1;  // it reads no memory

  int rows;
  int cols;

  GPUPRIM_HD int2 operator()(int y, int x) const { return {x, y}; }
};

/// A source of each position's own `x` and `y`. In a zip, it tells a functor where it is.
GPUPRIM_HD PositionPtr positionPtr(int rows, int cols) { return {rows, cols}; }

}  // namespace gpuprim
