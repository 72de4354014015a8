// The k largest pixels lie in the k cells with the largest maxima. So one launch reads the image for those maxima, and
// the others work on little: they find the k-th, gather the pixels that reach it, thin those out, and sort them.
#pragma once

#include <gpuprim/block/warp.hpp>
#include <gpuprim/functional/detail/extremes.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/list_tile.hpp>
#include <gpuprim/grid/detail/ordinal.hpp>

namespace gpuprim::detail {

/// A value and a place as one number, which is larger for a larger value, and then for an earlier place. Never 0.
using Key = std::uint64_t;

/// The largest ordinal of some pixels, and how many of them compete.
struct alignas(8) Peak {
  unsigned ordinal = 0;
  int count = 0;

  GPUPRIM_HD void join(Peak other) { *this = {greater(ordinal, other.ordinal), count + other.count}; }
};

/// Finds a Peak by comparing the values as they are, which is cheaper than their ordinals.
template <Scalar T>
struct PeakSearch {
  using Number = typename Ordinal<T>::Number;

  Number best = Ordinal<T>::least;
  int count = 0;

  template <class Value, int N>
  GPUPRIM_HD void add(const Packet<Value, N>& run, int /*offset*/) {
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) {
      ifOrdered(run[i], [&](Number next) { *this = {greater(best, next), count + 1}; });
    }
  }

  GPUPRIM_HD Peak peak() const { return {Ordinal<T>::of(best), count}; }
};

/// The scratch of a search, with a row for each image.
struct Contest {
  struct Standing {
    /// The least key of a cell that is searched.
    Key bar;
    int gathered;
    int finalists;
  };

  Words words;
  /// A cell has 2 to the power of this many words.
  int cellShift;
  int valueBits;
  int placeBits;
  int wanted;
  /// The largest ordinal in each word.
  PtrStepSz<unsigned> wordPeaks;
  /// The key of each cell's largest ordinal and its own number, or 0 if no pixel of it competes.
  PtrStepSz<Key> cells;
  PtrStepSz<int> cellCounts;
  PtrStepSz<Standing> standings;
  /// These two have room for more than are wanted, which saves passes of the selection.
  PtrStepSz<int> chosenCells;
  PtrStepSz<Key> finalists;
  PtrStepSz<Key> gathered;

  GPUPRIM_HD Key keyOf(unsigned ordinal, int place) const {
    return (Key{ordinal} << placeBits) + ((1U << placeBits) - 1 - static_cast<unsigned>(place));
  }
  GPUPRIM_HD unsigned ordinalOf(Key key) const { return static_cast<unsigned>(key >> placeBits); }
  GPUPRIM_HD int placeOf(Key key) const { return static_cast<int>(~key & ((1U << placeBits) - 1)); }
};

template <class Policy, Readable Src>
struct CellPeakTile {
  using Reader = Pieces<Policy, Src, 4>;
  using Search = PeakSearch<typename Unmasked<ValueOf<Src>>::type>;
  static constexpr int threads = Policy::threads;
  static constexpr int most_cell_words = lowestBit(Reader::round_words);

  struct Shared {
    Peak pieces[Reader::round_words * Reader::per_word];
  };
  static_assert(sizeof(Shared) <= max_shared_bytes,
                "gpuprim: a block needs more than 64 KiB of shared memory; lower threads or packets_per_thread");

  Src src;
  Contest contest;

  TileGrid grid() const { return {greater(divideUp(contest.words.count, Reader::round_words), 1), 1, countOf(src)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const int first = block.x * Reader::round_words;
    const int words = lesser(contest.words.count - first, Reader::round_words);
    if (words == 0) return;
    block.phase([&](int thread) {
      Reader::template summarize<Search>(
          itemOf(src, block.item), contest.words, first, first + words, thread,
          [&](int piece, const Search& search) { shared.pieces[piece] = search.peak(); });
    });
    const int pieces = words * Reader::per_word;
    const int perCell = Reader::per_word << contest.cellShift;
    constexpr int fan_in = 8;
    // First into words, and from there into cells.
    for (int apart = 1, group = Reader::per_word; apart < perCell;
         apart = group, group = lesser(fan_in * group, perCell)) {
      block.phase([&](int thread) {
        for (int at = thread * group; at < pieces; at += threads * group) {
          Peak peak;
          GPUPRIM_UNROLL
          for (int i = 0; i < fan_in; ++i) {
            const int offset = (i + thread / 2) % fan_in * apart;  // threads start in different banks
            if (offset < group && at + offset < pieces) peak.join(shared.pieces[at + offset]);
          }
          shared.pieces[at] = peak;
          const int word = first + at / Reader::per_word;
          if (apart == 1) contest.wordPeaks(block.item, word) = peak.ordinal;
          if (group < perCell) continue;
          const int cell = word >> contest.cellShift;
          contest.cells(block.item, cell) = peak.count == 0 ? 0 : contest.keyOf(peak.ordinal, cell);
          contest.cellCounts(block.item, cell) = peak.count;
        }
      });
    }
  }
};

/// Calls `use(key)` for every Lanes-th of `count` keys, and with zeros to fill the last round of loads.
template <int Lanes, int InFlight, class Use>
GPUPRIM_HD void forEachKey(const Key* keys, int count, int lane, const Use& use) {
  GPUPRIM_NO_UNROLL
  for (int left = count - lane; left > 0; left -= InFlight * Lanes) {
    const Key* first = keys + (count - left);
    const auto loaded = loadAll<InFlight>([&](int i) { return i * Lanes < left ? first[i * Lanes] : 0; });
    GPUPRIM_UNROLL
    for (const Key key : loaded.values) use(key);
  }
}

/// Radix selection by one block, from a row of keys that all differ, or are 0.
struct Selection {
  static constexpr int threads = 512;
  static constexpr int in_flight = 8;
  static constexpr int digit_bits = 12;
  static constexpr int bins_per_thread = (1 << digit_bits) / threads;

  struct Shared {
    CollectStorage<int, threads> collect;
    alignas(widest_access) int bins[1 << digit_bits];
    int digit;
    int above;
    int inBin;
    int kept;
  };

  Contest contest;

  TileGrid grid() const { return {1, 1, contest.cells.rows}; }

  /// Calls `keep(i, key)` in any order for the largest keys: at least `wanted` if there are as many, and at most
  /// `room`. Gives a bar that just those reach, and leaves their number in `shared.kept`.
  template <class Keep>
  GPUPRIM_HD Key select(const ThreadBlock<threads>& block, Shared& shared, const Key* keys, int count, int room,
                        const Keep& keep) const {
    block.phase([&](int thread) {
      if (thread == 0) shared.kept = 0;
      Packet<int, bins_per_thread>{}.store(&shared.bins[thread * bins_per_thread]);
    });
    Key bar = 0;
    for (int unknown = contest.valueBits + contest.placeBits, above = 0, passing = count; passing > room;) {
      const int shift = greater(unknown - digit_bits, 0);
      block.phase([&](int thread) {
        forEachKey<threads, in_flight>(keys, count, thread, [&](Key key) {
          if (key != 0 && key - bar < Key{1} << unknown) Atomics::atomicAdd(shared.bins[(key - bar) >> shift], 1);
        });
      });
      if (above + findBin(block, shared, contest.wanted - above) <= room) break;
      bar += static_cast<Key>(shared.digit) << shift;
      above += shared.above;
      passing = above + shared.inBin;
      unknown = shift;
    }
    block.phase([&](int thread) {
      forEachKey<threads, in_flight>(keys, count, thread, [&](Key key) {
        if (key >= greater(bar, Key{1})) keep(Atomics::atomicAdd(shared.kept, 1), key);
      });
    });
    return bar;
  }

 private:
  /// Finds the bin that holds the `wanted`-th largest key, empties all, and gives their sum.
  GPUPRIM_HD static int findBin(const ThreadBlock<threads>& block, Shared& shared, int wanted) {
    const auto firstBinOf = [](int thread) { return (threads - 1 - thread) * bins_per_thread; };
    PerThread<Packet<int, bins_per_thread>, threads> bins;
    PerThread<int, threads> sums{};
    block.turns.each<threads>([&](int thread) {
      bins[thread] = Packet<int, bins_per_thread>::load(&shared.bins[firstBinOf(thread)]);
      Packet<int, bins_per_thread>{}.store(&shared.bins[firstBinOf(thread)]);
      for (int i = 0; i < bins_per_thread; ++i) sums[thread] += bins[thread][i];
    });
    int total = 0;
    scanBlock(block, shared.collect, sums, 0, Plus{}, [&](int thread, int above, int all) {
      total = all;
      GPUPRIM_UNROLL
      for (int i = bins_per_thread - 1; i >= 0; above += bins[thread][i--]) {
        if (above >= wanted || above + bins[thread][i] < wanted) continue;
        shared.digit = firstBinOf(thread) + i;
        shared.above = above;
        shared.inBin = bins[thread][i];
      }
    });
    return total;
  }
};

/// Lists the cells to search, with -1 after the last.
struct ChooseCellsTile : Selection {
  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    int* chosen = contest.chosenCells.row(block.item);
    const Key bar = select(block, shared, contest.cells.row(block.item), contest.cells.cols, contest.chosenCells.cols,
                           [&](int i, Key key) { chosen[i] = contest.placeOf(key); });
    block.phase([&](int thread) {
      if (thread == 0) contest.standings(block.item, 0) = {bar, 0, 0};
      for (int i = shared.kept + thread; i < contest.chosenCells.cols; i += threads) chosen[i] = -1;
    });
  }
};

/// A block gathers the pixels of one chosen cell that reach the bar. Their order does not matter, as all keys differ.
/// One more block, the first, stores how many pixels compete.
template <Readable Src, Images Counts>
struct GatherTile {
  static constexpr int threads = 128;
  static constexpr int warps = threads / warp_size;
  using Shared = CollectStorage<int, threads>;

  Src src;
  Counts counts;
  Contest contest;

  TileGrid grid() const { return {1 + contest.chosenCells.cols, 1, countOf(src)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    if (block.x == 0) return countPixels(block, shared);
    const int cell = contest.chosenCells(block.item, block.x - 1);
    Contest::Standing& standing = contest.standings(block.item, 0);
    const Key bar = standing.bar;
    if (cell < 0) return;
    const Words& words = contest.words;
    const int end = lesser((cell + 1) << contest.cellShift, words.count);
    const auto gather = [&](Position at, Key least) {
      bool taken = false;
      ifOrdered(load(itemOf(src, block.item), at.y, at.x), [&](auto number) {
        const unsigned ordinal = Ordinal<typename Unmasked<ValueOf<Src>>::type>::of(number);
        taken = contest.keyOf(ordinal, cell) >= least;
        if (!taken) return;
        contest.gathered(block.item, Atomics::atomicAdd(standing.gathered, 1)) =
            contest.keyOf(ordinal, at.y * words.cols + at.x);
      });
      return taken;
    };
    eachWarp(block, [&](const Warp& warp) {
      for (int first = (cell << contest.cellShift) + warp.index; first < end; first += threads) {
        const unsigned promising = warp.ballot([&](int lane) {
          const int word = first + lane * warps;
          return word < end && contest.keyOf(contest.wordPeaks(block.item, word), cell) >= bar;
        });
        forEachBit(promising, [&](int i) {
          const Position at = words.placeOf(first + i * warps);
          // The first kernel may have rounded a lazy source differently. If no pixel reaches the bar here, take all.
          GPUPRIM_NO_UNROLL
          for (Key least = bar;; least = 0) {
            const auto take = [&](int lane) { return at.x + lane < words.cols && gather({at.y, at.x + lane}, least); };
            if (warp.ballot(take) != 0 || least == 0) break;
          }
        });
      }
    });
  }

 private:
  GPUPRIM_HD void countPixels(const ThreadBlock<threads>& block, Shared& shared) const {
    PerThread<int, threads> sums{};
    block.turns.each<threads>([&](int thread) {
      forEachLoaded<16>(
          thread, threads, contest.cellCounts.cols, [&](int cell) { return contest.cellCounts(block.item, cell); },
          [&](int /*cell*/, int count) { sums[thread] += count; });
    });
    reduceBlock(block, shared, sums, Plus{}, [&](int thread, int sum) {
      if (thread == 0) storeCount(counts, block.item, sum);
    });
  }
};

/// Keeps no more of the gathered keys than there is room for.
struct ThinTile : Selection {
  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    Contest::Standing& standing = contest.standings(block.item, 0);
    select(block, shared, contest.gathered.row(block.item), standing.gathered, contest.finalists.cols,
           [&](int i, Key key) { contest.finalists(block.item, i) = key; });
    block.phase([&](int thread) {
      if (thread == 0) standing.finalists = shared.kept;
    });
  }
};

/// A warp puts one finalist in its place, which is the number of larger ones.
template <Scalar T, Images List>
struct PlaceTile {
  static constexpr int threads = 256;
  static constexpr int warps = threads / warp_size;
  using Shared = NoShared;

  Contest contest;
  List list;

  TileGrid grid() const { return {divideUp(greater(contest.finalists.cols, 1), warps), 1, countOf(list)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const int count = contest.standings(block.item, 0).finalists;
    if (block.x * warps >= count) return;
    const Key* keys = contest.finalists.row(block.item);
    const auto keyOf = [&](int warp) { return keys[lesser(block.x * warps + warp, count - 1)]; };
    PerThread<int, threads> larger{};
    block.turns.each<threads>([&](int thread) {
      const Key own = keyOf(thread / warp_size);
      forEachKey<warp_size, 16>(keys, count, thread % warp_size, [&](Key key) { larger[thread] += key > own ? 1 : 0; });
    });
    reduceWarps(block, larger, Plus{}, [&](int warp, int rank) {
      if (block.x * warps + warp >= count || rank >= contest.wanted) return;
      const int place = contest.placeOf(keyOf(warp));
      const T value = Ordinal<T>::valueOf(contest.ordinalOf(keyOf(warp)));
      store(itemOf(list, block.item), 0, rank,
            Extremum<T>{value, place / contest.words.cols, place % contest.words.cols});
    });
  }
};

}  // namespace gpuprim::detail
