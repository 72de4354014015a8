#pragma once

#include <gpuprim/util/macros.hpp>

namespace gpuprim {

/// A pixel's position, in the order of cv::Point.
struct Point {
  int x = 0;
  int y = 0;

  friend GPUPRIM_HD constexpr bool operator==(const Point& a, const Point& b) { return a.x == b.x && a.y == b.y; }
};

/// A rectangle of pixels, in the order of cv::Rect.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  friend GPUPRIM_HD constexpr bool operator==(const Rect& a, const Rect& b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
  }
};

namespace detail {

GPUPRIM_HD bool isEmpty(Rect rect) { return rect.width <= 0 || rect.height <= 0; }

struct Position {
  int y;
  int x;
};

}  // namespace detail
}  // namespace gpuprim
