#pragma once

#include <gpuprim/grid/detail/largest_tile.hpp>
#include <gpuprim/grid/detail/list_call.hpp>

namespace gpuprim {

/// The longest list that gridFindLargest sorts.
inline constexpr int max_largest = 16'384;

template <class T>
struct FindLargestTuning : CopyPolicy<256, 4> {};

namespace detail {

/// Larger cells are fewer to choose from, but let more pixels through, unless a mask has thinned those out.
template <class Value>
int enoughCells(int wanted) {
  return greater((is_masked<Value> ? 4 : 12) * wanted, 2048);
}

template <class CellPeaks, class Value, Executor Exec>
Contest scratchContest(const char* function, Extent src, int wanted, const Exec& executor) {
  constexpr int quickly_sorted = 3072;
  const Words words(src.rows, src.cols);
  const int room = wanted == 0 ? 0 : wanted + wanted / 2 + warp_size;
  int shift = 0;
  while (2 << shift <= CellPeaks::most_cell_words && words.count >> (shift + 1) >= enoughCells<Value>(wanted)) ++shift;
  const int cells = divideUp(words.count, 1 << shift);
  const std::int64_t pixels = pixelCount(src);
  const auto mostGathered = static_cast<int>(lesser(std::int64_t{room} * word_bits << shift, pixels));
  return {words,
          shift,
          Ordinal<typename Unmasked<Value>::type>::bits,
          lastBit(static_cast<unsigned>(pixels) | 1) + 1,
          wanted,
          scratchRows<unsigned>(function, src.count, words.count, executor),
          scratchRows<Key>(function, src.count, cells, executor),
          scratchRows<int>(function, src.count, cells, executor),
          scratchRows<Contest::Standing>(function, src.count, 1, executor),
          scratchRows<int>(function, src.count, lesser(room, cells), executor),
          scratchRows<Key>(function, src.count, lesser(greater(room, quickly_sorted), mostGathered), executor),
          scratchRows<Key>(function, src.count, mostGathered, executor)};
}

template <class Policy, Readable Src, Images List, Images Counts, Executor Exec>
void findLargest(const Src& src, const List& list, const Counts& counts, const Exec& executor) {
  constexpr const char* function = "gridFindLargest";
  using T = typename Unmasked<ValueOf<Src>>::type;
  static_assert(Scalar<T> && sizeof(T) <= 4,
                "gpuprim: rank one channel of at most 32 bits; use channelPtr or castPtr<float>");
  static_assert(
      !HasValueType<ItemOf<List>> || Writable<List, Extremum<T>>,
      "gpuprim: the list holds Extremum<T> for the source's values T, which a filter or a resize makes floats");
  checkCountedCall<Exec, Extremum<T>>(function, src, list, {1, list.cols, countOf(src)}, counts);
  if (list.cols > max_largest) refuse(function, "dst has ", list.cols, " columns, but may have ", max_largest);
  if (countOf(src) == 0) return;
  withScratch(function, {{"src", src}, {"dst", list}, {"count", counts}}, executor, [&] {
    using CellPeaks = CellPeakTile<Policy, Src>;
    const Contest contest = scratchContest<CellPeaks, ValueOf<Src>>(function, extentOf(src), list.cols, executor);
    launch(function, CellPeaks{src, contest}, executor);
    if (list.cols > 0) launch(function, ChooseCellsTile{{contest}}, executor);
    launch(function, GatherTile<Src, Counts>{src, counts, contest}, executor);
    if (list.cols == 0) return;
    launch(function, ThinTile{{contest}}, executor);
    launch(function, PlaceTile<T, List>{contest, list}, executor);
  });
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Lists the `list.cols` largest pixels as an Extremum each, from the largest, with ties in raster order. It skips NaN
/// and what a mask leaves out, and `count` gets the number of all other pixels. Takes a CopyPolicy.
template <class Policy = DefaultCopyPolicy, Readable Src, Images List, Images Counts, Executor Exec,
          class T = typename detail::Unmasked<ValueOf<Src>>::type,
          class Resolved = detail::ResolvedPolicy<CopyPolicy, Policy, FindLargestTuning<T>>>
void gridFindLargest(const Src& src, List&& list, Counts&& count, const Exec& executor) {
  const auto out = detail::viewOf(list);
  const auto counts = detail::viewOf(count);
  detail::withShallow("gridFindLargest", detail::viewOf(src), {{"dst", out}, {"count", counts}},
                      detail::canonical(executor),
                      [&](const auto& in, const auto& exec) { detail::findLargest<Resolved>(in, out, counts, exec); });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
