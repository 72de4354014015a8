#pragma once

namespace gpuprim {

/// A rectangle of pixels, in the order of cv::Rect.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  friend bool operator==(const Rect&, const Rect&) = default;
};

namespace detail {

struct Position {
  int y;
  int x;
};

}  // namespace detail
}  // namespace gpuprim
