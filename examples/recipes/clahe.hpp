// Equalisation tile by tile, with a limit on the contrast. Each pixel blends the tables of the four nearest tiles.
#pragma once

#include <gpuprim/grid/neighborhood.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <gpuprim/ptr2d/window.hpp>

#include "level_body.hpp"

namespace recipes {

/// Cuts each count down to `limit`, and deals what was cut off out to all levels.
struct ClippedTable : LevelBody {
  int limit;
  float scale;

  GPUPRIM_HD void operator()(const Block& block, const gpuprim::Tile<int>& counts, const auto& table,
                             Shared& shared) const {
    const auto kept = [&](int level) { return counts(0, level) < limit ? counts(0, level) : limit; };
    const Numbers cut =
        reduce(block, shared, gpuprim::Plus{}, [&](int level) { return counts(0, level) - kept(level); });
    const Numbers upTo = scan(block, shared, [&](int level) {
      const int rest = static_cast<int>(cut[level]) % 256;
      const bool getsRest = rest > 0 && level % (256 / rest) == 0 && level / (256 / rest) < rest;
      return kept(level) + static_cast<int>(cut[level]) / 256 + (getsRest ? 1 : 0);
    });
    block.phase([&](int level) { table.store(counts.top, level, static_cast<float>(upTo[level]) * scale); });
  }
};

/// The entries of a tile's table beside those of the next tiles right and down, so that one load serves a pixel.
struct FourTables {
  gpuprim::PtrStepSz<const gpuprim::uchar> levels;
  int tiles;

  GPUPRIM_HD uchar4 operator()(int /*item*/, int tile, int level) const {
    const int right = tile % tiles < tiles - 1 ? 1 : 0;
    const int below = tile + (tile / tiles < tiles - 1 ? tiles : 0);
    return {levels(tile, level), levels(tile + right, level), levels(below, level), levels(below + right, level)};
  }
};

struct BlendTables {
  static constexpr int radius_y = 0;
  static constexpr int radius_x = 0;

  gpuprim::PtrStepSz<const uchar4> corners;
  int tiles;
  float2 perPixel;

  GPUPRIM_HD float operator()(const gpuprim::Neighborhood<gpuprim::uchar, 0, 0>& at) const {
    const float y = std::fmax(static_cast<float>(at.y) * perPixel.y - 0.5F, 0.F);
    const float x = std::fmax(static_cast<float>(at.x) * perPixel.x - 0.5F, 0.F);
    const auto blend = [](float position, float a, float b) { return a + (position - std::floor(position)) * (b - a); };
    const uchar4 entries = corners(static_cast<int>(y) * tiles + static_cast<int>(x), at(0, 0));
    const auto four = gpuprim::saturate_cast<float4>(entries);
    return blend(y, blend(x, four.x, four.y), blend(x, four.z, four.w));
  }
};

/// cv::CLAHE of one image of bytes, on `tiles` x `tiles`. `tables` has a row for each tile.
void clahe(const gpuprim::Source auto& gray, gpuprim::Images auto&& dst, double clipLimit, int tiles,
           const Tables& tables, const gpuprim::Executor auto& executor) {
  namespace gp = gpuprim;
  if (tiles < 1) throw gp::InvalidArgument("clahe: tiles must be positive");
  if (tables.counts.rows != 1LL * tiles * tiles) throw gp::InvalidArgument("clahe: tables needs tiles x tiles rows");
  // If either side does not divide, OpenCV pads both.
  const int spare = gray.rows % tiles != 0 || gray.cols % tiles != 0 ? 1 : 0;
  const int rows = gray.rows / tiles + spare;
  const int cols = gray.cols / tiles + spare;
  const double area = 1.0 * rows * cols;
  const int limit = gp::saturate_cast<int>(clipLimit > 0 ? std::fmax(std::floor(clipLimit * area / 256), 1) : area);
  const auto padded = gp::windowPtr(gp::brdReflect101(gray), {0, 0, cols * tiles, rows * tiles});
  tables.fill(gp::splitTiles(padded, tiles, tiles), ClippedTable{{}, limit, 255 / static_cast<float>(area)}, executor);
  // The counts have served, so their memory is free.
  const gp::PtrStepSz corners(tiles * tiles, 256, reinterpret_cast<uchar4*>(tables.counts.data), tables.counts.step);
  gp::gridCopy(gp::functionPtr(FourTables{tables.levels, tiles}, corners.rows, corners.cols), corners, executor);
  const BlendTables blend{corners, tiles, {1 / static_cast<float>(cols), 1 / static_cast<float>(rows)}};
  gp::gridNeighborhood(gp::brdReplicate(gray), dst, blend, executor);
}

}  // namespace recipes
