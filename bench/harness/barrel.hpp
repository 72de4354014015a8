#pragma once

#include <gpuprim/util/vec_traits.hpp>

namespace bench {

/// The map that undoes a lens's barrel distortion: it pulls the corners in by a tenth.
struct Barrel {
  int rows;
  int cols;

  GPUPRIM_HD float2 operator()(int /*item*/, int y, int x) const {
    const float2 center{static_cast<float>(cols - 1) / 2, static_cast<float>(rows - 1) / 2};
    const float2 offset{static_cast<float>(x) - center.x, static_cast<float>(y) - center.y};
    const float squared = (offset.x * offset.x + offset.y * offset.y) / (center.x * center.x + center.y * center.y);
    const float scale = 1 - 0.1F * squared;
    return {center.x + offset.x * scale, center.y + offset.y * scale};
  }
};

}  // namespace bench
