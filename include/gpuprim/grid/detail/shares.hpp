#pragma once

#include <cstdint>
#include <gpuprim/util/integer.hpp>
#include <gpuprim/util/rect.hpp>

namespace gpuprim::detail {

/// Cuts an area into tiles, and deals them out to the teams of threads that read it: each part takes every `parts`-th.
class Shares {
 public:
  /// A team has `roundRuns` runs of `length` elements in flight at a time, and a tile is a whole number of such rounds.
  /// An area with fewer than `roundsWorthCutting` stays one part.
  Shares(int rows, int cols, int length, int roundRuns, int mostParts, int roundsWorthCutting)
      : tilesPerRow_(divideUp(divideUp(cols, length), roundRuns)),
        tileRuns_(divideUp(divideUp(cols, length), tilesPerRow_.divisor())) {
    const int roundRows = roundRuns / tileRuns_;
    const int roundsDown = divideUp(rows, roundRows);
    if (std::int64_t{roundsDown} * tilesPerRow_.divisor() < roundsWorthCutting) mostParts = 1;
    tileRows_ = roundRows * divideUp(roundsDown, greater(mostParts / tilesPerRow_.divisor(), 1));
    tiles_ = tilesPerRow_.divisor() * ((rows - 1) / tileRows_ + 1);
    parts_ = FastDivisor(divideUp(tiles_, divideUp(tiles_, mostParts)));
  }

  GPUPRIM_HD const FastDivisor& parts() const { return parts_; }

  /// Calls `use(tile)` for those of one part, clipped to an area that may be smaller than planned.
  template <int Length, class Use>
  GPUPRIM_HD void forEachTile(int part, Rect area, const Use& use) const {
    GPUPRIM_NO_UNROLL
    for (int index = part; index < tiles_; index += parts_.divisor()) {
      const Division place = tilesPerRow_.divide(index);
      const int y = place.quotient * tileRows_;
      const int x = place.remainder * tileRuns_ * Length;
      const Rect tile{area.x + x, area.y + y, lesser(tileRuns_ * Length, area.width - x),
                      lesser(tileRows_, area.height - y)};
      if (tile.width > 0 && tile.height > 0) use(tile);
    }
  }

 private:
  FastDivisor tilesPerRow_;
  int tileRuns_;
  int tileRows_ = 0;
  int tiles_ = 0;
  FastDivisor parts_{1};
};

}  // namespace gpuprim::detail
