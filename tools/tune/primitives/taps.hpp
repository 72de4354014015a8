// Taps that sum to 1 and are not symmetric: in a std::array, unless their count is dynamic_taps.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <gpuprim/grid/taps.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <vector>

namespace tuner {

template <int Count>
auto ramp(int count) {
  std::vector<float> taps;
  taps.reserve(static_cast<std::size_t>(count));
  for (int i = 1; i <= count; ++i) taps.push_back(static_cast<float>(2.0 * i / count / (count + 1)));
  if constexpr (Count == gpuprim::dynamic_taps) {
    return taps;
  } else {
    std::array<float, Count> fixed{};
    std::copy_n(taps.begin(), Count, fixed.begin());
    return fixed;
  }
}

template <int Side>
auto squareRamp(int side) {
  const std::vector<float> taps = ramp<gpuprim::dynamic_taps>(side * side);
  if constexpr (Side == gpuprim::dynamic_taps) {
    return gpuprim::Taps2D{taps, side, side};
  } else {
    std::array<std::array<float, Side>, Side> fixed{};
    for (std::size_t i = 0; i < taps.size(); ++i) fixed[i / Side][i % Side] = taps[i];
    return fixed;
  }
}

}  // namespace tuner
