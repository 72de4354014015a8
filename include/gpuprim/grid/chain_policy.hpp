// The policy of a call whose source is a chain of lazy stencils.
#pragma once

#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>

namespace gpuprim {

/// A warp walks down up to `tile_rows` rows. Each thread has `cols_per_thread` columns, and loads `loads_per_thread`
/// rows at a time. A chain that would run out of registers takes fewer of either.
template <int TileRows, int ColsPerThread, int LoadsPerThread>
struct ChainPolicy {
  static_assert(TileRows >= 2 && TileRows <= 4096, "gpuprim: choose tile_rows from 2 to 4096");
  static_assert(ColsPerThread == 4 || ColsPerThread == 8 || ColsPerThread == 16,
                "gpuprim: choose 4, 8 or 16 cols_per_thread");
  static_assert(LoadsPerThread >= 1 && LoadsPerThread <= 16, "gpuprim: choose loads_per_thread from 1 to 16");

  static constexpr int tile_rows = TileRows;
  static constexpr int cols_per_thread = ColsPerThread;
  static constexpr int loads_per_thread = LoadsPerThread;
};

/// Stands for ChainTuning, as the default policy of each call that takes a chain does.
struct DefaultChainPolicy {};
GPUPRIM_POLICY_FAMILY(ChainPolicy, DefaultChainPolicy, tile_rows, cols_per_thread, loads_per_thread);

/// Where memory bounds a chain, short strips keep it busiest. Where arithmetic does, tall ones repeat least.
template <int Bytes, int Radius>
struct ChainTuning : ChainPolicy<(Bytes >= 4 && Radius <= 1 ? 12 : 64), (Bytes == 1 && Radius <= 1 ? 8 : 4),
                                 (Bytes == 1 && Radius <= 1 ? 4
                                  : Bytes < 4               ? 5
                                                            : 6)> {};

namespace detail {

template <class Policy>
concept ForChains = std::same_as<Policy, DefaultChainPolicy> || requires {
  Policy::tile_rows;
  Policy::loads_per_thread;
};

/// The policy for a call's own kernel.
template <class Policy, class Default>
using Unchained = std::conditional_t<ForChains<Policy>, Default, Policy>;

/// Whether a call with this policy runs as a chain.
template <class Policy, class Default, class Src>
concept RunsAsChain = ForChains<Policy> || stencils_of<Src> == Stencils::deep ||
                      (stencils_of<Src> != Stencils::none && std::same_as<Policy, Default> && !Ragged<Src>);

}  // namespace detail
}  // namespace gpuprim
