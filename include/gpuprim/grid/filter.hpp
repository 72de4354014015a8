// Linear filters. They correlate, as OpenCV's do; sum in float, or in double for 32-bit integers, doubles and double
// taps; and round once, at the store. The source needs a border, and `dst` has its size and must not overlap it.
#pragma once

#include <gpuprim/grid/detail/filter_stages.hpp>
#include <gpuprim/grid/filter_policy.hpp>
#include <gpuprim/grid/taps.hpp>
#include <gpuprim/ptr2d/border.hpp>

namespace gpuprim {

/// A lazy source of the unrounded results of gridSeparableFilter.
template <Readable Src, LineTaps RowForm, LineTaps ColumnForm>
auto separablePtr(Src&& src, const RowForm& rowTaps, const ColumnForm& columnTaps) {
  using Policy =
      decltype(detail::filterPolicyFor<DefaultFilterPolicy, SeparableFilterTuning, Src,
                                       detail::static_taps_of_both<RowForm, ColumnForm>, RowForm, ColumnForm>());
  return detail::separablePtr<Policy>("separablePtr", GPUPRIM_FORWARD(src), rowTaps, columnTaps);
}

/// A lazy source of the unrounded results of gridFilter2D.
template <Readable Src, PlaneTaps TapForm>
auto filter2DPtr(Src&& src, const TapForm& taps) {
  using Policy = decltype(detail::filterPolicyFor<DefaultFilterPolicy, Filter2DTuning, Src,
                                                  detail::static_side<TapForm>, TapForm>());
  using Real = detail::RealOf<ValueOf<Src>, TapForm>;
  return detail::correlationPtr<Policy, Real>(GPUPRIM_FORWARD(src), detail::planeStencil<Real>("filter2DPtr", taps));
}

GPUPRIM_PER_BUILD_BEGIN

/// `dst(y, x) = sum of taps[k] * src(y, x + k - anchor)`. Uses no scratch memory.
template <class Policy = DefaultFilterPolicy, Readable Src, Images Dst, LineTaps TapForm, Executor Exec,
          class Resolved =
              decltype(detail::filterPolicyFor<Policy, RowFilterTuning, Src, detail::static_taps<TapForm>, TapForm>())>
void gridRowFilter(const Src& src, Dst&& dst, const TapForm& taps, const Exec& executor) {
  constexpr const char* function = "gridRowFilter";
  using Real = detail::RealOf<ValueOf<Src>, TapForm>;
  detail::filterAny<Policy, Resolved, Real>(function, detail::viewOf(src), detail::viewOf(dst),
                                            detail::rowStencil<Real>(function, "taps", taps),
                                            detail::canonical(executor));
}

/// `dst(y, x) = sum of taps[k] * src(y + k - anchor, x)`. Uses no scratch memory.
template <class Policy = DefaultFilterPolicy, Readable Src, Images Dst, LineTaps TapForm, Executor Exec,
          class Resolved = decltype(detail::filterPolicyFor<Policy, ColumnFilterTuning, Src,
                                                            detail::static_taps<TapForm>, TapForm>())>
void gridColumnFilter(const Src& src, Dst&& dst, const TapForm& taps, const Exec& executor) {
  constexpr const char* function = "gridColumnFilter";
  using Real = detail::RealOf<ValueOf<Src>, TapForm>;
  detail::filterAny<Policy, Resolved, Real>(function, detail::viewOf(src), detail::viewOf(dst),
                                            detail::asColumn(detail::rowStencil<Real>(function, "taps", taps)),
                                            detail::canonical(executor));
}

/// A row filter, then a column filter, with no rounding between them. Up to 63 taps each way this is one launch with
/// no scratch memory. Longer taps take two, and an image of sums as scratch.
template <
    class Policy = DefaultFilterPolicy, Readable Src, Images Dst, LineTaps RowForm, LineTaps ColumnForm, Executor Exec,
    class Resolved =
        decltype(detail::filterPolicyFor<Policy, SeparableFilterTuning, Src,
                                         detail::static_taps_of_both<RowForm, ColumnForm>, RowForm, ColumnForm>())>
void gridSeparableFilter(const Src& src, Dst&& dst, const RowForm& rowTaps, const ColumnForm& columnTaps,
                         const Exec& executor) {
  if constexpr (detail::RunsAsChain<Policy, DefaultFilterPolicy, Src> ||
                detail::FasterAsChain<Policy, Src, Dst, detail::static_taps_of_both<RowForm, ColumnForm>>) {
    constexpr const char* function = "gridSeparableFilter";
    detail::storeChain<Policy>(function, detail::separablePtr<Resolved>(function, src, rowTaps, columnTaps),
                               detail::viewOf(dst), detail::canonical(executor));
  } else {
    detail::filterSeparably<Resolved>(detail::viewOf(src), detail::viewOf(dst), rowTaps, columnTaps,
                                      detail::canonical(executor));
  }
}

/// `dst(y, x) = sum of taps[i][j] * src(y + i - anchorY, x + j - anchorX)`. Uses no scratch memory.
template <class Policy = DefaultFilterPolicy, Readable Src, Images Dst, PlaneTaps TapForm, Executor Exec,
          class Resolved =
              decltype(detail::filterPolicyFor<Policy, Filter2DTuning, Src, detail::static_side<TapForm>, TapForm>())>
void gridFilter2D(const Src& src, Dst&& dst, const TapForm& taps, const Exec& executor) {
  constexpr const char* function = "gridFilter2D";
  using Real = detail::RealOf<ValueOf<Src>, TapForm>;
  detail::filterAny<Policy, Resolved, Real>(function, detail::viewOf(src), detail::viewOf(dst),
                                            detail::planeStencil<Real>(function, taps), detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
