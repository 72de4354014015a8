#pragma once

#include <gpuprim/ptr2d/concepts.hpp>

namespace gpuprim::detail {

/// Calls `run(Policy{})`, or `run(Narrow{})` if P is a batch whose `cols` would leave half of Policy's tile empty. A
/// single image so narrow has little work, and does not pay for compiling a second kernel.
template <class Policy, class Narrow, Images P, class Run>
void withFittingTile([[maybe_unused]] int cols, const Run& run) {
  if constexpr (Batch<P> && Narrow::tile_cols < Policy::tile_cols) {
    if (cols <= Policy::tile_cols / 2) return run(Narrow{});
  }
  run(Policy{});
}

}  // namespace gpuprim::detail
