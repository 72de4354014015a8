#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/correlate.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>

namespace gpuprim::detail {

/// Applies one stencil: a row, a column or a plane of taps. Taps whose inputs do not fit into shared memory together
/// are taken in chunks, so there is no limit on their number.
template <class Policy, std::floating_point Real, Readable Src, Images Dst, class Taps>
class StencilTile : public FilterTiling<Policy, ValueOf<Src>> {
  using T = ValueOf<Src>;
  using Tiling = FilterTiling<Policy, T>;
  using X = typename Taps::X;
  using Y = typename Taps::Y;
  using Tiling::granule;
  using Tiling::thread_rows;
  using Tiling::tile_rows;

 public:
  static constexpr int threads = Tiling::threads;
  using Sum = MakeVec<Real, channel_count<T>>;
  using Shared = SharedBytes;

  StencilTile(const Src& src, const Dst& dst, const Taps& taps) : src_(src), dst_(dst), taps_(taps) {
    static_assert(bytesFor(Fixed<Y> ? Y::static_count : 1, Fixed<X> ? X::static_count : granule) <= max_shared_bytes,
                  "gpuprim: this tile needs more than 64 KiB of shared memory; lower tile_cols or tile_rows");
    const int widestRow = alignDown(max_shared_bytes / tile_rows / int{sizeof(T)}, granule);
    chunkCols_ = Fixed<X> ? taps.x.count : lesser(int{taps.x.count}, widestRow - Tiling::tile_cols - granule + 2);
    // One row of taps at a time if rows are split, or the order of the sum would depend on the policy.
    const bool wholeRows = chunkCols_ == taps.x.count;
    chunkRows_ = wholeRows ? lesser(int{taps.y.count}, max_shared_bytes / pitchFor(chunkCols_) - tile_rows + 1) : 1;
  }

  int sharedBytes() const { return bytesFor(chunkRows_, chunkCols_); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const Rect outputs = Tiling::outputsOf(block, dst);
    if (outputs.width <= 0 || outputs.height <= 0) return;

    PerThread<ThreadSums<Sum, thread_rows>, threads> sums{};
    const int chunkRows = Fixed<Y> ? Y::static_count : chunkRows_;
    const int chunkCols = Fixed<X> ? X::static_count : chunkCols_;
    for (int top = 0; top < taps_.y.count; top += chunkRows) {
      for (int left = 0; left < taps_.x.count; left += chunkCols) {
        const Rect chunk{left, top, lesser(chunkCols, taps_.x.count - left), lesser(chunkRows, taps_.y.count - top)};
        const StagedArea area = inputsOf(outputs, chunk);
        const SharedTile<T> staged = Staging::tileFor(area, shared.data(), pitchFor(chunkCols));
        block.phase([&](int thread) { Staging::template copy<threads>(src, area, staged, thread); });
        const bool lastChunk = top + chunkRows >= taps_.y.count && left + chunkCols >= taps_.x.count;
        block.phase([&](int thread) {
          const int row = Tiling::firstRowOf(thread);
          const int col = Tiling::firstColOf(thread);
          if (row >= outputs.height || col >= outputs.width) return;
          addChunk(sums[thread], staged.from(row, col), -area.left, chunk);
          if (lastChunk) storeSums(dst, outputs.y + row, outputs.x + col, sums[thread]);
        });
      }
    }
  }

 private:
  using Staging = Stage<T, granule, Tiling::tile_cols, Fixed<Y> ? tile_rows + Y::static_count - 1 : 0>;

  GPUPRIM_HD StagedArea inputsOf(Rect outputs, Rect chunk) const {
    const int toAnchor = taps_.x.anchor - chunk.x;
    // The tile's own columns may lie outside a chunk's inputs. Then any aligned columns will do.
    const int left = inRange(toAnchor, chunk.width) ? toAnchor : toAnchor - alignDown(toAnchor, granule);
    return {outputs.x - toAnchor + left,
            outputs.y + chunk.y - taps_.y.anchor,
            outputs.width,
            outputs.height + chunk.height - 1,
            left,
            chunk.width - 1 - left};
  }

  GPUPRIM_HD static constexpr int pitchFor(int chunkCols) {
    return Tiling::stagedRowBytes(chunkCols, Fixed<X> ? X::static_count / 2 : 1);
  }

  static constexpr int bytesFor(int chunkRows, int chunkCols) {
    return (tile_rows + chunkRows - 1) * pitchFor(chunkCols);
  }

  /// Adds the taps in `chunk`, whose inputs for this thread start at column `first` of `inputs`.
  GPUPRIM_HD void addChunk(ThreadSums<Sum, thread_rows>& sums, const SharedTile<T>& inputs, int first,
                           Rect chunk) const {
    const auto tapsFrom = [&](int row) {
      const int start = (chunk.y + row) * taps_.x.count + chunk.x;
      return [this, start](int k) { return static_cast<Real>(taps_.values[start + k]); };
    };
    if constexpr (X::static_count == 1 && !std::same_as<Y, OneTapAt>) {
      slideDown<Y>(sums, inputs, chunk.height, tapsFrom(0));
    } else {
      // All of the thread's rows slide together, so that one load of a tap serves them all.
      auto columns = transposed(sums);
      const auto addTapRow = [&](int row) {
        slide<filter_thread_cols, X>(columns, chunk.width, first, tapsFrom(row), [&](int x) {
          ThreadSums<Sum, thread_rows> rows;
          GPUPRIM_UNROLL
          for (int r = 0; r < thread_rows; ++r) rows[r] = loadWidened<Sum, filter_thread_cols>(inputs, row + r, x);
          return transposed(rows);
        });
      };
      if constexpr (Fixed<Y>) {
        GPUPRIM_UNROLL
        for (int row = 0; row < Y::count; ++row) addTapRow(row);
      } else {
        GPUPRIM_NO_UNROLL
        for (int row = 0; row < chunk.height; ++row) addTapRow(row);
      }
      sums = transposed(columns);
    }
  }

  /// Free on the GPU, where it only renames registers.
  template <int Rows, int Cols>
  GPUPRIM_HD static Array<Array<Sum, Rows>, Cols> transposed(const Array<Array<Sum, Cols>, Rows>& values) {
    Array<Array<Sum, Rows>, Cols> result;
    GPUPRIM_UNROLL
    for (int i = 0; i < Rows * Cols; ++i) result[i % Cols][i / Cols] = values[i / Cols][i % Cols];
    return result;
  }

  Src src_;
  Dst dst_;
  int chunkRows_ = 0;
  int chunkCols_ = 0;
  Taps taps_;
};

}  // namespace gpuprim::detail
