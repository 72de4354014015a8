#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <gpuprim/block/runs.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/ptr2d/batch.hpp>

namespace gpuprim::detail {

/// A value's bin, or `count` if it has none.
class EvenBins {
 public:
  EvenBins(int count, double low, double high)
      : count_(count), low_(low), high_(high), width_(high - low), perWidth_(1 / width_) {
    for (int shift = 0; shift < 16 && std::fabs(low) <= 1 << 16 && low == std::floor(low); ++shift) {
      if (width_ == std::ldexp(count, shift)) shift_ = shift;
    }
    if (shift_ >= 0) wholeLow_ = static_cast<int>(low);
  }

  GPUPRIM_HD int count() const { return count_; }

  template <Scalar T>
  GPUPRIM_HD int operator()(T scalar) const {
    if constexpr (std::integral<T> && sizeof(T) == 2) {
      if (shift_ >= 0) {
        return static_cast<int>(
            lesser(static_cast<unsigned>((scalar - wholeLow_) >> shift_), static_cast<unsigned>(count_)));
      }
    }
    const auto value = static_cast<double>(arithmetic(scalar));
    if (!(value >= low_ && value < high_)) return count_;
    // The nearest edge, and then the side of it, so that the rounded reciprocal does no harm.
    const double scaled = (value - low_) * count_;
    const double edge = std::rint(scaled * perWidth_);
    return lesser(static_cast<int>(edge) - (edge * width_ > scaled ? 1 : 0), count_ - 1);
  }

 private:
  int count_;
  double low_;
  double high_;
  double width_;
  double perWidth_;
  /// Not negative if the bins start at `wholeLow_`, and each takes 2 to this power of whole numbers.
  int shift_ = -1;
  int wholeLow_ = 0;
};

/// Deals the runs of each image out to the threads of `parts()` blocks.
template <class Policy, Readable Src>
class PixelShares {
 public:
  /// A packet for each thread, until the GPU is full. And enough parts that none overflows a 32-bit count.
  PixelShares(const char* function, Extent extent) {
    const std::int64_t pixels = std::int64_t{extent.rows} * extent.cols;
    if (pixels >> 40 != 0)
      refuse(function, "src is ", extent.rows, "x", extent.cols, ", but must have under 2^40 pixels");
    const auto useful = divideUp<std::int64_t>(pixels, threads * length);
    parts_ = static_cast<int>(
        greater(lesser<std::int64_t>(useful, enough_threads / threads / extent.count), (pixels >> 30) + 1));
  }

  GPUPRIM_HD int parts() const { return parts_; }

  /// Asks for what a thread loads first. Finding an image in a strided batch reads no memory.
  GPUPRIM_HD void prefetchFor(const Src& src, TileIndex block, int thread) const {
    if constexpr (!Batch<Src> || is_strided_batch<Src>) {
      if (src.cols < length) return;
      const RunWalk walk(Runs<length, Access::aligned>{}, {0, 0, alignDown(int{src.cols}, length), src.rows},
                         block.x * threads + thread, parts_ * threads);
      walk.template prefetchFrom<in_flight>(itemOf(src, block.item));
    }
  }

  /// Calls `use(value, weight)` for one thread of one block. The weight is 1, or 0 for a value that does not count:
  /// a branch would make the loads wait for each other.
  template <class Use>
  GPUPRIM_HD void forEach(const Src& src, TileIndex block, int thread, const Use& use) const {
    const auto& image = itemOf(src, block.item);
    forEachPart<length>(image, {0, 0, image.cols, image.rows}, [&](auto runs, Rect part) {
      const auto useRun = [&](const auto& run, Position /*at*/, bool fresh) {
        GPUPRIM_UNROLL
        for (int i = 0; i < decltype(runs)::length; ++i) weigh(run[i], fresh, use);
      };
      const RunWalk walk(runs, part, block.x * threads + thread, parts_ * threads);
      if constexpr (decltype(runs)::length > 1) {  // A small image has one run for each thread.
        if (std::int64_t{part.width / length} * part.height <= parts_ * threads)
          return walk.template forEach<1>(image, useRun, [] {});
      }
      walk.template forEach<in_flight>(image, useRun, [] {});
    });
  }

 private:
  static constexpr int threads = Policy::threads;
  static constexpr int in_flight = Policy::packets_per_thread;
  static constexpr int length = packet_length<largest_element_bytes<Src>>;

  template <class Value, class Use>
  GPUPRIM_HD static void weigh(const Value& value, bool selected, const Use& use) {
    if constexpr (is_masked<Value>) {
      weigh(value.value, selected && value.selected, use);
    } else {
      use(value, selected ? 1U : 0U);
    }
  }

  int parts_;
};

/// Counts in shared memory. One part stores its counts; several add theirs to a `dst` of zeros. Each lane of a warp has
/// a copy of the counters in its own bank, where there is room, so that equal values do not queue.
template <class Policy, Readable Src, Images Dst>
class HistogramTile {
  /// Bytes are counted by value, and the counts sorted into bins afterwards.
  static constexpr bool by_value = sizeof(typename Unmasked<ValueOf<Src>>::type) == 1;
  static constexpr int most_counters = 8192;

 public:
  static constexpr int threads = Policy::threads;
  static constexpr bool awaits_predecessor = true;
  static constexpr int most_bins = most_counters / 2;
  using Shared = SharedBytes;

  HistogramTile(const Src& src, const Dst& dst, const EvenBins& bins, const PixelShares<Policy, Src>& shares)
      : src_(src), dst_(dst), bins_(bins), shares_(shares), cells_(by_value ? 256 : bins.count() + 1) {
    // A small image is not worth clearing and adding up many copies.
    const std::int64_t worthwhile = std::int64_t{src.rows} * src.cols / shares.parts() / 4;
    const auto copies = clamp<std::int64_t>(lesser<std::int64_t>(worthwhile, most_counters) / cells_, 1, 32);
    copyShift_ = static_cast<int>(std::bit_width(static_cast<unsigned>(copies))) - 1;
  }

  TileGrid grid() const { return {shares_.parts(), 1, countOf(src_)}; }
  int sharedBytes() const { return counterCount() * int{sizeof(unsigned)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    auto* counters = reinterpret_cast<unsigned*>(shared.data());
    unsigned* totals = counters + (cells_ << copyShift_);
    const int copies = 1 << copyShift_;
    block.phase([&](int thread) {
      shares_.prefetchFor(src_, block, thread);
      for (int i = thread * 4; i < counterCount(); i += threads * 4) Packet<unsigned, 4>{}.store(counters + i);
    });
    awaitPredecessor<HistogramTile>();
    block.phase([&](int thread) {
      unsigned* own = counters + (thread & (copies - 1));
      const int cellBytes = copies * int{sizeof(unsigned)};
      shares_.forEach(src_, block, thread, [&](T value, unsigned weight) {
        block.atomicAdd(*advanceBytes(own, cellOf(value) * cellBytes), weight);
      });
    });
    block.phase([&](int thread) {
      const int group = lesser(copies, 8);
      for (int first = thread * group; first < cells_ * copies; first += threads * group) {
        unsigned sum = 0;
        // Threads start in different banks.
        GPUPRIM_UNROLL
        for (int i = 0; i < 8; ++i) sum += i < group ? counters[first + ((thread / 4 + i) & (group - 1))] : 0;
        block.atomicAdd(totals[binOf(first >> copyShift_)], sum);
      }
    });
    block.phase([&](int thread) {
      for (int bin = thread; bin < bins_.count(); bin += threads) {
        const auto& dst = itemOf(dst_, block.item);
        if (shares_.parts() == 1) {
          dst(0, bin) = static_cast<ValueOf<Dst>>(totals[bin]);
        } else if (totals[bin] != 0) {
          block.atomicAdd(dst(0, bin), static_cast<ValueOf<Dst>>(totals[bin]));
        }
      }
    });
  }

 private:
  using T = typename Unmasked<ValueOf<Src>>::type;

  /// The copies of all cells, then a total for each bin and one for the values outside.
  GPUPRIM_HD int counterCount() const { return alignUp((cells_ << copyShift_) + bins_.count() + 1, 4); }

  GPUPRIM_HD int cellOf(T value) const {
    if constexpr (by_value) {
      return static_cast<uchar>(value);
    } else {
      return bins_(value);
    }
  }

  GPUPRIM_HD int binOf(int cell) const {
    if constexpr (by_value) {
      return bins_(static_cast<T>(cell));
    } else {
      return cell;
    }
  }

  Src src_;
  Dst dst_;
  EvenBins bins_;
  PixelShares<Policy, Src> shares_;
  int cells_;
  int copyShift_ = 0;
};

/// Clears the counts of each image.
template <Images Dst>
struct ClearTile {
  static constexpr int threads = 256;
  static constexpr bool awaits_predecessor = true;
  using Shared = NoShared;

  Dst counts;

  TileGrid grid() const { return {divideUp(int{counts.cols}, threads), 1, countOf(counts)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    // The counting starts with a prefetch, which so overlaps this kernel and the end of the one before.
    releaseSuccessor();
    awaitPredecessor<ClearTile>();
    block.phase([&](int thread) {
      const int bin = block.x * threads + thread;
      if (bin < counts.cols) itemOf(counts, block.item)(0, bin) = 0;
    });
  }
};

/// For more bins than have copies in shared memory: adds to one row of counts for each image. Each block counts one
/// slice of the bins there, so that equal values do not queue in the cache. With many slices, or fewer pixels than
/// bins, reading the image once for each would cost more than that.
template <class Policy, Readable Src, Images Dst>
class WideHistogramTile {
 public:
  static constexpr int threads = Policy::threads;
  using Shared = SharedBytes;

  WideHistogramTile(const char* function, const Src& src, const Dst& counts, const EvenBins& bins)
      : src_(src),
        counts_(counts),
        bins_(bins),
        sliced_(bins.count() <= 8 * slice_bins && std::int64_t{src.rows} * src.cols >= bins.count()),
        slices_(sliced_ ? divideUp(bins.count(), slice_bins) : 1),
        shares_(function, {src.rows, src.cols, lesser(countOf(src), enough_threads) * slices_}) {}

  TileGrid grid() const { return {shares_.parts(), slices_, countOf(counts_)}; }
  int sharedBytes() const { return sliced_ ? lesser(bins_.count(), slice_bins) * int{sizeof(unsigned)} : 0; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto add = [&](int bin, unsigned count) {
      if (count != 0) block.atomicAdd(itemOf(counts_, block.item)(0, bin), static_cast<ValueOf<Dst>>(count));
    };
    if (!sliced_) return block.phase([&](int thread) { countDirectly(block, thread, add); });

    auto* counters = reinterpret_cast<unsigned*>(shared.data());
    const int first = block.y * slice_bins;
    const int count = lesser(bins_.count() - first, slice_bins);
    block.phase([&](int thread) {
      for (int i = thread; i < count; i += threads) counters[i] = 0;
    });
    block.phase([&](int thread) {
      shares_.forEach(src_, block, thread, [&](auto value, unsigned weight) {
        const int cell = bins_(value) - first;
        if (weight != 0 && inRange(cell, count)) block.atomicAdd(counters[cell], 1);
      });
    });
    block.phase([&](int thread) {
      for (int i = thread; i < count; i += threads) add(first + i, counters[i]);
    });
  }

 private:
  static constexpr int slice_bins = max_shared_bytes / sizeof(unsigned);

  /// Equal neighbours are added together, or a flat image would queue at one address.
  template <class Add>
  GPUPRIM_HD void countDirectly(TileIndex block, int thread, const Add& add) const {
    int current = 0;
    unsigned pending = 0;
    const auto flush = [&] { add(current, current < bins_.count() ? pending : 0); };
    shares_.forEach(src_, block, thread, [&](auto value, unsigned weight) {
      const int bin = bins_(value);
      if (bin != current) flush();
      pending = (bin == current ? pending : 0) + weight;
      current = bin;
    });
    flush();
  }

  Src src_;
  Dst counts_;
  EvenBins bins_;
  bool sliced_;
  int slices_;
  PixelShares<Policy, Src> shares_;
};

}  // namespace gpuprim::detail
