#pragma once

#include <gpuprim/block/window.hpp>
#include <gpuprim/functional/neighborhood.hpp>
#include <gpuprim/grid/tiles.hpp>

namespace gpuprim::detail {

template <NeighborhoodFunctor Op>
inline constexpr int radius_of = greater(int{Op::radius_y}, int{Op::radius_x});

template <class T, NeighborhoodFunctor Op>
using NeighborhoodFor = Neighborhood<T, Op::radius_y, Op::radius_x>;

/// The window around `position`, whose rows start at `lines[y][first]`.
template <class T, NeighborhoodFunctor Op, class Lines>
GPUPRIM_HD NeighborhoodFor<T, Op> windowAt(const Lines& lines, int first, Position position) {
  NeighborhoodFor<T, Op> window{{}, position.y, position.x};
  GPUPRIM_UNROLL
  for (int y = 0; y <= 2 * Op::radius_y; ++y) {
    GPUPRIM_UNROLL
    for (int x = 0; x <= 2 * Op::radius_x; ++x) window.values[y][x] = lines[y][first + x];
  }
  return window;
}

/// A body for gridTiles. Each thread walks down a strip of the tile, and loads each of its rows once.
template <class Policy, class T, NeighborhoodFunctor Op>
struct NeighborhoodTile {
  static constexpr int lanes = Policy::tile_cols / Policy::cols_per_thread;
  static constexpr int threads = lanes * (Policy::tile_rows / Policy::rows_per_thread);
  static constexpr Reach reach = reach_of<Op>;
  using Result = std::remove_cvref_t<std::invoke_result_t<const Op&, NeighborhoodFor<T, Op>>>;
  static constexpr ResultTile result_tile{Policy::tile_rows, Policy::tile_cols,
                                          Pixel<Result> ? Policy::cols_per_thread : 1};

  Op op;

  static constexpr TileShape shape() { return {Policy::tile_rows, Policy::tile_cols, radius_of<Op>}; }

  template <class Block, Images Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<T>& tile, const Dst& dst) const {
    constexpr int length = Policy::cols_per_thread;
    const int wholeCols = alignDown(tile.cols, length);
    block.phase([&](int thread) {
      const int y = thread / lanes * Policy::rows_per_thread;
      const int x = thread % lanes * length;
      if (y < tile.rows && x < wholeCols) makeStrip<Policy::rows_per_thread, length>(tile, dst, y, x);
      if (wholeCols == tile.cols) return;
      // Partial packets go one by one, so that the functor never sees what lies past the halo.
      GPUPRIM_NO_UNROLL
      for (int i = thread; i < tile.rows * length; i += threads) {
        if (wholeCols + i % length < tile.cols) makeStrip<1, 1>(tile, dst, i / length, wholeCols + i % length);
      }
    });
  }

 private:
  static constexpr int radius_y = Op::radius_y;
  static constexpr int radius_x = Op::radius_x;

  template <int Rows, int N, Images Dst>
  GPUPRIM_HD void makeStrip(const Tile<T>& tile, const Dst& dst, int y, int x) const {
    const auto lineAt = [&](int r) { return readLine<T, N, radius_x>(tile, y - radius_y + r, x); };
    walkDown<2 * radius_y + 1, Rows>(tile.rows - y, lineAt, [&](int r, const auto& lines) {
      const Position at{tile.top + y + r, tile.left + x};
      dst.storePacket(at.y, at.x, makePacket<N>([&](int i) {
                        return detail::invoke(op, windowAt<T, Op>(lines, i - radius_x, {at.y, at.x + i}));
                      }));
    });
  }
};

}  // namespace gpuprim::detail
