// Networks of comparisons that pick from windows of keys. Each rule makes 2 x 4 neighbouring results from one array,
// and shares what their windows have in common. The compiler drops each comparison whose outcome is not used.
#pragma once

#include <gpuprim/block/detail/keys.hpp>

namespace gpuprim::detail {

inline constexpr int selection_rows = 2;
inline constexpr int selection_cols = 4;

template <class K, int Rows, int Cols>
using KeysUnder = Array<Array<K, Cols + selection_cols - 1>, Rows + selection_rows - 1>;

template <class K>
using Selected = Array<Array<K, selection_cols>, selection_rows>;

template <int Count, class K, int N>
GPUPRIM_HD Array<K, Count> sliceOf(const Array<K, N>& keys, int first, int step = 1) {
  Array<K, Count> slice;
  GPUPRIM_UNROLL
  for (int i = 0; i < Count; ++i) slice[i] = keys[first + i * step];
  return slice;
}

/// Batcher's odd-even merge of two sorted lists.
template <class K, int A, int B>
GPUPRIM_HD Array<K, A + B> merged(const Array<K, A>& a, const Array<K, B>& b) {
  if constexpr (A < B) {
    return merged(b, a);
  } else if constexpr (A == 1) {
    return {{K::template extreme<false>(a[0], b[0]), K::template extreme<true>(a[0], b[0])}};
  } else {
    constexpr int odd_count = A / 2 + B / 2;
    constexpr int even_count = A + B - odd_count;
    const auto evens = merged(sliceOf<(A + 1) / 2>(a, 0, 2), sliceOf<(B + 1) / 2>(b, 0, 2));
    Array<K, odd_count> odds;
    if constexpr (B == 1) {
      odds = sliceOf<A / 2>(a, 1, 2);
    } else {
      odds = merged(sliceOf<A / 2>(a, 1, 2), sliceOf<B / 2>(b, 1, 2));
    }
    Array<K, A + B> all;
    all[0] = evens[0];
    all[A + B - 1] = even_count == odd_count ? odds[odd_count - 1] : evens[even_count - 1];
    GPUPRIM_UNROLL
    for (int i = 0; i < (A + B - 1) / 2; ++i) {
      all[2 * i + 1] = K::template extreme<false>(odds[i], evens[i + 1]);
      all[2 * i + 2] = K::template extreme<true>(odds[i], evens[i + 1]);
    }
    return all;
  }
}

template <class K, int N>
GPUPRIM_HD Array<K, N> sorted(const Array<K, N>& keys) {
  if constexpr (N == 1) {
    return keys;
  } else {
    return merged(sorted(sliceOf<N / 2>(keys, 0)), sorted(sliceOf<N - N / 2>(keys, N / 2)));
  }
}

/// The median of Size x Size, for 3, 5 or 7. Columns are sorted, and then merged from those that most windows share
/// (after Adams, 2021).
template <int Size>
struct SelectMedian {
  static constexpr int rows = Size;
  static constexpr int cols = Size;

  template <class K>
  GPUPRIM_HD static Selected<K> of(const KeysUnder<K, Size, Size>& keys) {
    const auto inBothRows = makeArray<Size + 3>([&](int x) {  //
      return sorted(makeArray<Size - 1>([&](int y) { return keys[y + 1][x]; }));
    });
    return makeArray<selection_rows>([&](int row) {
      return ofColumns(
          makeArray<Size + 3>([&](int x) { return merged(inBothRows[x], Array<K, 1>{{keys[row * Size][x]}}); }));
    });
  }

 private:
  /// Those of a sorted list that can still be the median, when Missing columns are yet to come.
  template <int Missing, class K, int N>
  GPUPRIM_HD static auto candidates(const Array<K, N>& keys) {
    constexpr int count = lesser(N, Missing * Size + 1);
    return sliceOf<count>(keys, (N - count) / 2);
  }

  template <class K>
  GPUPRIM_HD static Array<K, selection_cols> ofColumns(const Array<Array<K, Size>, Size + 3>& columns) {
    const auto pair = [&](int x) { return merged(columns[x], columns[x + 1]); };
    const auto withCore = [&](int x) {
      if constexpr (Size == 3) {
        return candidates<1>(pair(x));
      } else if constexpr (Size == 5) {
        return candidates<1>(merged(pair(3), pair(x)));
      } else {
        return candidates<1>(merged(candidates<3>(merged(pair(3), pair(5))), pair(x)));
      }
    };
    const auto left = withCore(1);
    const auto right = withCore(Size);
    return {{medianOf(left, columns[0]), medianOf(left, columns[Size]), medianOf(right, columns[2]),
             medianOf(right, columns[Size + 2])}};
  }

  template <class K>
  GPUPRIM_HD static K medianOf(const Array<K, Size + 1>& others, const Array<K, Size>& column) {
    K median = others[Size];
    GPUPRIM_UNROLL
    for (int i = 0; i < Size; ++i) {
      median = K::template extreme<false>(median, K::template extreme<true>(others[i], column[Size - 1 - i]));
    }
    return median;
  }
};

/// The least or greatest of Rows x Cols.
template <bool Larger, int Rows, int Cols>
struct SelectExtreme {
  static constexpr int rows = Rows;
  static constexpr int cols = Cols;

  template <class K>
  GPUPRIM_HD static Selected<K> of(const KeysUnder<K, Rows, Cols>& keys) {
    return makeArray<selection_rows>([&](int row) {
      const auto columns = makeArray<Cols + selection_cols - 1>([&](int x) {  //
        return along<Rows>(row, [&](int y) { return keys[y][x]; });
      });
      return makeArray<selection_cols>(
          [&](int first) { return along<Cols>(first, [&](int x) { return columns[x]; }); });
    });
  }

 private:
  /// Takes last what an even `first` and the next do not share.
  template <int Length, class At>
  GPUPRIM_HD static auto along(int first, const At& at) {
    auto extreme = at(Length == 1 ? first : first | 1);
    GPUPRIM_UNROLL
    for (int i = 1; i < Length; ++i) {
      extreme = decltype(extreme)::template extreme<Larger>(extreme, at(first + (i + 1 - first % 2) % Length));
    }
    return extreme;
  }
};

}  // namespace gpuprim::detail
