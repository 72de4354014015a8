#pragma once

#include <gpuprim/block/collect.hpp>
#include <gpuprim/grid/detail/integral_sums.hpp>

namespace gpuprim::detail {

/// The second launch: a block walks along one band. A small image needs no first launch, and has no `above`: the
/// threads that lie past its right edge help to sum the rows above the band.
template <class Policy, Pixel Sum, Readable Src, Images Dst>
struct IntegralTile {
  static constexpr int threads = Policy::threads;

  static constexpr int registers = OnlyMemory<Src, Dst> && sizeof(Sum) * Policy::band_rows <= 36 ? 128 : 0;
  using RowSums = Array<WrappingOf<Sum>, Policy::band_rows>;

  struct alignas(widest_access) Shared {
    Array<ColumnRun<Sum>, threads> sliceSums;
    /// For each row, the sum of each warp's columns, of all left of those, and of all chunks so far.
    Array<RowSums, threads / warp_size> ofWarps;
    Array<RowSums, threads / warp_size> leftOfWarps;
    Array<CarryOf<Sum>, Policy::band_rows> carries;
  };
  static_assert(sizeof(Shared) <= max_shared_bytes,
                "gpuprim: these sums need more than 64 KiB of shared memory; choose fewer threads");

  Src src;
  Dst dst;
  BandSums<Sum> above{{}, 0, 0};
  Segments<CarryOf<Sum>> segments{divideUp(int{dst.cols}, chunk_cols), std::int64_t{bandCount()} * countOf(dst)};

  static bool isSmall(int rows, int cols) {
    return cols == 0 || divideUp(rows, band_rows) - 1 <= threads / divideUp(cols, length) * slice_bands;
  }

  TileGrid grid() const { return {segments.count, bandCount(), countOf(dst)}; }
  int totalsPerSegment() const { return bandCount() * band_rows; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& in = itemOf(src, block.item);
    const auto& out = itemOf(dst, block.item);
    const int top = block.y * band_rows;
    const int begin = block.x * segments.steps * chunk_cols;
    const int end = begin + lesser(segments.steps * chunk_cols, out.cols - begin);
    PerThread<Inputs, threads> current;
    PerThread<Inputs, threads> next;
    PerThread<RowSums, threads> totals;
    block.phase([&](int thread) {
      next[thread] = load(in, block, begin + thread * length);
      if (above.count == 0 && block.y > 0) shared.sliceSums[thread] = sumSlice(in, block.y, thread);
      if (thread < band_rows) shared.carries[thread] = segments.before(block.item, block.x, top + thread);
    });
    // Only the two phases in the middle share anything, so the steps around them need no barrier.
    for (int left = begin; left < end; left += chunk_cols) {
      block.turns.template each<threads>([&](int thread) {
        const int x = left + thread * length;
        current[thread] = next[thread];
        if (above.count == 0 && block.y > 0 && x < in.cols)
          current[thread].above = addSlices(shared, in.cols, block.y, thread);
        // A load would queue behind this chunk's stores, so the next chunk's go first.
        if (left + chunk_cols < end) next[thread] = load(in, block, x + chunk_cols);
        totals[thread] = rowTotals(current[thread]);
      });
      scanWarps(block, totals, {}, AddEach{}, [&](int thread, const RowSums& before, const RowSums& through) {
        totals[thread] = before;
        if (thread % warp_size == warp_size - 1) shared.ofWarps[thread / warp_size] = through;
      });
      block.phase([&](int thread) {
        if (thread >= band_rows) return;
        scanRow(shared, thread);
        if (segments.onlyTotals) segments.totals[block.item](block.x, top + thread) = shared.carries[thread];
      });
      if (segments.onlyTotals) continue;
      block.turns.template each<threads>([&](int thread) {
        storeBand(out, top, left + thread * length, current[thread],
                  AddEach{}(shared.leftOfWarps[thread / warp_size], totals[thread]));
      });
    }
  }

 private:
  static constexpr int length = integral_thread_cols<Sum>;
  static constexpr int chunk_cols = threads * length;
  static constexpr int band_rows = Policy::band_rows;
  static constexpr int slice_bands = greater(27 / band_rows / int{sizeof(ValueOf<Src>)}, 1);

  using Entry = typename Stored<ItemOf<Dst>, Sum>::type;

  int bandCount() const { return greater(divideUp(int{src.rows}, band_rows), 1); }

  struct Inputs {
    LoadedBand<Sum, Src, band_rows> band;
    ColumnRun<Sum> above;
  };

  template <Source In>
  GPUPRIM_HD Inputs load(const In& in, TileIndex index, int x) const {
    if (x >= in.cols) return {};
    Inputs inputs{loadBands<Sum, 1, band_rows>(in, index.y * band_rows, x)[0], {}};
    if (above.count != 0) inputs.above = above[index.item].template loadPacket<1>(index.y, x / length)[0];
    return inputs;
  }

  /// A scan of the block would have each thread add up the warps for all rows.
  GPUPRIM_HD static void scanRow(Shared& shared, int row) {
    const auto ofWarps = makeArray<threads / warp_size>([&](int warp) { return shared.ofWarps[warp][row]; });
    const CarryOf<Sum> carry = shared.carries[row];
    WrappingOf<Sum> running{};
    GPUPRIM_UNROLL
    for (int warp = 0; warp < threads / warp_size; ++warp) {
      shared.leftOfWarps[warp][row] = sumOf(wrapTo<WrappingOf<Sum>>(carry), running);
      running = sumOf(running, ofWarps[warp]);
    }
    shared.carries[row] = sumOf(carry, wrapTo<CarryOf<Sum>>(running));
  }

  /// Slice s of the threads sums `slice_bands` of the first `bands` bands, from `s * slice_bands` on.
  template <Source In>
  GPUPRIM_HD static ColumnRun<Sum> sumSlice(const In& in, int bands, int thread) {
    const int runs = greater(divideUp(int{in.cols}, length), 1);
    const int slice = divideSmall(thread, runs);
    const int count = bands - slice * slice_bands;
    const auto loaded = loadBands<Sum, slice_bands, band_rows>(in, slice * slice_bands * band_rows,
                                                               (thread - slice * runs) * length, count);
    ColumnRun<Sum> sums{};
    GPUPRIM_UNROLL
    for (int i = 0; i < slice_bands; ++i) {
      if (i < count) sums = AddEach{}(sums, sumBand<Sum>(loaded[i]));
    }
    return sums;
  }

  GPUPRIM_HD static ColumnRun<Sum> addSlices(const Shared& shared, int cols, int bands, int run) {
    ColumnRun<Sum> sums{};
    for (int slice = 0; slice * slice_bands < bands; ++slice) {
      sums = AddEach{}(sums, shared.sliceSums[slice * divideUp(cols, length) + run]);
    }
    return sums;
  }

  /// For each row, the sum of the thread's columns from the top of the image down to it.
  GPUPRIM_HD static RowSums rowTotals(const Inputs& inputs) {
    RowSums totals{};
    ColumnRun<Sum> columns = inputs.above;
    GPUPRIM_UNROLL
    for (int r = 0; r < band_rows; ++r) {
      columns = addRow<Sum>(columns, inputs.band[r]);
      GPUPRIM_UNROLL
      for (int i = 0; i < length; ++i) totals[r] = sumOf(totals[r], columns[i]);
    }
    return totals;
  }

  /// An entry leaves out its own column. That is the table's column of zeros, and it keeps the stores aligned.
  template <Images Out>
  GPUPRIM_HD static void storeBand(const Out& out, int top, int x, const Inputs& inputs, const RowSums& before) {
    if (x >= out.cols) return;
    writeColumn<length>(out, x, out.cols, [&](const auto& write) {
      if (top == 0) write(0, Packet<Entry, length>{});
      ColumnRun<Sum> columns = inputs.above;
      GPUPRIM_UNROLL
      for (int r = 0; r < band_rows; ++r) {
        columns = addRow<Sum>(columns, inputs.band[r]);
        if (top + r + 1 < out.rows) write(top + r + 1, entriesOf(columns, before[r]));
      }
    });
  }

  GPUPRIM_HD static Packet<Entry, length> entriesOf(const ColumnRun<Sum>& columns, WrappingOf<Sum> running) {
    Packet<Entry, length> entries{};
    GPUPRIM_UNROLL
    for (int i = 0; i < length; ++i) {
      entries.set(i, wrapTo<Entry>(running));
      running = sumOf(running, columns[i]);
    }
    return entries;
  }
};

}  // namespace gpuprim::detail
