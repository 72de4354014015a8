// The launches that grow a forest from bits, and turn it into an image.
#pragma once

#include <gpuprim/grid/detail/forest.hpp>
#include <gpuprim/grid/detail/list_tile.hpp>

namespace gpuprim::detail {

/// Links the runs within each tile, in shared memory, with a thread for each word. There the runs are numbered without
/// gaps. Most need only one link, which takes no atomics.
template <class Policy>
struct LinkTile {
  static constexpr int tile_words = Policy::tile_cols / word_bits;
  static constexpr int threads = tile_words * Policy::tile_rows;

  struct Shared {
    CollectStorage<int, threads> collect;
    unsigned bits[threads];
    int firstNodes[threads];
    int parents[most_runs * threads];
    /// As of the last `findRoots`.
    short roots[most_runs * threads];
  };

  Forests forests;
  Connectivity connectivity;
  /// Optional: bits whose runs are linked to the ground.
  PtrStepSz<unsigned> grounded;

  TileGrid grid() const {
    return {divideUp(forests.perRow.divisor(), tile_words), greater(divideUp(forests.rows, Policy::tile_rows), 1),
            forests.bits.rows};
  }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    PerThread<Own, threads> own;
    PerThread<int, threads> runs;
    block.turns.template each<threads>([&](int thread) {
      own[thread] = ownOf(block, thread);
      shared.bits[thread] = own[thread].bits;
      runs[thread] = countRuns(own[thread].bits);
    });
    int nodes = 0;
    scanBlock(block, shared.collect, runs, 0, Plus{}, [&](int thread, int before, int all) {
      shared.firstNodes[thread] = before;
      nodes = all;
      for (int node = thread; node < nodes; node += threads) shared.parents[node] = node;
    });
    block.phase([&](int thread) {
      const int first = shared.firstNodes[thread];
      const WordRow row = rowAt(shared, thread);
      if (row.continuesLeft()) shared.parents[first] = first - 1;
      if (thread < tile_words) return;
      Contacts& contacts = own[thread].contacts = Contacts::of(row, rowAt(shared, thread - tile_words), connectivity);
      // A run that goes on from the left has its first link.
      const unsigned unlinked = row.continuesLeft() ? row.own & (row.own + 1) : row.own;
      forEachContact(shared, thread, contacts.takeFirsts(unlinked),
                     [&](int node, int above) { shared.parents[node] = above; });
    });
    findRoots(block, shared, nodes);
    block.phase([&](int thread) {
      forEachBit(firstInEachRun(own[thread].bits, own[thread].grounded), [&](int bit) {
        const int node = shared.firstNodes[thread] + countRuns(own[thread].bits & bitsThrough(bit)) - 1;
        unite(shared, shared.roots[node], ground);
      });
      if (thread < tile_words) return;
      forEachContact(shared, thread, own[thread].contacts,
                     [&](int node, int above) { unite(shared, shared.roots[node], shared.roots[above]); });
    });
    findRoots(block, shared, nodes);

    // From here on, `parents` holds the number of each root in the whole image.
    const Forest forest = forests[block.item];
    block.phase([&](int thread) {
      unsigned roots = 0;
      forEachRun(shared, thread, [&](int run, int node) {
        if (shared.roots[node] != node) return;
        shared.parents[node] = forest.nodeOf(own[thread].word, run);
        roots |= 1U << run;
      });
      if (own[thread].word >= 0) forests.roots(block.item, own[thread].word) = roots;
    });
    block.phase([&](int thread) {
      forEachRun(shared, thread, [&](int run, int node) {
        forest.parentOf(own[thread].word, run) = shared.roots[node] < 0 ? ground : shared.parents[shared.roots[node]];
      });
    });
  }

 private:
  struct Own {
    /// -1 outside the image.
    int word;
    unsigned bits;
    unsigned grounded;
    Contacts contacts;
  };

  GPUPRIM_HD Own ownOf(TileIndex tile, int thread) const {
    const int y = tile.y * Policy::tile_rows + thread / tile_words;
    const int column = tile.x * tile_words + thread % tile_words;
    if (y >= forests.rows || column * word_bits >= forests.cols) return {-1, 0, 0, {}};
    const int word = y * forests.perRow.divisor() + column;
    return {word, forests.bits(tile.item, word), grounded.data == nullptr ? 0 : grounded(tile.item, word), {}};
  }

  template <class Use>
  GPUPRIM_HD static void forEachRun(const Shared& shared, int thread, const Use& use) {
    const int first = shared.firstNodes[thread];
    GPUPRIM_NO_UNROLL
    for (int run = countRuns(shared.bits[thread]) - 1; run >= 0; --run) use(run, first + run);
  }

  template <class Link>
  GPUPRIM_HD static void forEachContact(const Shared& shared, int thread, Contacts contacts, const Link& link) {
    const int first = shared.firstNodes[thread];
    const int firstAbove = shared.firstNodes[thread - tile_words];
    contacts.forEach(shared.bits[thread], shared.bits[thread - tile_words],
                     [&](int run, int runAbove) { link(first + run, firstAbove + runAbove); });
  }

  /// In rounds from the top, so that a walk can end at a node of an earlier round.
  GPUPRIM_HD static void findRoots(const ThreadBlock<threads>& block, Shared& shared, int nodes) {
    for (int first = 0; first < nodes; first += threads) {
      block.phase([&](int thread) {
        int node = first + thread;
        if (node >= nodes) return;
        int parent = shared.parents[node];
        while (parent >= first && parent != node) parent = shared.parents[node = parent];
        shared.roots[first + thread] =
            parent >= 0 && parent < first ? shared.roots[parent] : static_cast<short>(parent);
      });
    }
  }

  /// Rem's algorithm: the node with the greater parent moves to the other's, and its old parent goes on in its place.
  /// It reads by atomics, as race checkers report a plain read beside them.
  GPUPRIM_HD static void unite(Shared& shared, int a, int b) {
    if (a == b) return;
    const auto parentOf = [&](int node) { return node < 0 ? node : Atomics::atomicMin(shared.parents[node], node); };
    for (int ofA = parentOf(a), ofB = parentOf(b); ofA != ofB; ofA = parentOf(a)) {
      const int moved = ofA > ofB ? a : b;
      b = ofA > ofB ? b : a;
      ofB = lesser(ofA, ofB);
      a = Atomics::atomicMin(shared.parents[moved], ofB);
      if (a == moved) return;
    }
  }

  GPUPRIM_HD static WordRow rowAt(const Shared& shared, int thread) {
    const int column = thread % tile_words;
    return {column > 0 ? shared.bits[thread - 1] : 0, shared.bits[thread],
            column < tile_words - 1 ? shared.bits[thread + 1] : 0};
  }
};

/// Links across the top and left edges of each tile. Threads wait for memory here, so several share a word.
template <class Policy>
struct SeamTile {
  static constexpr int tile_words = LinkTile<Policy>::tile_words;
  static constexpr int bits_per_thread = 4;
  static constexpr int threads_per_word = word_bits / bits_per_thread;
  static constexpr int top_threads = tile_words * threads_per_word;
  static constexpr int threads = top_threads + Policy::tile_rows;
  using Shared = NoShared;

  Forests forests;
  Connectivity connectivity;

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    const int perRow = forests.perRow.divisor();
    const Forest forest = forests[block.item];
    block.phase([&](int thread) {
      const bool onTop = thread < top_threads;
      const int down = onTop ? 0 : thread - top_threads;
      const int y = block.y * Policy::tile_rows + down;
      const int column = block.x * tile_words + (onTop ? thread / threads_per_word : 0);
      if (y >= forests.rows || column * word_bits >= forests.cols || (onTop ? y : column) == 0) return;
      const int word = y * perRow + column;
      const auto rowAt = [&](int at) {
        const unsigned* bits = &forests.bits(block.item, at);
        return WordRow{column > 0 ? bits[-1] : 0, bits[0], column < perRow - 1 ? bits[1] : 0};
      };
      const WordRow row = rowAt(word);
      const WordRow above = onTop || down > 0 ? rowAt(word - perRow) : WordRow{};
      if (onTop) {
        const unsigned bits = bitsThrough(bits_per_thread - 1) << thread % threads_per_word * bits_per_thread;
        Contacts::of(row, above, connectivity).at(bits).forEach(row.own, above.own, [&](int run, int runAbove) {
          const int across = runAbove < 0 ? -1 : runAbove == countRuns(above.own) ? 1 : 0;
          const int touched = across < 0 ? countRuns(above.left) - 1 : across > 0 ? 0 : runAbove;
          forest.unite(forest.nodeOf(word, run), forest.nodeOf(word - perRow + across, touched));
        });
        return;
      }
      // Two rows of two pixels lie across the edge, and need at most one link. The upper row has made its own.
      const bool diagonals = connectivity == Connectivity::eight;
      const bool ownLeft = hasBit(row.left, word_bits - 1);
      const bool ownRight = hasBit(row.own, 0);
      const bool left = ownLeft || (diagonals && hasBit(above.left, word_bits - 1));
      const bool right = ownRight || (diagonals && hasBit(above.own, 0));
      if (!left || !right || above.continuesLeft()) return;
      forest.unite(forest.nodeOf(word - 1 - (ownLeft ? 0 : perRow), countRuns(ownLeft ? row.left : above.left) - 1),
                   forest.nodeOf(word - (ownRight ? 0 : perRow), 0));
    });
  }
};

/// Links the root of each tile's region straight to the root of all, and counts those that are still roots.
struct FlattenTile {
  static constexpr int threads = 256;
  using Shared = CollectStorage<int, threads>;

  Forests forests;
  Census census;

  TileGrid grid() const { return census.grid(); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const Forest forest = forests[block.item];
    PerThread<int, threads> found{};
    block.turns.each<threads>([&](int thread) {
      for (int word = census.begin(block.x) + thread; word < census.end(block.x); word += threads) {
        unsigned& roots = forests.roots(block.item, word);
        unsigned kept = roots;
        forEachBit(kept, [&](int run) {
          const int node = forest.nodeOf(word, run);
          const int root = forest.rootOf(node);
          if (root == node) return;
          forest.adopt(node, root);
          roots = kept &= ~(1U << run);
        });
        found[thread] += countBits(kept);
      }
    });
    census.record(block, shared, found);
  }
};

/// Gives each root the complement of its label as a parent.
template <Images Counts>
struct NumberTile {
  static constexpr int threads = 64;
  using Shared = Census::Storage<threads, FlattenTile::threads / threads>;

  Forests forests;
  Census census;
  Counts counts;

  TileGrid grid() const { return census.grid(); }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    census.rank(block, shared, forests.roots.row(block.item), counts, [&](int first, int /*from*/, int /*to*/) {
      block.phase([&](int thread) {
        for (int i = thread; i < Shared::words; i += threads) {
          int label = shared.ranks[i];
          forEachBit(shared.bits[i], [&](int run) { forests[block.item].parentOf(first + i, run) = ~++label; });
        }
      });
    });
  }
};

/// Stores `Paint::of(root)` in each pixel of a flattened forest, and 0 elsewhere.
template <class Paint, Images Dst>
struct PaintTile {
  using Value = decltype(Paint::of(0));
  static constexpr int threads = 256;

  struct Shared {
    unsigned bits[threads];
    /// An odd length spreads the words over the banks.
    Value ofRuns[threads][most_runs + 1];
  };

  Forests forests;
  Dst dst;

  TileGrid grid() const { return {divideUp(forests.count, threads), 1, countOf(dst)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const int first = block.x * threads;
    const int words = lesser(forests.count - first, threads);
    block.phase([&](int thread) {
      if (thread >= words) return;
      shared.bits[thread] = forests.bits(block.item, first + thread);
      colorRuns(forests[block.item], first + thread, shared.bits[thread], shared.ofRuns[thread]);
    });
    const auto& image = itemOf(dst, block.item);
    block.phase([&](int thread) {
      const int offset = thread % per_word * length;
      for (int word = thread / per_word; word < words; word += threads / per_word) {
        const Position at = forests.placeOf(first + word);
        if (at.x + offset < forests.cols) {
          writeRun(image, at.y, at.x + offset, pixelsAt(shared.bits[word], offset, shared.ofRuns[word]));
        }
      }
    });
  }

 private:
  static constexpr int length = store_length<largest_element_bytes<Dst>>;
  static constexpr int per_word = word_bits / length;

  /// Walks up from several runs at a time, so that their loads overlap.
  GPUPRIM_HD static void colorRuns(const Forest& forest, int word, unsigned bits, Value* ofRuns) {
    constexpr int together = 4;
    const int runs = countRuns(bits);
    GPUPRIM_NO_UNROLL
    for (int first = 0; first < runs; first += together) {
      auto nodes = loadAll<together>([&](int i) { return forest.parentOf(word, lesser(first + i, runs - 1)); });
      for (bool climbed = true; climbed;) {
        const auto parents =
            loadAll<together>([&](int i) { return nodes[i] < 0 ? nodes[i] : forest.parentOf(nodes[i]); });
        climbed = false;
        GPUPRIM_UNROLL
        for (int i = 0; i < together; ++i) climbed |= parents[i] >= 0 && parents[i] != nodes[i];
        nodes = parents;
      }
      GPUPRIM_UNROLL
      for (int i = 0; i < together; ++i) ofRuns[first + i] = Paint::of(nodes[i]);
    }
  }

  GPUPRIM_HD static Packet<Value, length> pixelsAt(unsigned bits, int offset, const Value* ofRuns) {
    const unsigned set = bits >> offset;
    const unsigned starts = runStarts(bits) >> offset;
    int run = countRuns(bits) - countBits(starts) - 1;
    return makePacket<length>([&](int i) {
      run += hasBit(starts, i) ? 1 : 0;
      return hasBit(set, i) ? ofRuns[run] : Value{};
    });
  }
};

}  // namespace gpuprim::detail
