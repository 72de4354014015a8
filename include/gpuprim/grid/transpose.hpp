#pragma once

#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/transpose_tile.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {

/// A block of `tile_dim` x `block_dim_y` threads moves a tile of `tile_dim` x `tile_dim` elements.
template <int TileDim, int BlockDimY>
struct TransposePolicy {
  static_assert(BlockDimY >= 1 && BlockDimY <= TileDim, "gpuprim: choose block_dim_y from 1 to tile_dim");
  static_assert(TileDim * BlockDimY <= detail::max_block_threads,
                "gpuprim: a block has tile_dim * block_dim_y threads; lower block_dim_y until that is at most 1024");

  static constexpr int tile_dim = TileDim;
  static constexpr int block_dim_y = BlockDimY;
};

/// Stands for TransposeTuning of the source's value type.
struct DefaultTransposePolicy {};
GPUPRIM_POLICY_FAMILY(TransposePolicy, DefaultTransposePolicy, tile_dim, block_dim_y);

/// The largest tile of at most 16 KiB, and 512 threads if its elements take three bytes or more.
template <class T>
struct TransposeTuning {
  static constexpr int tile_dim = [] {
    std::size_t side = 128;
    while (side > 1 && side * side * sizeof(T) > 16384) side /= 2;
    return static_cast<int>(side);
  }();
  static constexpr int block_dim_y = detail::lesser((sizeof(T) <= 2 ? 256 : 512) / tile_dim, tile_dim);
};

namespace detail {

template <class Policy, Readable Src, Images Dst, Executor Exec>
void transpose(const Src& src, const Dst& dst, const Exec& executor) {
  constexpr const char* function = "gridTranspose";
  const Extent result{src.cols, src.rows, countOf(src)};
  checkCall<Exec, ValueOf<Src>, Sizes::ragged>(function, src, dst, result);
  if (isEmpty(result)) return;
  checkApart(function, {"src", src}, {"dst", dst});

  const TileGrid grid{divideUp(result.cols, Policy::tile_dim), divideUp(result.rows, Policy::tile_dim), result.count};
  launch(function, TransposeTile<Policy, Src, Dst>{src, dst}, grid, executor);
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// `dst(x, y) = saturate_cast(src(y, x))`, for any trivially copyable element. `dst` must not overlap `src`.
template <class Policy = DefaultTransposePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<TransposePolicy, Policy, TransposeTuning<ValueOf<Src>>>>
void gridTranspose(const Src& src, Dst&& dst, const Exec& executor) {
  const auto out = detail::withDepthOf<Src>(dst, detail::depthOf(src));
  detail::withShallow("gridTranspose", detail::viewOf(src), {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) { detail::transpose<Resolved>(in, out, exec); });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
