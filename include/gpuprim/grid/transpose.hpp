#pragma once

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

GPUPRIM_PER_BUILD_BEGIN

/// `dst(x, y) = saturate_cast(src(y, x))`, for any trivially copyable element. `dst` must not overlap `src`.
template <class Policy = DefaultTransposePolicy, Readable Src, Images Dst, Executor Exec,
          class Resolved = detail::ResolvedPolicy<TransposePolicy, Policy, TransposeTuning<ValueOf<Src>>>>
void gridTranspose(const Src& src, Dst&& dst, const Exec& executor) {
  constexpr const char* function = "gridTranspose";
  const auto& in = detail::viewOf(src);
  const auto out = detail::withDepthOf<Src>(dst);
  const detail::Extent result{in.cols, in.rows, detail::countOf(in)};
  detail::checkCall<Exec, ValueOf<Src>, detail::Sizes::ragged>(function, in, out, result);
  if (detail::isEmpty(result)) return;
  detail::checkApart(function, {"src", in}, {"dst", out});

  const detail::TileGrid grid{detail::divideUp(result.cols, Resolved::tile_dim),
                              detail::divideUp(result.rows, Resolved::tile_dim), result.count};
  using Body = detail::TransposeTile<Resolved, detail::ViewOf<const Src>, std::remove_cvref_t<decltype(out)>>;
  detail::launch(function, Body{in, out}, grid, detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
