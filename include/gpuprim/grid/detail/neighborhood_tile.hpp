#pragma once

#include <gpuprim/functional/neighborhood.hpp>
#include <gpuprim/grid/tiles.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

template <NeighborhoodFunctor Op>
inline constexpr int radius_of = greater(int{Op::radius_y}, int{Op::radius_x});

template <class T, NeighborhoodFunctor Op>
using NeighborhoodFor = Neighborhood<T, Op::radius_y, Op::radius_x>;

/// A body for gridTiles. Each thread walks down a strip of the tile, and loads each of its rows once.
template <class Policy, class T, NeighborhoodFunctor Op>
struct NeighborhoodTile {
  static constexpr int lanes = Policy::tile_cols / Policy::cols_per_thread;
  static constexpr int threads = lanes * (Policy::tile_rows / Policy::rows_per_thread);
  static constexpr Reach reach = reach_of<Op>;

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

  template <int N>
  using Row = Array<T, N + 2 * radius_x>;

  /// N elements from `x`, with their neighbours on both sides.
  template <int N>
  GPUPRIM_HD static Row<N> loadRow(const Tile<T>& tile, int y, int x) {
    constexpr int side = lesser(lesser(N, 4), radius_x <= 2 ? greater(radius_x, 1) : 4);
    Row<N> row;
    const auto own = tile.template loadPacket<N>(y, x);
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) row[radius_x + i] = own[i];
    GPUPRIM_UNROLL
    for (int i = 0; i < radius_x; ++i) {
      const int skipped = i / side * side;
      row[radius_x - 1 - i] = tile.template loadPacket<side>(y, x - skipped - side)[side - 1 - i % side];
      row[radius_x + N + i] = tile.template loadPacket<side>(y, x + N + skipped)[i % side];
    }
    return row;
  }

  template <int Rows, int N, Images Dst>
  GPUPRIM_HD void makeStrip(const Tile<T>& tile, const Dst& dst, int y, int x) const {
    Array<Row<N>, Rows + 2 * radius_y> rows;
    GPUPRIM_UNROLL
    for (int i = 0; i < 2 * radius_y; ++i) rows[i] = loadRow<N>(tile, y - radius_y + i, x);
    GPUPRIM_UNROLL
    for (int i = 0; i < Rows; ++i) {
      if (y + i >= tile.rows) return;
      rows[i + 2 * radius_y] = loadRow<N>(tile, y + i + radius_y, x);
      const auto results = makePacket<N>([&](int column) { return op(windowAt(rows, i, column)); });
      if constexpr (N == 1) {
        dst.store(tile.top + y + i, tile.left + x, results[0]);
      } else {
        dst.storePacket(tile.top + y + i, tile.left + x, results);
      }
    }
  }

  template <class Rows>
  GPUPRIM_HD static NeighborhoodFor<T, Op> windowAt(const Rows& rows, int top, int left) {
    NeighborhoodFor<T, Op> window;
    GPUPRIM_UNROLL
    for (int y = 0; y <= 2 * radius_y; ++y) {
      GPUPRIM_UNROLL
      for (int x = 0; x <= 2 * radius_x; ++x) window.values[y][x] = rows[top + y][left + x];
    }
    return window;
  }
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
