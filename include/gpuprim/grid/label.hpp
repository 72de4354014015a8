// Connected regions of a mask.
#pragma once

#include <gpuprim/grid/detail/label_tile.hpp>
#include <gpuprim/grid/detail/list_call.hpp>

namespace gpuprim {

/// A block links the pixels of a tile, with a thread for every 32 of them.
template <int TileCols, int TileRows>
struct LabelPolicy {
  static_assert(TileCols >= 32 && TileCols <= 1024 && TileCols % 32 == 0,
                "gpuprim: choose a multiple of 32, up to 1024, for tile_cols");
  static_assert(TileRows >= 1 && TileCols * TileRows <= 16384 && TileCols * TileRows % 1024 == 0,
                "gpuprim: choose a tile of up to 16 times 1,024 pixels");

  static constexpr int tile_cols = TileCols;
  static constexpr int tile_rows = TileRows;
};

/// Stands for LabelTuning, or for edges CannyTuning, of the source's value type.
struct DefaultLabelPolicy {};
GPUPRIM_POLICY_FAMILY(LabelPolicy, DefaultLabelPolicy, tile_cols, tile_rows);

template <class T>
struct LabelTuning : LabelPolicy<256, 32> {};

namespace detail {

template <Executor Exec>
Forests scratchForests(const char* function, Extent extent, const Exec& executor) {
  const BitImages packed = scratchBits(function, extent, executor);
  // Narrow images have fewer runs to a word, so that there are never more nodes than pixels.
  const int runShift = log2Up(clamp(divideUp(extent.cols, 2), 1, most_runs));
  return {packed, runShift, scratchRows<int>(function, extent.count, packed.count << runShift, executor),
          scratchRows<unsigned>(function, extent.count, packed.count, executor)};
}

/// Gives the runs of each region one root, and counts the roots.
template <class Policy, Executor Exec>
Census connect(const char* function, const Forests& forests, Connectivity connectivity, PtrStepSz<unsigned> grounded,
               const Exec& executor) {
  const LinkTile<Policy> link{forests, connectivity, grounded};
  const TileGrid tiles = link.grid();
  launch(function, link, executor);
  if (tiles.tilesX > 1 || tiles.tilesY > 1) launch(function, SeamTile<Policy>{forests, connectivity}, tiles, executor);
  const Census census = scratchCensus(function, forests, FlattenTile::threads, executor);
  launch(function, FlattenTile{forests, census}, executor);
  return census;
}

struct PaintLabel {
  GPUPRIM_HD static int of(int root) { return ~root; }
};

template <class Policy, Readable Src, Images Dst, Images Counts, Executor Exec>
void label(const Src& mask, const Dst& labels, const Counts& counts, Connectivity connectivity, const Exec& executor) {
  constexpr const char* function = "gridLabel";
  checkMask<Src>();
  checkCountedCall<Exec, int>(function, mask, labels, extentOf(mask), counts);
  checkHoldsNumbers<Dst>(function, "dst", extentOf(mask));
  if (countOf(mask) == 0) return;
  withScratch(function, {{"src", mask}, {"dst", labels}, {"count", counts}}, executor, [&] {
    const Forests forests = scratchForests(function, extentOf(mask), executor);
    pack<ResolvedPolicy<CopyPolicy, DefaultCopyPolicy, ListTuning<ValueOf<Src>>>>(function, mask, forests, executor);
    const Census census = connect<Policy>(function, forests, connectivity, {}, executor);
    launch(function, NumberTile<Counts>{forests, census, counts}, executor);
    if (forests.count > 0) launch(function, PaintTile<PaintLabel, Dst>{forests, labels}, executor);
  });
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Numbers the connected regions of the pixels that are not zero, from 1 in the raster order of their first pixels.
/// Other pixels get 0. `count` is 1x1, and gets the number of regions.
template <class Policy = DefaultLabelPolicy, Readable Src, Images Dst, Images Counts, Executor Exec,
          class Resolved = detail::ResolvedPolicy<LabelPolicy, Policy, LabelTuning<PixelOf<Src>>>>
void gridLabel(const Src& mask, Dst&& labels, Counts&& count, Connectivity connectivity, const Exec& executor) {
  const auto out = detail::viewOf(labels);
  const auto counts = detail::viewOf(count);
  detail::withShallow(
      "gridLabel", detail::pixelsOf(mask), {{"dst", out}, {"count", counts}}, detail::canonical(executor),
      [&](const auto& in, const auto& exec) { detail::label<Resolved>(in, out, counts, connectivity, exec); });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
