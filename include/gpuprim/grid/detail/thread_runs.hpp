#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/util/integer.hpp>

namespace gpuprim::detail {

/// Gives each thread one place in one of an item's `lines` lines. Lines follow each other without a gap, so that short
/// ones fill a block too.
template <int Threads>
class ThreadRuns {
 public:
  ThreadRuns(int lines, int places)
      : lines_(lines), places_(places), bandLines_(clamp(max_band_places / places, 1, lines)) {}

  TileGrid grid(int items) const {
    return {divideUp(bandLines_ * places_.divisor(), Threads), (lines_ - 1) / bandLines_ + 1, items};
  }

  /// A phase that calls `work(line, place)`.
  template <class Block, std::invocable<int, int> Work>
  GPUPRIM_HD void forEach(const Block& block, const Work& work) const {
    block.phase([&](int thread) {
      const Division at = places_.divide(block.x * Threads + thread);
      const int first = block.y * bandLines_;
      if (at.quotient < lesser(bandLines_, lines_ - first)) work(first + at.quotient, at.remainder);
    });
  }

 private:
  // Lines are grouped in bands, within which the number of a place fits an int.
  static constexpr int max_band_places = 1 << 30;

  int lines_;
  FastDivisor places_;
  int bandLines_;
};

}  // namespace gpuprim::detail
