#pragma once

#include <gpuprim/block/tile.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/ptr2d/resize.hpp>

namespace gpuprim::detail {

/// Makes a few rows of an antialiased resize, with a thread for each column. The block blends the source down into
/// shared memory, and then across from there, in as many strips as the ratio calls for.
template <class Policy, Readable Src, class Method, Images Dst>
class AntialiasTile {
  using Value = ValueOf<Src>;
  using Real = SampleReal<Value>;
  using Sum = RealPixel<Value>;
  using Span = typename Resizer<Value, Method>::Axis::Span;

  static constexpr int tile_rows = Policy::tile_rows;
  static constexpr int run =
      lesser(store_length<largest_element_bytes<Src>>, clamp(static_cast<int>(std::bit_floor(48 / sizeof(Sum))), 1, 4));
  static constexpr int strip_cols = Policy::threads * run;
  static constexpr int weighted_rows = divideUp(int{Policy::threads}, tile_rows);

  /// One for each row of the tile.
  template <class T>
  struct alignas(accessWidth(sizeof(T) * tile_rows)) ForRows : Array<T, tile_rows> {};
  using Blends = ForRows<Blend<Value>>;

 public:
  static constexpr int threads = Policy::threads;
  static constexpr int registers = OnlyMemory<Src> && sizeof(Blends) * run <= 96 ? 64 : 0;

  struct Shared {
    Array<Span, tile_rows> rowSpans;
    IndexRange inputs;
    ForRows<Real> heights;
    // These start at whole words, or a widened load would touch what another thread writes meanwhile.
    alignas(widest_access) Array<ForRows<Real>, weighted_rows> weights;
    /// A gap after each run spreads threads over the banks.
    alignas(widest_access) Array<ForRows<Sum>, strip_cols + (run > 1 ? threads : 0)> columns;

    GPUPRIM_HD ForRows<Sum>& column(int x) {
      return columns[run > 1 ? x + static_cast<int>(static_cast<unsigned>(x) / run) : x];
    }
  };
  static_assert(sizeof(Shared) <= max_shared_bytes,
                "gpuprim: the tile needs more than 64 KiB of shared memory; choose fewer threads or tile_rows");

  AntialiasTile(const ResizePtr<Src, Method>& resized, const Dst& dst) : resized_(resized), dst_(dst) {
    // One strip should do. The items of a ragged batch may be much smaller than it states.
    const auto& across = resized.resizer.across;
    const double fitting = Ragged<Src> ? threads : (strip_cols - run - across.taps()) / across.ratio() + 1;
    const int widest = static_cast<int>(clamp<double>(fitting, 1, threads));
    tileCols_ = divideUp(int{dst.cols}, divideUp(int{dst.cols}, widest));
  }

  TileGrid grid() const {
    return {divideUp(int{dst_.cols}, tileCols_), divideUp(int{dst_.rows}, tile_rows), countOf(dst_)};
  }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& item = itemAt(resized_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const int top = block.y * tile_rows;
    const int left = block.x * tileCols_;
    const int cols = lesser(tileCols_, dst.cols - left);

    PerThread<Result, threads> results;
    block.phase([&](int thread) {
      const Span span = item.resizer.across[left + lesser(thread, cols - 1)];
      results[thread] = {span};
      if (thread == 0) shared.inputs.begin = alignDown(span.begin, run);
      if (thread == cols - 1) shared.inputs.end = span.end;
      for (int row = thread; row < tile_rows; row += threads) {
        shared.rowSpans[row] = item.resizer.down[lesser(top + row, dst.rows - 1)];
      }
    });
    const IndexRange inputs = shared.inputs;
    GPUPRIM_NO_UNROLL
    for (int begin = inputs.begin; begin < inputs.end; begin += strip_cols) {
      const IndexRange strip{begin, lesser(begin + strip_cols, inputs.end)};
      blendDown(block, shared, item.inner, strip);
      block.phase([&](int thread) {
        if (thread < cols) blendAcross(shared, strip, results[thread]);
      });
    }
    block.phase([&](int thread) {
      const Result& result = results[thread];
      GPUPRIM_UNROLL
      for (int row = 0; row < tile_rows; ++row) {
        if (thread >= cols || top + row >= dst.rows) return;
        store(dst, top + row, left + thread, normalized(result.blends[row].sum(), shared.heights[row], result.width));
      }
    });
  }

 private:
  struct Result {
    Span span;
    Real width = 0;
    Blends blends{};
  };

  using Run = Array<Blends, run>;

  template <Source In>
  GPUPRIM_HD static void blendDown(const ThreadBlock<threads>& block, Shared& shared, const In& src, IndexRange strip) {
    PerThread<Run, threads> runs{};
    const int bottom = shared.rowSpans[tile_rows - 1].end;
    GPUPRIM_NO_UNROLL
    for (int top = shared.rowSpans[0].begin; top < bottom; top += weighted_rows) {
      block.phase([&](int thread) {
        prefetchRows(src, {strip.begin, top, strip.end - strip.begin, lesser(bottom - top, weighted_rows)}, thread);
        for (int i = thread; i < weighted_rows * tile_rows; i += threads) {
          const Span span = shared.rowSpans[i % tile_rows];
          const int y = top + i / tile_rows;
          shared.weights[i / tile_rows][i % tile_rows] = y >= span.begin && y < span.end ? span.weightOf(y) : 0;
        }
      });
      block.phase([&](int thread) {
        const int rows = lesser(bottom - top, weighted_rows);
        // The last threads are the likeliest to have no columns.
        for (int row = threads - 1 - thread; row < tile_rows; row += threads) {
          Real height = top == shared.rowSpans[0].begin ? 0 : shared.heights[row];
          for (int i = 0; i < rows; ++i) height += shared.weights[i][row];
          shared.heights[row] = height;
        }
        const int x = strip.begin + thread * run;
        if (x >= strip.end) return;
        Run& own = runs[thread];
        readColumn<run>(src, x, [&](auto way) {
          forEachLoaded<(way.access == Access::aligned || run == 1 ? 3 : 2)>(
              0, 1, rows, [&](int i) { return way.load(src, top + i, x); },
              [&](int i, const auto& pixels) { add(own, shared.weights[i], castPacket<Sum>(pixels)); });
        });
        if (top + weighted_rows < bottom) return;
        GPUPRIM_UNROLL
        for (int i = 0; i < run; ++i) {
          shared.column(thread * run + i) = {makeArray<tile_rows>([&](int row) { return own[i][row].sum(); })};
        }
      });
    }
  }

  /// Registers hold only a few rows, so the others wait in the cache.
  template <Source In>
  GPUPRIM_HD static void prefetchRows([[maybe_unused]] const In& src, [[maybe_unused]] Rect rect,
                                      [[maybe_unused]] int thread) {
    if constexpr (Pitched<In>) {
      constexpr int per_line = greater(128 / int{sizeof(Value)}, 1);
      constexpr int lines = divideUp(strip_cols, per_line);
      GPUPRIM_NO_UNROLL
      for (int i = thread; i < lines * rect.height; i += threads) {
        const int x = i % lines * per_line;
        if (x < rect.width) prefetch(&src.pitchedMemory()(rect.y + i / lines, rect.x + x));
      }
    }
  }

  GPUPRIM_HD static void add(Run& own, ForRows<Real> weights, const Packet<Sum, run>& pixels) {
    GPUPRIM_UNROLL
    for (int row = 0; row < tile_rows; ++row) {
      if (weights[row] == 0) continue;
      GPUPRIM_UNROLL
      for (int i = 0; i < run; ++i) own[i][row].add(weights[row], pixels[i]);
    }
  }

  GPUPRIM_HD static void blendAcross(Shared& shared, IndexRange strip, Result& result) {
    const int end = lesser(result.span.end, strip.end);
    GPUPRIM_NO_UNROLL
    for (int x = greater(result.span.begin, strip.begin); x < end; ++x) {
      const Real weight = result.span.weightOf(x);
      const ForRows<Sum> column = shared.column(x - strip.begin);
      result.width += weight;
      GPUPRIM_UNROLL
      for (int row = 0; row < tile_rows; ++row) result.blends[row].add(weight, column[row]);
    }
  }

  ResizePtr<Src, Method> resized_;
  Dst dst_;
  int tileCols_;
};

}  // namespace gpuprim::detail
