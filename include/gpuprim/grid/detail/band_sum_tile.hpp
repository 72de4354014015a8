#pragma once

#include <gpuprim/grid/detail/integral_sums.hpp>

namespace gpuprim::detail {

/// The first launch: for each band, the sums of the columns above it. A block walks down a strip of the image, and
/// slices of its threads take neighbouring bands.
template <int BandRows, Pixel Sum, Readable Src>
class BandSumTile {
  static constexpr int lanes = 8;
  static constexpr int groups = sizeof(Sum) <= 16 ? 8 : 2;
  static constexpr int group_slices = 8;
  static constexpr int group_threads = lanes * group_slices;
  using Carries = Array<CarryOf<Sum>, integral_thread_cols<Sum>>;

  Src src_;
  BandSums<Sum> above_;
  /// Two to this power of the groups lie below each other, and the others beside those.
  int stackShift_ = chooseStack();
  int sliceBands_ = lesser(divideUp(above_.rows, group_slices << stackShift_), most_bands);

 public:
  static constexpr bool precedes_small_launch = true;
  static constexpr int threads = groups * group_threads;

  struct alignas(widest_access) Shared {
    Array<ColumnRun<Sum>, threads> aboveInGroup;
    Array<ColumnRun<Sum>, lanes * groups> groupSums;
  };

  Segments<Carries> segments{divideUp(above_.rows, roundBands()), std::int64_t{blocksAcross()} * above_.count};

  BandSumTile(const Src& src, const BandSums<Sum>& above) : src_(src), above_(above) {}

  TileGrid grid() const { return {blocksAcross(), segments.count, above_.count}; }
  int totalsPerSegment() const { return above_.cols; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& image = itemOf(src_, block.item);
    const auto runOf = [&](int thread) {
      return ((block.x * groups + thread / group_threads) >> stackShift_) * lanes + thread % lanes;
    };
    const int begin = block.y * segments.steps * roundBands();
    PerThread<Array<ColumnRun<Sum>, most_bands>, threads> aboveInSlice;
    PerThread<Carries, threads> aboveRound;
    for (int first = begin; first < lesser(begin + segments.steps * roundBands(), above_.rows); first += roundBands()) {
      const auto bandOf = [&](int thread) {
        return first + (thread / lanes & ((group_slices << stackShift_) - 1)) * sliceBands_;
      };
      block.phase([&](int thread) {
        const auto loaded = loadBands<Sum, most_bands, BandRows>(
            image, bandOf(thread) * BandRows, runOf(thread) * integral_thread_cols<Sum>, sliceBands_);
        ColumnRun<Sum> running{};
        GPUPRIM_UNROLL
        for (int i = 0; i < most_bands; ++i) {
          aboveInSlice[thread][i] = running;
          if (i < sliceBands_) running = AddEach{}(running, sumBand<Sum>(loaded[i]));
        }
        shared.aboveInGroup[thread] = running;
      });
      block.phase([&](int thread) { scanGroup(shared, thread); });
      block.phase([&](int thread) {
        const int run = runOf(thread);
        if (run >= above_.cols) return;
        if (first == begin) aboveRound[thread] = segments.before(block.item, block.y, run);
        const int stack = 1 << stackShift_;
        const ColumnRun<Sum> aboveSlice =
            plus(plus(addGroups(shared, thread, thread / group_threads & (stack - 1)), shared.aboveInGroup[thread]),
                 aboveRound[thread]);
        if (above_.rows > roundBands()) aboveRound[thread] = plus(aboveRound[thread], addGroups(shared, thread, stack));
        if (segments.onlyTotals) {
          if (bandOf(thread) == first) segments.totals[block.item](block.y, run) = aboveRound[thread];
          return;
        }
        GPUPRIM_UNROLL
        for (int i = 0; i < most_bands; ++i) {
          if (i >= sliceBands_ || bandOf(thread) + i >= above_.rows) break;
          above_[block.item].storePacket(bandOf(thread) + i, run, makePacket<1>([&](int /*i*/) {
                                           return AddEach{}(aboveSlice, aboveInSlice[thread][i]);
                                         }));
        }
      });
    }
  }

 private:
  /// As many as keep some 48 registers of loads in flight.
  static constexpr int most_bands = clamp(48 / BandRows / int{sizeof(ValueOf<Src>)}, 1,
                                          sizeof(Sum) <= 4    ? 5
                                          : sizeof(Sum) <= 12 ? 2
                                                              : 1);

  GPUPRIM_HD int roundBands() const { return (group_slices << stackShift_) * sliceBands_; }
  int blocksAcross() const { return divideUp(above_.cols, lanes * groups >> stackShift_); }

  /// No taller than the image.
  int chooseStack() const {
    int shift = log2Up(groups);
    while (shift > 0 && above_.rows <= group_slices << (shift - 1)) --shift;
    return shift;
  }

  /// Replaces the sums of a group's slices by those of the slices above them.
  GPUPRIM_HD static void scanGroup(Shared& shared, int thread) {
    if (thread >= lanes * groups) return;
    ColumnRun<Sum> running{};
    GPUPRIM_UNROLL
    for (int slice = 0; slice < group_slices; ++slice) {
      ColumnRun<Sum>& entry = shared.aboveInGroup[(thread / lanes * group_slices + slice) * lanes + thread % lanes];
      const ColumnRun<Sum> own = entry;
      entry = running;
      running = AddEach{}(running, own);
    }
    shared.groupSums[thread] = running;
  }

  /// The sums of the first `count` groups in a thread's stack.
  GPUPRIM_HD ColumnRun<Sum> addGroups(const Shared& shared, int thread, int count) const {
    const int first = thread / group_threads >> stackShift_ << stackShift_;
    ColumnRun<Sum> sums{};
    GPUPRIM_UNROLL_BY(2)
    for (int group = first; group < first + count; ++group) {
      sums = AddEach{}(sums, shared.groupSums[group * lanes + thread % lanes]);
    }
    return sums;
  }

  template <Pixel To, Pixel From, int N>
  GPUPRIM_HD static Array<To, N> plus(const Array<To, N>& sums, const Array<From, N>& more) {
    return makeArray<N>([&](int i) { return sumOf(sums[i], wrapTo<To>(more[i])); });
  }
};

}  // namespace gpuprim::detail
