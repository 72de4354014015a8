// Area resizes whose boxes are too large for one thread each. They add in the order of the lazy form, and keep its
// bits.
#pragma once

#include <gpuprim/block/tile.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/scratch.hpp>
#include <gpuprim/ptr2d/resize.hpp>

namespace gpuprim::detail {

/// The weighted sum down column `x` of the boxes in row `y` of the result. `Registers` hold the loads in flight.
template <std::floating_point Real, int Registers, Source Src, ResizeAxis Axis>
GPUPRIM_HD auto sumDown(const Src& src, const Axis& down, int y, int x) {
  using T = ValueOf<Src>;
  constexpr int registers_each = channel_count<T> * divideUp(int{sizeof(ChannelOf<T>)}, 4);
  constexpr int in_flight = BlendsInLoop<Src> ? 1 : clamp(Registers / registers_each, 1, Registers / 2);
  const auto taps = down[y];
  Blend<T, Real> column;
  GPUPRIM_NO_UNROLL
  for (int first = 0; first < down.taps(); first += in_flight) {
    const auto loaded = loadAll<in_flight>([&](int i) { return detail::load(src, taps.index(first + i), x); });
    GPUPRIM_UNROLL
    for (int i = 0; i < in_flight; ++i) {
      column.add(taps.weight(first + i), saturate_cast<typename Blend<T, Real>::Sum>(loaded[i]));
    }
  }
  return column.sum();
}

/// The sums down the boxes, for each row of the result and each column of the source.
template <Readable Src>
using ColumnSums = BatchPtr<PtrStepSz<MakeVec<double, channel_count<ValueOf<Src>>>>>;

/// Makes those sums beforehand. Small blocks spread a single row of them over the whole GPU.
template <Readable Src>
struct ColumnSumsTile {
  static constexpr int threads = warp_size;
  static constexpr int registers = OnlyMemory<Src> ? 168 : 0;
  using Shared = NoShared;

  ResizePtr<Src, Area> resized;
  ColumnSums<Src> sums;

  TileGrid grid() const { return {divideUp(sums.cols, threads), sums.rows, sums.count}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    block.phase([&](int thread) {
      const int x = block.x * threads + thread;
      if (x >= sums.cols) return;
      resized.resizer.inPrecision([&](auto real) {
        const auto sum =
            sumDown<decltype(real), 64>(itemOf(resized.inner, block.item), resized.resizer.down, block.y, x);
        sums[block.item].store(block.y, x, sum);
      });
    });
  }
};

/// Makes as many results as have a thread for each column of their boxes, or else one. Then a thread for each result
/// adds up its columns. Results are numbered through the whole batch, so that small images share a block.
template <Readable Src, Images Dst>
class WideAreaTile {
 public:
  static constexpr int threads = 256;
  /// Or the compiler saves registers by waiting for each few loads.
  static constexpr int registers = OnlyMemory<Src> ? 64 : 0;
  using Shared = Array<ValueOf<ColumnSums<Src>>, threads>;

  /// It finds the `sums` itself if they are null.
  WideAreaTile(const ResizePtr<Src, Area>& resized, const Dst& dst, const ColumnSums<Src>& sums = {{}, 0, 0})
      : resized_(resized),
        dst_(dst),
        sums_(sums),
        perRow_(dst.cols),
        perItem_(dst.rows),
        lanes_(lesser(resized.resizer.across.taps(), threads)),
        perBlock_(threads / lanes_),
        results_(dst.rows * dst.cols * countOf(dst)) {}

  TileGrid grid() const { return {divideUp(results_, perBlock_), 1, 1}; }

  /// Whether a few blocks would each take long.
  bool leavesGpuIdle() const {
    const int down = resized_.resizer.down.taps();
    const std::int64_t columns = std::int64_t{lesser(perBlock_, results_)} * resized_.resizer.across.taps();
    return grid().tilesX <= multiprocessors && down >= 32 && columns * down >= (1 << 16);
  }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    resized_.resizer.inPrecision([&](auto real) { this->template average<decltype(real)>(block, shared); });
  }

 private:
  GPUPRIM_HD TileIndex placeOf(int result) const {
    const Division column = perRow_.divide(result);
    const Division row = perItem_.divide(column.quotient);
    return {column.remainder, row.remainder, row.quotient};
  }

  template <std::floating_point Real>
  GPUPRIM_HD void average(const ThreadBlock<threads>& block, Shared& shared) const {
    using Total = Blend<ValueOf<Src>, Real>;
    using Column = typename Total::Sum;
    const auto& resizer = resized_.resizer;
    const int firstResult = block.x * perBlock_;
    const int results = lesser(perBlock_, results_ - firstResult);
    const SharedTile<Column> columns(results, lanes_, &shared, {lanes_ * int{sizeof(Column)}});
    PerThread<Total, threads> totals;
    for (int first = 0; first < resizer.across.taps(); first += lanes_) {
      const int count = lesser(lanes_, resizer.across.taps() - first);
      block.phase([&](int thread) {
        const int result = divideSmall(thread, lanes_);
        const int tap = thread - result * lanes_;
        if (result >= results || tap >= count) return;
        const TileIndex at = placeOf(firstResult + result);
        const int x = resizer.across[at.x].index(first + tap);
        if (sums_.count > 0) return columns.store(result, tap, sums_[at.item](at.y, x));
        const auto& src = itemOf(resized_.inner, at.item);
        columns.store(result, tap,
                      resizer.down.taps() <= 2 ? sumDown<Real, 4>(src, resizer.down, at.y, x)
                                               : sumDown<Real, 32>(src, resizer.down, at.y, x));
      });
      block.phase([&](int thread) {
        if (thread >= results) return;
        const TileIndex at = placeOf(firstResult + thread);
        const auto taps = resizer.across[at.x];
        GPUPRIM_UNROLL_BY(8)
        for (int tap = 0; tap < count; ++tap) {
          totals[thread].add(taps.weight(first + tap), columns(thread, tap));
        }
        if (count < resizer.across.taps() - first) return;
        store(itemOf(dst_, at.item), at.y, at.x, resizer.finish(totals[thread].sum()));
      });
    }
  }

  ResizePtr<Src, Area> resized_;
  Dst dst_;
  ColumnSums<Src> sums_;
  FastDivisor perRow_;
  FastDivisor perItem_;
  int lanes_;
  int perBlock_;
  int results_;
};

/// Runs the resize if its boxes have at least `fewestPixels`, and returns whether they do.
template <Readable Src, Images Dst, Executor Exec>
bool launchWideArea(const char* function, const ResizePtr<Src, Area>& resized, const Dst& dst, int fewestPixels,
                    const Exec& executor) {
  using Body = WideAreaTile<Src, Dst>;
  const bool countable = std::int64_t{dst.rows} * dst.cols <= (1 << 30) / countOf(dst);
  if (!countable || std::int64_t{resized.resizer.down.taps()} * resized.resizer.across.taps() < fewestPixels)
    return false;
  if (const Body alone(resized, dst); !alone.leavesGpuIdle()) {
    launch(function, alone, executor);
    return true;
  }
  withScratch(function, {{"src", resized}, {"dst", dst}}, executor, [&] {
    const auto sums =
        scratchImages<ValueOf<ColumnSums<Src>>>(function, {dst.rows, resized.inner.cols, countOf(dst)}, executor);
    launch(function, ColumnSumsTile<Src>{resized, sums}, executor);
    launch(function, Body(resized, dst, sums), executor);
  });
  return true;
}

}  // namespace gpuprim::detail
