// The policy that all linear filters share, and its defaults.
#pragma once

#include <concepts>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <type_traits>

namespace gpuprim {

/// A block computes `tile_rows` x `tile_cols` results, and each of its threads `rows_per_thread` x 4 of them.
template <int TileCols, int TileRows, int RowsPerThread>
struct FilterPolicy {
  static_assert(TileCols >= 16 && TileCols % 16 == 0, "gpuprim: choose a multiple of 16 for tile_cols");
  static_assert(RowsPerThread >= 1 && TileRows >= 1 && TileRows % RowsPerThread == 0,
                "gpuprim: choose a multiple of rows_per_thread for tile_rows");
  static_assert(TileCols / 4 * TileRows <= detail::max_block_threads * RowsPerThread,
                "gpuprim: a block has tile_cols / 4 * tile_rows / rows_per_thread threads; raise rows_per_thread or "
                "shrink the tile until that is at most 1024");

  static constexpr int tile_cols = TileCols;
  static constexpr int tile_rows = TileRows;
  static constexpr int rows_per_thread = RowsPerThread;
};

/// Stands for the filter's own tuning trait: RowFilterTuning, ColumnFilterTuning and so on.
struct DefaultFilterPolicy {};
GPUPRIM_POLICY_FAMILY(FilterPolicy, DefaultFilterPolicy, tile_cols, tile_rows, rows_per_thread);

namespace detail {

/// No larger than Policy along either axis, so that it fits shared memory where that does.
template <class Policy>
using NarrowFilterPolicy = std::conditional_t<Policy::tile_rows >= 32, FilterPolicy<32, 32, 4>,
                                              FilterPolicy<32, Policy::tile_rows, Policy::rows_per_thread>>;

/// For sums wider than a float: the tiles that still fit into shared memory with 63 taps.
template <std::size_t SumBytes>
using WideFilterPolicy = FilterPolicy<(SumBytes <= 8    ? 64
                                       : SumBytes <= 16 ? 32
                                                        : 16),
                                      (SumBytes <= 16 ? 32 : 16),
                                      (SumBytes <= 12   ? 4
                                       : SumBytes <= 16 ? 2
                                                        : 1)>;

/// `Across` and `Down` say along which axes the taps lie. Tall strips convert each byte of a column the fewest times.
template <Pixel T, int Taps, std::floating_point Real, bool Across, bool Down>
constexpr auto defaultStencilPolicy() {
  constexpr std::size_t sum_bytes = channel_count<T> * sizeof(Real);
  if constexpr (sum_bytes > sizeof(float)) {
    return WideFilterPolicy<sum_bytes>{};
  } else if constexpr (Taps <= 0) {
    return std::conditional_t<sizeof(T) == sizeof(float) && Across, FilterPolicy<64, 32, 4>, FilterPolicy<64, 64, 8>>{};
  } else if constexpr (sizeof(T) == 1 && (!Across || !Down || Taps <= 5)) {
    return std::conditional_t<Down, FilterPolicy<128, 64, 8>, FilterPolicy<64, 32, 4>>{};
  } else {
    return FilterPolicy<128, 32, 4>{};
  }
}

/// Where memory bounds the filter, small tiles overlap loads best. Where arithmetic does, tall ones repeat least halo.
template <Pixel T, int Taps, std::floating_point Real>
constexpr auto defaultSeparablePolicy() {
  constexpr std::size_t sum_bytes = channel_count<T> * sizeof(Real);
  if constexpr (sum_bytes > sizeof(float)) {
    constexpr bool has_room = sizeof(Real) == sizeof(float) && sum_bytes >= sizeof(float3) &&
                              sizeof(T) <= sizeof(float3) && Taps > 0 && Taps <= 15;
    // With so little halo, narrow tiles cost a large image nothing, and suit small ones.
    constexpr int cols = sizeof(T) <= 4 && Taps <= 5 ? 32 : 64;
    return std::conditional_t<has_room, FilterPolicy<cols, 32, 4>, WideFilterPolicy<sum_bytes>>{};
  } else if constexpr (Taps > 21) {
    return FilterPolicy<64, 128, 8>{};
  } else if constexpr (sizeof(T) == sizeof(float) && Taps != dynamic_taps) {
    return FilterPolicy<64, (Taps <= 9 ? 32 : 64), 4>{};
  } else if constexpr (Taps > 0) {
    // With their halo, these heights just fill whole rounds of the row pass.
    return FilterPolicy<64, (Taps <= 9 ? 56 : 112), 7>{};
  } else {
    return FilterPolicy<64, 64, 8>{};
  }
}

}  // namespace detail

template <class T, int Taps, class Real>
struct RowFilterTuning : decltype(detail::defaultStencilPolicy<T, Taps, Real, true, false>()) {};

template <class T, int Taps, class Real>
struct ColumnFilterTuning : decltype(detail::defaultStencilPolicy<T, Taps, Real, false, true>()) {};

template <class T, int Taps, class Real>
struct SeparableFilterTuning : decltype(detail::defaultSeparablePolicy<T, Taps, Real>()) {};

template <class T, int Taps, class Real>
struct Filter2DTuning : decltype(detail::defaultStencilPolicy<T, Taps, Real, true, true>()) {};

}  // namespace gpuprim
