// The corners of an image, from the strongest, without a wait for the host.
#pragma once

#include <gpuprim/grid/largest.hpp>
#include <gpuprim/grid/neighborhood.hpp>
#include <gpuprim/ptr2d/mask.hpp>

#include "corner_response.hpp"

namespace recipes {

/// Above 0, and below none of its neighbours.
struct IsPeak {
  static constexpr int radius_y = 1;
  static constexpr int radius_x = 1;

  GPUPRIM_HD bool operator()(const gpuprim::Neighborhood<float, 1, 1>& w) const {
    const auto column = [&](int dx) { return std::fmax(std::fmax(w(-1, dx), w(1, dx)), w(0, dx)); };
    return w(0, 0) > 0 && w(0, 0) >= std::fmax(std::fmax(column(-1), column(1)), column(0));
  }
};

/// Fills `corners`, a row of `Extremum<float>`, with the largest peaks of `response`, a float image that it writes on
/// the way. `count` gets the number of all peaks.
void strongestCorners(const gpuprim::Readable auto& gray, gpuprim::Images auto&& response,
                      gpuprim::Images auto&& corners, gpuprim::Images auto&& count, const auto& measure,
                      const gpuprim::Executor auto& executor) {
  namespace gp = gpuprim;
  cornerResponse(gray, response, measure, executor);
  const auto peaks = gp::neighborhoodPtr(gp::brdReplicate(response), IsPeak{});
  gp::gridFindLargest(gp::maskPtr(response, peaks), corners, count, executor);
}

}  // namespace recipes
