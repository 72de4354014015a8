// Lists of the pixels that a mask selects.
#pragma once

#include <gpuprim/grid/detail/list_call.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <gpuprim/ptr2d/points.hpp>

namespace gpuprim {
namespace detail {

struct IsSelected {
  template <class Value>
  GPUPRIM_HD bool operator()(const Masked<Value>& masked) const {
    if constexpr (is_masked<Value>) {
      return masked.selected && (*this)(masked.value);
    } else {
      return masked.selected;
    }
  }
};

struct NonZeroPoints {
  static PointsPtr valuesOf(const Readable auto& src) { return pointsPtr(src.rows, src.cols); }
  static auto maskOf(const Readable auto& src) { return src; }
};

struct SelectedValues {
  static auto valuesOf(const Readable auto& src) { return src; }
  static auto maskOf(const Readable auto& src) { return transformPtr(src, IsSelected{}); }
};

/// Lists `Kind::valuesOf(src)` where `Kind::maskOf(src)` is set.
template <class Policy, class Kind, Readable Src, Images List, Images Counts, Executor Exec>
void makeList(const char* function, const Src& source, const List& list, const Counts& counts, const Exec& outer) {
  withShallow(function, source, {{"dst", list}, {"count", counts}}, outer, [&](const auto& src, const Exec& executor) {
    using Values = decltype(Kind::valuesOf(src));
    checkCountedCall<Exec, ValueOf<Values>>(function, src, list, {1, list.cols, countOf(src)}, counts);
    if (countOf(src) == 0) return;
    withScratch(function, {{"src", src}, {"dst", list}, {"count", counts}}, executor, [&] {
      const BitImages packed = scratchBits(function, extentOf(src), executor);
      const Census census = pack<Policy>(function, Kind::maskOf(src), packed, executor);
      launch(function, ListTile<Values, List, Counts>{Kind::valuesOf(src), list, counts, packed, census}, executor);
    });
  });
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Lists the Point of each pixel that is not zero, in raster order. `points` is one row, and keeps the first that fit;
/// `count` is 1x1, and gets the number of all. Takes a CopyPolicy.
template <class Policy = DefaultCopyPolicy, Readable Src, Images List, Images Counts, Executor Exec,
          class Resolved = detail::ResolvedPolicy<CopyPolicy, Policy, ListTuning<PixelOf<Src>>>>
void gridFindNonZero(const Src& src, List&& points, Counts&& count, const Exec& executor) {
  detail::checkMask<Src>();
  detail::makeList<Resolved, detail::NonZeroPoints>("gridFindNonZero", detail::pixelsOf(src), detail::viewOf(points),
                                                    detail::viewOf(count), detail::canonical(executor));
}

/// The same with a value for each pixel that is selected in `src`, a `maskPtr(values, mask)`.
template <class Policy = DefaultCopyPolicy, Readable Src, Images List, Images Counts, Executor Exec,
          class Resolved =
              detail::ResolvedPolicy<CopyPolicy, Policy, ListTuning<typename detail::Unmasked<ValueOf<Src>>::type>>>
void gridCompact(const Src& src, List&& list, Counts&& count, const Exec& executor) {
  static_assert(detail::is_masked<ValueOf<Src>>, "gpuprim: say which values to keep, as in maskPtr(values, mask)");
  detail::makeList<Resolved, detail::SelectedValues>("gridCompact", src,
                                                     detail::withDepth<ValueOf<Src>>(list, detail::depthOf(src)),
                                                     detail::viewOf(count), detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
