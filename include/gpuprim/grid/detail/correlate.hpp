// The inner loop of every filter: slides taps along a line, keeping several sums and their inputs in registers.
// Each sum takes its taps in ascending order, so its bits depend neither on the policy nor on the form of the taps.
#pragma once

#include <cmath>
#include <concepts>
#include <gpuprim/block/tile.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/outbox.hpp>
#include <gpuprim/grid/detail/stencil.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/util/array.hpp>
#include <gpuprim/util/saturate_cast.hpp>

namespace gpuprim::detail {

/// The neighbouring results that one thread stores.
inline constexpr int filter_thread_cols = 4;

template <std::floating_point Real>
GPUPRIM_HD Real multiplyAdd(Real a, Real b, Real c) {
#if defined(__CUDA_ARCH__) || defined(__FP_FAST_FMA)
  return std::fma(a, b, c);
#else
  return a * b + c;  // without the instruction, std::fma is a slow library call
#endif
}

template <Pixel Sum, std::floating_point Real>
GPUPRIM_HD void accumulate(Sum& sum, Real tap, const Sum& value) {
  sum = mapChannelsTo<Sum>([tap](Real v, Real s) { return multiplyAdd(tap, v, s); }, value, sum);
}

template <Pixel Sum, int N, std::floating_point Real>
GPUPRIM_HD void accumulate(Array<Sum, N>& sums, Real tap, const Array<Sum, N>& values) {
  GPUPRIM_UNROLL
  for (int i = 0; i < N; ++i) accumulate(sums[i], tap, values[i]);
}

/// N staged elements, converted to the type of the sums.
template <Pixel Sum, int N, Pixel T, class Layout>
GPUPRIM_HD Array<Sum, N> loadWidened(const SharedTile<T, Layout>& tile, int y, int x) {
  const auto packet = castPacket<Sum>(tile.template loadPacket<N>(y, x));
  Array<Sum, N> widened;
  GPUPRIM_UNROLL
  for (int i = 0; i < N; ++i) widened[i] = packet[i];
  return widened;
}

/// `sums[i] += tap(k) * line[Skip + i + k]` for k < Count. `fetch(j)` gives the Group inputs from `line[j]`.
template <int Group, int Count, int Skip, class Lane, int Outputs, class Tap, class Fetch>
GPUPRIM_HD void slideUnrolled(Array<Lane, Outputs>& sums, const Tap& tap, const Fetch& fetch) {
  GPUPRIM_UNROLL
  for (int first = alignDown(Skip, Group); first < Skip + Count + Outputs - 1; first += Group) {
    const Array<Lane, Group> inputs = fetch(first);
    GPUPRIM_UNROLL
    for (int j = 0; j < Group; ++j) {
      GPUPRIM_UNROLL
      for (int i = 0; i < Outputs; ++i) {
        const int k = first + j - Skip - i;
        if (k >= 0 && k < Count) accumulate(sums[i], tap(k), inputs[j]);
      }
    }
  }
}

/// The same for a count and a skip that are known only at run time. The inputs sit in a ring of registers, and one
/// turn of the ring is unrolled. Missing taps are skipped, not zero, so that a NaN spreads no further than it should.
template <int Group, class Lane, int Outputs, class Tap, class Fetch>
GPUPRIM_HD void slideRolled(Array<Lane, Outputs>& sums, int count, int skip, const Tap& tap, const Fetch& fetch) {
  constexpr int ring_size = alignUp(Outputs + Group - 1, Group);
  Array<Lane, ring_size> ring{};
  int base = alignDown(skip, Group);
  const auto refill = [&](int offset) {
    const Array<Lane, Group> inputs = fetch(base + offset);
    GPUPRIM_UNROLL
    for (int j = 0; j < Group; ++j) ring[(offset + j) % ring_size] = inputs[j];
  };
  GPUPRIM_UNROLL
  for (int offset = 0; offset < Outputs - 1; offset += Group) refill(offset);

  GPUPRIM_NO_UNROLL
  for (int firstTap = base - skip;; firstTap += ring_size, base += ring_size) {
    const int lastStep = count - 1 - firstTap;
    GPUPRIM_UNROLL
    for (int step = 0; step < ring_size; ++step) {
      if ((step + Outputs - 1) % Group == 0) refill(step + Outputs - 1);
      if (step < Group - 1 && firstTap + step < 0) continue;
      const auto weight = tap(firstTap + step);
      GPUPRIM_UNROLL
      for (int i = 0; i < Outputs; ++i) accumulate(sums[i], weight, ring[(step + i) % ring_size]);
      if (step == lastStep) return;
    }
  }
}

/// Slides `count` taps of an axis along a line whose first input is `line[first]`. On a FixedAxis, `count` is all its
/// taps, and `first` is minus its anchor unless the line is `Shifted` to start at 0.
template <int Group, class A, bool Shifted = false, class Lane, int Outputs, class Tap, class Fetch>
GPUPRIM_HD void slide(Array<Lane, Outputs>& sums, [[maybe_unused]] int count, [[maybe_unused]] int first,
                      const Tap& tap, const Fetch& fetch) {
  if constexpr (Fixed<A>) {
    slideUnrolled<Group, A::count, Shifted ? 0 : -A::anchor>(sums, tap, fetch);
  } else {
    slideRolled<Group>(sums, count, first, tap, fetch);
  }
}

/// Rows of `filter_thread_cols` results each: what one thread computes.
template <Pixel Sum, int Rows>
using ThreadSums = Array<Array<Sum, filter_thread_cols>, Rows>;

/// Slides taps down the first columns of `inputs`.
template <class A, Pixel T, class Layout, Pixel Sum, int Rows, class Tap>
GPUPRIM_HD void slideDown(ThreadSums<Sum, Rows>& sums, const SharedTile<T, Layout>& inputs, int count, const Tap& tap) {
  slide<1, A, true>(sums, count, 0, tap,
                    [&](int y) { return ThreadSums<Sum, 1>{{loadWidened<Sum, filter_thread_cols>(inputs, y, 0)}}; });
}

/// Stores those of a thread's results that lie inside `dst`.
template <Images Dst, Pixel Sum, int Rows, class Box = NoOutbox>
GPUPRIM_HD void storeSums(const Dst& dst, int y, int x, const ThreadSums<Sum, Rows>& sums, const Box& outbox = {}) {
  const auto rowOf = [&](int r) { return makePacket<filter_thread_cols>([&](int c) { return sums[r][c]; }); };
  if (y + Rows <= dst.rows && x + filter_thread_cols <= dst.cols && packetsAligned<filter_thread_cols>(dst)) {
    const auto storeRows = [&](const Dst& target, int top, int left) {
      GPUPRIM_UNROLL
      for (int r = 0; r < Rows; ++r) storePacket(target, top + r, left, rowOf(r));
    };
    if constexpr (InMemory<Dst>) {
      // From a view that starts here, each row's address is one addition.
      Dst corner = dst;
      corner.data = &dst(y, x);
      storeRows(corner, 0, 0);
    } else if constexpr (requires { dst.operation.template writeRows<Rows>(dst.inputs, y, x, rowOf); }) {
      dst.operation.template writeRows<Rows>(dst.inputs, y, x, rowOf);
    } else {
      storeRows(dst, y, x);
    }
    return;
  }
  if (outbox.template takes<Rows>(y, x, rowOf)) return;
  GPUPRIM_UNROLL
  for (int r = 0; r < Rows; ++r) storeClipped(dst, y + r, x, rowOf(r), y + r < dst.rows ? dst.cols : 0);
}

/// What the filter bodies share: the block's shape, and how rows of the source are staged.
template <class Policy, Pixel T>
struct FilterTiling {
  static constexpr int tile_cols = Policy::tile_cols;
  static constexpr int tile_rows = Policy::tile_rows;
  static constexpr int thread_rows = Policy::rows_per_thread;
  static constexpr int threads_per_row = tile_cols / filter_thread_cols;
  static constexpr int threads = threads_per_row * (tile_rows / thread_rows);
  /// Staged rows are padded to whole sectors.
  static constexpr int granule =
      greater(sector_bytes / lesser(lowestBit(int{sizeof(T)}), sector_bytes), filter_thread_cols);

  static TileGrid gridOver(Extent result) {
    return {divideUp(result.cols, tile_cols), divideUp(result.rows, tile_rows), result.count};
  }

  /// The block's results, clipped to the image.
  template <Images Out>
  GPUPRIM_HD static Rect outputsOf(TileIndex index, const Out& out) {
    const int x = index.x * tile_cols;
    const int y = index.y * tile_rows;
    return {x, y, lesser(tile_cols, out.cols - x), lesser(tile_rows, out.rows - y)};
  }

  GPUPRIM_HD static int firstRowOf(int thread) { return thread / threads_per_row * thread_rows; }
  GPUPRIM_HD static int firstColOf(int thread) { return thread % threads_per_row * filter_thread_cols; }

  /// The bytes of a staged row that serves `taps` taps. With an anchor of 1, it serves any other too.
  GPUPRIM_HD static constexpr int stagedRowBytes(int taps, int anchor = 1) {
    return Stage<T, granule>::rowBytes(anchor, tile_cols + taps - 1 - anchor);
  }
};

}  // namespace gpuprim::detail
