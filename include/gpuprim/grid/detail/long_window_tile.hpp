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
template <class Rule, Readable Src, Images Dst, class Weight = Unweighted>
struct LongWindowTile {
  static constexpr int channels = channel_count<ValueOf<Src>>;
  using Folded = Folds<typename Rule::Long, channels>;
  static constexpr int run = sizeof(Folded) <= 8 ? 16 : 8;
  static constexpr int runs = 16;
  static constexpr int columns = static_cast<int>(std::bit_floor(12 * run / sizeof(Folded)));
  static constexpr int threads = columns * runs;
  using Result = typename Rule::Result;
  static constexpr int turned_pitch = oddPitch(runs * run * int{sizeof(Result)}, widest_access);
  static constexpr int registers = OnlyMemory<Src> ? 64 : 0;
  using Shared = SharedBytes;

  Src src;
  Dst dst;
  Rule rule;
  int top;
  int left;
  int size;
  Weight weight{};

  int sharedBytes() const { return greater((runs + size / run) * int{sizeof(Folded)}, turned_pitch) * columns; }
  TileGrid grid() const {
    return {divideUp(int{dst.rows}, columns), divideUp(int{dst.cols}, runs * run), countOf(dst)};
  }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& in = itemOf(src, block.item);
    const auto& out = itemOf(dst, block.item);
    const Position first{block.y * runs * run, block.x * columns};
    if (first.x >= out.rows || first.y >= out.cols) return;
    const int cols = lesser(columns, out.rows - first.x);
    const int rows = lesser(runs * run, out.cols - first.y);
    const auto at = [&](int y, int x) {
      return foldOf(load(in, top + first.y + lesser(y, rows + size - 2), left + first.x + x));
    };

    const SharedTile<Folded> ofRuns(runs + size / run, cols, shared.data(), {columns * int{sizeof(Folded)}});
    const int wholeRuns = size >= 3 * run ? size / run : 1;
    block.phase([&](int thread) {
      const int x = thread % columns;
      GPUPRIM_NO_UNROLL
      for (int i = thread / columns + 1; i < ofRuns.rows - 1 && x < cols && wholeRuns > 1; i += runs) {
        const auto values = makeArray<run>([&](int y) { return at(i * run + y, x); });
        Folded all = values[0];
        GPUPRIM_UNROLL
        for (int y = 1; y < run; ++y) all = all + values[y];
        ofRuns(i, x) = all;
      }
    });

    PerThread<Packet<Result, run>, threads> results{};
    block.phase([&](int thread) {
      const int x = thread % columns;
      const int index = thread / columns;
      if (x >= cols || index * run >= rows) return;
      const auto below = [&](int y) { return at(index * run + y, x); };
      const auto addRest = [&](Folded common) {
        common = foldRange<4>(common, 1, wholeRuns, [&](int i) { return ofRuns(index + i, x); });
        return foldRange<8>(common, wholeRuns * run, size, below);
      };
      results[thread] = rule.results(slide<run>(size, below, addRest), 0);
    });

    const SharedTile<Result> turned(cols, rows, shared.data(), {turned_pitch});
    block.phase([&](int thread) { turned.storePacket(thread % columns, thread / columns * run, results[thread]); });
    block.phase([&](int thread) {
      constexpr int length = lesser(run, store_length<largest_element_bytes<Dst>>);
      constexpr int per_row = runs * run / length;
      GPUPRIM_NO_UNROLL
      for (int i = thread; i < cols * per_row; i += threads) {
        const int x = i % per_row * length;
        if (x < rows)
          writeRun(out, first.x + i / per_row, first.y + x, turned.template loadPacket<length>(i / per_row, x));
      }
    });
  }

 private:
  GPUPRIM_HD Folded foldOf(const ValueOf<Src>& pixel) const {
    return [&]<int... I>(std::integer_sequence<int, I...>) {
      return Folded{{{weight(Rule::Long::of(channel<I>(pixel)))...}}};
    }(std::make_integer_sequence<int, channels>{});
  }
};

}  // namespace gpuprim::detail
