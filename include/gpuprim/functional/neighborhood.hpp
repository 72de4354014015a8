// What a functor for gridNeighborhood declares, and what it gets.
#pragma once

#include <gpuprim/core/error.hpp>
#include <gpuprim/util/array.hpp>

namespace gpuprim {

/// A functor that reads up to `radius_y` rows and `radius_x` columns away.
template <class Op>
concept NeighborhoodFunctor = (int{Op::radius_y} >= 0) && (int{Op::radius_x} >= 0);

/// The values around one position. They stay in registers if the offsets are constants, as in unrolled loops.
template <class T, int RadiusY, int RadiusX>
struct Neighborhood {
  detail::Array<detail::Array<T, 2 * RadiusX + 1>, 2 * RadiusY + 1> values;
  /// Where the middle of the window lies in the image.
  int y = 0;
  int x = 0;

  /// The offsets reach from minus to plus the radius. The check of constant ones costs nothing.
  GPUPRIM_HD const T& operator()(int dy, int dx) const {
    if (dy < -RadiusY || dy > RadiusY || dx < -RadiusX || dx > RadiusX) {
      detail::refuse("Neighborhood", "an offset lies beyond the functor's radius_y or radius_x");
    }
    return values[RadiusY + dy][RadiusX + dx];
  }
};

}  // namespace gpuprim
