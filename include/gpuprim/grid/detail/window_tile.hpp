// Folds rectangles within a tile: down the columns of the staged source, and then across what that gave.
#pragma once

#include <gpuprim/grid/detail/window_rules.hpp>
#include <gpuprim/grid/tiles.hpp>

namespace gpuprim::detail {

/// A rectangle of a window. A large window is staged in pieces of one size, and a slab lies within one.
struct alignas(8) Slab {
  /// Where the piece starts, from the pixel that the window is for.
  short pieceY;
  short pieceX;
  /// Where the slab lies in it.
  uchar y;
  uchar x;
  uchar rows;
  uchar cols;
};

/// The whole of a window that is one rectangle.
struct OneSlab {
  static constexpr int count = 1;
  Slab only;

  static OneSlab of(Slab slab) { return {slab}; }
  GPUPRIM_HD Slab operator[](int /*index*/) const { return only; }
};

/// How a block of a WindowTile uses its shared memory: for the staged piece, and for the folds down its columns.
template <class Policy, Pixel T, class Rule>
struct WindowLayout {
  static constexpr int channels = channel_count<T>;
  static constexpr int lanes = Rule::Down::lanes;
  /// The results that a thread makes along each of its rows.
  static constexpr int run = sizeof(typename Rule::Across) * channels <= 8 ? 16 : 8;
  static constexpr int granule = greater(sector_bytes / accessWidth(sizeof(T)), 4);
  using Staging = Stage<T, granule>;

  /// The folds down one column of pixels, for `lanes` rows of results.
  struct alignas(accessWidth(sizeof(typename Rule::Down) * channels)) Cell : Folds<typename Rule::Down, channels> {};

  /// A gap after each run spreads threads over the banks.
  struct Skewed {
    int pitch;

    GPUPRIM_HD int operator()(int y, int x) const {
      return (y * pitch + x + static_cast<int>(static_cast<unsigned>(x) / run)) * int{sizeof(Cell)};
    }
  };

  int pieceRows;
  int pieceCols;
  /// The columns of a piece that lie before a multiple of the granule.
  int lead;
  /// Whether that differs from piece to piece.
  bool anyLead = false;
  int tileCols = Policy::tile_cols;

  /// Narrows the tile, by up to half, until it fits. False if it does not.
  bool fit() {
    if (greater(pieceRows, pieceCols) > max_tiled_side) return false;
    while (bytes() > max_shared_bytes && 2 * (tileCols - 32) >= Policy::tile_cols) tileCols -= 32;
    return bytes() <= max_shared_bytes;
  }

  GPUPRIM_HD int pitch() const {
    return Staging::rowBytes(anyLead ? granule : lead, tileCols + greater(pieceCols - 1 - (anyLead ? 0 : lead), 0));
  }

  GPUPRIM_HD int stagedBytes() const { return (Policy::tile_rows + pieceRows - 1) * pitch(); }

  /// The threads on the next row go on where those on this one end.
  GPUPRIM_HD Skewed skewed() const {
    constexpr int cells_over_banks = 128 / alignof(Cell);
    return {tileCols / run * (run + 1) + alignUp(pieceCols - 1 + (pieceCols - 1) / run, cells_over_banks)};
  }

  int bytes() const { return stagedBytes() + skewed()(Policy::tile_rows / lanes, 0); }
};

template <class Policy, class Rule, class Slabs, Readable Src, Images Dst>
struct WindowTile {
  using Layout = WindowLayout<Policy, ValueOf<Src>, Rule>;
  static constexpr int threads = Policy::tile_rows / Layout::lanes * (Policy::tile_cols / Layout::run);
  static_assert(threads <= max_block_threads, "gpuprim: a block has at most 1024 threads; shrink the tile");
  static constexpr int registers =
      OnlyMemory<Src> && sizeof(typename Rule::Across) * Layout::channels * Layout::run <= 128 ? 64 : 0;
  using Shared = SharedBytes;

  Src src;
  Dst dst;
  Rule rule;
  Layout layout;
  Slabs slabs;

  int sharedBytes() const { return layout.bytes(); }

  TileGrid grid() const { return tilesOver<Policy>(dst, layout.tileCols); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& in = itemOf(src, block.item);
    const auto& out = itemOf(dst, block.item);
    const Rect tile = tileOf<Policy>(block, out, layout.tileCols);
    const int rows = tile.height;
    const int cols = tile.width;
    if (rows <= 0 || cols <= 0) return;
    const Cells cells(rows, cols, shared.data() + layout.stagedBytes(), layout.skewed());

    PerThread<Windows, threads> windows;
    Slab slab = slabs[0];
    GPUPRIM_NO_UNROLL
    for (int i = 0; i < slabs.count; ++i) {
      const Slab last = slab;
      slab = slabs[i];
      const int lead = -slab.pieceX & (Layout::granule - 1);
      const StagedArea area{tile.x + slab.pieceX + lead, tile.y + slab.pieceY, cols, rows + layout.pieceRows - 1, lead,
                            layout.pieceCols - 1 - lead};
      const auto piece = Layout::Staging::tileFor(area, shared.data(), layout.pitch());
      if (i == 0 || slab.pieceY != last.pieceY || slab.pieceX != last.pieceX) {
        block.phase([&](int thread) { Layout::Staging::template copy<threads>(in, area, piece, thread); });
      }
      block.phase([&](int thread) { foldDown(piece.from(slab.y, 0), slab.x - lead, slab, cells, thread); });
      block.phase([&](int thread) {
        const int row = divideSmall(thread, layout.tileCols / run);
        const int x = thread * run - row * layout.tileCols;
        if (row * lanes >= rows || x >= cols) return;
        const Windows own = foldAcross(cells.from(row, x), slab.cols);
        windows[thread] = i == 0 ? own : windows[thread] + own;
        if (i < slabs.count - 1) return;
        const auto results = makeArray<lanes>([&](int lane) { return rule.results(windows[thread], lane); });
        ClippedSink(out).storeRows(tile.y + row * lanes, tile.x + x, results);
      });
    }
  }

 private:
  using Channel = ChannelOf<ValueOf<Src>>;
  using Down = typename Rule::Down;
  using Cells = SharedTile<typename Layout::Cell, typename Layout::Skewed>;
  static constexpr int channels = Layout::channels;
  static constexpr int lanes = Layout::lanes;
  static constexpr int run = Layout::run;
  using Windows = Folds<Folds<typename Rule::Across, channels>, run>;

  /// Each thread takes a word of channels, whichever pixels they belong to, and 16 rows of results.
  GPUPRIM_HD void foldDown(const SharedTile<ValueOf<Src>>& piece, int left, Slab slab, const Cells& cells,
                           int thread) const {
    constexpr int height = 16;
    constexpr int per_word = channels_per_word<Channel>;
    constexpr int parts = per_word / lanes;
    const int width = (cells.cols + slab.cols - 1) * channels;
    const int skip = left * channels & (per_word - 1);
    forEachColumn<threads>(thread, divideUp(skip + width, per_word), [&](int word, int firstBand, int bandStep) {
      const int first = word * per_word - skip;
      GPUPRIM_NO_UNROLL
      for (int y = firstBand * height; y < cells.rows; y += bandStep * height) {
        const auto* column = piece.bytesAt(y, left) + first * int{sizeof(Channel)};
        const auto pitch = static_cast<int>(piece.bytesAt(1, 0) - piece.bytesAt(0, 0));
        const auto folds = slide<height>(slab.rows, [&](int row) {
          const auto loaded = ChannelWord<Channel>::load(reinterpret_cast<const Channel*>(column + row * pitch));
          return makeFolds<parts>([&](int part) { return rule.weight()(Down::partOf(loaded, part)); });
        });
        GPUPRIM_UNROLL
        for (int i = 0; i < per_word; ++i) {
          if (!inRange(first + i, width)) continue;
          const auto own = static_cast<unsigned>(first + i);
          const Cells below = cells.from(y / lanes, static_cast<int>(own / channels));
          GPUPRIM_UNROLL
          for (int row = 0; row < height; row += lanes) {
            below(row / lanes, 0)[static_cast<int>(own % channels)] =
                Down::joined(folds[row][i % parts], folds[row + lanes - 1][i % parts], i / parts);
          }
        }
      }
    });
  }

  GPUPRIM_HD static Windows foldAcross(const Cells& cells, int size) {
    const auto foldAt = [&](const Cells& from, int x) {
      const auto cell = from(0, x);
      return makeFolds<channels>([&](int channel) { return cell[channel].across(); });
    };
    const auto at = [&](int x) { return foldAt(cells, x); };
    return slide<run>(size, at, [&](auto fold) {
      // Within a run, the cells lie at constant offsets.
      int x = run;
      GPUPRIM_NO_UNROLL
      for (; x <= size - run; x += run) {
        const Cells own = cells.from(0, x);
        GPUPRIM_UNROLL
        for (int i = 0; i < run; i += 2) fold = foldThree(fold, foldAt(own, i), foldAt(own, i + 1));
      }
      const Cells last = cells.from(0, x);
      return foldRange<4>(fold, 0, size - x, [&](int i) { return foldAt(last, i & (run - 1)); });
    });
  }
};

}  // namespace gpuprim::detail
