// The structural similarity of Wang, Bovik, Sheikh and Simoncelli (2004).
#pragma once

#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/ptr2d/window.hpp>
#include <gpuprim/ptr2d/zip.hpp>

namespace recipes {

/// What is averaged around each pixel. Counting from the middle of the range keeps more digits of the variances.
struct Moments {
  float middle;

  GPUPRIM_HD float4 operator()(float first, float second) const {
    const float a = first - middle;
    const float b = second - middle;
    return {a, b, a * a + b * b, a * b};
  }
};

struct Similarity {
  float range;

  GPUPRIM_HD float operator()(float4 mean) const {
    const float a = mean.x + range / 2;
    const float b = mean.y + range / 2;
    const float variances = mean.z - mean.x * mean.x - mean.y * mean.y;
    const float covariance = mean.w - mean.x * mean.y;
    const float c1 = 1e-4F * range * range;
    const float c2 = 9e-4F * range * range;
    return (2 * a * b + c1) * (2 * covariance + c2) / ((a * a + b * b + c1) * (variances + c2));
  }
};

/// A lazy source of the similarity at each pixel of two grey images, whose values run from 0 to `range`.
auto ssimPtr(const gpuprim::Readable auto& a, const gpuprim::Readable auto& b, float range) {
  namespace gp = gpuprim;
  const auto taps = gp::gaussianTaps<11>(1.5);
  const auto moments = gp::transformPtr(gp::zipPtr(a, b), Moments{range / 2});
  return gp::transformPtr(gp::separablePtr(gp::brdReflect(moments), taps, taps), Similarity{range});
}

/// The mean over all windows that lie inside the images, into a `dst` of one number for each pair of them.
void ssim(const gpuprim::Readable auto& a, const gpuprim::Readable auto& b, gpuprim::Images auto&& dst, float range,
          const gpuprim::Executor auto& executor) {
  const auto inside = gpuprim::windowPtr(ssimPtr(a, b, range), {5, 5, a.cols - 10, a.rows - 10});
  gpuprim::gridReduce(inside, dst, gpuprim::Mean{}, executor);
}

}  // namespace recipes
