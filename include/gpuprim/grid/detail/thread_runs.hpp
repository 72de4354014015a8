#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/bands.hpp>

namespace gpuprim::detail {

/// Gives each thread one place in one of an item's `lines` lines.
template <int Threads>
class ThreadRuns {
 public:
  ThreadRuns(int lines, int places) : lines_(lines), bands_(lines, places) {}

  TileGrid grid(int items) const { return {bands_.blocksPerBand(Threads), bands_.count(), items}; }

  /// A phase that calls `work(line, place)`.
  template <class Block, std::invocable<int, int> Work>
  GPUPRIM_HD void forEach(const Block& block, const Work& work) const {
    block.phase([&](int thread) {
      const int place = block.x * Threads + thread;
      const Division at = bands_.perLine().divide(place);
      if (place < bands_.places(block.y, lines_)) work(bands_.firstLine(block.y) + at.quotient, at.remainder);
    });
  }

 private:
  int lines_;
  Bands bands_;
};

}  // namespace gpuprim::detail
