// Statistics by label. Threads merge their shares by atomics on integers, so that the order changes nothing.
#pragma once

#include <gpuprim/block/runs.hpp>
#include <gpuprim/functional/reducers.hpp>
#include <gpuprim/grid/detail/bands.hpp>
#include <gpuprim/grid/detail/ordinal.hpp>
#include <gpuprim/ptr2d/glob.hpp>

namespace gpuprim {

/// The pixels that have one label. With none, the box is all zeros and the centroid NaN.
struct Region {
  int area;
  Rect box;
  /// The mean of their positions.
  double centroidX;
  double centroidY;
};

namespace detail {

/// A sum of 64 bits in two halves, since shared memory has no fast atomics for the whole.
struct SplitSum {
  unsigned low = 0;
  unsigned high = 0;

  GPUPRIM_HD static SplitSum of(std::int64_t value) { return __builtin_bit_cast(SplitSum, value); }
  GPUPRIM_HD std::int64_t value() const { return __builtin_bit_cast(std::int64_t, *this); }

  GPUPRIM_HD void merge(SplitSum other) {
    if (other.low != 0 && Atomics::atomicAdd(low, other.low) > ~other.low) ++other.high;
    if (other.high != 0) Atomics::atomicAdd(high, other.high);
  }
};

// A statistic starts as that of no pixel. It has `merge(other)`, by atomics, and `result()`. A thread collects pixels
// in its `Share`, which has `add(y, x, value)` and converts to the statistic.

struct RegionShape {
  using Share = RegionShape;

  int area = 0;
  int left = highest<int>;
  int top = highest<int>;
  int right = -1;
  int bottom = -1;
  SplitSum sumX;
  SplitSum sumY;

  GPUPRIM_HD void add(int y, int x, int /*label*/) {
    *this = {area + 1,
             lesser(left, x),
             lesser(top, y),
             greater(right, x),
             greater(bottom, y),
             SplitSum::of(sumX.value() + x),
             SplitSum::of(sumY.value() + y)};
  }

  GPUPRIM_HD void merge(const RegionShape& other) {
    Atomics::atomicAdd(area, other.area);
    Atomics::atomicMin(left, other.left);
    Atomics::atomicMin(top, other.top);
    Atomics::atomicMax(right, other.right);
    Atomics::atomicMax(bottom, other.bottom);
    sumX.merge(other.sumX);
    sumY.merge(other.sumY);
  }

  GPUPRIM_HD Region result() const {
    if (area == 0) return {0, {}, MaybeReal<double>::none().value(), MaybeReal<double>::none().value()};
    return {area,
            {left, top, right - left + 1, bottom - top + 1},
            static_cast<double>(sumX.value()) / area,
            static_cast<double>(sumY.value()) / area};
  }
};

template <std::integral T>
struct RegionIntegerSum {
  using Share = RegionIntegerSum;

  SplitSum sum;

  GPUPRIM_HD void add(int /*y*/, int /*x*/, T value) { sum = SplitSum::of(sum.value() + value); }
  GPUPRIM_HD void merge(const RegionIntegerSum& other) { sum.merge(other.sum); }
  GPUPRIM_HD std::int64_t result() const { return sum.value(); }
};

/// A sum of floats in fixed point, with digits of 32 bits that cover their whole range.
template <Scalar T>
struct alignas(widest_access) RegionRealSum {
  static constexpr int digit_count = 9;
  static constexpr double top_unit = 0x1p107;  // which makes the last unit the least float

  SplitSum digits[digit_count];
  /// NaN counts as both.
  int positiveInfinity = 0;
  int negativeInfinity = 0;

  struct Share {
    double sum = 0;

    GPUPRIM_HD void add(int /*y*/, int /*x*/, T value) { sum += arithmetic(value); }

    GPUPRIM_HD operator RegionRealSum() const {
      RegionRealSum fixed;
      if (!(std::fabs(sum) <= highest<double>)) return {{}, sum < 0 ? 0 : 1, sum > 0 ? 0 : 1};
      double rest = sum / top_unit;
      GPUPRIM_UNROLL
      for (SplitSum& digit : fixed.digits) {
        digit = SplitSum::of(static_cast<std::int64_t>(rest));
        rest = (rest - static_cast<double>(digit.value())) * 0x1p32;
      }
      return fixed;
    }
  };

  GPUPRIM_HD void merge(const RegionRealSum& other) {
    GPUPRIM_UNROLL
    for (int i = 0; i < digit_count; ++i) digits[i].merge(other.digits[i]);
    if (other.positiveInfinity != 0) Atomics::atomicMax(positiveInfinity, 1);
    if (other.negativeInfinity != 0) Atomics::atomicMax(negativeInfinity, 1);
  }

  GPUPRIM_HD double result() const {
    double sum = (positiveInfinity != 0 ? infinity<double> : 0) - (negativeInfinity != 0 ? infinity<double> : 0);
    double unit = top_unit;
    for (const SplitSum& digit : digits) {
      sum += static_cast<double>(digit.value()) * unit;
      unit *= 0x1p-32;
    }
    return sum;
  }
};

template <Scalar T, bool Largest>
struct RegionExtreme {
  using Share = RegionExtreme;
  static constexpr unsigned flip = Largest ? 0 : ~0U;

  unsigned best = 0;
  int found = 0;

  GPUPRIM_HD void add(int /*y*/, int /*x*/, T value) {
    ifOrdered(value, [&](auto number) { *this = {greater(best, Ordinal<T>::of(number) ^ flip), 1}; });
  }

  GPUPRIM_HD void merge(const RegionExtreme& other) {
    Atomics::atomicMax(best, other.best);
    Atomics::atomicMax(found, other.found);
  }

  GPUPRIM_HD ExactReal<T> result() const {
    if (found == 0) return MaybeReal<ExactReal<T>>::none().value();
    return saturate_cast<ExactReal<T>>(Ordinal<T>::valueOf(best ^ flip));
  }
};

/// Each thread walks down a column, and hands on its share when the label changes: to a small table in shared memory,
/// or if another label holds its slot there, to the total. `src` is a zip of labels and values.
template <class Policy, class Statistic, Readable Src>
struct RegionTile {
  static constexpr int threads = Policy::threads;
  static constexpr int strip_rows = 32;
  static constexpr int lanes = threads % 64 == 0 ? 64 : warp_size;
  static constexpr int slots = 128;
  static_assert(threads % warp_size == 0, "gpuprim: choose a multiple of 32 for threads");

  struct Shared {
    int labels[slots];
    Statistic sums[slots];
  };

  Src src;
  /// A row for each image, from label 1.
  PtrStepSz<Statistic> totals;

  TileGrid grid() const {
    return {divideUp(int{src.cols}, lanes), divideUp(int{src.rows}, threads / lanes * strip_rows), countOf(src)};
  }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    block.phase([&](int thread) {
      for (int slot = thread; slot < slots; slot += threads) {
        shared.labels[slot] = 0;
        shared.sums[slot] = {};
      }
    });
    const auto& image = itemOf(src, block.item);
    block.phase([&](int thread) {
      const int top = (block.y * (threads / lanes) + thread / lanes) * strip_rows;
      const int x = block.x * lanes + thread % lanes;
      if (x >= image.cols) return;
      int current = 0;
      typename Statistic::Share share;
      const auto handOn = [&] {
        if (current == 0) return;
        const int holder = block.atomicCompareSwap(shared.labels[current % slots], 0, current);
        if (holder == 0 || holder == current) return shared.sums[current % slots].merge(share);
        totals(block.item, current - 1).merge(share);
      };
      forEachLoaded<Policy::packets_per_thread>(
          top, 1, lesser(top + strip_rows, int{image.rows}), [&](int y) { return load(image, y, x); },
          [&](int y, const auto& pixel) {
            const auto label = saturate_cast<int>(pixel.template get<0>());
            if (label <= 0 || label > totals.cols) return;
            if (label != current) {
              handOn();
              share = {};
              current = label;
            }
            share.add(y, x, pixel.template get<1>());
          });
      handOn();
    });
    block.phase([&](int thread) {
      for (int slot = thread; slot < slots; slot += threads) {
        if (shared.labels[slot] != 0) totals(block.item, shared.labels[slot] - 1).merge(shared.sums[slot]);
      }
    });
  }
};

template <class Statistic>
struct RegionStartTile {
  static constexpr int threads = 256;
  using Shared = NoShared;

  PtrStepSz<Statistic> totals;
  Bands<threads> places{totals.rows, totals.cols};

  TileGrid grid() const { return places.grid(1); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    places.forEach(block, [&](int item, int i) { totals(item, i) = {}; });
  }
};

template <class Statistic, Images Dst>
struct RegionResultTile : RegionStartTile<Statistic> {
  Dst dst;

  GPUPRIM_HD void operator()(const ThreadBlock<RegionResultTile::threads>& block, NoShared& /*shared*/) const {
    this->places.forEach(block,
                         [&](int item, int i) { store(itemOf(dst, item), 0, i, this->totals(item, i).result()); });
  }
};

}  // namespace detail
}  // namespace gpuprim
