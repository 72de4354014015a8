// What Otsu's threshold and the equalisations share: they count the levels, and a block then works on those counts.
#pragma once

#include <gpuprim/block/collect.hpp>
#include <gpuprim/functional/arithmetic.hpp>
#include <gpuprim/functional/math.hpp>
#include <gpuprim/grid/histogram.hpp>
#include <gpuprim/grid/tiles.hpp>

namespace recipes {

/// The base of a body for gridTiles over rows of 256 counts, with a thread for each level.
struct LevelBody {
  static constexpr int threads = 256;
  using Block = gpuprim::ThreadBlock<threads>;
  using Numbers = Block::PerThread<double>;
  using Shared = gpuprim::CollectStorage<double, threads>;

  static constexpr gpuprim::TileShape shape() { return {1, threads}; }

  /// `of(level)` of all levels, combined.
  GPUPRIM_HD static Numbers reduce(const Block& block, Shared& shared, const auto& combine, const auto& of) {
    Numbers values;
    block.phase([&](int level) { values[level] = of(level); });
    gpuprim::reduceBlock(block, shared, values, combine, [&](int level, double all) { values[level] = all; });
    return values;
  }

  /// Its sum up to and including each level.
  GPUPRIM_HD static Numbers scan(const Block& block, Shared& shared, const auto& of) {
    Numbers values;
    block.phase([&](int level) { values[level] = of(level); });
    gpuprim::scanBlock(block, shared, values, 0, gpuprim::Plus{},
                       [&](int level, double before, double /*all*/) { values[level] = before + of(level); });
    return values;
  }
};

/// Counts the levels of each image in a row of `counts`, and runs a LevelBody on that.
void fromHistograms(const gpuprim::Readable auto& gray, gpuprim::PtrStepSz<int> counts, gpuprim::Images auto&& dst,
                    const auto& body, const gpuprim::Executor auto& executor) {
  using Level = gpuprim::PixelOf<decltype(gray)>;
  static_assert(std::same_as<Level, gpuprim::uchar> || std::same_as<Level, gpuprim::Masked<gpuprim::uchar>>,
                "this counts the 256 levels of grey bytes; scale other pixels to those, and castPtr<uchar>");
  if (counts.cols != 256) throw gpuprim::InvalidArgument("fromHistograms: counts needs 256 columns");
  gpuprim::gridHistogram(gray, gpuprim::splitRows(counts, counts.rows), {0, 256}, executor);
  gpuprim::gridTiles(counts, dst, body, executor);
}

/// Memory that the executor can reach, with a row of 256 for each table.
struct Tables {
  gpuprim::PtrStepSz<int> counts;
  gpuprim::PtrStepSz<gpuprim::uchar> levels;

  void fill(const gpuprim::Readable auto& gray, const auto& body, const gpuprim::Executor auto& executor) const {
    if (levels.rows != counts.rows || levels.cols != counts.cols)
      throw gpuprim::InvalidArgument("Tables: counts and levels differ in size");
    fromHistograms(gray, counts, levels, body, executor);
  }
};

}  // namespace recipes
