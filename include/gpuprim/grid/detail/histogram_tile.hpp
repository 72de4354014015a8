#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/bands.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/edges.hpp>
#include <gpuprim/ptr2d/batch.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

/// A value's bin, or `count` if it has none.
class EvenBins {
 public:
  EvenBins(int count, double low, double high)
      : count_(count), low_(low), high_(high), width_(high - low), perWidth_(1 / width_) {}

  GPUPRIM_HD int count() const { return count_; }

  template <Scalar T>
  GPUPRIM_HD int operator()(T scalar) const {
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
};

/// Shares the pixels of each image among `parts` blocks, in rounds of `packets_per_thread` packets for each thread.
template <class Policy, Readable Src>
class PixelShares {
 public:
  explicit PixelShares(Extent extent)
      : aligned_(extent, 0), unaligned_(extent, unaligned_margin), elements_(extent, extent.cols) {
    // A little less than an H100 runs at once, which leaves room for the launch that clears the counts. And enough
    // parts that none overflows a 32-bit count.
    constexpr int enough_threads = 128 * 1024;
    const std::int64_t pixels = std::int64_t{extent.rows} * extent.cols;
    const auto useful = divideUp<std::int64_t>(pixels, Policy::threads * length);
    const auto wanted = lesser<std::int64_t>(useful, enough_threads / Policy::threads / extent.count);
    parts_ = static_cast<int>(
        clamp<std::int64_t>(wanted, (pixels >> 31) + 1, Bands::max_places / 2 / in_flight / Policy::threads));
  }

  GPUPRIM_HD int parts() const { return parts_; }

  /// Asks for what a thread loads first. Finding an image in a strided batch reads no memory.
  GPUPRIM_HD void prefetchFor(const Src& src, int item, int part, int thread) const {
    if constexpr (Pitched<ItemOf<Src>> && (!Batch<Src> || is_strided_batch<Src>)) {
      const auto& image = itemOf(src, item);
      GPUPRIM_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        const Division at = aligned_.packets.perLine().divide((i * parts_ + part) * Policy::threads + thread);
        if (at.quotient < image.rows) prefetch(&image.pitchedMemory()(at.quotient, at.remainder * length));
      }
    }
  }

  /// Calls `use(value, weight)` for one thread of one part. The weight is 1, or 0 for a value that does not count.
  template <Source In, class Use>
  GPUPRIM_HD void forEach(const In& image, int part, int thread, const Use& use) const {
    const bool whole = length > 1 && !Ragged<In>;
    const bool aligned = whole && packetsAligned<length>(image);
    const RowCut cut = aligned ? aligned_ : whole && has_narrow_elements<Src> ? unaligned_ : elements_;
    const auto packetAt = [&](int i) { return cut.left + i * length; };
    if (cut.width > 0 && aligned) {
      forEachRun<length, Aligned::yes>(image, cut.packets, packetAt, part, thread, use);
    } else if constexpr (has_narrow_elements<Src>) {
      if (cut.width > 0) forEachRun<length, Aligned::no>(image, cut.packets, packetAt, part, thread, use);
    }
    const auto elementAt = [&](int i) { return i < cut.left ? i : i + cut.width; };
    if (cut.width < image.cols) forEachRun<1, Aligned::no>(image, cut.elements, elementAt, part, thread, use);
  }

 private:
  static constexpr int length = packet_length<largest_element_bytes<Src>>;
  static constexpr int in_flight = Policy::packets_per_thread;

  /// A row as packets, which take `width` columns from `left`, and the single elements beside them.
  struct RowCut {
    int left;
    int width;
    Bands packets;
    Bands elements;

    RowCut(Extent extent, int margin)
        : left(margin),
          width(alignDown(greater(extent.cols - margin - margin, 0), length)),
          packets(extent.rows, greater(width / length, 1)),
          elements(extent.rows, greater(extent.cols - width, 1)) {}
  };

  template <int Length, Aligned A, Source In, std::invocable<int> ColumnOf, class Use>
  GPUPRIM_HD void forEachRun(const In& image, const Bands& bands, const ColumnOf& columnOf, int part, int thread,
                             const Use& use) const {
    for (int band = 0; band < bands.count(); ++band) {
      const int top = bands.firstLine(band);
      const int runs = bands.places(band, image.rows);
      const int stride = parts_ * Policy::threads;
      const auto useRuns = [&]<int Count>(std::integral_constant<int, Count>, int first) {
        // Runs past the end load the first again, because a branch would make the loads wait for each other.
        Array<Packet<ValueOf<In>, Length>, Count> loaded;
        Array<bool, Count> valid;
        GPUPRIM_UNROLL
        for (int i = 0; i < Count; ++i) {
          const int run = first + i * stride;
          const Division at = bands.perLine().divide(run < runs ? run : first);
          const int x = columnOf(at.remainder);
          valid[i] = run < runs && (!Ragged<In> || x < image.cols);
          loaded[i] = loadRun<Length, A>(image, top + at.quotient, Ragged<In> ? lesser(x, image.cols - 1) : x);
        }
        issueLoads();
        GPUPRIM_UNROLL
        for (int i = 0; i < Count * Length; ++i) useSelected(loaded[i / Length][i % Length], valid[i / Length], use);
      };
      GPUPRIM_NO_UNROLL
      for (int first = part * Policy::threads + thread; first < runs; first += in_flight * stride) {
        if (Length > 1 && runs <= stride) {  // A small image has one run for each thread.
          useRuns(std::integral_constant<int, 1>{}, first);
        } else {
          useRuns(std::integral_constant<int, in_flight>{}, first);
        }
      }
    }
  }

  template <class Value, class Use>
  GPUPRIM_HD static void useSelected(const Value& value, bool selected, const Use& use) {
    if constexpr (is_masked<Value>) {
      useSelected(value.value, selected && value.selected, use);
    } else {
      use(value, selected ? 1U : 0U);
    }
  }

  RowCut aligned_;
  RowCut unaligned_;
  RowCut elements_;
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

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& shared) const {
    auto* counters = reinterpret_cast<unsigned*>(shared.data());
    unsigned* totals = counters + (cells_ << copyShift_);
    const int copies = 1 << copyShift_;
    block.phase([&](int thread) {
      shares_.prefetchFor(src_, block.item, block.x, thread);
      for (int i = thread * 4; i < counterCount(); i += threads * 4) Packet<unsigned, 4>{}.store(counters + i);
    });
    awaitPredecessor<HistogramTile>();
    block.phase([&](int thread) {
      unsigned* own = counters + (thread & (copies - 1));
      const int cellBytes = copies * int{sizeof(unsigned)};
      shares_.forEach(itemOf(src_, block.item), block.x, thread, [&](T value, unsigned weight) {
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

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& /*shared*/) const {
    // The counting starts with a prefetch, which so overlaps this kernel and the end of the one before.
    releaseSuccessor();
    awaitPredecessor<ClearTile>();
    block.phase([&](int thread) {
      const int bin = block.x * threads + thread;
      if (bin < counts.cols) itemOf(counts, block.item)(0, bin) = 0;
    });
  }
};

/// For more bins than shared memory holds: adds to one row of counts for each image.
template <class Policy, Readable Src, Images Dst>
struct WideHistogramTile {
  static constexpr int threads = Policy::threads;
  using Shared = NoShared;

  Src src;
  Dst counts;
  EvenBins bins;
  PixelShares<Policy, Src> shares;

  TileGrid grid() const { return {shares.parts(), 1, countOf(counts)}; }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& /*shared*/) const {
    block.phase([&](int thread) {
      // Equal neighbours are added together, or a flat image would queue at one address.
      int current = 0;
      ValueOf<Dst> pending = 0;
      const auto flush = [&] {
        if (current < bins.count() && pending > 0) block.atomicAdd(itemOf(counts, block.item)(0, current), pending);
      };
      shares.forEach(itemOf(src, block.item), block.x, thread, [&](auto value, unsigned weight) {
        const int bin = bins(value);
        if (bin != current) flush();
        pending = bin == current ? pending : 0;
        pending += static_cast<ValueOf<Dst>>(weight);
        current = bin;
      });
      flush();
    });
  }
};

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
