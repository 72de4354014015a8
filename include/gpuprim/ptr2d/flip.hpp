// Flips, transposes and quarter turns as sources. They have no border: put one around them.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {

/// What changes places. These are cv::flip's codes 0, 1 and -1.
enum class Flip { up_down, left_right, both };

enum class Turn { clockwise, half, counterclockwise };

template <Readable Src, Flip Kind>
class FlipPtr : public detail::Adaptor<Src> {
 public:
  static constexpr bool has_border = false;

  GPUPRIM_HD explicit FlipPtr(const Src& src) : detail::Adaptor<Src>(detail::extentOf(src)), inner_(src) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src>
  {
    return inner_(topOf(y, 1), leftOf(x, 1));
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return (Kind == Flip::up_down || this->cols % N == 0) && detail::packetsAligned<N>(inner_);
  }

  template <int N>
  GPUPRIM_HD auto loadPacket(int y, int x) const {
    const auto packet = detail::loadPacket<N>(inner_, topOf(y, 1), leftOf(x, N));
    if constexpr (Kind == Flip::up_down) {
      return packet;
    } else {
      return detail::makePacket<N>([&](int i) { return packet[N - 1 - i]; });
    }
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return FlipPtr<detail::ItemOf<Src>, Kind>(inner_[index]);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    const Rect read{leftOf(region.x, region.width), topOf(region.y, region.height), region.width, region.height};
    detail::visitGathered(inner_, region, read, visit);
  }

 private:
  // Where a run of rows or columns starts in the input.
  GPUPRIM_HD int topOf(int y, int height) const { return Kind == Flip::left_right ? y : this->rows - height - y; }
  GPUPRIM_HD int leftOf(int x, int width) const { return Kind == Flip::up_down ? x : this->cols - width - x; }

  Src inner_;
};

template <Readable Src>
struct TransposePtr : detail::Adaptor<Src> {
  static constexpr bool has_border = false;

  Src inner;

  GPUPRIM_HD explicit TransposePtr(const Src& src)
      : detail::Adaptor<Src>({src.cols, src.rows, detail::countOf(src)}), inner(src) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src>
  {
    return inner(x, y);
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return TransposePtr<detail::ItemOf<Src>>(inner[index]);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitGathered(inner, region, {region.y, region.x, region.height, region.width}, visit);
  }
};

/// A mirror image. It keeps the source's packets: where columns change places, if a row is a whole number of them.
template <Flip Kind, Readable Src>
auto flipPtr(const Src& src) {
  return FlipPtr<detail::ViewOf<const Src>, Kind>(detail::viewOf(src));
}

/// A source of `src(x, y)`. It reads down columns, so for a whole image gridTranspose is faster.
template <Readable Src>
auto transposePtr(const Src& src) {
  return TransposePtr<detail::ViewOf<const Src>>(detail::viewOf(src));
}

/// As cv::rotate. For a quarter turn of a whole image, gridTranspose of the flip that is named below is faster.
template <Turn Kind, Readable Src>
auto rotatePtr(const Src& src) {
  if constexpr (Kind == Turn::clockwise) {
    return transposePtr(flipPtr<Flip::up_down>(src));
  } else if constexpr (Kind == Turn::counterclockwise) {
    return transposePtr(flipPtr<Flip::left_right>(src));
  } else {
    return flipPtr<Flip::both>(src);
  }
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
