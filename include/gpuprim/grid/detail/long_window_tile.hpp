// Folds windows of any length down the columns of an image. It stores them along rows, so two passes fold a rectangle.
#pragma once

#include <gpuprim/block/tile.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/window_rules.hpp>

namespace gpuprim::detail {

/// The rule of the first pass, whose results are the folds themselves.
template <Fold F, int Channels>
struct KeepFolds {
  using Long = F;
  using Result = MakeVec<decltype(F{}[0]), Channels>;

  template <int N>
  GPUPRIM_HD static Packet<Result, N> results(const Folds<Folds<F, Channels>, N>& windows, int lane) {
    const auto run = makePacket<N * Channels>([&](int i) { return windows[i / Channels][i % Channels][lane]; });
    return __builtin_bit_cast(Packet<Result, N>, run);
  }
};

/// `dst(x, y)` is made of the `size` pixels from `src(top + y, left + x)` down. A thread makes a run of these. The
/// block first folds each run of the source, so that a thread can cross its windows a run at a time.
template <class Rule, Readable Src, Images Dst>
struct LongWindowTile {
  static constexpr int channels = channel_count<ValueOf<Src>>;
  using Folded = Folds<typename Rule::Long, channels>;
  static constexpr int run = sizeof(Folded) <= 8 ? 16 : 8;
  static constexpr int runs = 16;
  static constexpr int columns = static_cast<int>(std::bit_floor(12 * run / sizeof(Folded)));
  static constexpr int threads = columns * runs;
  using Shared = SharedBytes;

  Src src;
  Dst dst;
  Rule rule;
  int top;
  int left;
  int size;

  int sharedBytes() const { return (runs + size / run) * columns * int{sizeof(Folded)}; }
  TileGrid grid() const {
    return {divideUp(int{dst.rows}, columns), divideUp(int{dst.cols}, runs * run), countOf(dst)};
  }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& in = itemOf(src, block.item);
    const auto& out = itemOf(dst, block.item);
    const int firstY = block.y * runs * run;
    const SharedTile<Folded> ofRuns(runs + size / run, columns, shared.data(), {columns * int{sizeof(Folded)}});
    // Calls `work(column, index, at)` for every thread that has a column, where `at` counts from the block's top.
    const auto phase = [&](const auto& work) {
      block.phase([&](int thread) {
        const int x = block.x * columns + thread % columns;
        if (x >= out.rows || firstY >= out.cols) return;
        work(thread % columns, thread / columns,
             [&](int y) { return foldOf(load(in, top + lesser(firstY + y, out.cols + size - 2), left + x)); });
      });
    };

    const bool byRuns = size >= 3 * run;
    if (byRuns) {
      phase([&](int column, int index, const auto& at) {
        GPUPRIM_NO_UNROLL
        for (int i = index + 1; i < ofRuns.rows - 1; i += runs) {
          const auto values = makeArray<run>([&](int j) { return at(i * run + j); });
          Folded fold = values[0];
          GPUPRIM_UNROLL
          for (int j = 1; j < run; ++j) fold = fold + values[j];
          ofRuns(i, column) = fold;
        }
      });
    }
    phase([&](int column, int index, const auto& inBlock) {
      if (firstY + index * run >= out.cols) return;
      const auto at = [&](int y) { return inBlock(index * run + y); };
      const auto windows = slide<run>(size, at, [&](Folded fold) {
        const int whole = byRuns ? size / run : 1;
        fold = foldRange<2>(fold, 1, whole, [&](int i) { return ofRuns(index + i, column); });
        return foldRange<8>(fold, whole * run, size, at);
      });
      writeRun(out, block.x * columns + column, firstY + index * run, rule.results(windows, 0));
    });
  }

 private:
  GPUPRIM_HD static Folded foldOf(const ValueOf<Src>& pixel) {
    return [&]<int... I>(std::integer_sequence<int, I...>) {
      return Folded{{{Rule::Long::of(channel<I>(pixel))...}}};
    }(std::make_integer_sequence<int, channels>{});
  }
};

}  // namespace gpuprim::detail
