// Colour from a Bayer sensor: each missing channel is the mean of the nearest pixels that have it.
#pragma once

#include <gpuprim/grid/neighborhood.hpp>

namespace recipes {

/// Named by the first two pixels of the first two rows. For `rggb`, OpenCV has COLOR_BayerBG2BGR.
enum class Bayer { rggb, grbg, gbrg, bggr };

template <Bayer Pattern>
struct BilinearBayer {
  static constexpr int radius_y = 1;
  static constexpr int radius_x = 1;

  /// Ints are packed into narrow channels faster than bytes are.
  template <std::unsigned_integral T>
  GPUPRIM_HD int3 operator()(const gpuprim::Neighborhood<T, 1, 1>& at) const {
    const bool redRow = (at.y & 1) == static_cast<int>(Pattern) / 2;
    const bool redColumn = (at.x & 1) == static_cast<int>(Pattern) % 2;
    const int own = at(0, 0);
    const int beside = at(0, -1) + at(0, 1) + 1;
    const int upright = at(-1, 0) + at(1, 0) + 1;
    const int cross = beside + upright;
    const int diagonal = at(-1, -1) + at(-1, 1) + at(1, -1) + at(1, 1) + 2;
    if (redRow && redColumn) return {diagonal >> 2, cross >> 2, own};
    if (redRow) return {upright >> 1, own, beside >> 1};
    if (redColumn) return {beside >> 1, own, upright >> 1};
    return {own, cross >> 2, diagonal >> 2};
  }
};

/// For 8 or 16 bits. This border keeps the pattern, so the edges are interpolated too.
template <Bayer Pattern>
void demosaic(const gpuprim::Readable auto& raw, gpuprim::Images auto&& bgr, const gpuprim::Executor auto& executor) {
  gpuprim::gridNeighborhood(gpuprim::brdReflect101(raw), bgr, BilinearBayer<Pattern>{}, executor);
}

}  // namespace recipes
