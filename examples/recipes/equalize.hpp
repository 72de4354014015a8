// Spreads the levels of an image evenly.
#pragma once

#include <gpuprim/ptr2d/lut.hpp>

#include "level_body.hpp"

namespace recipes {

/// The share of the pixels up to each level, leaving out the darkest ones, which become 0.
struct EqualizingTable : LevelBody {
  GPUPRIM_HD void operator()(const Block& block, const gpuprim::Tile<int>& counts, const auto& table,
                             Shared& shared) const {
    const Numbers upTo = scan(block, shared, [&](int level) { return counts(0, level); });
    const Numbers pixels = reduce(block, shared, gpuprim::Maximum{}, [&](int i) { return upTo[i]; });
    const Numbers darkest =
        reduce(block, shared, gpuprim::Minimum{}, [&](int i) { return upTo[i] > 0 ? upTo[i] : pixels[i]; });
    block.phase([&](int i) {
      const auto others = static_cast<float>(pixels[i] - darkest[i]);
      table.store(counts.top, i,
                  others > 0 ? static_cast<float>(upTo[i] - darkest[i]) * (255 / others) : static_cast<float>(i));
    });
  }
};

/// cv::equalizeHist. `tables` has a row for each image.
void equalize(const gpuprim::Readable auto& gray, gpuprim::Images auto&& dst, const Tables& tables,
              const gpuprim::Executor auto& executor) {
  tables.fill(gray, EqualizingTable{}, executor);
  gpuprim::gridCopy(gpuprim::lutPtr(gray, gpuprim::splitRows(tables.levels, tables.levels.rows)), dst, executor);
}

}  // namespace recipes
