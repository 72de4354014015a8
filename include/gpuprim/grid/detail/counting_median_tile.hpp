#pragma once

#include <gpuprim/grid/tiles.hpp>

namespace gpuprim::detail {

/// A body for gridTiles: the median of bytes, by Huang's method. Each thread walks down one channel of one column,
/// keeps the histogram of its window, and follows the median from bin to bin.
template <Pixel T>
struct CountingMedianTile {
  static constexpr int threads = 64;
  static constexpr int channels = channel_count<T>;
  static constexpr int cols = threads / static_cast<int>(std::bit_ceil(unsigned{channels}));
  static constexpr int most_rows = 64;

  struct Shared {
    /// Two bins to a word, and each thread in a bank of its own.
    unsigned counts[128][threads];
    alignas(widest_access) ChannelOf<T> medians[most_rows][threads];
  };

  int size;

  TileShape shape() const {
    TileShape tall{most_rows, cols, size / 2};
    while (std::int64_t{sizeof(Shared)} + tileBytes<T>(tall) > max_shared_bytes) tall.rows -= 4;
    return tall;
  }

  template <class Block, Images Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<T>& tile, const Dst& dst, Shared& shared) const {
    block.phase([&](int thread) {
      if (thread < tile.cols * channels) walk(tile, shared, thread);
    });
    const SharedTile<T> medians(tile.rows, tile.cols, shared.medians, {threads});
    block.phase([&](int thread) {
      constexpr int run = 4;
      for (int i = thread * run; i < tile.rows * cols; i += threads * run) {
        if (i % cols >= tile.cols) continue;
        dst.storePacket(tile.top + i / cols, tile.left + i % cols,
                        medians.template loadPacket<run>(i / cols, i % cols));
      }
    });
  }

 private:
  using Channel = ChannelOf<T>;

  GPUPRIM_HD void walk(const Tile<T>& tile, Shared& shared, int thread) const {
    const int radius = size / 2;
    int median = 0;
    int below = 0;
    const auto countOf = [&](int bin) {
      return static_cast<int>(shared.counts[bin >> 1][thread] >> 16 * (bin & 1) & 0xFFFF);
    };
    // An atomic addition need not wait for the one before it.
    const auto countRow = [&](int y, int change) {
      const auto* row = reinterpret_cast<const Channel*>(tile.bytesAt(y, -radius)) + thread;
      forEachLoaded<4>(
          0, 1, size, [&](int x) { return row[x * channels] - lowest<Channel>; },
          [&](int /*x*/, int bin) {
            ThreadBlock<threads>::atomicAdd(shared.counts[bin >> 1][thread], static_cast<unsigned>(change)
                                                                                 << 16 * (bin & 1));
            below += bin < median ? change : 0;
          });
    };

    for (auto& bins : shared.counts) bins[thread] = 0;
    for (int y = -radius; y < radius; ++y) countRow(y, 1);
    const int rank = size * size / 2;
    for (int y = 0; y < tile.rows; ++y) {
      countRow(y + radius, 1);
      while (below > rank) below -= countOf(--median);
      while (below + countOf(median) <= rank) below += countOf(median++);
      shared.medians[y][thread] = static_cast<Channel>(median + lowest<Channel>);
      countRow(y - radius, -1);
    }
  }
};

}  // namespace gpuprim::detail
