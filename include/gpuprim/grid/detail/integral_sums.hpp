// What the bodies of an integral image share. It is made in bands of rows, and each band starts from the column sums of
// all rows above it. So bands are independent, and the order of every sum is fixed.
#pragma once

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
  template <Pixel T>
  GPUPRIM_HD T operator()(const T& a, const T& b) const {
    return sumOf(a, b);
  }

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
  if constexpr (std::same_as<Row, Packet<uchar, 4>>) {
    // Two columns to a word. A band is too short for them to run over.
    Array<unsigned, 2> pairs{};
    GPUPRIM_UNROLL
    for (int i = 0; i < 2 * Rows; ++i)
      pairs[i % 2] += pickBytes(__builtin_bit_cast(unsigned, band[i / 2]), 0, i % 2 == 0 ? 0x4140 : 0x4342);
    return addRow<Sum>(sums, __builtin_bit_cast(Packet<ushort, 4>, pairs));
  } else {
    GPUPRIM_UNROLL
    for (int r = 0; r < Rows; ++r) sums = addRow<Sum>(sums, band[r]);
    return sums;
  }
}

/// For each image, a row for each band and a ColumnRun for each thread.
template <Pixel Sum>
using BandSums = BatchPtr<PtrStepSz<ColumnRun<Sum>>>;

/// A block walks along one axis of an image. On a long strip, too few would have work, so the walk is cut into
/// segments. A first launch then only stores each segment's totals, and in the second each starts from those before it.
template <class Total>
struct Segments {
  int count = 1;
  /// The steps of the walk in each.
  int steps = 1;
  /// For each image, a row for each segment.
  BatchPtr<PtrStepSz<Total>> totals{{}, 0, 0};
  bool onlyTotals = false;

  Segments(int allSteps, std::int64_t walks) : steps(greater(allSteps, 1)) {
    constexpr int most = 48;
    const auto useful = static_cast<int>(lesser<std::int64_t>(2 * multiprocessors / walks, lesser(allSteps / 2, most)));
    if (useful < 4) return;  // which would not pay for the second walk
    steps = divideUp(allSteps, useful);
    count = divideUp(allSteps, steps);
  }

  /// What the segments before `segment` add up to, in one column of the totals.
  GPUPRIM_HD Total before(int item, int segment, int column) const {
    Total sum{};
    if (onlyTotals) return sum;
    forEachLoaded<(sizeof(Total) <= 16 ? 4 : 1)>(
        0, 1, segment, [&](int i) { return totals[item](i, column); },
        [&](int /*i*/, const Total& total) { sum = AddEach{}(sum, total); });
    return sum;
  }
};

}  // namespace gpuprim::detail
