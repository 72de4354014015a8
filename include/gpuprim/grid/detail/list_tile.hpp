// Numbers the set pixels of an image in raster order: one launch counts them by chunks, and a second ranks them.
#pragma once

#include <gpuprim/block/collect.hpp>
#include <gpuprim/functional/arithmetic.hpp>
#include <gpuprim/grid/detail/words.hpp>

namespace gpuprim::detail {

/// Stores the count of one image: in a batch of 1x1 images, or in a row or a column.
template <Images Counts>
GPUPRIM_HD void storeCount(const Counts& counts, int item, int count) {
  const int at = Batch<Counts> ? 0 : item;
  store(itemOf(counts, item), counts.rows == 1 ? 0 : at, counts.rows == 1 ? at : 0, count);
}

/// How many bits are set in each chunk of each image.
struct Census : Chunks {
  PtrStepSz<int> counts;

  /// Ranking costs mostly by the thread, so each takes several words in a round.
  template <int Threads, int PerThread>
  struct Storage {
    static constexpr int words = Threads * PerThread;

    CollectStorage<int, Threads> collect;
    /// The words of the round under way, and how many bits are set before each.
    unsigned bits[words];
    int ranks[words];
  };

  TileGrid grid() const { return {count, 1, counts.rows}; }

  /// Adds up what the threads of a chunk's block have found.
  template <int Threads>
  GPUPRIM_HD void record(const ThreadBlock<Threads>& block, CollectStorage<int, Threads>& storage,
                         PerThread<int, Threads>& found) const {
    reduceBlock(block, storage, found, Plus{}, [&](int thread, int sum) {
      if (thread == 0) counts(block.item, block.x) = sum;
    });
  }

  /// Takes a block's chunk of `bits` into `storage`. After each round it calls `use(firstWord, firstRank, endRank)`,
  /// which ends with a phase. The last block stores the total.
  template <int Threads, int N, Images Total, class Use>
  GPUPRIM_HD void rank(const ThreadBlock<Threads>& block, Storage<Threads, N>& storage, const unsigned* bits,
                       const Total& total, const Use& use) const {
    const auto wordsAt = [&](int first) {
      return loadAll<N>([&](int i) { return first + i < end(block.x) ? bits[first + i] : 0; });
    };
    PerThread<int, Threads> found;
    PerThread<Array<unsigned, N>, Threads> own;
    block.turns.template each<Threads>([&](int thread) {
      own[thread] = wordsAt(begin(block.x) + thread * N);
      found[thread] = 0;
      forEachLoaded<4>(
          thread, Threads, block.x, [&](int chunk) { return counts(block.item, chunk); },
          [&](int /*chunk*/, int ofChunk) { found[thread] += ofChunk; });
    });
    int reached = 0;
    reduceBlock(block, storage.collect, found, Plus{}, [&](int /*thread*/, int sum) { reached = sum; });
    for (int first = begin(block.x); first < end(block.x); first += Threads * N) {
      block.turns.template each<Threads>([&](int thread) {
        if (first > begin(block.x)) own[thread] = wordsAt(first + thread * N);
        found[thread] = 0;
        for (const unsigned word : own[thread].values) found[thread] += countBits(word);
      });
      const int firstRank = reached;
      scanBlock(block, storage.collect, found, 0, Plus{}, [&](int thread, int before, int all) {
        GPUPRIM_UNROLL
        for (int i = 0; i < N; ++i) {
          storage.bits[thread * N + i] = own[thread][i];
          storage.ranks[thread * N + i] = firstRank + before;
          before += countBits(own[thread][i]);
        }
        reached = firstRank + all;
      });
      use(first, firstRank, reached);
    }
    block.turns.template each<Threads>([&](int thread) {
      if (thread == 0 && block.x == count - 1) storeCount(total, block.item, reached);
    });
  }
};

/// Turns a mask into bits, and counts them.
template <class Policy, Readable Src>
struct PackTile {
  using Reader = Pieces<Policy, Src, 8>;  // whole bytes of bits
  static constexpr int threads = Policy::threads;
  static constexpr int chunk_unit = Reader::round_words;
  static constexpr bool awaits_predecessor = true;
  using Shared = CollectStorage<int, threads>;

  Src src;
  BitImages packed;
  Census census;

  TileGrid grid() const { return census.grid(); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    block.turns.template each<threads>(
        [&](int thread) { Reader::prefetchFrom(src, packed, block.item, census.begin(block.x), thread); });
    awaitPredecessor<PackTile>();
    const auto& image = itemOf(src, block.item);
    PerThread<int, threads> found;
    block.turns.template each<threads>([&](int thread) {
      found[thread] = 0;
      GPUPRIM_NO_UNROLL
      for (int first = census.begin(block.x); first < census.end(block.x); first += Reader::round_words) {
        const int end = lesser(first + Reader::round_words, packed.count);
        Reader::template summarize<SetBits>(image, packed, first, end, thread, [&](int piece, SetBits set) {
          packed.storePiece<Reader::length>(block.item, first, piece * Reader::length, set.bits);
          found[thread] += countBits(set.bits);
        });
      }
    });
    census.record(block, shared, found);
  }
};

/// Stores the value of each set pixel at its rank. Threads take results rather than words, so that stores are dense.
template <Readable Src, Images List, Images Counts>
struct ListTile {
  static constexpr int threads = 128;
  /// Its blocks all fit at once, so an early start would pile them on a few multiprocessors.
  static constexpr bool needs_idle_gpu = true;
  using Shared = Census::Storage<threads, 4>;

  Src src;
  List list;
  Counts counts;
  BitImages packed;
  Census census;

  TileGrid grid() const { return census.grid(); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    census.rank(block, shared, packed.bits.row(block.item), counts, [&](int firstWord, int firstRank, int endRank) {
      block.phase([&](int thread) {
        GPUPRIM_NO_UNROLL
        for (int i = thread; i < lesser(endRank, int{list.cols}) - firstRank; i += threads) {
          const int rank = firstRank + i;
          const int word = wordOf(shared, rank);
          const Position at = packed.placeOf(firstWord + word);
          const int x = at.x + nthBit(shared.bits[word], rank - shared.ranks[word]);
          store(itemOf(list, block.item), 0, rank, load(itemOf(src, block.item), at.y, x));
        }
      });
    });
  }

 private:
  /// The last word of the round that starts at or before a rank.
  GPUPRIM_HD static int wordOf(const Shared& shared, int rank) {
    int word = 0;
    GPUPRIM_UNROLL
    for (int step = Shared::words / 2; step > 0; step /= 2) {
      if (shared.ranks[word + step] <= rank) word += step;
    }
    return word;
  }
};

}  // namespace gpuprim::detail
