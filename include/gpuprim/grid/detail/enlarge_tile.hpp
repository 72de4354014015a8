#pragma once

#include <gpuprim/block/tile.hpp>
#include <gpuprim/block/window.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/resize.hpp>

namespace gpuprim::detail {

/// A linear resize to more rows. The block stages what its tile reads. Then each thread walks down a run of
/// columns: it blends each row of the source across once, and blends the last two of those down.
template <class Policy, Readable Src, Images Dst>
class EnlargeTile {
  using Value = ValueOf<Src>;
  using Sum = RealPixel<Value>;
  using Axis = typename Resizer<Value, Linear>::Axis;
  using Taps = typename Axis::Taps;

 public:
  static constexpr int threads = lesser(Policy::threads, 128);
  static constexpr int registers = OnlyMemory<Src, Dst> && sizeof(Sum) <= 16 ? 64 : 0;
  using Shared = SharedBytes;

  /// Where few of the columns have a weight, most of what a tile stages would go unused.
  static bool suits(const ResizePtr<Src, Linear>& resized) {
    return resized.resizer.acrossFirst && resized.resizer.step <= 2 * taps;
  }

  EnlargeTile(const ResizePtr<Src, Linear>& resized, const Dst& dst)
      : src_(resized.inner), dst_(dst), down_(resized.resizer.down), across_(resized.resizer.across) {
    const int runs = divideUp(int{dst.cols}, run);
    while (bytesFor(1) > usual_bytes) lanes_ /= 2;
    lanes_ = lesser(lanes_, alignUp(divideUp(runs, divideUp(runs, lanes_)), 8));

    // Tall strips set up the fewest times, but a small image needs short ones to fill the GPU.
    const int strips = threads / lanes_;
    const std::int64_t walks = std::int64_t{divideUp(runs, lanes_)} * countOf(dst);
    const auto filling = static_cast<int>(greater<std::int64_t>(resident_threads / threads / walks, 1));
    tileRows_ = lesser(greater(divideUp(int{dst.rows}, filling), strips), strips * 16 * Policy::tile_rows);
    while (bytesFor(tileRows_) > usual_bytes) tileRows_ = tileRows_ * 3 / 4;
    stripRows_ = divideUp(tileRows_, strips);
    pitch_ = pitch();
  }

  TileGrid grid() const {
    return {divideUp(int{dst_.cols}, lanes_ * run), divideUp(int{dst_.rows}, tileRows_), countOf(dst_)};
  }

  int sharedBytes() const { return bytesFor(tileRows_); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& dst = itemOf(dst_, block.item);
    const Position corner{block.y * tileRows_, block.x * lanes_ * run};
    const Rect results{corner.x, corner.y, lesser(lanes_ * run, dst.cols - corner.x),
                       lesser(tileRows_, dst.rows - corner.y)};
    const StagedArea area = inputsOf(results);
    auto* rowTaps = reinterpret_cast<RowTaps*>(shared.data());
    const auto staged = Staging::tileFor(area, shared.data() + tableBytes(tileRows_), pitch_);
    const auto startOf = [&](int thread) {
      const int strip = divideSmall(thread, lanes_);
      return Position{strip * stripRows_, (thread - strip * lanes_) * run};
    };

    PerThread<Array<Taps, run>, threads> columns;
    block.phase([&](int thread) {
      Staging::template start<threads>(itemOf(src_, block.item), area, staged, thread);
      for (int y = thread; y < results.height; y += threads) rowTaps[y] = {down_[results.y + y]};
      columns[thread] =
          makeArray<run>([&](int i) { return across_[results.x + lesser(startOf(thread).x + i, results.width - 1)]; });
      awaitCopies();
    });
    block.phase([&](int thread) {
      const Position start = startOf(thread);
      if (start.x >= results.width) return;
      RowWindow<Array<Sum, run>, taps> rows;
      int next = area.y;
      writeColumn<run>(dst, results.x + start.x, dst.cols, [&](const auto& write) {
        GPUPRIM_NO_UNROLL
        for (int y = start.y; y < lesser(start.y + stripRows_, results.height); ++y) {
          const RowTaps own = rowTaps[y];
          GPUPRIM_NO_UNROLL
          for (next = greater(next, own.first); next < own.first + taps; ++next) {
            rows.push(blendAcross(staged, next - area.y, area.x, columns[thread]));
          }
          write(results.y + y, makePacket<run>([&](int i) {
                  return blendTaps<Value>(own.weights, [&](int k) { return rows[k][i]; });
                }));
        }
      });
    });
  }

 private:
  static constexpr int taps = Axis::batch;
  /// A thread's weights and rows fill at most 32 registers.
  static constexpr int run = clamp(static_cast<int>(std::bit_floor(64 / (sizeof(Sum) + sizeof(float)))), 1,
                                   lesser(store_length<largest_element_bytes<Dst>>, 4));
  /// What the GPU holds at once, with a block to spare on each multiprocessor.
  static constexpr int resident_threads = 7 * 128 * multiprocessors;
  /// Leaves room for several blocks on a multiprocessor.
  static constexpr int usual_bytes = 24 * 1024;
  static constexpr int granule = greater(sector_bytes / accessWidth(sizeof(Value)), 4);
  using Staging = Stage<Value, granule>;

  struct alignas(widest_access) RowTaps : Taps {};

  GPUPRIM_HD static int tableBytes(int rows) { return alignUp(rows * int{sizeof(RowTaps)}, sector_bytes); }
  int pitch() const { return Staging::rowBytes(granule, across_.spanOf(lanes_ * run)); }
  int bytesFor(int rows) const { return tableBytes(rows) + down_.spanOf(rows) * pitch(); }

  GPUPRIM_HD StagedArea inputsOf(Rect results) const {
    const int first = across_[results.x].first;
    const int x = alignUp(first, granule);
    const int y = down_[results.y].first;
    return {x, y, across_[results.x + results.width - 1].first + taps - x,
            down_[results.y + results.height - 1].first + taps - y, x - first};
  }

  /// Row `y` of the staged area, which starts at column `left` of the source.
  GPUPRIM_HD static Array<Sum, run> blendAcross(const SharedTile<Value>& staged, int y, int left,
                                                const Array<Taps, run>& columns) {
    return makeArray<run>([&](int i) {
      const SharedTile<Value> inputs = staged.from(y, columns[i].first - left);
      return blendTaps<Value>(columns[i].weights, [&](int k) {
        if constexpr (sizeof(Value) % 4 == 0) {
          return castPacket<Sum>(inputs.template loadPacket<1>(0, k))[0];
        } else {
          return saturate_cast<Sum>(inputs(0, k));
        }
      });
    });
  }

  /// With a border, the taps of each result lie side by side.
  BorderPtr<Src, Replicate> src_;
  Dst dst_;
  Axis down_;
  Axis across_;
  int lanes_ = threads;
  int tileRows_ = 0;
  int stripRows_ = 0;
  int pitch_ = 0;
};

}  // namespace gpuprim::detail
