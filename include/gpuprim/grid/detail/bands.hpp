#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/util/rect.hpp>

namespace gpuprim::detail {

/// Deals the places in an image's lines out to blocks, PerBlock to each and without a gap, so that short lines fill a
/// block too. The lines are grouped in bands, within which the number of a place fits an int.
template <int PerBlock>
class Bands {
 public:
  /// The `count` places of one block, from number `first` of the band that starts at line `top`.
  struct Share {
    const FastDivisor& perLine;
    int top;
    int first;
    int count;

    /// The line, and the place in it.
    GPUPRIM_HD Position operator[](int i) const {
      const Division at = perLine.divide(first + i);
      return {top + at.quotient, at.remainder};
    }
  };

  Bands(int lines, int placesPerLine)
      : lines_(lines), perLine_(placesPerLine), height_(clamp((1 << 30) / placesPerLine, 1, lines)) {}

  TileGrid grid(int items) const {
    return {divideUp(height_ * perLine_.divisor(), PerBlock), (lines_ - 1) / height_ + 1, items};
  }

  /// For an image that may have fewer lines, as an item of a ragged batch does. A count can be negative.
  GPUPRIM_HD Share shareOf(TileIndex block, int lines) const {
    const int top = block.y * height_;
    const int first = block.x * PerBlock;
    return {perLine_, top, first, lesser(clamp(lines - top, 0, height_) * perLine_.divisor() - first, PerBlock)};
  }

  /// A phase that calls `work(line, place)` with one place for each thread.
  template <std::invocable<int, int> Work>
  GPUPRIM_HD void forEach(const ThreadBlock<PerBlock>& block, const Work& work) const {
    const Share share = shareOf(block, lines_);
    block.phase([&](int thread) {
      if (thread < share.count) work(share[thread].y, share[thread].x);
    });
  }

 private:
  int lines_;
  FastDivisor perLine_;
  int height_;
};

}  // namespace gpuprim::detail
