#pragma once

#include <gpuprim/grid/tiles.hpp>

namespace gpuprim::detail {

/// A body for gridTiles: the median of bytes, by Huang's method. Each thread walks down one channel of one column,
/// keeps the histogram of its window, and follows the median from word to word of that. A count has CountBits bits.
template <Pixel T, int CountBits>
struct CountingMedianTile {
  static constexpr int threads = 64;
  static constexpr bool fills_destination = true;
  static constexpr int channels = channel_count<T>;
  static constexpr int cols = threads / static_cast<int>(std::bit_ceil(unsigned{channels}));
  static constexpr int bins_per_word = 32 / CountBits;
  static constexpr int most_rows = 64;

  struct Shared {
    /// Each thread has a bank of its own.
    unsigned counts[256 / bins_per_word][threads];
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
    // The word of the last median, and the pixels in the words before it.
    unsigned word = 0;
    int below = 0;
    // An atomic addition need not wait for the one before it.
    const auto countRow = [&](int y, int change) {
      const auto* row = reinterpret_cast<const Channel*>(tile.bytesAt(y, -radius)) + thread;
      forEachLoaded<(CountBits == 8 ? 5 : 8)>(
          0, 1, size, [&](int x) { return static_cast<unsigned>(row[x * channels] - lowest<Channel>); },
          [&](int /*x*/, unsigned bin) {
            ThreadBlock<threads>::atomicAdd(shared.counts[bin / bins_per_word][thread],
                                            static_cast<unsigned>(change) << bin % bins_per_word * CountBits);
            below += bin / bins_per_word < word ? change : 0;
          });
    };
    // The product holds the running sums of the word's counts.
    const auto upTo = [&](int bin) {
      constexpr unsigned all = (1U << CountBits) - 1;
      return static_cast<int>(shared.counts[word][thread] * (~0U / all) >> bin * CountBits & all);
    };

    for (auto& bins : shared.counts) bins[thread] = 0;
    for (int y = -radius; y < radius; ++y) countRow(y, 1);
    const int rank = size * size / 2;
    for (int y = 0; y < tile.rows; ++y) {
      countRow(y + radius, 1);
      // One loop for both directions, so that the threads of a warp take their steps together.
      for (;;) {
        const bool down = below > rank;
        word -= down ? 1 : 0;
        const int inWord = upTo(bins_per_word - 1);
        if (!down && below + inWord > rank) break;
        below += down ? -inWord : inWord;
        word += down ? 0 : 1;
      }
      int median = static_cast<int>(word) * bins_per_word + lowest<Channel>;
      GPUPRIM_UNROLL
      for (int bin = 0; bin < bins_per_word - 1; ++bin) median += below + upTo(bin) <= rank ? 1 : 0;
      shared.medians[y][thread] = static_cast<Channel>(median);
      countRow(y - radius, -1);
    }
  }
};

}  // namespace gpuprim::detail
