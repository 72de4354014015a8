// Between the public reductions and their bodies: the checks, and the choice of one launch or two.
#pragma once

#include <cstddef>
#include <gpuprim/functional/reducers.hpp>
#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/reduce_across_tile.hpp>
#include <gpuprim/grid/detail/reduce_tile.hpp>
#include <gpuprim/grid/detail/scratch.hpp>
#include <gpuprim/grid/reduce_policy.hpp>
#include <gpuprim/ptr2d/batch.hpp>

namespace gpuprim::detail {

/// Checks a reduction whose results have the extent `result`, and gives its accumulator.
template <Executor Exec, Readable Src, Images Dst, class R>
auto checkedAccumulator(const char* function, const Src& src, const Dst& dst, const R& reducer, Extent result) {
  using T = typename Unmasked<ValueOf<Src>>::type;
  static_assert(Reducer<R, T>,
                "gpuprim: pass a reducer that takes the source's values, such as Sum{} or Reduction{identity, op}");
  if constexpr (requires { reducer.op; }) checkReach<Exec, decltype(R::op)>();
  const auto accumulator = reducer.template accumulatorFor<T>();
  checkCall<Exec, decltype(accumulator.finish(accumulator.start())), Sizes::ragged>(function, src, dst, result);
  checkUniform<Dst>();
  checkApart(function, {"src", src}, {"dst", dst});
  return accumulator;
}

/// Puts result i into a row, or into the column of each image in turn.
template <Images Dst>
struct StoreResult {
  Dst dst;
  FastDivisor rows;

  template <class Result>
  GPUPRIM_HD void operator()(int area, int /*part*/, const Result& result) const {
    const Division place = rows.divide(area);
    const bool inRow = dst.cols > 1;
    store(itemOf(dst, inRow ? 0 : place.quotient), place.remainder, inRow ? area : 0, result);
  }
};

template <class State>
struct StoreState {
  BatchPtr<PtrStepSz<State>> states;

  GPUPRIM_HD void operator()(int area, int part, const State& state) const { states[area](0, part) = state; }
};

template <class Policy, Readable Src, class Accumulator, class Output, Executor Exec>
void launchReduction(const char* function, const Src& src, const Accumulator& accumulator, const Output& output,
                     const ReducePlan& plan, const Exec& executor) {
  launch(function, ReduceTile<Policy, Src, Accumulator, Output>{src, accumulator, output, plan}, executor);
}

/// Reduces each image, or with `PerRow` each of its rows.
template <class Policy, bool PerRow, Readable Src, Images Dst, class R, Executor Exec>
void reduceAreas(const char* function, const Src& src, const Dst& dst, const R& reducer, const Exec& executor) {
  if constexpr (PerRow) checkUniform<Src>();
  const int images = countOf(src);
  const Extent list = dst.cols == 1 ? Extent{images, 1, 1} : Extent{1, images, 1};
  const Extent result = PerRow ? Extent{src.rows, 1, images} : list;
  const auto accumulator = checkedAccumulator<Exec>(function, src, dst, reducer, result);
  if (isEmpty(result)) return;

  using Accumulator = std::remove_const_t<decltype(accumulator)>;
  using State = typename Accumulator::State;
  const StoreResult<Dst> output{dst, FastDivisor(dst.rows)};
  const ReducePlan plan = planReduction<Policy, reduce_packet_length<Src>, State>(
      function, images, PerRow ? src.rows : 1, PerRow ? 1 : src.rows, src.cols, true);
  const int parts = plan.shares.parts().divisor();
  if (parts == 1) return launchReduction<Policy>(function, src, accumulator, output, plan, executor);

  withScratch(function, {{"src", src}, {"dst", dst}}, executor, [&] {
    const auto states = scratchImages<State>(function, {1, parts, plan.areas}, executor);
    launchReduction<Policy>(function, src, Unfinished<Accumulator>{accumulator}, StoreState<State>{states}, plan,
                            executor);
    // One round of loads covers the parts of a large image.
    using Final = ReducePolicy<128, 4>;
    const auto merge =
        planReduction<Final, packet_length<sizeof(State)>, State>(function, plan.areas, 1, 1, parts, false);
    launchReduction<Final>(function, states, Merging<Accumulator>{accumulator}, output, merge, executor);
  });
}

/// What a reducer reads. A count is of pixels, as a mask's would be.
template <class R, Readable Src>
decltype(auto) reducedBy(const Src& src) {
  if constexpr (std::same_as<R, CountNonZero>) {
    return pixelsOf(src);
  } else {
    return viewOf(src);
  }
}

GPUPRIM_PER_BUILD_BEGIN

template <class Policy, bool PerRow = false, Readable Src, Images Dst, class R, Executor Exec>
void reduceImages(const char* function, const Src& src, Dst& dst, const R& reducer, const Exec& executor) {
  const auto& out = viewOf(dst);
  withShallow(function, reducedBy<R>(src), {{"dst", out}}, canonical(executor),
              [&](const auto& in, const auto& exec) { reduceAreas<Policy, PerRow>(function, in, out, reducer, exec); });
}

GPUPRIM_PER_BUILD_END

/// Reduces the rows of each image, or each run of planes, to one image of `dst`.
template <class Policy, Layers Kind, Readable Src, Images Dst, class R, Executor Exec>
void reduceLayers(const char* function, const Src& src, const Dst& dst, const R& reducer, const Exec& executor) {
  checkUniform<Src>();
  constexpr bool of_rows = Kind == Layers::rows;
  const Extent result = of_rows ? Extent{1, src.cols, countOf(src)} : Extent{src.rows, src.cols, countOf(dst)};
  const auto accumulator = checkedAccumulator<Exec>(function, src, dst, reducer, result);
  if (result.count == 0 ? countOf(src) != 0 : countOf(src) % result.count != 0) {
    refuse(function, "the ", countOf(src), " planes of src do not split evenly over the ", result.count, " of dst");
  }
  if (isEmpty(result)) return;
  if (std::int64_t{result.rows} * result.cols > max_image_side) {
    refuse(function, "planes of ", result.rows, "x", result.cols, " exceed the limit of ", max_image_side, " elements");
  }

  using Accumulator = std::remove_const_t<decltype(accumulator)>;
  using State = typename Accumulator::State;
  using Body = ReduceAcrossTile<Policy, Kind, Src, Accumulator, Dst>;
  // Too few blocks would leave the GPU idle, so then they share the layers too, and a second pass merges the parts.
  constexpr int layers_worth_a_launch = 256;
  const int layers = of_rows ? int{src.rows} : countOf(src) / result.count;
  const std::int64_t blocks = Body::blocksPerLayer(result.rows, result.cols) * result.count;
  const auto parts = static_cast<int>(lesser<std::int64_t>(
      divideUp<std::int64_t>(enough_blocks, blocks), divideUp(layers, Policy::slices * Policy::loads_per_thread)));
  if (layers <= layers_worth_a_launch || parts < 3) {
    return launch(function, Body(src, accumulator, dst, layers, 1), executor);
  }

  withScratch(function, {{"src", src}, {"dst", dst}}, executor, [&] {
    const auto states = scratchImages<State>(function, {result.rows, result.cols, result.count * parts}, executor);
    using States = BatchPtr<PtrStepSz<State>>;
    const ReduceAcrossTile<Policy, Kind, Src, Unfinished<Accumulator>, States> first(src, {accumulator}, states, layers,
                                                                                     parts);
    launch(function, first, executor);
    const ReduceAcrossTile<ReduceAcrossPolicy<8, 32, 2>, Layers::planes, States, Merging<Accumulator>, Dst> second(
        states, {accumulator}, dst, parts, 1);
    launch(function, second, executor);
  });
}

}  // namespace gpuprim::detail
