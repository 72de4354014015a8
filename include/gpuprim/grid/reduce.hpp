// Reductions. Results stay in the executor's memory, and have the same bits on every run. Put a maskPtr on the source
// to reduce only some of its values. An image with no values gives the result of none: 0 for a sum, NaN for a minimum.
#pragma once

#include <gpuprim/functional/reducers.hpp>
#include <gpuprim/grid/detail/reduce_call.hpp>
#include <gpuprim/grid/reduce_policy.hpp>

namespace gpuprim {

GPUPRIM_PER_BUILD_BEGIN

/// One result for each image of `src`, into `dst` of 1 x count or count x 1. Large images take scratch memory.
template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, class R, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReducePolicy, Policy, ReduceTuning<ValueOf<Src>>>>
void gridReduce(const Src& src, Dst&& dst, const R& reducer, const Exec& executor) {
  detail::reduceImages<Resolved>("gridReduce", src, dst, reducer, executor);
}

/// One result for each row: `dst` is rows x 1.
template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, class R, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReducePolicy, Policy, ReduceToColumnTuning<ValueOf<Src>>>>
void gridReduceToColumn(const Src& src, Dst&& dst, const R& reducer, const Exec& executor) {
  detail::reduceImages<Resolved, true>("gridReduceToColumn", src, dst, reducer, executor);
}

/// One result for each column: `dst` is 1 x cols.
template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, class R, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReduceAcrossPolicy, Policy, ReduceToRowTuning<ValueOf<Src>>>>
void gridReduceToRow(const Src& src, Dst&& dst, const R& reducer, const Exec& executor) {
  constexpr const char* function = "gridReduceToRow";
  const auto& out = detail::viewOf(dst);
  detail::withShallow(function, detail::reducedBy<R>(src), {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) {
                        detail::reduceLayers<Resolved, detail::Layers::rows>(function, in, out, reducer, exec);
                      });
}

/// Reduces a batch position by position. If `dst` is a batch too, each of its images takes an equal run of planes. Up
/// to 256 planes for each, this is one launch with no scratch memory.
template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, class R, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReduceAcrossPolicy, Policy, ReducePlanesTuning<ValueOf<Src>>>>
void gridReducePlanes(const Src& src, Dst&& dst, const R& reducer, const Exec& executor) {
  constexpr const char* function = "gridReducePlanes";
  const auto& out = detail::viewOf(dst);
  detail::withShallow(function, detail::reducedBy<R>(src), {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) {
                        detail::reduceLayers<Resolved, detail::Layers::planes>(function, in, out, reducer, exec);
                      });
}

// Short forms of gridReduce, under cudev's names where it has them.

template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReducePolicy, Policy, ReduceTuning<ValueOf<Src>>>>
void gridCalcSum(const Src& src, Dst&& dst, const Exec& executor) {
  detail::reduceImages<Resolved>("gridCalcSum", src, dst, Sum{}, executor);
}

template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReducePolicy, Policy, ReduceTuning<ValueOf<Src>>>>
void gridSquaredNorm(const Src& src, Dst&& dst, const Exec& executor) {
  detail::reduceImages<Resolved>("gridSquaredNorm", src, dst, SquaredNorm{}, executor);
}

template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReducePolicy, Policy, ReduceTuning<ValueOf<Src>>>>
void gridCountNonZero(const Src& src, Dst&& dst, const Exec& executor) {
  detail::reduceImages<Resolved>("gridCountNonZero", src, dst, CountNonZero{}, executor);
}

template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReducePolicy, Policy, ReduceTuning<ValueOf<Src>>>>
void gridMeanStdDev(const Src& src, Dst&& dst, const Exec& executor) {
  detail::reduceImages<Resolved>("gridMeanStdDev", src, dst, MeanStdDev{}, executor);
}

template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReducePolicy, Policy, ReduceTuning<ValueOf<Src>>>>
void gridFindMinVal(const Src& src, Dst&& dst, const Exec& executor) {
  detail::reduceImages<Resolved>("gridFindMinVal", src, dst, Min{}, executor);
}

template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReducePolicy, Policy, ReduceTuning<ValueOf<Src>>>>
void gridFindMaxVal(const Src& src, Dst&& dst, const Exec& executor) {
  detail::reduceImages<Resolved>("gridFindMaxVal", src, dst, Max{}, executor);
}

template <class Policy = DefaultReducePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<ReducePolicy, Policy, ReduceTuning<ValueOf<Src>>>>
void gridMinMaxLoc(const Src& src, Dst&& dst, const Exec& executor) {
  detail::reduceImages<Resolved>("gridMinMaxLoc", src, dst, MinMaxLoc{}, executor);
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
