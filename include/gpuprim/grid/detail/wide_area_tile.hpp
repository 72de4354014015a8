#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/ptr2d/resize.hpp>

namespace gpuprim::detail {

/// Makes one result of an area resize, from a box too large for one thread. The threads share its columns, and the
/// first adds these up in order, which keeps the bits of the lazy form.
template <Readable Src, Images Dst>
struct WideAreaTile {
  static constexpr int threads = 512;
  /// Narrower boxes leave most of a block idle.
  static constexpr int fewest_columns = 64;

  using Value = ValueOf<Src>;
  using Column = MakeVec<double, channel_count<Value>>;
  using Shared = Array<Column, threads>;

  ResizePtr<Src, Area> resized;
  Dst dst;

  TileGrid grid() const { return {dst.cols, dst.rows, countOf(dst)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& columns) const {
    resized.resizer.inPrecision([&](auto real) { this->template average<decltype(real)>(block, columns); });
  }

  template <std::floating_point Real>
  GPUPRIM_HD void average(const ThreadBlock<threads>& block, Shared& columns) const {
    const auto& src = itemOf(resized.inner, block.item);
    const auto& resizer = resized.resizer;
    const auto rowTaps = resizer.down[block.y];
    const auto columnTaps = resizer.across[block.x];
    Blend<Value, Real> result;
    for (int first = 0; first < resizer.across.taps(); first += threads) {
      const int count = lesser(threads, resizer.across.taps() - first);
      block.phase([&](int thread) {
        if (thread >= count) return;
        const int x = columnTaps.index(first + thread);
        columns[thread] = saturate_cast<Column>(resizer.template blendDown<Real, 16>(src, rowTaps, x));
      });
      block.phase([&](int thread) {
        if (thread != 0) return;
        GPUPRIM_UNROLL_BY(8)
        for (int i = 0; i < count; ++i) {
          result.add(columnTaps.weight(first + i), saturate_cast<typename Blend<Value, Real>::Sum>(columns[i]));
        }
      });
    }
    block.phase([&](int thread) {
      if (thread == 0) store(itemOf(dst, block.item), block.y, block.x, resizer.finish(result.sum()));
    });
  }
};

}  // namespace gpuprim::detail
