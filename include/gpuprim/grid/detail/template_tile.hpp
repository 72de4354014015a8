#pragma once

#include <gpuprim/block/window.hpp>
#include <gpuprim/functional/detail/bytes.hpp>
#include <gpuprim/grid/tiles.hpp>

namespace gpuprim::detail {

/// Correlates bytes with a template, four products at a time. The template is taken in square pieces, and each thread
/// makes 8 x 4 results.
template <class Policy, Readable Src, Readable Templ, Images Dst>
struct TemplateTile {
  static constexpr int side = 32;
  static constexpr int height = 8;
  static constexpr int across = Policy::tile_cols / 4;
  static constexpr int registers = 128;
  static constexpr int threads = across * (Policy::tile_rows / height);

  struct Shared {
    alignas(sector_bytes) unsigned image[Policy::tile_rows + side - 1][(Policy::tile_cols + side) / 4];
    /// Zeros fill it up.
    unsigned piece[side][side / 4];
  };
  static_assert(threads <= max_block_threads && sizeof(Shared) <= max_shared_bytes,
                "gpuprim: the tile needs more than 1024 threads or 64 KiB of shared memory; shrink it");

  Src src;
  Templ templ;
  Dst dst;

  TileGrid grid() const { return tilesOver<Policy>(dst); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& in = itemOf(src, block.item);
    const auto& pattern = itemOf(templ, block.item);
    const auto& out = itemOf(dst, block.item);
    const Rect tile = tileOf<Policy>(block, out);
    if (tile.width <= 0 || tile.height <= 0) return;

    PerThread<Sums, threads> sums{};
    for (int y = 0; y < pattern.rows; y += side) {
      for (int x = 0; x < pattern.cols; x += side) {
        const Rect piece{x, y, lesser(pattern.cols - x, side), lesser(pattern.rows - y, side)};
        block.phase([&](int thread) {
          const StagedArea area{tile.x + x, tile.y + y, tile.width + piece.width - 1, tile.height + piece.height - 1};
          const SharedTile<uchar> image(area.rows, area.cols, shared.image, {int{sizeof(shared.image[0])}});
          Stage<uchar, 16>::copy<threads>(in, area, image, thread);
          const SharedTile<uchar> bytes(side, side, shared.piece, {side});
          for (int i = thread; i < side * side; i += threads) {
            const bool inside = i / side < piece.height && i % side < piece.width;
            bytes(i / side, i % side) = inside ? load(pattern, y + i / side, x + i % side) : uchar{0};
          }
        });
        block.phase([&](int thread) {
          const auto wordsAt = [&](int row, int word) {
            const unsigned* words = &shared.image[thread / across * height + row][thread % across + word];
            return makeArray<4>([&](int skip) { return wordAcross(words[0], words[1], skip); });
          };
          correlate(sums[thread], wordsAt, shared, piece);
          sumUnder(sums[thread], wordsAt, piece);
        });
      }
    }
    block.phase([&](int thread) {
      const auto runs =
          makeArray<height>([&](int row) { return makePacket<4>([&](int i) { return sums[thread][row][i]; }); });
      ClippedSink(out).storeRows(tile.y + thread / across * height, tile.x + thread % across * 4, runs);
    });
  }

 private:
  using Sums = Array<Array<uint3, 4>, height>;

  // `wordsAt(row, word)[i]` are the four bytes that lie under that word of the piece, for a thread's column i.

  template <class WordsAt>
  GPUPRIM_HD static void correlate(Sums& sums, const WordsAt& wordsAt, const Shared& shared, Rect piece) {
    GPUPRIM_NO_UNROLL
    for (int word = 0; 4 * word < piece.width; ++word) {
      const auto rowAt = [&](int row) { return wordsAt(row, word); };
      walkDown<height, side>(piece.height, rowAt, [&](int row, const auto& window) {
        const unsigned taps = shared.piece[row][word];
        GPUPRIM_UNROLL
        for (int i = 0; i < height * 4; ++i)
          sums[i / 4][i % 4].x = addProducts(window[i / 4][i % 4], taps, sums[i / 4][i % 4].x);
      });
    }
  }

  /// From one row of results to the next, a row of pixels leaves the totals and another enters.
  template <class WordsAt>
  GPUPRIM_HD static void sumUnder(Sums& sums, const WordsAt& wordsAt, Rect piece) {
    Array<uint2, 4> totals{};
    const auto addRow = [&](int row, unsigned sign) {
      Array<uint2, 4> own{};
      GPUPRIM_UNROLL_BY(2)
      for (int word = 0; 4 * word < piece.width; ++word) {
        const unsigned covered = ~0U >> 8 * greater(4 * word + 4 - piece.width, 0);
        const auto words = wordsAt(row, word);
        GPUPRIM_UNROLL
        for (int i = 0; i < 4; ++i) {
          own[i] = {addProducts(words[i], covered & 0x01010101, own[i].x),
                    addProducts(words[i], words[i] & covered, own[i].y)};
        }
      }
      GPUPRIM_UNROLL
      for (int i = 0; i < 4; ++i) totals[i] = {totals[i].x + sign * own[i].x, totals[i].y + sign * own[i].y};
    };
    GPUPRIM_NO_UNROLL
    for (int row = 0; row < piece.height; ++row) addRow(row, 1);
    GPUPRIM_UNROLL
    for (int row = 0; row < height; ++row) {
      if (row > 0) {
        addRow(row - 1, ~0U);
        addRow(row - 1 + piece.height, 1);
      }
      GPUPRIM_UNROLL
      for (int i = 0; i < 4; ++i) {
        sums[row][i].y += totals[i].x;
        sums[row][i].z += totals[i].y;
      }
    }
  }
};

}  // namespace gpuprim::detail
