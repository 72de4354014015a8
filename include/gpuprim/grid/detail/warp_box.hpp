// The box of a source that a tile of a warp, a remap or a crop reads.
#pragma once

#include <gpuprim/block/runs.hpp>
#include <gpuprim/block/warp.hpp>
#include <gpuprim/ptr2d/crops.hpp>
#include <gpuprim/ptr2d/warp.hpp>

namespace gpuprim::detail {

/// The least and greatest coordinates of some samples.
struct SampleBounds {
  float top;
  float bottom;
  float left;
  float right;

  /// What a rule reads for them, widened to whole granules. It has no rows if it is not near the origin.
  template <std::floating_point Real>
  GPUPRIM_HD Rect inputs(int reach, int granule) const {
    constexpr float limit = 2 * float_coordinates;
    if (!(top > -limit && bottom < limit && left > -limit && right < limit)) return {};
    const auto first = [](float center) { return Straddle<Real>(Coordinate{center}).first; };
    const int y = first(top) + 1 - reach;
    const int x = alignDown(first(left) + 1 - reach, granule);
    return {x, y, alignUp(first(right) + reach + 1, granule) - x, first(bottom) + reach + 1 - y};
  }

  GPUPRIM_HD static SampleBounds unknown() { return {0, highest<float>, 0, 0}; }
  GPUPRIM_HD SampleBounds widened() const { return {top - 1, bottom + 1, left - 1, right + 1}; }
};

/// An affine map is monotonic even after rounding, and a perspective one nearly so, where it is steady.
template <class Map>
GPUPRIM_HD SampleBounds boundsOfCorners(const Map& map, Rect outputs) {
  if (map.isDistant()) return SampleBounds::unknown();
  SampleBounds bounds{};
  bool steady = true;
  GPUPRIM_UNROLL
  for (int i = 0; i < 4; ++i) {
    const Position corner{outputs.y + i / 2 * (outputs.height - 1), outputs.x + i % 2 * (outputs.width - 1)};
    const SampleBox at = map.inFloat(corner.y, corner.x);
    if (i == 0) bounds = {at.y.offset, at.y.offset, at.x.offset, at.x.offset};
    bounds = {std::fmin(bounds.top, at.y.offset), std::fmax(bounds.bottom, at.y.offset),
              std::fmin(bounds.left, at.x.offset), std::fmax(bounds.right, at.x.offset)};
    if constexpr (std::same_as<Map, PerspectiveMap>) steady &= map.isSteadyAt(corner.y, corner.x);
  }
  if (!steady) return SampleBounds::unknown();
  return std::same_as<Map, PerspectiveMap> ? bounds.widened() : bounds;
}

/// Finds the bounds of any coordinates. They are compared as the bits of positive floats, where NaN is the greatest.
class BoundsSearch {
 public:
  GPUPRIM_HD void add(float2 at) {
    const auto y = __builtin_bit_cast(unsigned, at.y + shift);
    const auto x = __builtin_bit_cast(unsigned, at.x + shift);
    merge({y, y, x, x});
  }

  GPUPRIM_HD void add(const BoundsSearch& other) { merge(other.bits_); }

  /// Gives each lane what all have found.
  GPUPRIM_HD static void share([[maybe_unused]] const Warp& warp, PerLane<BoundsSearch>& found) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    uint4& bits = found[0].bits_;
    bits = {__reduce_min_sync(~0U, bits.x), __reduce_max_sync(~0U, bits.y), __reduce_min_sync(~0U, bits.z),
            __reduce_max_sync(~0U, bits.w)};
#else
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const auto others = warp.shift(found, distance);
      warp.eachLane([&](int lane) { found[lane].add(others[lane]); });
    }
#endif
  }

  GPUPRIM_HD SampleBounds bounds() const {
    if (greater(bits_.y, bits_.w) > __builtin_bit_cast(unsigned, float{highest<float>})) return SampleBounds::unknown();
    const auto center = [](unsigned bits) { return __builtin_bit_cast(float, bits) - (shift - 0.5F); };
    constexpr float slack = 1.F / 64;
    return {center(bits_.x) - slack, center(bits_.y) + slack, center(bits_.z) - slack, center(bits_.w) + slack};
  }

 private:
  static constexpr float shift = 4096;

  GPUPRIM_HD void merge(uint4 other) {
    bits_ = {lesser(bits_.x, other.x), greater(bits_.y, other.y), lesser(bits_.z, other.z), greater(bits_.w, other.w)};
  }

  uint4 bits_{~0U, 0, ~0U, 0};
};

}  // namespace gpuprim::detail
