#pragma once

#include <gpuprim/block/tile.hpp>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/small_copy_tile.hpp>
#include <gpuprim/ptr2d/flip.hpp>

namespace gpuprim::detail {

/// Stages a square tile by rows, then writes its columns as packets.
template <class Policy, Readable Src, Images Dst>
struct TransposeTile {
  using T = ValueOf<Src>;
  using Shared = SharedBytes;
  static constexpr int tile = Policy::tile_dim;
  static constexpr int threads = tile * Policy::block_dim_y;
  static constexpr int granule = lesser(lowestBit(tile), widest_access);
  /// The elements in one stored packet.
  static constexpr int length =
      lesser(granule, lesser(packet_length<sizeof(T)>, store_length<largest_element_bytes<Dst>>));
  /// Small elements are read from shared memory as whole words, so a thread takes that many columns.
  static constexpr int columns = lesser(granule, 4 / lesser(accessWidth(sizeof(T)), 4));

  /// Lanes read rows that are `length` apart. The extra sector every `length` rows keeps them in different banks.
  struct Skewed {
    GPUPRIM_HD constexpr int operator()(int y, int x) const {
      return y * oddPitch(tile * int{sizeof(T)}, sector_bytes) + (length > 1 ? y / length * sector_bytes : 0) +
             x * int{sizeof(T)};
    }
  };
  using Staged = SharedTile<T, Skewed>;

  static constexpr int sharedBytes() { return Skewed{}(tile, 0); }
  static_assert(sharedBytes() <= max_shared_bytes,
                "gpuprim: a tile of these elements needs more than 64 KiB of shared memory; choose a smaller tile_dim");

  Src src;
  Dst dst;

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& in = itemOf(src, block.item);
    const auto& out = itemOf(dst, block.item);
    Rect region = regionOf(block, in);
    if constexpr (Ragged<Src> || Ragged<Dst>) {
      region.width = lesser(region.width, out.rows - region.x);
      region.height = lesser(region.height, out.cols - region.y);
    }
    if (region.width <= 0 || region.height <= 0) return;

    const Staged staged(region.height, region.width, shared.data());
    block.phase([&](int thread) {
      Stage<T, granule, tile, tile>::template copy<threads>(in, {region.x, region.y, region.width, region.height},
                                                            staged, thread);
    });
    block.phase([&](int thread) {
      const bool aligned = packetsAligned<length>(out);
      const bool whole = region.width == tile && region.height == tile;
      // With constant bounds, a whole tile needs no tests.
      const Rect square{region.x, region.y, tile, tile};
      if (whole && aligned) return storePackets(staged, out, square, thread);
      if (aligned && region.height % length == 0) return storePackets(staged, out, region, thread);
      if constexpr (!has_narrow_elements<Dst>) {
        if (whole) return storeElements(staged, out, square, thread);
        if (!aligned) return storeElements(staged, out, region, thread);
      }
      storeRuns(staged, out, region, thread);
    });
  }

 private:
  static constexpr int packets_per_column = tile / length;

  template <Source In>
  GPUPRIM_HD static Rect regionOf(TileIndex index, const In& in) {
    // Tiles are numbered along the destination's rows: neighbouring writes gain more than neighbouring reads.
    const int x = index.y * tile;
    const int y = index.x * tile;
    return {x, y, lesser(tile, in.cols - x), lesser(tile, in.rows - y)};
  }

  template <Images Out>
  GPUPRIM_HD static void storePackets(const Staged& staged, const Out& out, Rect region, int thread) {
    constexpr int tasks = packets_per_column * (tile / columns);
    GPUPRIM_UNROLL
    for (int round = 0; round < divideUp(tasks, threads); ++round) {
      const int task = thread + round * threads;
      const int row = task % packets_per_column * length;
      const int column = task / packets_per_column * columns;
      if (row >= region.height || column >= region.width) continue;
      Array<Packet<T, columns>, length> words;
      GPUPRIM_UNROLL
      for (int i = 0; i < length; ++i) words[i] = staged.from(row, column).template loadPacket<columns>(i, 0);
      GPUPRIM_UNROLL
      for (int j = 0; j < columns; ++j) {
        if (column + j >= region.width) break;
        storePacket(out, region.x + column + j, region.y + row, makePacket<length>([&](int i) { return words[i][j]; }));
      }
    }
  }

  /// Packets that may be unaligned or cut short. One column at a time, or this rare case would set the registers.
  template <Images Out>
  GPUPRIM_HD static void storeRuns(const Staged& staged, const Out& out, Rect region, int thread) {
    GPUPRIM_NO_UNROLL
    for (int task = thread; task < packets_per_column * region.width; task += threads) {
      const int row = task % packets_per_column * length;
      const int column = task / packets_per_column;
      if (row >= region.height) continue;
      const auto run =
          makePacket<length>([&](int i) { return staged.from(row, column).template loadPacket<1>(i, 0)[0]; });
      writeColumn<length>(out, region.y + row, region.y + region.height,
                          [&](const auto& write) { write(region.x + column, run); });
    }
  }

  template <Images Out>
  GPUPRIM_HD static void storeElements(const Staged& staged, const Out& out, Rect region, int thread) {
    const int row = thread % tile;
    if (row >= region.height) return;
    for (int done = 0; done < region.width; done += Policy::block_dim_y) {
      const int column = done + thread / tile;
      if (column >= region.width) return;
      store(out, region.x + column, region.y + row, staged.template loadPacket<1>(row, column)[0]);
    }
  }
};

template <class Policy, Readable Src, Images Dst, Executor Exec>
void launchTranspose(const char* function, const Src& src, const Dst& dst, const Exec& executor) {
  constexpr int tile = Policy::tile_dim;
  // The columns of a small image are read through the cache.
  if (launchIfSmall(function, TransposePtr<Src>(src), dst, executor)) return;
  const TileGrid grid{divideUp(int{src.rows}, tile), divideUp(int{src.cols}, tile), countOf(src)};
  launch(function, TransposeTile<Policy, Src, Dst>{src, dst}, grid, executor);
}

}  // namespace gpuprim::detail
