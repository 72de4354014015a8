#pragma once

#include <bit>
#include <cstdint>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/edges.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/resize.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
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
      // No two results share a pixel, so a tile gains only by its aligned packets.
      if (src_.cols / 2 >= dst_.cols && !packetsAligned<load_length>(itemOf(src_, 0))) return false;
    }
    return tileCols_ > 0 && !sparse && !narrow && !resizer_.needsDouble();
  }

  TileGrid grid() const {
    return {divideUp(int{dst_.cols}, tileCols_), divideUp(int{dst_.rows}, tile_rows), countOf(dst_)};
  }

  static int sharedBytes() { return shared_bytes; }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& shared) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const int top = block.y * tile_rows;
    const IndexRange outputs{block.x * tileCols_,
                             block.x * tileCols_ + lesser(tileCols_, dst.cols - block.x * tileCols_)};
    IndexRange inputs = inputsOf(resizer_.across, outputs.begin, outputs.end);
    inputs.begin = alignDown(inputs.begin, load_length);
    const Columns columns{reinterpret_cast<Real*>(shared.data()), inputs.begin};

    block.phase([&](int thread) {
      Array<Taps, tile_rows> taps;
      GPUPRIM_UNROLL
      for (int row = 0; row < tile_rows; ++row) taps[row] = resizer_.down[lesser(top + row, dst.rows - 1)];
      const int x = inputs.begin + thread * load_length;
      if (x >= inputs.end) return;
      if (hasPacketAt<load_length>(src, x)) {
        if (packetsAligned<load_length>(src)) return blendDown<load_length, Aligned::yes>(src, taps, x, columns);
        if constexpr (load_length > 1) return blendDown<load_length, Aligned::no>(src, taps, x, columns);
      }
      GPUPRIM_NO_UNROLL
      for (int i = x; i < lesser(x + load_length, inputs.end); ++i) blendDown<1, Aligned::no>(src, taps, i, columns);
    });
    block.phase([&](int thread) {
      // Unaligned packets do not pay where they would leave most threads idle.
      const bool inPackets = tileCols_ >= 2 * threads || packetsAligned<store_run>(dst);
      const int packetsEnd = inPackets ? alignDown(outputs.end, store_run) : outputs.begin;
      const int x = outputs.begin + thread * store_run;
      if (x < packetsEnd) blendAcross<store_run>(columns, dst, top, x);
      GPUPRIM_NO_UNROLL
      for (int i = packetsEnd + thread; i < outputs.end; i += threads) blendAcross<1>(columns, dst, top, i);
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
  struct Columns {
    // Unlike CUDA's vectors, this has the alignment of a channel.
    using Cell = std::conditional_t<Scalar<Sum>, Real, Vec<Real, channel_count<Sum>>>;
    static constexpr int stride = tile_rows * channel_count<Sum> | 1;
    static constexpr int banks = 32;

    Real* data;
    int left;

    /// Row `row` of column `x + i`, which must lie in the same packet as `x`.
    GPUPRIM_HD Cell& operator()(int row, int x, int i = 0) const {
      const auto column = static_cast<unsigned>(x - left);
      return reinterpret_cast<Cell*>(data + (column + column / banks) * stride + i * stride)[row];
    }
  };

  static constexpr int shared_bytes =
      (most_columns + most_columns / Columns::banks) * Columns::stride * int{sizeof(Real)};
  static_assert(shared_bytes <= max_shared_bytes,
                "gpuprim: the tile needs more than 64 KiB of shared memory; choose fewer threads or tile_rows");

  /// Equal tiles, as wide as one packet per thread allows in both phases; 0 if not even one packet of results fits.
  int chooseTileCols() const {
    const std::int64_t spare = std::int64_t{most_columns} - (load_length - 1) - resizer_.across.taps();
    const std::int64_t fitting = spare < 0 ? 0 : spare * dst_.cols / src_.cols + 1;
    const int widest = alignDown(static_cast<int>(lesser<std::int64_t>(fitting, threads * store_run)), store_run);
    return widest == 0 ? 0 : alignUp(divideUp(int{dst_.cols}, divideUp(int{dst_.cols}, widest)), store_run);
  }

  /// Calls `work(size, first)` for the taps in order. Most ratios need one batch, whose loads are in flight together.
  /// Unaligned loads take more registers, so their batches are short.
  template <Aligned A = Aligned::yes, class Work>
  GPUPRIM_HD static void forEachBatch(const Axis& axis, const Work& work) {
    if constexpr (std::same_as<Method, Area>) {
      if constexpr (A == Aligned::yes) {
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

  template <int N, Aligned A, Source In>
  GPUPRIM_HD void blendDown(const In& src, const Array<Taps, tile_rows>& taps, int x, Columns columns) const {
    Array<Array<Blend<Value>, N>, tile_rows> blends;
    forEachBatch<A>(resizer_.down, [&](auto size, int first) {
      constexpr int batch = decltype(size)::value;
      Array<Packet<Value, N>, tile_rows * batch> loaded;
      GPUPRIM_UNROLL
      for (int i = 0; i < tile_rows * batch; ++i)
        loaded[i] = loadRun<N, A>(src, taps[i / batch].index(first + i % batch), x);
      issueLoads();
      GPUPRIM_UNROLL
      for (int i = 0; i < tile_rows * batch; ++i) {
        const Real weight = taps[i / batch].weight(first + i % batch);
        const Packet<Sum, N> pixels = castPacket<Sum>(loaded[i]);
        GPUPRIM_UNROLL
        for (int j = 0; j < N; ++j) blends[i / batch][j].add(weight, pixels[j]);
      }
    });
    GPUPRIM_UNROLL
    for (int i = 0; i < tile_rows * N; ++i) {
      columns(i / N, x, i % N) = saturate_cast<typename Columns::Cell>(blends[i / N][i % N].sum());
    }
  }

  template <int N, Images Out>
  GPUPRIM_HD void blendAcross(Columns columns, const Out& dst, int top, int x) const {
    Array<Array<Blend<Value>, N>, tile_rows> blends;
    GPUPRIM_UNROLL
    for (int j = 0; j < N; ++j) {
      const Taps taps = resizer_.across[x + j];
      forEachBatch(resizer_.across, [&](auto size, int first) {
        GPUPRIM_UNROLL
        for (int i = 0; i < size.value * tile_rows; ++i) {
          const int tap = first + i / tile_rows;
          blends[i % tile_rows][j].add(taps.weight(tap), saturate_cast<Sum>(columns(i % tile_rows, taps.index(tap))));
        }
      });
    }
    const auto storeRows = [&](auto aligned) {
      GPUPRIM_UNROLL
      for (int row = 0; row < tile_rows; ++row) {
        const auto results = makePacket<N>([&](int j) { return resizer_.finish(blends[row][j].sum()); });
        if (top + row < dst.rows) storePacket<aligned.value>(dst, top + row, x, results);
      }
    };
    if constexpr (N > 1) {
      if (packetsAligned<N>(dst)) return storeRows(std::integral_constant<Aligned, Aligned::yes>{});
    }
    storeRows(std::integral_constant<Aligned, Aligned::no>{});
  }

  Src src_;
  Dst dst_;
  Resizer<Value, Method> resizer_;
  int tileCols_;
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
