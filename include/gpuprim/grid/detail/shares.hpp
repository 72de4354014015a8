#pragma once

#include <cstdint>
#include <gpuprim/util/integer.hpp>
#include <gpuprim/util/rect.hpp>

namespace gpuprim::detail {

/// Cuts an area into tiles, and deals them out to the teams of threads that read it: each part takes every `parts`-th.
class Shares {
 public:
  /// A team has `roundRuns` runs of `length` elements in flight at a time, and a tile is whole rounds or less than one.
  /// Such a round goes to one part, and so does an area of fewer than `roundsWorthCutting`, unless that is 0.
  Shares(int rows, int cols, int length, int roundRuns, std::int64_t mostParts, int roundsWorthCutting)
      : tilesPerRow_(divideUp(divideUp(cols, length), roundRuns)),
        tileCols_(divideUp(divideUp(cols, length), tilesPerRow_.divisor()) * length) {
    const int roundRows = roundRuns / (tileCols_ / length);
    const std::int64_t rounds = std::int64_t{divideUp(rows, roundRows)} * tilesPerRow_.divisor();
    const auto most = static_cast<int>(
        roundsWorthCutting == 0 ? mostParts
                                : clamp<std::int64_t>(rounds < roundsWorthCutting ? 1 : mostParts, 1, rounds));
    tileRows_ = (rows - 1) / greater(most / tilesPerRow_.divisor(), 1) + 1;
    if (tileRows_ > roundRows) tileRows_ = divideUp(tileRows_, roundRows) * roundRows;
    tiles_ = tilesPerRow_.divisor() * ((rows - 1) / tileRows_ + 1);
    parts_ = FastDivisor(divideUp(tiles_, divideUp(tiles_, most)));
  }

  GPUPRIM_HD const FastDivisor& parts() const { return parts_; }

  /// Clipped to an area that may be smaller than planned, so its size can be negative.
  GPUPRIM_HD Rect tileAt(int index, Rect area) const {
    const Division place = tilesPerRow_.divide(index);
    const int y = place.quotient * tileRows_;
    const int x = place.remainder * tileCols_;
    return {area.x + x, area.y + y, lesser(tileCols_, area.width - x), lesser(tileRows_, area.height - y)};
  }

  /// Calls `use(tile)` for those of one part that are not empty.
  template <class Use>
  GPUPRIM_HD void forEachTile(int part, Rect area, const Use& use) const {
    GPUPRIM_NO_UNROLL
    for (int index = part; index < tiles_; index += parts_.divisor()) {
      const Rect tile = tileAt(index, area);
      if (tile.width > 0 && tile.height > 0) use(tile);
    }
  }

 private:
  FastDivisor tilesPerRow_;
  int tileCols_;
  int tileRows_ = 0;
  int tiles_ = 0;
  FastDivisor parts_{1};
};

}  // namespace gpuprim::detail
