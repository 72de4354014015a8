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

/// The products of each pixel's gradients, with a border.
auto productsPtr(const gpuprim::Readable auto& gray) {
  namespace gp = gpuprim;
  const auto edged = gp::brdReflect101(gray);
  return gp::brdReflect101(gp::transformPtr(gp::zipPtr(gp::sobelXPtr(edged), gp::sobelYPtr(edged)), Products{}));
}

/// With OpenCV's scale for a block size of 3, where bytes count from 0 to 1.
template <gpuprim::Readable Gray>
std::array<float, 3> boxFor(const Gray& /*gray*/) {
  constexpr float scale = 1.F / (std::same_as<gpuprim::PixelOf<Gray>, gpuprim::uchar> ? 12 * 255 : 12);
  return {scale, scale, scale};  // once along each axis, as the products have the scale twice
}

/// `measure` is Harris or ShiTomasi.
void cornerResponse(const gpuprim::Readable auto& gray, gpuprim::Images auto&& response, const auto& measure,
                    const gpuprim::Executor auto& executor) {
  gpuprim::gridSeparableFilter(productsPtr(gray), gpuprim::onStore(response, measure), boxFor(gray), boxFor(gray),
                               executor);
}

}  // namespace recipes
