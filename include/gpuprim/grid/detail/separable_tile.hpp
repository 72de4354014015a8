#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/correlate.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

/// The most taps per axis for which both passes of a separable filter run in one launch.
inline constexpr int max_fused_taps = 63;

/// Stages the source, filters its rows, and filters the columns of the result. Filtered rows overwrite staged rows that
/// are done with, which nearly doubles the blocks that fit on a multiprocessor. If the staged rows do not fit all at
/// once, they come in several bands.
template <class Policy, std::floating_point Real, Readable Src, Images Dst, class RowTaps, class ColumnTaps>
class SeparableTile : public FilterTiling<Policy, ValueOf<Src>> {
  using T = ValueOf<Src>;
  using Tiling = FilterTiling<Policy, T>;
  using X = typename RowTaps::X;
  using Y = typename ColumnTaps::Y;
  using Tiling::granule;
  using Tiling::tile_cols;
  using Tiling::tile_rows;

 public:
  using Sum = MakeVec<Real, channel_count<T>>;
  using Shared = SharedBytes;

  SeparableTile(const Src& src, const Dst& dst, const RowTaps& rowTaps, const ColumnTaps& columnTaps)
      : src_(src), dst_(dst), rowTaps_(rowTaps), columnTaps_(columnTaps) {
    static_assert(bytesFor(most_rows, 1, widest_pitch) <= max_shared_bytes,
                  "gpuprim: this tile needs more than 64 KiB of shared memory; lower tile_cols or tile_rows");
    const int extraPerRow = greater(stagedPitch() - filtered_pitch, 1);
    const int fitting = (max_shared_bytes - bytesFor(inputRows(), 0, 0)) / extraPerRow;
    bandRows_ = single_band ? inputRows() : divideUp(inputRows(), divideUp(inputRows(), greater(fitting, 1)));
  }

  int sharedBytes() const { return bytesFor(inputRows(), bandRows_, stagedPitch()); }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& shared) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const Rect outputs = Tiling::outputsOf(block, dst);
    if (outputs.width <= 0 || outputs.height <= 0) return;

    std::byte* const lines = shared.data() + tap_bytes;
    const int rows = outputs.height + columnTaps_.y.count - 1;
    const int bandRows = single_band ? inputRows() : bandRows_;
    int top = 0;
    do {
      const StagedArea band{outputs.x,         outputs.y - columnTaps_.y.anchor + top,
                            outputs.width,     lesser(bandRows, rows - top),
                            rowTaps_.x.anchor, rowTaps_.x.count - 1 - rowTaps_.x.anchor};
      std::byte* filtered = lines + top * filtered_pitch;
      // Far enough ahead that no filtered row reaches a later staged one.
      const int lead = bandRows * greater(filtered_pitch - stagedPitch(), 0);
      std::byte* staged = lines + alignUp(top * filtered_pitch + lead, sector_bytes);
      block.phase([&](int thread) {
        if (top == 0) fetchTaps<Block>(rowTaps_, rowTapsIn(shared), thread);
        if (top == 0) fetchTaps<Block>(columnTaps_, columnTapsIn(shared), thread);
        stageShare<Shape, Block>(src, band, [&](int row) { return staged + row * stagedPitch(); }, thread);
        if constexpr (tap_bytes > 0) Block::awaitCopies();
      });
      filterRows(block, tapReader(rowTaps_, rowTapsIn(shared)), staged, filtered, band);
      top += bandRows;
    } while (!single_band && top < rows);
    block.phase(
        [&](int thread) { filterColumns(tapReader(columnTaps_, columnTapsIn(shared)), lines, dst, outputs, thread); });
  }

 private:
  GPUPRIM_HD static constexpr int pitchFor(int taps, int skip) {
    return oddPitch(Tiling::stagedRowBytes(taps, skip), sector_bytes);
  }

  /// Taps in memory are fetched with the tile, or each step of the passes would wait for one.
  template <class Taps>
  static constexpr int room_for = std::is_pointer_v<decltype(Taps::values)>
                                      ? alignUp(max_fused_taps * int{sizeof(std::declval<Taps>().values[0])}, 128)
                                      : 0;
  static constexpr int tap_bytes = room_for<RowTaps> + room_for<ColumnTaps>;

  GPUPRIM_HD static std::byte* rowTapsIn(Shared& shared) { return shared.data(); }
  GPUPRIM_HD static std::byte* columnTapsIn(Shared& shared) { return shared.data() + room_for<RowTaps>; }

  template <class Block, class Taps>
  GPUPRIM_HD static void fetchTaps([[maybe_unused]] const Taps& taps, [[maybe_unused]] std::byte* room,
                                   [[maybe_unused]] int thread) {
    if constexpr (room_for<Taps> > 0) {
      constexpr int size = sizeof(*taps.values);
      for (int k = thread; k < taps.x.count * taps.y.count; k += Block::threads) {
        Block::template copyAsync<size>(room + k * size, reinterpret_cast<const std::byte*>(taps.values + k));
      }
    }
  }

  template <class Taps>
  GPUPRIM_HD static auto tapReader(const Taps& taps, [[maybe_unused]] const std::byte* room) {
    if constexpr (room_for<Taps> > 0) {
      using Tap = std::remove_cvref_t<decltype(*taps.values)>;
      return [room](int k) { return static_cast<Real>(loadShared<Tap, 1>(room, k)[0]); };
    } else {
      return [&taps](int k) { return static_cast<Real>(taps.values[k]); };
    }
  }

  static constexpr int filtered_pitch = oddPitch(tile_cols * int{sizeof(Sum)}, widest_access);

  static constexpr int bytesFor(int rows, int bandRows, int pitch) {
    return tap_bytes + rows * filtered_pitch + bandRows * greater(pitch - filtered_pitch, 0) + sector_bytes;
  }

  static constexpr int most_rows = tile_rows + (Fixed<Y> ? Y::static_count : max_fused_taps) - 1;
  static constexpr int widest_pitch = pitchFor(Fixed<X> ? X::static_count : max_fused_taps, granule - 1);
  static constexpr bool single_band = bytesFor(most_rows, most_rows, widest_pitch) <= max_shared_bytes;
  using Shape = StageShape<tile_cols, single_band && Fixed<X> && Fixed<Y> ? most_rows : 0, granule>;

  /// A thread's results in one round of the row pass. A long run converts and loads each input the fewest times.
  static constexpr int run_length = sizeof(Sum) <= 8 ? 16 : sizeof(Sum) <= 16 ? 8 : 4;
  static constexpr int runs_per_row = tile_cols / run_length;
  static constexpr int round_rows = Tiling::threads / runs_per_row;
  /// Neighbouring lanes take this many different rows, which the odd pitches spread over the banks.
  static constexpr int lane_rows = lesser(4, lowestBit(round_rows));
  static constexpr int group =
      lesser(run_length, Fixed<X> ? greater(elements_per_whole_words<T>, filter_thread_cols) : filter_thread_cols);

  /// With few taps, the bookkeeping of a round is a fifth of its work.
  static constexpr bool unrolls_rounds = Shape::rows > 0 && X::static_count <= 9 && channel_count<T> == 1;

  GPUPRIM_HD int inputRows() const { return tile_rows + columnTaps_.y.count - 1; }
  GPUPRIM_HD int skip() const { return Tiling::skipFor(rowTaps_.x.anchor); }
  GPUPRIM_HD int stagedPitch() const { return pitchFor(rowTaps_.x.count, skip()); }

  /// Each round writes what the one before computed, since only then has every thread read those rows.
  template <class Block, std::invocable<int> Tap>
  GPUPRIM_HD void filterRows(const Block& block, const Tap& tap, const std::byte* staged, std::byte* filtered,
                             StagedArea band) const {
    typename Block::template PerThread<Array<Sum, run_length>> pending;
    const auto rowOf = [](int thread) { return thread / (lane_rows * runs_per_row) * lane_rows + thread % lane_rows; };
    const auto colOf = [](int thread) { return thread / lane_rows % runs_per_row * run_length; };
    const auto write = [&](int thread, int top) {
      const int row = top + rowOf(thread);
      if (!inRange(row, band.rows) || colOf(thread) >= band.cols) return;
      storeShared(filtered + row * filtered_pitch, colOf(thread),
                  makePacket<run_length>([&](int i) { return pending[thread][i]; }));
    };

    const int rows = unrolls_rounds ? Shape::rows : band.rows;
    int top = 0;
    GPUPRIM_UNROLL_BY((unrolls_rounds ? divideUp(Shape::rows, round_rows) : 1))
    for (; top < rows; top += round_rows) {
      block.phase([&](int thread) {
        write(thread, top - round_rows);
        const int row = top + rowOf(thread);
        if (row >= band.rows || colOf(thread) >= band.cols) return;
        const std::byte* line = staged + row * stagedPitch() + colOf(thread) * int{sizeof(T)};
        pending[thread] = {};
        slide<group, granule, X>(pending[thread], rowTaps_.x.count, skip(), tap,
                                 [&](int first) { return loadWidened<Sum, T, group>(line, first); });
      });
    }
    block.phase([&](int thread) { write(thread, top - round_rows); });
  }

  template <std::invocable<int> Tap, Images Out>
  GPUPRIM_HD void filterColumns(const Tap& tap, const std::byte* filtered, const Out& dst, Rect outputs,
                                int thread) const {
    const int row = Tiling::firstRowOf(thread);
    const int col = Tiling::firstColOf(thread);
    if (row >= outputs.height || col >= outputs.width) return;
    ThreadSums<Sum, Tiling::thread_rows> sums{};
    slideDown<Y, Sum>(sums, filtered + row * filtered_pitch + col * int{sizeof(Sum)}, filtered_pitch,
                      columnTaps_.y.count, tap);
    storeSums(dst, outputs.y + row, outputs.x + col, sums);
  }

  Src src_;
  Dst dst_;
  int bandRows_ = 0;
  RowTaps rowTaps_;
  ColumnTaps columnTaps_;
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
