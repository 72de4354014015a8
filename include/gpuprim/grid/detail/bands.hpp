#pragma once

#include <gpuprim/util/integer.hpp>

namespace gpuprim::detail {

/// Numbers the places in an image's lines without a gap, so that short lines fill a block too. The lines are grouped in
/// bands, within which such a number fits an int.
class Bands {
 public:
  static constexpr int max_places = 1 << 30;

  Bands(int lines, int placesPerLine)
      : perLine_(placesPerLine),
        height_(greater(lesser(max_places / placesPerLine, lines), 1)),
        count_((lines - 1) / height_ + 1) {}

  GPUPRIM_HD int count() const { return count_; }

  /// Divides the number of a place into its line within the band, and its place in that line.
  GPUPRIM_HD const FastDivisor& perLine() const { return perLine_; }

  GPUPRIM_HD int firstLine(int band) const { return band * height_; }

  /// The places of a band, in an image that may have fewer lines, as an item of a ragged batch does.
  GPUPRIM_HD int places(int band, int lines) const {
    return clamp(lines - firstLine(band), 0, height_) * perLine_.divisor();
  }

  int blocksPerBand(int placesPerBlock) const { return divideUp(height_ * perLine_.divisor(), placesPerBlock); }

 private:
  FastDivisor perLine_;
  int height_;
  int count_;
};

}  // namespace gpuprim::detail
