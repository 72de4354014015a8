#pragma once

#include <bit>
#include <cstdint>
#include <gpuprim/block/tile.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/resize.hpp>

namespace gpuprim::detail {

/// Makes a few rows of a run of columns: blends down the source into shared memory, and then across from there.
template <class Policy, Readable Src, ResizeMethod<ValueOf<Src>> Method, Images Dst>
class ResizeTile {
 public:
  static constexpr int threads = Policy::threads;
  using Shared = SharedBytes;

  ResizeTile(const ResizePtr<Src, Method>& resized, const Dst& dst)
      : src_(resized.inner), dst_(dst), resizer_(resized.resizer), tileCols_(chooseTileCols()) {}

  /// If not, each result is better made by itself.
  bool suits() const {
    // Interpolation skips columns, and a tile would read them all.
    const bool sparse = src_.cols / dst_.cols > std::int64_t{4} * resizer_.across.taps();
    const bool narrow = src_.cols <= most_columns / 4 && dst_.cols <= threads * store_run / 4;
    if constexpr (std::same_as<Method, Linear> && (InMemory<Src> || is_strided_batch<Src>)) {
      // No two results share a pixel, so a tile gains only by its aligned packets of narrow ones.
      const bool gains = has_narrow_elements<Src> && packetsAligned<load_length>(itemOf(src_, 0));
      if ((src_.cols + 1) / 2 >= dst_.cols && !gains) return false;
    }
    return tileCols_ > 0 && !resizer_.acrossFirst && !sparse && !narrow && !resizer_.needsDouble();
  }

  TileGrid grid() const {
    return {divideUp(int{dst_.cols}, tileCols_), divideUp(int{dst_.rows}, tile_rows), countOf(dst_)};
  }

  static int sharedBytes() { return shared_bytes; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const int top = block.y * tile_rows;
    const IndexRange outputs{block.x * tileCols_,
                             block.x * tileCols_ + lesser(tileCols_, dst.cols - block.x * tileCols_)};
    IndexRange inputs = inputsOf(resizer_.across, outputs.begin, outputs.end);
    inputs.begin = alignDown(inputs.begin, load_length);
    const Columns columns(tile_rows, most_columns, shared.data());

    block.phase([&](int thread) {
      Array<Taps, tile_rows> taps;
      GPUPRIM_UNROLL
      for (int row = 0; row < tile_rows; ++row) taps[row] = resizer_.down[lesser(top + row, dst.rows - 1)];
      const int x = inputs.begin + thread * load_length;
      if (x >= inputs.end) return;
      readColumn<load_length>(src, x, [&](auto runs) {
        if constexpr (runs.access == Access::single && has_narrow_elements<Src>) {
          // At an edge. Gathering a run there would take the most registers.
          GPUPRIM_NO_UNROLL
          for (int i = x; i < lesser(x + load_length, inputs.end); ++i) {
            blendDown(Singles{}, src, taps, i, columns.from(0, i - inputs.begin));
          }
        } else {
          blendDown(runs, src, taps, x, columns.from(0, x - inputs.begin));
        }
      });
    });
    block.phase([&](int thread) {
      // Unaligned packets do not pay where they would leave most threads idle.
      const bool inPackets = tileCols_ >= 2 * threads || packetsAligned<store_run>(dst);
      const int packetsEnd = inPackets ? alignDown(outputs.end, store_run) : outputs.begin;
      const int x = outputs.begin + thread * store_run;
      if (x < packetsEnd) blendAcross<store_run>(columns, inputs.begin, dst, top, x);
      GPUPRIM_NO_UNROLL
      for (int i = packetsEnd + thread; i < outputs.end; i += threads)
        blendAcross<1>(columns, inputs.begin, dst, top, i);
    });
  }

 private:
  using Value = ValueOf<Src>;
  using Real = SampleReal<Value>;
  using Sum = RealPixel<Value>;
  using Axis = typename Resizer<Value, Method>::Axis;
  using Taps = typename Axis::Taps;

  static constexpr int tile_rows = Policy::tile_rows;
  // A thread's sums of one row fill at most 16 registers.
  static constexpr int longest_run = static_cast<int>(std::bit_floor(64 / sizeof(Sum)));
  static constexpr int load_length = lesser(store_length<largest_element_bytes<Src>>, lesser(longest_run, 8));
  static constexpr int store_run = lesser(store_length<largest_element_bytes<Dst>>, lesser(longest_run, 4));
  static constexpr int most_columns = threads * load_length;

  /// The blended columns, each with its rows side by side. An odd stride, and a gap after every 32 columns, spread
  /// threads over the banks, however many columns apart they are.
  struct ByColumn {
    GPUPRIM_HD constexpr int operator()(int y, int x) const {
      constexpr int stride = tile_rows * channel_count<Sum> | 1;
      return ((x + (x >> 5)) * stride + y * channel_count<Sum>)*int{sizeof(Real)};
    }
  };
  /// Unlike CUDA's vectors, this has the alignment of a channel.
  using Cell = std::conditional_t<Scalar<Sum>, Real, Vec<Real, channel_count<Sum>>>;
  using Columns = SharedTile<Cell, ByColumn>;

  static constexpr int shared_bytes = ByColumn{}(0, most_columns);
  static_assert(shared_bytes <= max_shared_bytes,
                "gpuprim: the tile needs more than 64 KiB of shared memory; choose fewer threads or tile_rows");

  /// Equal tiles, as wide as one packet per thread allows in both phases; 0 if not even one packet of results fits.
  int chooseTileCols() const {
    const std::int64_t spare = std::int64_t{most_columns} - (load_length - 1) - resizer_.across.taps();
    const auto fitting = spare < 0 ? 0 : static_cast<std::int64_t>(static_cast<double>(spare) / resizer_.step) + 1;
    const int widest = alignDown(static_cast<int>(lesser<std::int64_t>(fitting, threads * store_run)), store_run);
    return widest == 0 ? 0 : alignUp(divideUp(int{dst_.cols}, divideUp(int{dst_.cols}, widest)), store_run);
  }

  /// Calls `work(size, first)` for the taps in order. Most ratios need one batch, whose loads are in flight together.
  /// Unaligned loads take more registers, so their batches are short.
  template <bool Long = true, class Work>
  GPUPRIM_HD static void forEachBatch(const Axis& axis, const Work& work) {
    if constexpr (std::same_as<Method, Area>) {
      if constexpr (Long) {
        if (axis.taps() == 3 || axis.taps() == 4) return work(std::integral_constant<int, 4>{}, 0);
      }
      int first = 0;
      GPUPRIM_NO_UNROLL
      do {  // tested last, which spares the GPU a branch
        work(std::integral_constant<int, 2>{}, first);
        first += 2;
      } while (first < axis.taps());
    } else {
      work(std::integral_constant<int, Axis::batch>{}, 0);
    }
  }

  template <int N, Access A, Source In>
  GPUPRIM_HD void blendDown(Runs<N, A> runs, const In& src, const Array<Taps, tile_rows>& taps, int x,
                            const Columns& columns) const {
    Array<Array<Blend<Value>, N>, tile_rows> blends;
    forEachBatch<A == Access::aligned>(resizer_.down, [&](auto size, int first) {
      constexpr int batch = decltype(size)::value;
      const auto loaded = loadAll<tile_rows * batch>(
          [&](int i) { return runs.load(src, taps[i / batch].index(first + i % batch), x); });
      GPUPRIM_UNROLL
      for (int i = 0; i < tile_rows * batch; ++i) {
        const Real weight = taps[i / batch].weight(first + i % batch);
        const Packet<Sum, N> pixels = castPacket<Sum>(loaded[i]);
        GPUPRIM_UNROLL
        for (int j = 0; j < N; ++j) blends[i / batch][j].add(weight, pixels[j]);
      }
    });
    GPUPRIM_UNROLL
    for (int i = 0; i < tile_rows * N; ++i) columns(i / N, i % N) = saturate_cast<Cell>(blends[i / N][i % N].sum());
  }

  template <int N, Images Out>
  GPUPRIM_HD void blendAcross(const Columns& columns, int left, const Out& dst, int top, int x) const {
    Array<Array<Blend<Value>, N>, tile_rows> blends;
    GPUPRIM_UNROLL
    for (int j = 0; j < N; ++j) {
      const Taps taps = resizer_.across[x + j];
      forEachBatch(resizer_.across, [&](auto size, int first) {
        GPUPRIM_UNROLL
        for (int i = 0; i < size.value * tile_rows; ++i) {
          const int tap = first + i / tile_rows;
          blends[i % tile_rows][j].add(taps.weight(tap),
                                       saturate_cast<Sum>(columns(i % tile_rows, taps.index(tap) - left)));
        }
      });
    }
    writeColumn<N>(dst, x, x + N, [&](const auto& write) {
      GPUPRIM_UNROLL
      for (int row = 0; row < tile_rows; ++row) {
        const auto results = makePacket<N>([&](int j) { return resizer_.finish(blends[row][j].sum()); });
        if (top + row < dst.rows) write(top + row, results);
      }
    });
  }

  Src src_;
  Dst dst_;
  Resizer<Value, Method> resizer_;
  int tileCols_;
};

}  // namespace gpuprim::detail
