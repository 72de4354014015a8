// Removes specks from a mask, and fills its holes. Both label regions, add something up over each, and look that up.
#pragma once

#include <gpuprim/grid/label.hpp>
#include <gpuprim/grid/regions.hpp>
#include <gpuprim/ptr2d/expression.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/points.hpp>

namespace recipes {

struct SumOfLabel {
  const int* sums;

  GPUPRIM_HD int operator()(int label) const { return label == 0 ? 0 : sums[label - 1]; }
};

/// What these recipes work in, for masks of one size. It must outlive their work.
template <gpuprim::Executor Exec>
class RegionSums {
 public:
  /// A checkerboard has the most regions.
  RegionSums(int rows, int cols)
      : labels_(rows, cols), count_(1, 1), sums_(1, gpuprim::saturate_cast<int>((std::int64_t{rows} * cols + 1) / 2)) {}

  /// A source of the sum of `values` over each pixel's region of `mask`, and of 0 outside them.
  auto operator()(const gpuprim::Readable auto& mask, gpuprim::Connectivity connectivity,
                  const gpuprim::Readable auto& values, const Exec& executor) {
    gpuprim::gridLabel(mask, labels_, count_, connectivity, executor);
    gpuprim::gridReduceRegions(labels_, values, sums_, gpuprim::Sum{}, executor);
    return gpuprim::transformPtr(labels_, SumOfLabel{sums_.data()});
  }

 private:
  gpuprim::MatFor<Exec, int> labels_;
  gpuprim::MatFor<Exec, int> count_;
  gpuprim::MatFor<Exec, int> sums_;
};

/// Stores 255 in the 8-way regions that have more than `largestSpeck` pixels, and 0 elsewhere. `dst` may be `mask`.
template <gpuprim::Executor Exec>
void removeSmallRegions(const gpuprim::Readable auto& mask, gpuprim::Images auto&& dst, int largestSpeck,
                        RegionSums<Exec>& sums, const std::type_identity_t<Exec>& executor) {
  namespace gp = gpuprim;
  const auto areas = sums(mask, gp::Connectivity::eight, gp::constantPtr(1, mask.rows, mask.cols), executor);
  gp::gridCopy((areas > (largestSpeck > 0 ? largestSpeck : 0)) * 255, dst, executor);
}

struct IsOnEdge {
  int rows;
  int cols;

  GPUPRIM_HD bool operator()(gpuprim::Point p) const {
    return p.x == 0 || p.y == 0 || p.x == cols - 1 || p.y == rows - 1;
  }
};

/// Stores 0 in the background that reaches the image's edge, 4-way, and 255 elsewhere. `dst` may be `mask`.
template <gpuprim::Executor Exec>
void fillHoles(const gpuprim::Readable auto& mask, gpuprim::Images auto&& dst, RegionSums<Exec>& sums,
               const std::type_identity_t<Exec>& executor) {
  namespace gp = gpuprim;
  const auto onEdge = gp::transformPtr(gp::pointsPtr(mask.rows, mask.cols), IsOnEdge{mask.rows, mask.cols});
  gp::gridCopy((sums(mask == 0, gp::Connectivity::four, onEdge, executor) == 0) * 255, dst, executor);
}

}  // namespace recipes
