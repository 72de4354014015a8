// Colour from a Bayer sensor: each missing channel is the mean of the nearest pixels that have it.
#pragma once

#include <gpuprim/grid/neighborhood.hpp>

namespace recipes {

/// Named by the first two pixels of the first two rows.
enum class Bayer { rggb, grbg, gbrg, bggr };

template <Bayer Pattern>
struct BilinearBayer {
  static constexpr int radius_y = 1;
  static constexpr int radius_x = 1;

  template <std::unsigned_integral T>
  GPUPRIM_HD gpuprim::MakeVec<T, 3> operator()(const gpuprim::Neighborhood<T, 1, 1>& at) const {
    const bool redRow = (at.y & 1) == static_cast<int>(Pattern) / 2;
    const bool redColumn = (at.x & 1) == static_cast<int>(Pattern) % 2;
    const auto mean = [](auto... values) {
      constexpr int count = sizeof...(values);
      return static_cast<T>((values + ... + (count / 2)) / count);
    };
    const T beside = mean(at(0, -1), at(0, 1));
    const T upright = mean(at(-1, 0), at(1, 0));
    const T cross = mean(at(0, -1), at(0, 1), at(-1, 0), at(1, 0));
    const T diagonal = mean(at(-1, -1), at(-1, 1), at(1, -1), at(1, 1));
    if (redRow && redColumn) return {diagonal, cross, at(0, 0)};
    if (redRow) return {upright, at(0, 0), beside};
    if (redColumn) return {beside, at(0, 0), upright};
    return {at(0, 0), cross, diagonal};
  }
};

/// For 8 or 16 bits. This border keeps the pattern, so the edges are interpolated too.
template <Bayer Pattern>
void demosaic(const gpuprim::Readable auto& raw, gpuprim::Images auto&& bgr, const gpuprim::Executor auto& executor) {
  gpuprim::gridNeighborhood(gpuprim::brdReflect101(raw), bgr, BilinearBayer<Pattern>{}, executor);
}

}  // namespace recipes
