// How much each pixel looks like a corner: Sobel's gradients, their products, a 3x3 box and a response.
#pragma once

#include <gpuprim/grid/filter.hpp>
#include <gpuprim/ptr2d/derivative.hpp>
#include <gpuprim/ptr2d/zip.hpp>

namespace recipes {

struct Products {
  GPUPRIM_HD float3 operator()(float dx, float dy) const { return {dx * dx, dx * dy, dy * dy}; }
};

/// cv::cornerHarris.
struct Harris {
  float k = 0.04F;

  GPUPRIM_HD float operator()(float3 m) const { return m.x * m.z - m.y * m.y - k * (m.x + m.z) * (m.x + m.z); }
};

/// cv::cornerMinEigenVal.
struct ShiTomasi {
  GPUPRIM_HD float operator()(float3 m) const {
    const float half = (m.x - m.z) / 2;
    return (m.x + m.z) / 2 - std::sqrt(half * half + m.y * m.y);
  }
};

/// `measure` is Harris or ShiTomasi. The scale is OpenCV's for a block size of 3, where bytes count from 0 to 1.
template <gpuprim::Readable Gray, class Measure>
void cornerResponse(const Gray& gray, gpuprim::Images auto&& response, const Measure& measure,
                    const gpuprim::Executor auto& executor) {
  namespace gp = gpuprim;
  constexpr float scale = 1.F / (std::same_as<gp::ValueOf<Gray>, gp::uchar> ? 12 * 255 : 12);
  constexpr std::array box{scale, scale, scale};  // once along each axis, as the products have the scale twice
  const auto edged = gp::brdReflect101(gray);
  const auto tensor = gp::transformPtr(gp::zipPtr(gp::sobelXPtr(edged), gp::sobelYPtr(edged)), Products{});
  gp::gridSeparableFilter(gp::brdReflect101(tensor), gp::onStore(response, measure), box, box, executor);
}

}  // namespace recipes
