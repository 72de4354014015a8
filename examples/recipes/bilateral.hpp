// A blur that keeps edges: a neighbour counts less the further away it is, and the more it differs.
#pragma once

#include <gpuprim/grid/neighborhood.hpp>

namespace recipes {

template <int Radius>
struct Bilateral {
  static constexpr int radius_y = Radius;
  static constexpr int radius_x = Radius;

  /// A weight is 2 to the power of these times the squares of the difference and of the distance.
  float byColor;
  float bySpace;

  GPUPRIM_HD float operator()(const gpuprim::Neighborhood<float, Radius, Radius>& at) const {
    float sum = 0;
    float weights = 1;
    GPUPRIM_UNROLL
    for (int i = 0; i < (2 * Radius + 1) * (2 * Radius + 1); ++i) {
      const int dy = i / (2 * Radius + 1) - Radius;
      const int dx = i % (2 * Radius + 1) - Radius;
      const int distance = dy * dy + dx * dx;
      if (distance == 0 || distance > Radius * Radius) continue;
      const float difference = at(dy, dx) - at(0, 0);
      const float weight = std::exp2(byColor * difference * difference + bySpace * static_cast<float>(distance));
      sum += weight * difference;
      weights += weight;
    }
    return at(0, 0) + sum / weights;
  }
};

/// cv::bilateralFilter of one channel. Both sigmas are positive.
template <int Diameter>
void bilateral(const gpuprim::Readable auto& gray, gpuprim::Images auto&& dst, float sigmaColor, float sigmaSpace,
               const gpuprim::Executor auto& executor) {
  namespace gp = gpuprim;
  static_assert(Diameter >= 1, "name the diameter; OpenCV's 0 stands for about 3 sigmaSpace");
  static_assert(gp::Scalar<gp::ValueOf<decltype(gray)>>, "this filters one channel; convert with BgrToGray");
  if (!(sigmaColor > 0 && sigmaSpace > 0)) throw gp::InvalidArgument("bilateral: both sigmas must be positive");
  const auto factorOf = [](float sigma) { return std::fmax(-0.5F / std::log(2.F) / sigma / sigma, -1e30F); };
  const Bilateral<(Diameter < 2 ? 1 : Diameter / 2)> op{factorOf(sigmaColor), factorOf(sigmaSpace)};
  gp::gridNeighborhood(gp::brdReflect101(gp::castPtr<float>(gray)), dst, op, executor);
}

}  // namespace recipes
