// The policy of box filters, morphology and template sums.
#pragma once

#include <gpuprim/grid/tuning.hpp>

namespace gpuprim {

/// A block makes a tile of results. For a large window it is narrowed, by up to half, to fit shared memory.
template <int TileCols, int TileRows>
struct WindowPolicy {
  static_assert(TileCols >= 32 && TileCols % 32 == 0, "gpuprim: choose a multiple of 32 for tile_cols");
  static_assert(TileRows >= 16 && TileRows % 16 == 0, "gpuprim: choose a multiple of 16 for tile_rows");

  static constexpr int tile_cols = TileCols;
  static constexpr int tile_rows = TileRows;
};

/// Stands for BoxFilterTuning, MorphologyTuning or TemplateSumsTuning of the source's value type.
struct DefaultWindowPolicy {};
GPUPRIM_POLICY_FAMILY(WindowPolicy, DefaultWindowPolicy, tile_cols, tile_rows);

namespace detail {

template <class T>
using UsualWindowPolicy = WindowPolicy<(sizeof(T) == 1    ? 256
                                        : sizeof(T) <= 6  ? 128
                                        : sizeof(T) <= 16 ? 64
                                                          : 32),
                                       (sizeof(T) <= 3 ? 32 : 16)>;

}  // namespace detail

template <class T>
struct BoxFilterTuning : detail::UsualWindowPolicy<T> {};

template <class T>
struct MorphologyTuning : detail::UsualWindowPolicy<T> {};

}  // namespace gpuprim
