// An integral image by bands of rows. Each band starts from the column sums of all rows above it, so bands are
// independent, and the order of every sum is fixed.
#pragma once

#include <gpuprim/core/collectives.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/functional/detail/accumulators.hpp>
#include <gpuprim/ptr2d/batch.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

/// The neighbouring columns that one thread sums.
inline constexpr int integral_thread_cols = 4;

/// Integer sums are unsigned, so that they wrap.
template <Pixel Sum>
using WrappingOf =
    MakeVec<typename std::conditional_t<std::integral<ChannelOf<Sum>>, std::make_unsigned<ChannelOf<Sum>>,
                                        std::type_identity<ChannelOf<Sum>>>::type,
            channel_count<Sum>>;

/// As saturate_cast, except that one integer converts to another modulo its range.
template <Pixel To, Pixel From>
GPUPRIM_HD To wrapTo(const From& value) {
  if constexpr (std::integral<ChannelOf<To>> && std::integral<ChannelOf<From>>) {
    return mapChannelsTo<To>([](auto channel) { return static_cast<ChannelOf<To>>(channel); }, value);
  } else {
    return saturate_cast<To>(value);
  }
}

struct AddEach {
  template <Pixel T, int N>
  GPUPRIM_HD Array<T, N> operator()(Array<T, N> a, const Array<T, N>& b) const {
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) a[i] = sumOf(a[i], b[i]);
    return a;
  }
};

template <Pixel Sum>
using ColumnRun = Array<WrappingOf<Sum>, integral_thread_cols>;

/// Rows rows of a thread's columns from (y, x), as sums. What lies below `bottom` or right of the image is zero.
template <Pixel Sum, int Rows, Source In>
GPUPRIM_HD Array<ColumnRun<Sum>, Rows> loadAddends(const In& image, int y, int x, int bottom) {
  constexpr int length = integral_thread_cols;
  Array<ColumnRun<Sum>, Rows> addends{};
  if (x >= image.cols || y >= bottom) return addends;
  // Positions outside load one inside, because a branch would make the loads wait for each other.
  Array<Packet<ValueOf<In>, length>, Rows> loaded;
  if (x + length <= image.cols && packetsAligned<length>(image)) {
    GPUPRIM_UNROLL
    for (int r = 0; r < Rows; ++r) loaded[r] = loadPacket<length>(image, lesser(y + r, bottom - 1), x);
  } else {
    GPUPRIM_UNROLL
    for (int r = 0; r < Rows; ++r) {
      loaded[r] =
          makePacket<length>([&](int i) { return image(lesser(y + r, bottom - 1), lesser(x + i, image.cols - 1)); });
    }
  }
  GPUPRIM_UNROLL
  for (int i = 0; i < Rows * length; ++i) {
    const auto addend = wrapTo<WrappingOf<Sum>>(wrapTo<Sum>(loaded[i / length][i % length]));
    if (y + i / length < bottom && x + i % length < image.cols) addends[i / length][i % length] = addend;
  }
  return addends;
}

/// The sums of a thread's columns over the rows from `top` up to `bottom`.
template <Pixel Sum, int InFlight, Source In>
GPUPRIM_HD ColumnRun<Sum> sumColumns(const In& image, int x, int top, int bottom) {
  ColumnRun<Sum> sums{};
  GPUPRIM_NO_UNROLL
  for (int y = top; y < bottom; y += InFlight) {
    const auto addends = loadAddends<Sum, InFlight>(image, y, x, bottom);
    GPUPRIM_UNROLL
    for (int r = 0; r < InFlight; ++r) sums = AddEach{}(sums, addends[r]);
  }
  return sums;
}

/// For each image, a row for each band and a ColumnRun for each thread.
template <Pixel Sum>
using BandSums = BatchPtr<PtrStepSz<ColumnRun<Sum>>>;

template <Pixel Sum>
GPUPRIM_HD ColumnRun<Sum> loadRunOfSums(const PtrStepSz<ColumnRun<Sum>>& sums, int band, int run) {
  return sums.template loadPacket<1>(band, run)[0];
}

template <Pixel Sum>
GPUPRIM_HD void storeRunOfSums(const PtrStepSz<ColumnRun<Sum>>& sums, int band, int run, const ColumnRun<Sum>& value) {
  sums.storePacket(band, run, makePacket<1>([&](int /*i*/) { return value; }));
}

/// The first launch for a large image: the column sums of each band.
template <class Policy, Pixel Sum, Readable Src>
struct BandSumTile {
  static constexpr int threads = Policy::threads;
  using Shared = NoShared;

  Src src;
  BandSums<Sum> sums;

  TileGrid grid() const { return {divideUp(sums.cols, threads), sums.rows, sums.count}; }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& /*shared*/) const {
    block.phase([&](int thread) {
      const int run = block.x * threads + thread;
      if (run >= sums.cols) return;
      const auto& image = itemOf(src, block.item);
      const int top = block.y * Policy::band_rows;
      const int bottom = lesser(top + Policy::band_rows, int{image.rows});
      storeRunOfSums<Sum>(sums[block.item], block.y, run,
                          sumColumns<Sum, Policy::band_rows>(image, run * integral_thread_cols, top, bottom));
    });
  }
};

/// The second launch: replaces each band's sums by those of all bands above it. Slices of threads share the bands.
template <Pixel Sum>
struct BandScanTile {
  static constexpr int lanes = 8;
  static constexpr int slices = 32;
  static constexpr int threads = lanes * slices;
  static constexpr int in_flight = sizeof(Sum) <= 4 ? 9 : 3;
  using Shared = Array<ColumnRun<Sum>, threads>;

  BandSums<Sum> sums;

  TileGrid grid() const { return {divideUp(sums.cols, lanes), 1, sums.count}; }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& sliceSums) const {
    const auto image = sums[block.item];
    const int sliceBands = divideUp(image.rows, slices);
    const auto forEachBand = [&](int thread, const auto& work) {
      const int run = block.x * lanes + thread % lanes;
      const int first = thread / lanes * sliceBands;
      const int end = run < image.cols ? lesser(first + sliceBands, image.rows) : first;
      GPUPRIM_NO_UNROLL
      for (int band = first; band < end; band += in_flight) {
        Array<ColumnRun<Sum>, in_flight> loaded;
        GPUPRIM_UNROLL
        for (int i = 0; i < in_flight; ++i) loaded[i] = loadRunOfSums<Sum>(image, lesser(band + i, end - 1), run);
        GPUPRIM_UNROLL
        for (int i = 0; i < in_flight; ++i) {
          const bool valid = band + i < end;
          work(band + i, run, valid, valid ? loaded[i] : ColumnRun<Sum>{});
        }
      }
    };
    block.phase([&](int thread) {
      ColumnRun<Sum> total{};
      forEachBand(thread, [&](int, int, bool, const ColumnRun<Sum>& own) { total = AddEach{}(total, own); });
      sliceSums[thread] = total;
    });
    block.phase([&](int thread) {
      ColumnRun<Sum> above{};
      for (int other = thread % lanes; other < thread; other += lanes) above = AddEach{}(above, sliceSums[other]);
      forEachBand(thread, [&](int band, int run, bool valid, const ColumnRun<Sum>& own) {
        if (valid) storeRunOfSums<Sum>(image, band, run, above);
        above = AddEach{}(above, own);
      });
    });
  }
};

/// The last launch: a block walks along one band. With no `above`, as for a small image, it sums the rows above itself.
template <class Policy, Pixel Sum, Readable Src, Images Dst>
struct IntegralTile {
  static constexpr int threads = Policy::threads;
  using Shared = NoShared;

  Src src;
  Dst dst;
  BandSums<Sum> above;

  TileGrid grid() const { return {1, greater(divideUp(int{src.rows}, band_rows), 1), countOf(dst)}; }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& /*shared*/) const {
    const auto& in = itemOf(src, block.item);
    const auto& out = itemOf(dst, block.item);
    const int top = block.y * band_rows;
    typename Block::template PerThread<Array<ColumnRun<Sum>, band_rows>> columns;
    typename Block::template PerThread<RowSums> totals;
    typename Block::template PerThread<RowSums> leftOfChunk{};
    for (int left = 0; left < out.cols; left += threads * length) {
      block.phase([&](int thread) {
        const int x = left + thread * length;
        columns[thread] = loadAddends<Sum, band_rows>(in, top, x, in.rows);
        totals[thread] = accumulateDown(columns[thread], sumsAbove(in, block, x));
      });
      scanBlock(block, totals, AddEach{}, [&](int thread, const RowSums& before, const RowSums& all) {
        storeBand(out, top, left + thread * length, columns[thread], AddEach{}(leftOfChunk[thread], before));
        leftOfChunk[thread] = AddEach{}(leftOfChunk[thread], all);
      });
    }
  }

 private:
  static constexpr int length = integral_thread_cols;
  static constexpr int band_rows = Policy::band_rows;
  using RowSums = Array<WrappingOf<Sum>, band_rows>;

  template <Source In>
  GPUPRIM_HD ColumnRun<Sum> sumsAbove(const In& in, TileIndex index, int x) const {
    if (above.count == 0) return sumColumns<Sum, band_rows>(in, x, 0, lesser(index.y * band_rows, int{in.rows}));
    return x < in.cols ? loadRunOfSums<Sum>(above[index.item], index.y, x / length) : ColumnRun<Sum>{};
  }

  /// Turns addends into the sums of their columns from the top of the image, and gives each row's total of those.
  GPUPRIM_HD static RowSums accumulateDown(Array<ColumnRun<Sum>, band_rows>& columns, ColumnRun<Sum> running) {
    RowSums totals{};
    GPUPRIM_UNROLL
    for (int r = 0; r < band_rows; ++r) {
      columns[r] = running = AddEach{}(running, columns[r]);
      GPUPRIM_UNROLL
      for (int i = 0; i < length; ++i) totals[r] = sumOf(totals[r], running[i]);
    }
    return totals;
  }

  /// An entry leaves out its own column. That is the table's column of zeros, and it keeps the stores aligned.
  template <Images Out>
  GPUPRIM_HD static void storeBand(const Out& out, int top, int x, const Array<ColumnRun<Sum>, band_rows>& columns,
                                   const RowSums& before) {
    if (top == 0) storeRow(out, 0, x, {}, {});
    GPUPRIM_UNROLL
    for (int r = 0; r < band_rows; ++r) {
      if (top + r + 1 < out.rows) storeRow(out, top + r + 1, x, columns[r], before[r]);
    }
  }

  template <Images Out>
  GPUPRIM_HD static void storeRow(const Out& out, int y, int x, const ColumnRun<Sum>& columns,
                                  WrappingOf<Sum> running) {
    Packet<Sum, length> entries{};
    GPUPRIM_UNROLL
    for (int i = 0; i < length; ++i) {
      entries.set(i, wrapTo<Sum>(running));
      running = sumOf(running, columns[i]);
    }
    if (x + length <= out.cols && packetsAligned<length>(out)) return storePacket(out, y, x, entries);
    GPUPRIM_UNROLL
    for (int i = 0; i < length; ++i) {
      if (x + i < out.cols) store(out, y, x + i, entries[i]);
    }
  }
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
