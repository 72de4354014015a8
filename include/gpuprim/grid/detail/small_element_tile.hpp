// Erosion and dilation by a small element of any shape, with no barrier between its parts.
#pragma once

#include <gpuprim/grid/detail/window_rules.hpp>
#include <gpuprim/grid/tiles.hpp>
#include <gpuprim/util/bits.hpp>

namespace gpuprim::detail {

/// An element as steps. Each folds some more rows, and then takes that fold at some columns. In a convex element,
/// each column holds the shorter ones, so every row is read once.
struct ColumnSteps {
  static constexpr int radius = 7;

  /// Its rows end at `rows[end]`. Bit i of `columns` stands for the column `i - radius` from the result.
  struct Step {
    uchar end;
    /// Whether the next step builds on its rows.
    bool goesOn;
    ushort columns;
  };

  Array<uchar, (2 * radius + 1) * (2 * radius + 1)> rows;
  Array<Step, 2 * radius + 1> steps;
  int count;
  /// What the result at (0, 0) is made of.
  Rect window;

  static bool takes(Rect window) {
    return window.height <= 2 * radius + 1 && window.x >= -radius && window.x + window.width <= radius + 1;
  }
};

/// A thread makes a run of results in each of a few rows. It keeps the folds under and beside the run in registers.
template <class Policy, class Rule, Readable Src, Images Dst>
class SmallElementTile {
  using T = ValueOf<Src>;
  using Channel = ChannelOf<T>;
  using Part = typename Rule::Down;
  static constexpr int run = packet_length<sizeof(T)>;
  static constexpr int margin = ColumnSteps::radius + 1;
  static constexpr int across = Policy::tile_cols / run;
  static constexpr int height = sizeof(T) == 3 ? 1 : 2;
  using Staging = Stage<T, greater(sector_bytes / accessWidth(sizeof(T)), margin), Policy::tile_cols>;
  static constexpr int pitch = Staging::rowBytes(margin, Policy::tile_cols + margin);

 public:
  static constexpr int threads = across * (across <= 32 ? 16 : 4) / height;
  using Shared = SharedBytes;

  Src src;
  Dst dst;
  ColumnSteps element;

  int sharedBytes() const { return (Policy::tile_rows + element.window.height - 1) * pitch; }
  TileGrid grid() const { return tilesOver<Policy>(dst); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& in = itemOf(src, block.item);
    const auto& out = itemOf(dst, block.item);
    const Rect tile = tileOf<Policy>(block, out);
    if (tile.width <= 0 || tile.height <= 0) return;
    const Rect window = element.window;
    const StagedArea area{tile.x,    tile.y + window.y,          tile.width, tile.height + window.height - 1,
                          -window.x, window.x + window.width - 1};
    const SharedTile<T> staged(area.rows, area.cols, shared.data() + Staging::rowBytes(margin, 0), {pitch});
    block.phase([&](int thread) { Staging::template copy<threads>(in, area, staged, thread); });
    block.phase([&](int thread) {
      const int x = thread % across * run;
      GPUPRIM_NO_UNROLL
      for (int top = 0; top < tile.height; top += threads / across * height) {
        const int y = top + thread / across * height;
        ClippedSink(out).storeRows(tile.y + y, tile.x + x, resultsAt(staged.from(y, x)));
      }
    });
  }

 private:
  static constexpr int channels = channel_count<T>;
  static constexpr int per_word = channels_per_word<Channel>;
  static constexpr int parts = per_word / Part::lanes;
  static constexpr int side_words = margin * channels / per_word;
  static constexpr int own_words = run * channels / per_word;
  using Under = Folds<Part, (own_words + 2 * side_words) * parts>;
  using Own = Folds<Part, own_words * parts>;

  GPUPRIM_HD Array<Packet<T, run>, height> resultsAt(const SharedTile<T>& corner) const {
    auto results = Folds<Own, height>::none();
    const auto rowsAt = [&](int i) {
      return makeFolds<height>([&](int y) { return rowAt(corner, element.rows[i] + y); });
    };
    GPUPRIM_NO_UNROLL
    for (int i = 0, row = 0; i < element.count;) {
      auto under = Folds<Under, height>::none();
      GPUPRIM_NO_UNROLL
      for (bool goesOn = true; goesOn; ++i) {
        const ColumnSteps::Step step = element.steps[i];
        under = foldRange<2>(under, row, step.end, rowsAt);
        row = step.end;
        forEachBit(step.columns,
                   [&](int column) { addColumn<0, 2 * ColumnSteps::radius + 1>(results, under, column); });
        goesOn = step.goesOn;
      }
    }
    return makeArray<height>([&](int y) {
      const auto words = makeArray<own_words>(
          [&](int word) { return Part::wordOf(results[y][word * parts], results[y][word * parts + parts - 1]); });
      return __builtin_bit_cast(Packet<T, run>, words);
    });
  }

  GPUPRIM_HD static Under rowAt(const SharedTile<T>& corner, int y) {
    constexpr int side = lesser(margin, run);
    struct {
      Array<Packet<T, side>, margin / side> left;
      Packet<T, run> own;
      Array<Packet<T, side>, margin / side> right;
    } const row{makeArray<margin / side>([&](int i) { return corner.template loadPacket<side>(y, i * side - margin); }),
                corner.template loadPacket<run>(y, 0),
                makeArray<margin / side>([&](int i) { return corner.template loadPacket<side>(y, run + i * side); })};
    const auto words = __builtin_bit_cast(Array<ChannelWord<Channel>, own_words + 2 * side_words>, row);
    return makeFolds<(own_words + 2 * side_words) * parts>(
        [&](int i) { return Part::partOf(words[i / parts], i % parts); });
  }

  /// Registers have constant indices, so each column has code of its own. This finds it by halving.
  template <int Begin, int End>
  GPUPRIM_HD static void addColumn(Folds<Own, height>& results, const Folds<Under, height>& under, int column) {
    if constexpr (End - Begin > 1) {
      constexpr int half = (Begin + End) / 2;
      return column < half ? addColumn<Begin, half>(results, under, column)
                           : addColumn<half, End>(results, under, column);
    } else {
      results = results + makeFolds<height>([&](int y) { return shifted<(Begin + 1) * channels>(under[y]); });
    }
  }

  template <int Channels>
  GPUPRIM_HD static Own shifted(const Under& under) {
    return makeFolds<own_words * parts>([&](int i) {
      const int first = i / parts * per_word + i % parts + Channels;
      const int part = first / per_word * parts + first % parts;
      return first % per_word < parts ? under[part] : Part::straddling(under[part], under[part + parts]);
    });
  }
};

}  // namespace gpuprim::detail
