#pragma once

#include <gpuprim/block/detail/selection.hpp>
#include <gpuprim/grid/tiles.hpp>

namespace gpuprim::detail {

/// A body for gridTiles that applies a rule of selection.hpp to each channel. The two lanes of a key lie two rows
/// apart.
template <class Policy, Pixel T, class Rule>
struct SelectionTile {
  static constexpr int across = Policy::tile_cols / Policy::cols_per_thread;
  static constexpr int threads = across * (Policy::tile_rows / Policy::rows_per_thread);
  static constexpr bool fills_destination = true;
  static constexpr ResultTile result_tile{Policy::tile_rows, Policy::tile_cols, Policy::cols_per_thread};

  static constexpr TileShape shape() {
    return {Policy::tile_rows, Policy::tile_cols, greater(Rule::rows, Rule::cols) / 2};
  }

  template <class Block, Images Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<T>& tile, const Dst& dst) const {
    block.phase([&](int thread) {
      const int x = thread % across * length;
      const int top = thread / across * Policy::rows_per_thread;
      GPUPRIM_NO_UNROLL
      for (int y = top; y < lesser(top + Policy::rows_per_thread, tile.rows) && x < tile.cols; y += height) {
        const Results results = select(tile.from(y, x));
        const auto runs = makeArray<height>([&](int row) {
          const auto keyAt = [&](int i, int channel) {
            return results[channel][i / selection_cols][row % selection_rows][i % selection_cols];
          };
          return pixelsOfLane<T, length>(keyAt, row / selection_rows);
        });
        dst.storeRows(tile.top + y, tile.left + x, runs);
      }
    });
  }

 private:
  using Channel = ChannelOf<T>;
  using K = Keys<Channel>;
  static constexpr int channels = channel_count<T>;
  static constexpr int length = Policy::cols_per_thread;
  static constexpr int height = selection_rows * K::lanes;
  static_assert(length % selection_cols == 0 && Policy::rows_per_thread % height == 0,
                "gpuprim: choose multiples of 4 for cols_per_thread and rows_per_thread");
  using Results = Array<Array<Selected<K>, length / selection_cols>, channels>;

  GPUPRIM_HD static Results select(const SharedTile<T>& tile) {
    Results results{};
    GPUPRIM_NO_UNROLL
    for (int channel = 0; channel < channels; ++channel) {
      const auto selected = makeArray<length / selection_cols>([&](int group) {
        KeysUnder<K, Rule::rows, Rule::cols> keys;
        GPUPRIM_UNROLL
        for (int y = 0; y < Rule::rows + selection_rows - 1; ++y) {
          GPUPRIM_UNROLL
          for (int x = 0; x < Rule::cols + selection_cols - 1; ++x) {
            keys[y][x] = keyAt(tile, y - Rule::rows / 2, group * selection_cols + x - Rule::cols / 2, channel);
          }
        }
        return Rule::of(keys);
      });
      // Indices must be constants, so the channels queue up.
      GPUPRIM_UNROLL
      for (int i = 1; i < channels; ++i) results[i - 1] = results[i];
      results[channels - 1] = selected;
    }
    return results;
  }

  GPUPRIM_HD static K keyAt(const SharedTile<T>& tile, int y, int x, int channel) {
    const int below = y + height - selection_rows;
    if constexpr (4 % sizeof(T) == 0) {
      constexpr int per_word = 4 / sizeof(T);
      const auto wordAt = [&](int row) {
        const auto load = [&](auto size) {
          const auto packet = tile.template loadPacket<size.value>(row, alignDown(x, size.value));
          return __builtin_bit_cast(Array<ChannelWord<Channel>, size.value / per_word>,
                                    packet)[(x & (size.value - 1)) / per_word];
        };
        return inRange(x, length) ? load(std::integral_constant<int, length>{})
                                  : load(std::integral_constant<int, 4>{});
      };
      return K::of(wordAt(y), wordAt(below), (x & (per_word - 1)) * channels + (Scalar<T> ? 0 : channel));
    } else {
      const auto channelAt = [&](int row) { return reinterpret_cast<const Channel*>(tile.bytesAt(row, x))[channel]; };
      return K::of(channelAt(y), channelAt(below));
    }
  }
};

}  // namespace gpuprim::detail
