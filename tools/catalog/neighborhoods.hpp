// The primitives that run a user's code on a staged tile.
#pragma once

#include <gpuprim/grid/neighborhood.hpp>
#include <gpuprim/grid/tiles.hpp>

#include "catalog/entry.hpp"

namespace catalog {

struct FarthestNeighbor {
  static constexpr int radius_y = max_neighborhood_radius;
  static constexpr int radius_x = max_neighborhood_radius;

  template <class Window>
  GPUPRIM_HD auto operator()(const Window& window) const {
    return window(radius_y, radius_x);
  }
};

template <Pixel T, NeighborhoodFunctor Op>
struct OfNeighbors : Entry<T> {
  static constexpr const char* name = "neighborhood";
  static constexpr int compiled_taps = 2 * Op::radius_x + 1;
  using Trait = NeighborhoodTuning<T, Op::radius_x>;
  using Candidates = ForScalars<T, PolicyList<NeighborhoodPolicy<128, 16, 4, 2>, NeighborhoodPolicy<128, 32, 4, 8>,
                                              NeighborhoodPolicy<128, 64, 8, 4>, NeighborhoodPolicy<256, 16, 8, 2>>>;

  OfNeighbors() : Entry<T>{compiled_taps} {}

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridNeighborhood<Policy...>(brdReplicate(src), dst, Op{}, exec);
  }
};

template <Pixel T>
struct Chain : Entry<T> {
  static constexpr const char* name = "chain";
  using Trait = ChainTuning<int{sizeof(T)}, 2>;
  using Candidates = ForScalars<T, PolicyList<ChainPolicy<14, 4, 6>, ChainPolicy<44, 4, 6>, ChainPolicy<20, 8, 3>>>;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    const auto eroded = neighborhoodPtr(brdReplicate(src), Erode<3>{});
    gridNeighborhood<Policy...>(brdReflect101(eroded), dst, Dilate<3>{}, exec);
  }
};

/// Each result is the neighbour above and to the left, so that the halo is read.
struct ShiftBody {
  static constexpr int threads = 32;

  static TileShape shape() { return {threads, 16, 1}; }

  template <class Block, class T, class Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<T>& tile, const Dst& dst) const {
    block.phase([&](int y) {
      for (int x = 0; y < tile.rows && x < tile.cols; ++x) dst.store(tile.top + y, tile.left + x, tile(y - 1, x - 1));
    });
  }
};

template <Pixel T>
struct Tiles : Entry<T> {
  static constexpr const char* name = "tiles";

  void call(const auto& src, auto& dst, const auto& exec) const { gridTiles(brdWrap(src), dst, ShiftBody{}, exec); }
};

template <Pixel T, Purpose For>
void neighborhoods(const auto& visit) {
  if constexpr (For == Purpose::conformance) visit(OfNeighbors<T, Median3x3>());
  if constexpr (For == Purpose::toolchains) visit(OfNeighbors<T, FarthestNeighbor>());
  if constexpr (For == Purpose::tuning) visit(OfNeighbors<T, Erode<3>>());
  if constexpr (For == Purpose::tuning || once<T, For>) visit(Chain<T>{});
  visit(Tiles<T>{});
}

}  // namespace catalog
