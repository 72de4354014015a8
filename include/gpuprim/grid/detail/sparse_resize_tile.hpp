#pragma once

#include <gpuprim/block/runs.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/ptr2d/resize.hpp>

namespace gpuprim::detail {

/// A linear resize whose results share no pixels, so that it stages none. A thread makes two results of one column,
/// and a block those of the same rows, which spares most of the work of finding their taps.
template <class Policy, Readable Src, Images Dst>
struct SparseResizeTile {
  static constexpr int threads = lesser(Policy::threads, 128);
  static constexpr int rows = 2;
  using Shared = NoShared;

  ResizePtr<Src, Linear> resized;
  Dst dst;

  bool suits() const { return !resized.resizer.acrossFirst && dst.cols >= threads / 2; }

  TileGrid grid() const { return {divideUp(int{dst.cols}, threads), divideUp(int{dst.rows}, rows), countOf(dst)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const auto& in = itemOf(resized.inner, block.item);
    const auto& out = itemOf(dst, block.item);
    auto resizer = resized.resizer;
    resizer.acrossFirst = false;  // as it is, but now the compiler knows
    const int top = block.y * rows;
    block.phase([&](int thread) {
      const int x = block.x * threads + thread;
      if (x >= out.cols) return;
      const auto results = loadAll<rows>([&](int i) { return resizer(in, lesser(top + i, out.rows - 1), x); });
      GPUPRIM_UNROLL
      for (int i = 0; i < rows; ++i) {
        if (top + i < out.rows) store(out, top + i, x, results[i]);
      }
    });
  }
};

}  // namespace gpuprim::detail
