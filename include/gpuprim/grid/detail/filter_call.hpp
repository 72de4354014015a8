// Between the public filters and their bodies: the checks, and the choice of one launch or two.
#pragma once

#include <cstddef>
#include <gpuprim/grid/chain_policy.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/matrix_call.hpp>
#include <gpuprim/grid/detail/narrow.hpp>
#include <gpuprim/grid/detail/scratch.hpp>
#include <gpuprim/grid/detail/separable_tile.hpp>
#include <gpuprim/grid/detail/stencil_tile.hpp>
#include <gpuprim/grid/filter_policy.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim::detail {

template <class Policy, template <class, int, class> class Tuning, Readable Src, int Taps, class... TapForms>
constexpr auto filterPolicyFor() {
  static_assert(Bordered<Src>, "gpuprim: a filter needs a border; wrap the source, as in brdReflect101(src)");
  static_assert(Pixel<ValueOf<Src>>,
                "gpuprim: a filter reads pixels of 1 to 4 channels; combine a zip with transformPtr, and put a mask on "
                "the destination");
  return ResolvedPolicy<FilterPolicy, Unchained<Policy, DefaultFilterPolicy>,
                        Tuning<ValueOf<Src>, Taps, RealOf<ValueOf<Src>, TapForms...>>>{};
}

template <Executor Exec, class Taps, Images Dst>
void checkTapMemory(const char* function, const char* name, const Taps& taps, const Dst& dst) {
  if constexpr (std::is_pointer_v<decltype(taps.values)>) {
    const auto memory = taps.memory();
    checkArgument(function, name, memory);
    checkApart(function, {name, memory}, {"dst", dst});
    checkMemory<Exec>(function, {{name, memory}});
  }
}

template <class Policy, std::floating_point Real, Readable Src, Images Dst, class Taps, Executor Exec>
void launchStencil(const char* function, const Src& src, const Dst& dst, const Taps& taps, const Exec& executor) {
  using Body = StencilTile<Policy, Real, Src, Dst, Taps>;
  launch(function, Body(src, dst, taps), Body::gridOver(extentOf(dst)), executor);
}

template <class Policy, std::floating_point Real, Readable Src, Images Dst, class Taps, Executor Exec>
void filter(const char* function, const Src& src, const Dst& target, const Taps& taps, const Exec& executor) {
  using Sum = MakeVec<Real, channel_count<ValueOf<Src>>>;
  const auto dst = withDepth<Sum>(target, filteredDepth(depthOf(src), taps.gain()));
  checkCall<Exec, Sum, Sizes::ragged>(function, src, dst, extentOf(src));
  if (isEmpty(extentOf(dst))) return;
  checkApart(function, {"src", src, taps.inputsOf(wholeOf(src))}, {"dst", dst});
  checkTapMemory<Exec>(function, "taps", taps, dst);
  launchOneStencil<Real>(function, src, dst, taps, executor, [&](const auto& out) {
    withFittingTile<Policy, NarrowFilterPolicy<Policy>, Src>(src.cols, [&]<class Fitting>(Fitting /*policy*/) {
      launchStencil<Fitting, Real>(function, src, out, taps, executor);
    });
  });
}

/// Filters rows into scratch memory, then its columns. The scratch image includes the rows of the border, so that
/// the result is right for any border and for a window.
template <class Policy, std::floating_point Real, Readable Src, Images Dst, class RowTaps, class ColumnTaps,
          Executor Exec>
void filterInTwoPasses(const char* function, const Src& src, const Dst& dst, const RowTaps& rowTaps,
                       const ColumnTaps& columnTaps, const Exec& executor) {
  using Sum = MakeVec<Real, channel_count<ValueOf<Src>>>;
  const Rect between = columnTaps.inputsOf(wholeOf(dst));
  // The anchors shift the image down into the scratch rows, and up again.
  const Stencil<OneTapAt, typename RowTaps::X, decltype(rowTaps.values)> firstPass{
      {columnTaps.y.anchor}, rowTaps.x, rowTaps.values};
  const Stencil<Axis, FixedAxis<1>, decltype(columnTaps.values)> secondPass{
      {columnTaps.y.count, 0}, {}, columnTaps.values};
  const auto rowMemory = rowTaps.memory();
  const auto columnMemory = columnTaps.memory();
  const Arguments arguments{
      {"src", src, rowTaps.inputsOf(between)}, {"dst", dst}, {"rowTaps", rowMemory}, {"columnTaps", columnMemory}};
  withScratch(function, arguments, executor, [&] {
    const auto filtered = scratchImages<Sum>(function, {between.height, between.width, countOf(dst)}, executor);
    launchStencil<Policy, Real>(function, src, filtered, firstPass, executor);
    launchStencil<Policy, Real>(function, filtered, dst, secondPass, executor);
  });
}

template <class Policy, Readable Src, Images Dst, LineTaps RowForm, LineTaps ColumnForm, Executor Exec>
void filterSeparably(const Src& src, const Dst& target, const RowForm& rowForm, const ColumnForm& columnForm,
                     const Exec& executor) {
  constexpr const char* function = "gridSeparableFilter";
  using Real = RealOf<ValueOf<Src>, RowForm, ColumnForm>;
  using Sum = MakeVec<Real, channel_count<ValueOf<Src>>>;
  // Calls `run(dst, rowTaps, columnTaps)` with checked taps that have room for `capacity` values.
  const auto withTaps = [&](auto capacity, const auto& run) {
    const auto rowTaps = rowStencil<Real, capacity.value>(function, "rowTaps", rowForm);
    const auto columnTaps = asColumn(rowStencil<Real, capacity.value>(function, "columnTaps", columnForm));
    const auto dst = withDepth<Sum>(target, filteredDepth(depthOf(src), rowTaps.gain() * columnTaps.gain()));
    checkCall<Exec, Sum, Sizes::ragged>(function, src, dst, extentOf(src));
    if (isEmpty(extentOf(dst))) return;
    checkApart(function, {"src", src, rowTaps.inputsOf(columnTaps.inputsOf(wholeOf(src)))}, {"dst", dst});
    checkTapMemory<Exec>(function, "rowTaps", rowTaps, dst);
    checkTapMemory<Exec>(function, "columnTaps", columnTaps, dst);
    run(dst, rowTaps, columnTaps);
  };

  if constexpr (static_taps_of_both<RowForm, ColumnForm> <= 0) {
    if (tapCount(rowForm) > max_fused_taps || tapCount(columnForm) > max_fused_taps) {
      return withTaps(std::integral_constant<int, max_taps_by_value>{},
                      [&](const auto& dst, const auto& rowTaps, const auto& columnTaps) {
                        filterInTwoPasses<Policy, Real>(function, src, dst, rowTaps, columnTaps, executor);
                      });
    }
  }
  // No more room than they can need, because a launch takes longer with every byte of its parameters.
  withTaps(std::integral_constant<int, max_fused_taps>{},
           [&]<class Row, class Column>(const auto& dst, const Row& rowTaps, const Column& columnTaps) {
             launchSeparable<Real>(function, src, dst, rowTaps, columnTaps, executor, [&]<class Out>(const Out& out) {
               withFittingTile<Policy, NarrowFilterPolicy<Policy>, Src>(
                   src.cols, [&]<class Fitting>(Fitting /*policy*/) {
                     using Body = SeparableTile<Fitting, Real, Src, Out, Row, Column>;
                     launch(function, Body(src, out, rowTaps, columnTaps), Body::gridOver(extentOf(out)), executor);
                   });
             });
           });
}

}  // namespace gpuprim::detail
