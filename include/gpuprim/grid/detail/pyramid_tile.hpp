// Tile bodies that halve and double an image with the kernel [1 4 6 4 1] / 16. The policy's tile lies in the smaller
// one.
#pragma once

#include <gpuprim/grid/detail/correlate.hpp>
#include <gpuprim/grid/tiles.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

/// The pixels from `Before` left of (y, x) on, of which there are Count.
template <int Before, int Count, int Length = filter_thread_cols, Pixel T>
GPUPRIM_HD auto loadLine(const Tile<T>& tile, int y, int x) {
  Array<RealPixel<T>, Count> line;
  GPUPRIM_UNROLL
  for (int first = -Length; first < Count - Before; first += Length) {
    const auto packet = castPacket<RealPixel<T>>(tile.template loadPacket<Length>(y, x + first));
    GPUPRIM_UNROLL
    for (int i = 0; i < Length; ++i) {
      if (inRange(first + i + Before, Count)) line[first + i + Before] = packet[i];
    }
  }
  return line;
}

/// The sum of `values`, weighted by sixteenths. It is exact for 8 and 16 bits.
template <int... Sixteenths, Pixel... Sums>
GPUPRIM_HD auto blur(const Sums&... values) {
  std::common_type_t<Sums...> sum{};
  (accumulate(sum, ChannelOf<Sums>{Sixteenths} / 16, values), ...);
  return sum;
}

template <class Policy, Pixel T>
struct PyrDownBody : FilterTiling<Policy, T> {
  using Tiling = FilterTiling<Policy, T>;

  static constexpr TileShape shape() { return {2 * Tiling::tile_rows, 2 * Tiling::tile_cols, 2}; }

  template <class Block, Images Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<T>& tile, const Dst& dst) const {
    constexpr int length = filter_thread_cols;
    block.phase([&](int thread) {
      const int y = Tiling::firstRowOf(thread);
      const int x = Tiling::firstColOf(thread);
      if (2 * y >= tile.rows || 2 * x >= tile.cols) return;
      ThreadSums<RealPixel<T>, 2 * Tiling::thread_rows + 3> rows;
      GPUPRIM_UNROLL
      for (int r = 0; r < 2 * Tiling::thread_rows + 3; ++r) {
        const auto line = loadLine<2, 2 * length + 3>(tile, 2 * y + r - 2, 2 * x);
        GPUPRIM_UNROLL
        for (int i = 0; i < length; ++i) {
          rows[r][i] =
              blur<1, 4, 6, 4, 1>(line[2 * i], line[2 * i + 1], line[2 * i + 2], line[2 * i + 3], line[2 * i + 4]);
        }
        if (r < 4 || r % 2 != 0) continue;
        dst.storePacket(tile.top / 2 + y + r / 2 - 2, tile.left / 2 + x, makePacket<length>([&](int i) {
                          return blur<1, 4, 6, 4, 1>(rows[r - 4][i], rows[r - 3][i], rows[r - 2][i], rows[r - 1][i],
                                                     rows[r][i]);
                        }));
      }
    });
  }
};

/// Between the inserted zeros, every other tap is left, at twice its weight.
template <class Policy, Pixel T>
struct PyrUpBody : FilterTiling<Policy, T> {
  using Tiling = FilterTiling<Policy, T>;

  static constexpr TileShape shape() { return {Tiling::tile_rows, Tiling::tile_cols, 1}; }

  template <class Block, Images Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<T>& tile, const Dst& dst) const {
    block.phase([&](int thread) {
      GPUPRIM_NO_UNROLL
      for (int run = 0; run < filter_thread_cols / length; ++run) {
        const int x = (run * Tiling::threads_per_row + thread % Tiling::threads_per_row) * length;
        doubleStrip(tile, dst, Tiling::firstRowOf(thread), x);
      }
    });
  }

 private:
  /// Long packets are written as strided stores, so a thread takes its columns of wide pixels in two runs.
  static constexpr int length = sizeof(T) <= 2 ? filter_thread_cols : filter_thread_cols / 2;

  template <Images Dst>
  GPUPRIM_HD static void doubleStrip(const Tile<T>& tile, const Dst& dst, int y, int x) {
    if (y >= tile.rows || x >= tile.cols) return;
    Array<Array<RealPixel<T>, 2 * length>, Tiling::thread_rows + 2> rows;
    GPUPRIM_UNROLL
    for (int r = 0; r < Tiling::thread_rows + 2; ++r) {
      const auto line = loadLine<1, length + 2, length>(tile, y + r - 1, x);
      GPUPRIM_UNROLL
      for (int i = 0; i < length; ++i) {
        rows[r][2 * i] = blur<2, 12, 2>(line[i], line[i + 1], line[i + 2]);
        rows[r][2 * i + 1] = blur<8, 8>(line[i + 1], line[i + 2]);
      }
      if (r < 2 || y + r - 2 >= tile.rows) continue;
      const int top = 2 * (tile.top + y + r - 2);
      const int left = 2 * (tile.left + x);
      dst.storePacket(top, left, makePacket<2 * length>([&](int i) {
                        return blur<2, 12, 2>(rows[r - 2][i], rows[r - 1][i], rows[r][i]);
                      }));
      dst.storePacket(top + 1, left,
                      makePacket<2 * length>([&](int i) { return blur<8, 8>(rows[r - 1][i], rows[r][i]); }));
    }
  }
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
