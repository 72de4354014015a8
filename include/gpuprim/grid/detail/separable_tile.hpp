#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/correlate.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>

namespace gpuprim::detail {

/// The most taps per axis for which both passes of a separable filter run in one launch.
inline constexpr int max_fused_taps = 63;

/// Taps in memory are fetched with the tile, or each step of a pass would wait for one. Others need no room.
template <std::floating_point Real, class Taps>
struct CachedTaps {
  using Tap = std::remove_cvref_t<decltype(std::declval<Taps>().values[0])>;
  static constexpr bool cached = std::is_pointer_v<decltype(Taps::values)>;
  static constexpr int bytes = cached ? alignUp(max_fused_taps * int{sizeof(Tap)}, 128) : 0;

  const Taps& taps;
  SharedTile<Tap> room;

  GPUPRIM_HD void fetch(int thread, int threads) const {
    if constexpr (cached) {
      for (int k = thread; k < room.cols; k += threads) copyAsync<sizeof(Tap)>(&room(0, k), taps.values + k);
    }
  }

  GPUPRIM_HD Real operator()(int k) const { return static_cast<Real>(cached ? room(0, k) : taps.values[k]); }
};

/// Stages the source, filters its rows, and filters the columns of the result. Filtered rows overwrite staged rows that
/// are done with, which nearly doubles the blocks that fit on a multiprocessor. If the staged rows do not fit all at
/// once, they come in several bands.
template <class Policy, std::floating_point Real, Readable Src, Images Dst, class RowTaps, class ColumnTaps>
class SeparableTile : public FilterTiling<Policy, ValueOf<Src>> {
  using T = ValueOf<Src>;
  using Tiling = FilterTiling<Policy, T>;
  using X = typename RowTaps::X;
  using Y = typename ColumnTaps::Y;
  using Across = CachedTaps<Real, RowTaps>;
  using Down = CachedTaps<Real, ColumnTaps>;

 public:
  static constexpr int threads = Tiling::threads;
  using Sum = MakeVec<Real, channel_count<T>>;
  using Shared = SharedBytes;

  SeparableTile(const Src& src, const Dst& dst, const RowTaps& rowTaps, const ColumnTaps& columnTaps)
      : src_(src), dst_(dst), rowTaps_(rowTaps), columnTaps_(columnTaps) {
    static_assert(bytesFor(most_rows, 1, widest_pitch) <= max_shared_bytes,
                  "gpuprim: this tile needs more than 64 KiB of shared memory; lower tile_cols or tile_rows");
    const int fitting = (max_shared_bytes - bytesFor(inputRows(), 0, 0)) / greater(stagedPitch() - filtered_pitch, 1);
    bandRows_ = single_band ? inputRows() : divideUp(inputRows(), divideUp(inputRows(), greater(fitting, 1)));
    outbox_ = {dst, Tiling::tile_rows, Tiling::tile_cols, bytesFor(inputRows(), bandRows_, stagedPitch())};
  }

  int sharedBytes() const { return outbox_.sharedBytes(); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const Rect outputs = Tiling::outputsOf(block, dst);
    if (outputs.width <= 0 || outputs.height <= 0) return;

    const Across across{rowTaps_, {1, rowTaps_.x.count, shared.data()}};
    const Down down{columnTaps_, {1, columnTaps_.y.count, shared.data() + Across::bytes}};
    const Filtered filtered(outputs.height + columnTaps_.y.count - 1, outputs.width, shared.data() + tap_bytes);
    int top = 0;
    do {
      const StagedArea band{outputs.x,         outputs.y - columnTaps_.y.anchor + top,
                            outputs.width,     lesser(bandRows(), filtered.rows - top),
                            rowTaps_.x.anchor, rowTaps_.x.count - 1 - rowTaps_.x.anchor};
      const SharedTile<T> staged = Staging::tileFor(band, filtered.bytesAt(0, 0) + stagedOffset(top), stagedPitch());
      block.phase([&](int thread) {
        if (top == 0) across.fetch(thread, threads);
        if (top == 0) down.fetch(thread, threads);
        Staging::template copy<threads>(src, band, staged, thread);
        if constexpr (tap_bytes > 0) awaitCopies();
      });
      filterRows(block, across, staged, filtered.from(top, 0));
      top += bandRows();
    } while (!single_band && top < filtered.rows);

    const auto outbox = outbox_.outboxFor(dst, outputs, shared);
    block.phase([&](int thread) {
      const int row = Tiling::firstRowOf(thread);
      const int col = Tiling::firstColOf(thread);
      if (row >= outputs.height || col >= outputs.width) return;
      ThreadSums<Sum, Tiling::thread_rows> sums{};
      slideDown<Y>(sums, filtered.from(row, col), columnTaps_.y.count, down);
      storeSums(dst, outputs.y + row, outputs.x + col, sums, outbox);
    });
    outbox.send(block, dst);
  }

 private:
  // Shared memory holds the taps, then the filtered rows, and over the end of those a band of staged rows.
  static constexpr int tap_bytes = Across::bytes + Down::bytes;
  static constexpr int most_rows = Tiling::tile_rows + (Fixed<Y> ? Y::static_count : max_fused_taps) - 1;
  static constexpr int widest_pitch =
      oddPitch(Tiling::stagedRowBytes(Fixed<X> ? X::static_count : max_fused_taps), sector_bytes);

  /// Runs of 64 bytes would all start in two banks, so a gap follows each, where there is room.
  static constexpr int run_bytes = filter_thread_cols * sizeof(Sum);
  static constexpr int gapped_pitch = oddPitch(Tiling::threads_per_row * (run_bytes + widest_access), widest_access);
  static constexpr bool has_gaps =
      run_bytes == 64 && tap_bytes + most_rows * gapped_pitch + widest_pitch + sector_bytes <= max_shared_bytes;
  static constexpr int filtered_pitch =
      has_gaps ? gapped_pitch : oddPitch(Tiling::threads_per_row * run_bytes, widest_access);

  struct FilteredLayout {
    GPUPRIM_HD int operator()(int y, int x) const {
      return y * filtered_pitch + (has_gaps ? x + x / filter_thread_cols : x) * int{sizeof(Sum)};
    }
  };
  using Filtered = SharedTile<Sum, FilteredLayout>;

  static constexpr int bytesFor(int rows, int bandRows, int pitch) {
    return tap_bytes + rows * filtered_pitch + bandRows * greater(pitch - filtered_pitch, 0) + sector_bytes;
  }

  static constexpr bool single_band = bytesFor(most_rows, most_rows, widest_pitch) <= max_shared_bytes;
  using Staging = Stage<T, Tiling::granule, Tiling::tile_cols, single_band && Fixed<X> && Fixed<Y> ? most_rows : 0>;

  GPUPRIM_HD int inputRows() const { return Tiling::tile_rows + columnTaps_.y.count - 1; }
  GPUPRIM_HD int bandRows() const { return single_band ? inputRows() : bandRows_; }
  GPUPRIM_HD int stagedPitch() const {
    return oddPitch(Tiling::stagedRowBytes(rowTaps_.x.count, rowTaps_.x.anchor), sector_bytes);
  }

  /// Far enough ahead that no filtered row reaches a later staged one.
  GPUPRIM_HD int stagedOffset(int top) const {
    return alignUp(top * filtered_pitch + bandRows() * greater(filtered_pitch - stagedPitch(), 0), sector_bytes);
  }

  /// Each round writes what the one before computed, since only then has every thread read those rows.
  GPUPRIM_HD void filterRows(const ThreadBlock<threads>& block, const Across& taps, const SharedTile<T>& staged,
                             const Filtered& filtered) const {
    // A thread's results in one round. A long run converts and loads each input the fewest times.
    constexpr int length = sizeof(Sum) <= 8 ? 16 : sizeof(Sum) <= 16 ? 8 : 4;
    constexpr int group =
        lesser(length, Fixed<X> ? greater(elements_per_whole_words<T>, filter_thread_cols) : filter_thread_cols);
    constexpr int per_row = Tiling::tile_cols / length;
    constexpr int round_rows = threads / per_row;
    // Neighbouring lanes take this many different rows, which the odd pitches spread over the banks.
    constexpr int lane_rows = lesser(4, lowestBit(round_rows));
    // With few taps, the bookkeeping of a round is a fifth of its work.
    constexpr bool unrolled = Staging::rows > 0 && X::static_count <= 9 && channel_count<T> == 1;

    PerThread<Array<Sum, length>, threads> pending;
    const auto rowOf = [](int thread) { return thread / (lane_rows * per_row) * lane_rows + thread % lane_rows; };
    const auto colOf = [](int thread) { return thread / lane_rows % per_row * length; };
    const auto write = [&](int thread, int top) {
      const int row = top + rowOf(thread);
      if (!inRange(row, staged.rows) || colOf(thread) >= staged.cols) return;
      constexpr int run = has_gaps ? filter_thread_cols : length;
      GPUPRIM_UNROLL
      for (int x = 0; x < length; x += run) {
        filtered.from(row, colOf(thread)).storePacket(0, x, makePacket<run>([&](int i) {
                                                        return pending[thread][x + i];
                                                      }));
      }
    };
    int top = 0;
    GPUPRIM_UNROLL_BY((unrolled ? divideUp(Staging::rows, round_rows) : 1))
    for (; top < (unrolled ? Staging::rows : staged.rows); top += round_rows) {
      block.phase([&](int thread) {
        write(thread, top - round_rows);
        if (top + rowOf(thread) >= staged.rows || colOf(thread) >= staged.cols) return;
        const SharedTile<T> inputs = staged.from(top + rowOf(thread), colOf(thread));
        pending[thread] = {};
        slide<group, X>(pending[thread], rowTaps_.x.count, -rowTaps_.x.anchor, taps,
                        [&](int x) { return loadWidened<Sum, group>(inputs, 0, x); });
      });
    }
    block.phase([&](int thread) { write(thread, top - round_rows); });
  }

  Src src_;
  Dst dst_;
  int bandRows_ = 0;
  /// Wider results lose more by its room than they gain.
  OutboxPlan<Dst, (largest_element_bytes<Dst> <= 2 ? filter_thread_cols : 1)> outbox_;
  RowTaps rowTaps_;
  ColumnTaps columnTaps_;
};

}  // namespace gpuprim::detail
