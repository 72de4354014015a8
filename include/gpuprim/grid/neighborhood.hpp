// A functor over the neighbours of each pixel.
#pragma once

#include <gpuprim/functional/rank.hpp>
#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/extreme_stage.hpp>
#include <gpuprim/grid/detail/narrow.hpp>
#include <gpuprim/grid/detail/neighborhood_tile.hpp>
#include <gpuprim/grid/detail/selection_tile.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {

/// The most that a functor may reach along an axis, since its window is kept in registers.
inline constexpr int max_neighborhood_radius = 7;

/// A block makes a tile of results, and each of its threads `rows_per_thread` packets of `cols_per_thread`.
template <int TileCols, int TileRows, int ColsPerThread, int RowsPerThread>
struct NeighborhoodPolicy {
  static_assert(TileCols >= 16 && TileCols % 16 == 0, "gpuprim: choose a multiple of 16 for tile_cols");
  static_assert(ColsPerThread >= 1 && 16 % ColsPerThread == 0, "gpuprim: choose 1, 2, 4, 8 or 16 cols_per_thread");
  static_assert(RowsPerThread >= 1 && TileRows >= 1 && TileRows % RowsPerThread == 0,
                "gpuprim: choose a multiple of rows_per_thread for tile_rows");
  static_assert(TileCols / ColsPerThread * (TileRows / RowsPerThread) <= detail::max_block_threads,
                "gpuprim: a block has at most 1024 threads; shrink the tile, or give each thread more of it");

  static constexpr int tile_cols = TileCols;
  static constexpr int tile_rows = TileRows;
  static constexpr int cols_per_thread = ColsPerThread;
  static constexpr int rows_per_thread = RowsPerThread;
};

/// Stands for NeighborhoodTuning of the source's value type and the functor's larger radius.
struct DefaultNeighborhoodPolicy {};
GPUPRIM_POLICY_FAMILY(NeighborhoodPolicy, DefaultNeighborhoodPolicy, tile_cols, tile_rows, cols_per_thread,
                      rows_per_thread);

/// 32 x 8 threads, or half that for the least work. They make fewer results each as the window takes more registers.
template <class T, int Radius>
struct NeighborhoodTuning {
  static constexpr int cols_per_thread = detail::clamp(32 / int{sizeof(T)}, 1, sizeof(T) == 1 && Radius <= 2 ? 8 : 4);
  static constexpr int rows_per_thread = sizeof(T) <= 4 && Radius <= 2 ? 4 : 2;
  static constexpr int tile_cols = 32 * cols_per_thread;
  static constexpr int tile_rows =
      ((sizeof(T) == 1 || std::same_as<T, uchar4>) && Radius == 1 ? 4 : 8) * rows_per_thread;
};

namespace detail {

template <class Policy, class T, NeighborhoodFunctor Op>
constexpr auto neighborhoodPolicyFor() {
  static_assert(radius_of<Op> <= max_neighborhood_radius,
                "gpuprim: a neighbourhood's radius is at most 7; for a larger one, write a body for gridTiles");
  using Chosen = ResolvedPolicy<NeighborhoodPolicy, Unchained<Policy, DefaultNeighborhoodPolicy>,
                                NeighborhoodTuning<T, radius_of<Op>>>;
  static_assert(tileBytes<T>({Chosen::tile_rows, Chosen::tile_cols, radius_of<Op>}) <= max_shared_bytes,
                "gpuprim: the tile and its halo need more than 64 KiB of shared memory; lower tile_cols or tile_rows");
  return Chosen{};
}

/// The source, or its rounded pixels for a functor that takes only those.
template <NeighborhoodFunctor Op, Readable Src>
auto neighborsFor(Src&& src) {
  static_assert(Bordered<Src>, "gpuprim: a neighbourhood needs a border; wrap the source, as in brdReplicate(src)");
  using Held = HeldSource<Src>;
  if constexpr (std::invocable<const Op&, NeighborhoodFor<ValueOf<Src>, Op>>) {
    return sourceOf(GPUPRIM_FORWARD(src));
  } else if constexpr (is_mirror<Held>) {
    return src.over(pixelsOf<true>(src.inner));  // the border stays where a chain can see it
  } else if constexpr (is_constant_border<Held>) {
    return brdConstant(pixelsOf<true>(src.inner), src.outside);
  } else {
    return pixelsOf<true>(GPUPRIM_FORWARD(src));
  }
}

/// Our own functors have rules that compare two narrow channels at once.
template <class Op>
struct SelectionOf {};
template <int Rows, int Cols>
struct SelectionOf<Erode<Rows, Cols>> : std::type_identity<SelectExtreme<false, Rows, Cols>> {};
template <int Rows, int Cols>
struct SelectionOf<Dilate<Rows, Cols>> : std::type_identity<SelectExtreme<true, Rows, Cols>> {};
template <>
struct SelectionOf<Median3x3> : std::type_identity<SelectMedian<3>> {};

template <class Policy, class T, class Op>
concept SelectsPairs =
    sizeof(ChannelOf<T>) <= 2 && Policy::tile_rows % 4 == 0 && requires { typename SelectionOf<Op>::type; };

template <class Policy>
using ForSelection = NeighborhoodPolicy<Policy::tile_cols, Policy::tile_rows, greater(Policy::cols_per_thread, 4),
                                        (Policy::rows_per_thread % 4 == 0 ? Policy::rows_per_thread : 4)>;

template <class Policy>
using NarrowNeighborhoodPolicy =
    NeighborhoodPolicy<32, 32, lesser(Policy::cols_per_thread, 4), (Policy::rows_per_thread >= 4 ? 4 : 2)>;

template <class Policy, class T, NeighborhoodFunctor Op>
auto neighborhoodBody([[maybe_unused]] const Op& op) {
  if constexpr (SelectsPairs<Policy, T, Op>) {
    return SelectionTile<ForSelection<Policy>, T, typename SelectionOf<Op>::type>{};
  } else {
    return NeighborhoodTile<Policy, T, Op>{op};
  }
}

template <class Policy, Readable Src, Images Dst, NeighborhoodFunctor Op, Executor Exec>
void launchNeighborhood(const char* function, const Src& src, const Dst& dst, const Op& op, const Exec& executor) {
  using T = ValueOf<Src>;
  // The widest values would not fit shared memory.
  using Narrow = std::conditional_t<sizeof(T) <= 16, NarrowNeighborhoodPolicy<Policy>, Policy>;
  withFittingTile<Policy, Narrow, Src>(src.cols, [&]<class Fitting>(Fitting /*policy*/) {
    tiles(function, src, dst, neighborhoodBody<Fitting, T>(op), executor);
  });
}

/// A functor as a stage of a chain. Policy is for its own kernel.
template <class Policy, class T, NeighborhoodFunctor Op>
struct NeighborhoodStage : FixedWindow<Op::radius_y, Op::radius_x> {
  static_assert(std::invocable<const Op&, NeighborhoodFor<T, Op>>,
                "gpuprim: give the functor a const operator() that takes a Neighborhood of the source's values");
  static constexpr Reach reach = reach_of<Op>;

  using Input = T;
  using Value = std::remove_cvref_t<std::invoke_result_t<const Op&, NeighborhoodFor<T, Op>>>;

  Op op;

  GPUPRIM_HD Value at(const auto& rows, int i, Position position) const {
    return detail::invoke(op, windowAt<T, Op>(rows, i, position));
  }

  GPUPRIM_HD static auto depthAfter(const auto& depth) { return detail::depthAfter<Op>(depth); }

  template <Readable Src, Images Dst, Executor Exec>
  void runAlone(const char* function, const Src& src, const Dst& dst, const Exec& executor) const {
    const auto out = withDepth<Value>(dst, depthAfter(depthOf(src)));
    checkCall<Exec, Value>(function, src, out, extentOf(src));
    launchNeighborhood<Policy>(function, src, out, op, executor);
  }
};

template <class Policy, Readable In, NeighborhoodFunctor Op>
auto neighborhoodPtr(const In& neighbors, const Op& op) {
  using Stage = NeighborhoodStage<Policy, ValueOf<In>, Op>;
  return StencilPtr<In, typename BestStage<Stage, Op>::type>(neighbors, {Stage{{}, op}});
}

}  // namespace detail

/// A lazy source of the results of gridNeighborhood, in the type that `op` gives them.
template <Readable Src, NeighborhoodFunctor Op>
auto neighborhoodPtr(Src&& src, const Op& op) {
  const auto in = detail::neighborsFor<Op>(GPUPRIM_FORWARD(src));
  using Policy = decltype(detail::neighborhoodPolicyFor<DefaultNeighborhoodPolicy, ValueOf<decltype(in)>, Op>());
  return detail::neighborhoodPtr<Policy>(in, op);
}

GPUPRIM_PER_BUILD_BEGIN

/// `dst(y, x) = saturate_cast(op(window))`, where `window(dy, dx)` is `src(y + dy, x + dx)`. `src` needs a border, and
/// must not overlap `dst`.
template <class Policy = DefaultNeighborhoodPolicy, Readable Src, Images Dst, NeighborhoodFunctor Op, Executor Exec,
          class In = decltype(detail::neighborsFor<Op>(std::declval<Src>())),
          class Resolved = decltype(detail::neighborhoodPolicyFor<Policy, ValueOf<In>, Op>())>
void gridNeighborhood(const Src& src, Dst&& dst, const Op& op, const Exec& executor) {
  constexpr const char* function = "gridNeighborhood";
  const auto results = detail::neighborhoodPtr<Resolved>(detail::neighborsFor<Op>(src), op);
  if constexpr (detail::RunsAsChain<Policy, DefaultNeighborhoodPolicy, Src>) {
    detail::storeChain<Policy>(function, results, detail::viewOf(dst), detail::canonical(executor));
  } else {
    results.stage.runAlone(function, results.inner, detail::viewOf(dst), detail::canonical(executor));
  }
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
