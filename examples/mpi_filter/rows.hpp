// Which rows each rank owns and reads. Any rank can work this out for any other, so it is never sent.
#pragma once

#include <algorithm>
#include <cstdint>

/// The rows of the whole image from `begin` up to, but not including, `end`.
struct Rows {
  int begin;
  int end;

  int count() const { return end - begin; }
};

inline Rows intersection(Rows a, Rows b) {
  const int begin = std::max(a.begin, b.begin);
  return {begin, std::max(begin, std::min(a.end, b.end))};
}

struct Split {
  int rows;
  int ranks;
  int halo;

  /// Strips differ by one row at most. With more ranks than rows, some are empty.
  Rows owned(int rank) const { return {firstRow(rank), firstRow(rank + 1)}; }

  /// The owned rows and their halo, which may span several thin strips.
  Rows held(int rank) const {
    const Rows own = owned(rank);
    return own.count() == 0 ? own : intersection({own.begin - halo, own.end + halo}, {0, rows});
  }

 private:
  int firstRow(int rank) const { return static_cast<int>(std::int64_t{rows} * rank / ranks); }
};
