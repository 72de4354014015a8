// An integral image by bands of rows. Each band starts from the column sums of all rows above it, so bands are
// independent, and the order of every sum is fixed.
#pragma once

#include <gpuprim/block/collect.hpp>
#include <gpuprim/block/runs.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/functional/detail/accumulators.hpp>
#include <gpuprim/ptr2d/batch.hpp>

namespace gpuprim::detail {

/// The neighbouring columns that one thread sums. Longer runs of wide sums would reach memory in parts of sectors.
template <Pixel Sum>
inline constexpr int integral_thread_cols = sizeof(Sum) % 8 == 0 ? 2 : 4;

/// Integer sums are unsigned, so that they wrap.
template <Pixel Sum>
using WrappingOf =
    MakeVec<typename std::conditional_t<std::integral<ChannelOf<Sum>>, std::make_unsigned<ChannelOf<Sum>>,
                                        std::type_identity<ChannelOf<Sum>>>::type,
            channel_count<Sum>>;

/// As saturate_cast, except that an integer result is taken modulo its range.
template <Pixel To, Pixel From>
GPUPRIM_HD To wrapTo(const From& value) {
  if constexpr (std::integral<ChannelOf<To>> && std::integral<ChannelOf<From>>) {
    return mapChannelsTo<To>([](auto channel) { return static_cast<ChannelOf<To>>(channel); }, value);
  } else if constexpr (std::integral<ChannelOf<To>>) {
    return wrapTo<To>(saturate_cast<MakeVec<long long, channel_count<To>>>(value));
  } else {
    return saturate_cast<To>(value);
  }
}

/// What carries a sum of floats along a whole row or column, where it would lose digits at each step.
template <Pixel Sum>
using CarryOf =
    std::conditional_t<std::same_as<ChannelOf<Sum>, float>, MakeVec<double, channel_count<Sum>>, WrappingOf<Sum>>;

struct AddEach {
  template <Pixel T, int N>
  GPUPRIM_HD Array<T, N> operator()(Array<T, N> a, const Array<T, N>& b) const {
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) a[i] = sumOf(a[i], b[i]);
    return a;
  }
};

template <Pixel Sum>
using ColumnRun = Array<WrappingOf<Sum>, integral_thread_cols<Sum>>;

template <Pixel Sum, Pixel T>
GPUPRIM_HD ColumnRun<Sum> addRow(ColumnRun<Sum> sums, const Packet<T, integral_thread_cols<Sum>>& row) {
  GPUPRIM_UNROLL
  for (int i = 0; i < integral_thread_cols<Sum>; ++i) sums[i] = sumOf(sums[i], wrapTo<WrappingOf<Sum>>(row[i]));
  return sums;
}

/// A thread's columns in the rows of one band.
template <Pixel Sum, Readable Src, int Rows>
using LoadedBand = Array<Packet<ValueOf<Src>, integral_thread_cols<Sum>>, Rows>;

/// Loads `count` bands, of at most Bands, from (top, x) down. A position past the image's edge repeats one inside: it
/// only reaches sums that are past the table's edge, and a branch would make the loads wait for each other.
template <Pixel Sum, int Bands, int Rows, Source In>
GPUPRIM_HD Array<LoadedBand<Sum, In, Rows>, Bands> loadBands(const In& image, int top, int x, int count = Bands) {
  Array<LoadedBand<Sum, In, Rows>, Bands> loaded{};
  if (x >= image.cols || top >= image.rows) return loaded;
  readColumn<integral_thread_cols<Sum>, false>(image, x, [&](auto runs) {
    GPUPRIM_UNROLL
    for (int i = 0; i < Bands * Rows; ++i) {
      if (i / Rows < count) loaded[i / Rows][i % Rows] = runs.load(image, lesser(top + i, image.rows - 1), x);
    }
  });
  issueLoads();
  return loaded;
}

template <Pixel Sum, class Row, int Rows>
GPUPRIM_HD ColumnRun<Sum> sumBand(const Array<Row, Rows>& band) {
  ColumnRun<Sum> sums{};
  GPUPRIM_UNROLL
  for (int r = 0; r < Rows; ++r) sums = addRow<Sum>(sums, band[r]);
  return sums;
}

/// For each image, a row for each band and a ColumnRun for each thread.
template <Pixel Sum>
using BandSums = BatchPtr<PtrStepSz<ColumnRun<Sum>>>;

/// The first launch: for each band, the sums of the columns above it. A block walks down a strip of the image, and
/// slices of its threads take neighbouring bands.
template <int BandRows, Pixel Sum, Readable Src>
struct BandSumTile {
  static constexpr bool precedes_small_launch = true;
  static constexpr int lanes = 8;
  static constexpr int groups = sizeof(Sum) <= 16 ? 8 : 2;
  static constexpr int group_slices = 8;
  static constexpr int slices = groups * group_slices;
  static constexpr int threads = lanes * slices;

  struct alignas(widest_access) Shared {
    Array<ColumnRun<Sum>, threads> aboveInGroup;
    Array<ColumnRun<Sum>, lanes * groups> groupSums;
  };

  Src src;
  BandSums<Sum> above;

  TileGrid grid() const { return {divideUp(above.cols, lanes), 1, above.count}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& image = itemOf(src, block.item);
    const int sliceBands = lesser(divideUp(above.rows, slices), most_bands);
    PerThread<Array<ColumnRun<Sum>, most_bands>, threads> aboveInSlice;
    PerThread<Carries, threads> aboveRound{};
    for (int first = 0; first < above.rows; first += slices * sliceBands) {
      const auto runOf = [&](int thread) { return block.x * lanes + thread % lanes; };
      const auto bandOf = [&](int thread) { return first + thread / lanes * sliceBands; };
      block.phase([&](int thread) {
        const auto loaded = loadBands<Sum, most_bands, BandRows>(image, bandOf(thread) * BandRows,
                                                                 runOf(thread) * integral_thread_cols<Sum>, sliceBands);
        ColumnRun<Sum> running{};
        GPUPRIM_UNROLL
        for (int i = 0; i < most_bands; ++i) {
          aboveInSlice[thread][i] = running;
          if (i < sliceBands) running = AddEach{}(running, sumBand<Sum>(loaded[i]));
        }
        shared.aboveInGroup[thread] = running;
      });
      block.phase([&](int thread) { scanGroup(shared, thread); });
      block.phase([&](int thread) {
        const ColumnRun<Sum> aboveSlice = addGroupsAbove(shared, thread, aboveRound[thread]);
        GPUPRIM_UNROLL
        for (int i = 0; i < most_bands; ++i) {
          if (i >= sliceBands || bandOf(thread) + i >= above.rows || runOf(thread) >= above.cols) break;
          above[block.item].storePacket(bandOf(thread) + i, runOf(thread), makePacket<1>([&](int /*i*/) {
                                          return AddEach{}(aboveSlice, aboveInSlice[thread][i]);
                                        }));
        }
      });
    }
  }

 private:
  using Carries = Array<CarryOf<Sum>, integral_thread_cols<Sum>>;

  /// As many as keep some 48 registers of loads in flight.
  static constexpr int most_bands = clamp(48 / BandRows / int{sizeof(ValueOf<Src>)}, 1,
                                          sizeof(Sum) <= 4    ? 5
                                          : sizeof(Sum) <= 12 ? 2
                                                              : 1);

  /// Replaces the sums of a group's slices by those of the slices above them.
  GPUPRIM_HD static void scanGroup(Shared& shared, int thread) {
    if (thread >= lanes * groups) return;
    ColumnRun<Sum> running{};
    GPUPRIM_UNROLL
    for (int slice = 0; slice < group_slices; ++slice) {
      ColumnRun<Sum>& entry = shared.aboveInGroup[(thread / lanes * group_slices + slice) * lanes + thread % lanes];
      const ColumnRun<Sum> own = entry;
      entry = running;
      running = AddEach{}(running, own);
    }
    shared.groupSums[thread] = running;
  }

  /// The sums above a thread's slice. Adds all groups to `carries`.
  GPUPRIM_HD static ColumnRun<Sum> addGroupsAbove(const Shared& shared, int thread, Carries& carries) {
    ColumnRun<Sum> running{};
    ColumnRun<Sum> aboveGroup{};
    GPUPRIM_UNROLL
    for (int group = 0; group < groups; ++group) {
      running = AddEach{}(running, shared.groupSums[group * lanes + thread % lanes]);
      if (group < thread / (lanes * group_slices)) aboveGroup = running;
    }
    ColumnRun<Sum> aboveSlice = AddEach{}(aboveGroup, shared.aboveInGroup[thread]);
    GPUPRIM_UNROLL
    for (int i = 0; i < integral_thread_cols<Sum>; ++i) {
      aboveSlice[i] = sumOf(aboveSlice[i], wrapTo<WrappingOf<Sum>>(carries[i]));
      carries[i] = sumOf(carries[i], wrapTo<CarryOf<Sum>>(running[i]));
    }
    return aboveSlice;
  }
};

/// The second launch: a block walks along one band. A small image needs no first launch, and has no `above`: the
/// threads that lie past its right edge help to sum the rows above the band.
template <class Policy, Pixel Sum, Readable Src, Images Dst>
struct IntegralTile {
  static constexpr int threads = Policy::threads;

  static constexpr int registers = OnlyMemory<Src, Dst> && sizeof(Sum) * Policy::band_rows <= 36 ? 128 : 0;
  using RowSums = Array<WrappingOf<Sum>, Policy::band_rows>;

  struct alignas(widest_access) Shared {
    Array<ColumnRun<Sum>, threads> sliceSums;
    /// For each row, the sum of the chunks before this one.
    RowSums leftOfChunk;
    RowSums lastChunk;
    Array<CarryOf<Sum>, Policy::band_rows> carries;
    CollectStorage<RowSums, threads> scan;
  };
  static_assert(sizeof(Shared) <= max_shared_bytes,
                "gpuprim: these sums need more than 64 KiB of shared memory; choose fewer threads");

  Src src;
  Dst dst;
  BandSums<Sum> above;

  static bool isSmall(int rows, int cols) {
    return cols == 0 || divideUp(rows, band_rows) - 1 <= threads / divideUp(cols, length) * slice_bands;
  }

  TileGrid grid() const { return {1, greater(divideUp(int{src.rows}, band_rows), 1), countOf(dst)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& in = itemOf(src, block.item);
    const auto& out = itemOf(dst, block.item);
    const int top = block.y * band_rows;
    PerThread<Inputs, threads> current;
    PerThread<Inputs, threads> next;
    PerThread<RowSums, threads> totals;
    block.phase([&](int thread) {
      next[thread] = load(in, block, thread * length);
      if (above.count == 0 && block.y > 0) shared.sliceSums[thread] = sumSlice(in, block.y, thread);
    });
    for (int left = 0; left < out.cols; left += chunk_cols) {
      block.phase([&](int thread) {
        const int x = left + thread * length;
        current[thread] = next[thread];
        if (above.count == 0 && block.y > 0 && x < in.cols)
          current[thread].above = addSlices(shared, in.cols, block.y, thread);
        // A load would queue behind this chunk's stores, so the next chunk's go first.
        next[thread] = load(in, block, x + chunk_cols);
        totals[thread] = rowTotals(current[thread]);
        if (thread < band_rows) carry(shared, thread, left == 0);
      });
      scanBlock(block, shared.scan, totals, {}, AddEach{}, [&](int thread, const RowSums& before, const RowSums& all) {
        storeBand(out, top, left + thread * length, current[thread], AddEach{}(shared.leftOfChunk, before));
        if (thread == 0) shared.lastChunk = all;
      });
    }
  }

 private:
  static constexpr int length = integral_thread_cols<Sum>;
  static constexpr int chunk_cols = threads * length;
  static constexpr int band_rows = Policy::band_rows;
  static constexpr int slice_bands = greater(27 / band_rows / int{sizeof(ValueOf<Src>)}, 1);

  using Entry = typename Stored<ItemOf<Dst>, Sum>::type;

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

  GPUPRIM_HD static void carry(Shared& shared, int row, bool first) {
    CarryOf<Sum>& sum = shared.carries[row];
    sum = first ? CarryOf<Sum>{} : sumOf(sum, wrapTo<CarryOf<Sum>>(shared.lastChunk[row]));
    shared.leftOfChunk[row] = wrapTo<WrappingOf<Sum>>(sum);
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
