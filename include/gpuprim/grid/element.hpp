// The shapes that gridErode and gridDilate take.
#pragma once

#include <cmath>
#include <gpuprim/grid/detail/window_call.hpp>
#include <optional>
#include <vector>

namespace gpuprim {

/// The place in an element that lies over the result. The default is `{rows / 2, cols / 2}`.
struct Anchor {
  int y;
  int x;
};

/// A set of places in a rectangle. It lives on the host, and is copied during a call.
class StructuringElement {
 public:
  /// The whole rectangle.
  StructuringElement(const char* function, int rows, int cols, std::optional<Anchor> anchor)
      : anchor_(anchor.value_or(Anchor{rows / 2, cols / 2})), rows_(rows), cols_(cols) {
    detail::checkWindowSize(function, rows, cols);
    if (!detail::inRange(anchor_.y, rows) || !detail::inRange(anchor_.x, cols)) {
      detail::refuse(function, "the element is ", rows, "x", cols, ", so its anchor cannot be at row ", anchor_.y,
                     " and column ", anchor_.x);
    }
  }

  /// The places where `has(y, x)`.
  StructuringElement(const char* function, int rows, int cols, std::optional<Anchor> anchor,
                     const std::predicate<int, int> auto& has)
      : StructuringElement(function, rows, cols, anchor) {
    int count = 0;
    for (int i = 0; i < rows * cols; ++i) count += places_.emplace_back(has(i / cols, i % cols));
    if (count == 0) detail::refuse(function, "the element is empty: all of its ", rows, "x", cols, " values are 0");
    if (count == rows * cols) places_.clear();
  }

  int rows() const { return rows_; }
  int cols() const { return cols_; }
  Anchor anchor() const { return anchor_; }
  bool isRectangle() const { return places_.empty(); }

  bool has(int y, int x) const {
    return detail::inRange(y, rows_) && detail::inRange(x, cols_) &&
           (isRectangle() ||
            places_[static_cast<std::size_t>(y) * static_cast<std::size_t>(cols_) + static_cast<std::size_t>(x)] != 0);
  }

  /// Turned by 180 degrees about its anchor. An opening or a closing moves nothing if its second step takes this.
  StructuringElement reflected() const {
    StructuringElement turned = *this;
    turned.places_.assign(places_.rbegin(), places_.rend());
    turned.anchor_ = {rows_ - 1 - anchor_.y, cols_ - 1 - anchor_.x};
    return turned;
  }

 private:
  Anchor anchor_;
  int rows_;
  int cols_;
  std::vector<uchar> places_;
};

inline StructuringElement rectElement(int rows, int cols, std::optional<Anchor> anchor = {}) {
  return {"rectElement", rows, cols, anchor};
}

/// The row and the column of the anchor: cv::MORPH_CROSS.
inline StructuringElement crossElement(int rows, int cols, std::optional<Anchor> anchor = {}) {
  const Anchor center = anchor.value_or(Anchor{rows / 2, cols / 2});
  return {"crossElement", rows, cols, center, [&](int y, int x) { return y == center.y || x == center.x; }};
}

/// cv::MORPH_ELLIPSE, which is a single pixel if it has one row.
inline StructuringElement ellipseElement(int rows, int cols, std::optional<Anchor> anchor = {}) {
  const int down = rows / 2;
  const int across = cols / 2;
  return {"ellipseElement", rows, cols, anchor, [&](int y, int x) {
            const double square = down == 0 ? 0 : y * (2 * down - y) * (1.0 / (down * down));
            return std::abs(x - across) <= std::rint(across * std::sqrt(square));
          }};
}

/// The places where `mask` is not 0. The host reads it at once, so it cannot lie in the GPU's memory.
template <Source Mask>
  requires Scalar<ValueOf<Mask>>
StructuringElement maskElement(const Mask& mask, std::optional<Anchor> anchor = {}) {
  static_assert(detail::commonReach(detail::reach_of<Mask>, Reach::cpu) == Reach::cpu,
                "gpuprim: the host reads an element's mask; pass a HostMat, or a view of host memory");
  detail::checkArgument("maskElement", "mask", mask);
  return {"maskElement", mask.rows, mask.cols, anchor, [&](int y, int x) { return saturate_cast<bool>(mask(y, x)); }};
}

}  // namespace gpuprim
