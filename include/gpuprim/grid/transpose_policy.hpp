#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/tuning.hpp>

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

}  // namespace gpuprim
