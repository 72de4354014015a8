// The corners of an image, from the strongest, without a wait for the host.
#pragma once

#include <gpuprim/grid/largest.hpp>
#include <gpuprim/grid/neighborhood.hpp>

#include "corner_response.hpp"

namespace recipes {

/// Keeps the values that are below none of their neighbours, and makes the others 0.
struct KeepPeaks {
  static constexpr int radius_y = 1;
  static constexpr int radius_x = 1;

  GPUPRIM_HD float operator()(const gpuprim::Neighborhood<float, 1, 1>& w) const {
    const auto column = [&](int dx) { return std::fmax(std::fmax(w(-1, dx), w(1, dx)), w(0, dx)); };
    return w(0, 0) >= std::fmax(std::fmax(column(-1), column(1)), column(0)) ? w(0, 0) : 0;
  }
};

struct IfPositive {
  GPUPRIM_HD gpuprim::Masked<float> operator()(float value) const { return {value, value > 0}; }
};

/// Fills `corners`, a row of `Extremum<float>`, with the largest positive peaks of `cornerResponse`. `count` gets the
/// number of all. `peaks` is a float image to work in.
void strongestCorners(const gpuprim::Readable auto& gray, gpuprim::Images auto&& peaks, gpuprim::Images auto&& corners,
                      gpuprim::Images auto&& count, const auto& measure, const gpuprim::Executor auto& executor) {
  namespace gp = gpuprim;
  const auto response = gp::transformPtr(gp::separablePtr(productsPtr(gray), boxFor(gray), boxFor(gray)), measure);
  gp::gridNeighborhood(gp::brdReplicate(response), peaks, KeepPeaks{}, executor);
  gp::gridFindLargest(gp::transformPtr(peaks, IfPositive{}), corners, count, executor);
}

}  // namespace recipes
