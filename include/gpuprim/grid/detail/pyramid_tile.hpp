// Tile bodies that halve and double an image with the kernel [1 4 6 4 1] / 16. The policy's tile lies in the smaller
// one.
#pragma once

#include <gpuprim/block/window.hpp>
#include <gpuprim/grid/detail/correlate.hpp>
#include <gpuprim/grid/tiles.hpp>

namespace gpuprim::detail {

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
  static constexpr ResultTile result_tile{Tiling::tile_rows, Tiling::tile_cols, filter_thread_cols};

  static constexpr TileShape shape() { return {2 * Tiling::tile_rows, 2 * Tiling::tile_cols, 2}; }

  template <class Block, Images Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<T>& tile, const Dst& dst) const {
    constexpr int length = filter_thread_cols;
    block.phase([&](int thread) {
      const int y = Tiling::firstRowOf(thread);
      const int x = Tiling::firstColOf(thread);
      if (2 * y >= tile.rows || 2 * x >= tile.cols) return;
      const auto halvedRow = [&](int r) {
        const auto in = readLine<RealPixel<T>, 2 * length, 2>(tile, 2 * y + r - 2, 2 * x);
        return makePacket<length>([&](int i) {
          return blur<1, 4, 6, 4, 1>(in[2 * i - 2], in[2 * i - 1], in[2 * i], in[2 * i + 1], in[2 * i + 2]);
        });
      };
      walkDown<5, Tiling::thread_rows, 2>(Tiling::thread_rows, halvedRow, [&](int r, const auto& rows) {
        dst.storePacket(tile.top / 2 + y + r, tile.left / 2 + x, makePacket<length>([&](int i) {
                          return blur<1, 4, 6, 4, 1>(rows[0][i], rows[1][i], rows[2][i], rows[3][i], rows[4][i]);
                        }));
      });
    });
  }
};

/// Between the inserted zeros, every other tap is left, at twice its weight.
template <class Policy, Pixel T>
struct PyrUpBody : FilterTiling<Policy, T> {
  using Tiling = FilterTiling<Policy, T>;
  /// Long packets are written as strided stores, so a thread takes its columns of wide pixels in two runs.
  static constexpr int length = sizeof(T) <= 2 ? filter_thread_cols : filter_thread_cols / 2;
  static constexpr ResultTile result_tile{2 * Tiling::tile_rows, 2 * Tiling::tile_cols, 2 * length};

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
  template <Images Dst>
  GPUPRIM_HD static void doubleStrip(const Tile<T>& tile, const Dst& dst, int y, int x) {
    if (y >= tile.rows || x >= tile.cols) return;
    const auto doubledRow = [&](int r) {
      const auto in = readLine<RealPixel<T>, length, 1>(tile, y + r - 1, x);
      return makePacket<2 * length>([&](int i) {
        return i % 2 == 0 ? blur<2, 12, 2>(in[i / 2 - 1], in[i / 2], in[i / 2 + 1])
                          : blur<8, 8>(in[i / 2], in[i / 2 + 1]);
      });
    };
    walkDown<3, Tiling::thread_rows>(tile.rows - y, doubledRow, [&](int r, const auto& rows) {
      const int top = 2 * (tile.top + y + r);
      const int left = 2 * (tile.left + x);
      dst.storePacket(
          top, left, makePacket<2 * length>([&](int i) { return blur<2, 12, 2>(rows[0][i], rows[1][i], rows[2][i]); }));
      dst.storePacket(top + 1, left, makePacket<2 * length>([&](int i) { return blur<8, 8>(rows[1][i], rows[2][i]); }));
    });
  }
};

}  // namespace gpuprim::detail
