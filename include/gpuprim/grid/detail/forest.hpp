// Connected regions as a union-find forest. Its nodes are the runs of set bits within each word, numbered in raster
// order. A parent is never greater than its child, so the root of a region is its first run, whichever link comes
// first.
#pragma once

#include <gpuprim/grid/detail/words.hpp>

namespace gpuprim {

/// Whether pixels touch only at their sides, or at their corners too.
enum class Connectivity { four, eight };

namespace detail {

inline constexpr int most_runs = word_bits / 2;

/// A parent that is no node, and so the root of all that are linked to it.
inline constexpr int ground = -1;

GPUPRIM_HD int countRuns(unsigned word) { return countBits(runStarts(word)); }

/// A word, and those on either side of it.
struct WordRow {
  unsigned left;
  unsigned own;
  unsigned right;

  /// Which bits of `own` have a set pixel to their left, or right.
  GPUPRIM_HD unsigned setLeft() const { return own << 1 | left >> (word_bits - 1); }
  GPUPRIM_HD unsigned setRight() const { return own >> 1 | right << (word_bits - 1); }
  GPUPRIM_HD bool continuesLeft() const { return hasBit(own & setLeft(), 0); }
};

/// Where the runs of a word touch those of the row above. Contacts that others imply are left out.
struct Contacts {
  /// The pixels that touch one straight up or to the left, and those that touch one to the right.
  unsigned back;
  unsigned ahead;

  GPUPRIM_HD static Contacts of(const WordRow& row, const WordRow& above, Connectivity connectivity) {
    const unsigned uncovered = connectivity == Connectivity::eight ? row.own & ~above.own : 0;
    return {(uncovered & above.setLeft() & ~row.setLeft()) | (row.own & above.own & ~(row.setLeft() & above.setLeft())),
            uncovered & above.setRight() & ~row.setRight()};
  }

  GPUPRIM_HD Contacts at(unsigned bits) const { return {back & bits, ahead & bits}; }

  /// Takes out the first contact of each run of the word.
  GPUPRIM_HD Contacts takeFirsts(unsigned word) {
    const unsigned bits = firstInEachRun(word, (back | ahead) & word);
    const Contacts firsts{back & bits, ahead & bits & ~back};
    *this = {back ^ firsts.back, ahead ^ firsts.ahead};
    return firsts;
  }

  /// Calls `link(run, runAbove)`. Before run 0 above lies the last of the word to its left, and after its last run the
  /// first of the word to its right.
  template <class Link>
  GPUPRIM_HD void forEach(unsigned word, unsigned above, const Link& link) const {
    // One loop serves both kinds, so that the threads of a warp stay together.
    GPUPRIM_NO_UNROLL
    for (Contacts rest = *this; (rest.back | rest.ahead) != 0;) {
      const unsigned pending = rest.back | rest.ahead;
      const unsigned through = pending ^ (pending - 1);
      const bool isBack = (rest.back & through) != 0;
      rest = {rest.back & ~through, isBack ? rest.ahead : rest.ahead & ~through};
      link(countBits(runStarts(word) & through) - 1, countBits(runStarts(above) & through) - (isBack ? 1 : 0));
    }
  }
};

/// The forest of one image, which many blocks may change at once.
struct Forest {
  /// The first run of every word, then every second run, and so on: most words have few.
  int* parents;
  int words;
  int runShift;

  GPUPRIM_HD int nodeOf(int word, int run) const { return (word << runShift) + run; }
  GPUPRIM_HD int& parentOf(int word, int run) const { return parents[run * words + word]; }
  GPUPRIM_HD int& parentOf(int node) const { return parentOf(node >> runShift, node & ((1 << runShift) - 1)); }

  /// Shortens the path that it walks, so that the threads on one long path halve it for each other.
  GPUPRIM_HD int rootOf(int node) const {
    int parent = node < 0 ? node : Atomics::atomicLoad(parentOf(node));
    while (parent >= 0 && parent != node) {
      const int next = Atomics::atomicLoad(parentOf(parent));
      if (next != parent) adopt(node, next);
      node = parent;
      parent = next;
    }
    return parent;
  }

  GPUPRIM_HD void adopt(int node, int ancestor) const { Atomics::atomicMin(parentOf(node), ancestor); }

  GPUPRIM_HD void unite(int a, int b) const {
    for (a = rootOf(a), b = rootOf(b); a != b; a = rootOf(a)) {
      const int later = greater(a, b);
      b = lesser(a, b);
      a = Atomics::atomicCompareSwap(parentOf(later), later, b);
      if (a == later) return;
    }
  }
};

/// The bits and forests of a batch.
struct Forests : BitImages {
  int runShift;
  PtrStepSz<int> parents;
  /// For each word, a bit for each of its runs that may be a root.
  PtrStepSz<unsigned> roots;

  GPUPRIM_HD Forest operator[](int item) const { return {parents.row(item), count, runShift}; }
};

}  // namespace detail
}  // namespace gpuprim
