// Flips, transposes and quarter turns as sources. They have no border: put one around them.
#pragma once

#include <gpuprim/ptr2d/detail/remapping.hpp>

namespace gpuprim {

/// What changes places. These are cv::flip's codes 0, 1 and -1.
enum class Flip { up_down, left_right, both };

enum class Turn { clockwise, half, counterclockwise };

template <Readable Src, Flip Kind>
struct FlipPtr : detail::Remapping<FlipPtr<Src, Kind>, Src,
                                   Kind == Flip::up_down ? detail::RowOrder::forwards : detail::RowOrder::backwards> {
  GPUPRIM_HD explicit FlipPtr(const Src& src) : FlipPtr::Remapping(src) {}

  GPUPRIM_HD detail::Position placeOf(int y, int x) const {
    return {Kind == Flip::left_right ? y : this->rows - 1 - y, Kind == Flip::up_down ? x : this->cols - 1 - x};
  }

  template <Readable Item>
  GPUPRIM_HD static auto over(const Item& item) {
    return FlipPtr<Item, Kind>(item);
  }
};

template <Readable Src>
struct TransposePtr : detail::Remapping<TransposePtr<Src>, Src, detail::RowOrder::apart> {
  GPUPRIM_HD explicit TransposePtr(const Src& src) : TransposePtr::Remapping(src, src.cols, src.rows) {}

  GPUPRIM_HD static detail::Position placeOf(int y, int x) { return {x, y}; }

  template <Readable Item>
  GPUPRIM_HD static auto over(const Item& item) {
    return TransposePtr<Item>(item);
  }
};

/// A mirror image.
template <Flip Kind, Readable Src>
GPUPRIM_HD auto flipPtr(Src&& src) {
  return FlipPtr<detail::HeldSource<Src>, Kind>(detail::sourceOf(GPUPRIM_FORWARD(src)));
}

/// A source of `src(x, y)`. It reads down columns, except in gridCopy, which runs the body of gridTranspose.
template <Readable Src>
GPUPRIM_HD auto transposePtr(Src&& src) {
  return TransposePtr<detail::HeldSource<Src>>(detail::sourceOf(GPUPRIM_FORWARD(src)));
}

/// As cv::rotate.
template <Turn Kind, Readable Src>
GPUPRIM_HD auto rotatePtr(Src&& src) {
  if constexpr (Kind == Turn::clockwise) {
    return transposePtr(flipPtr<Flip::up_down>(GPUPRIM_FORWARD(src)));
  } else if constexpr (Kind == Turn::counterclockwise) {
    return transposePtr(flipPtr<Flip::left_right>(GPUPRIM_FORWARD(src)));
  } else {
    return flipPtr<Flip::both>(GPUPRIM_FORWARD(src));
  }
}

}  // namespace gpuprim
