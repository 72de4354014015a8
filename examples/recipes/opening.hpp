// cv::morphologyEx with a square of Size pixels a side.
#pragma once

#include <gpuprim/grid/neighborhood.hpp>

namespace recipes {

/// Removes what is bright and smaller than the square.
template <int Size>
void opening(const gpuprim::Readable auto& src, gpuprim::Images auto&& dst, const gpuprim::Executor auto& executor) {
  const auto eroded = gpuprim::neighborhoodPtr(gpuprim::brdReplicate(src), gpuprim::Erode<Size>{});
  gpuprim::gridNeighborhood(gpuprim::brdReplicate(eroded), dst, gpuprim::Dilate<Size>{}, executor);
}

/// Fills what is dark and smaller than the square.
template <int Size>
void closing(const gpuprim::Readable auto& src, gpuprim::Images auto&& dst, const gpuprim::Executor auto& executor) {
  const auto dilated = gpuprim::neighborhoodPtr(gpuprim::brdReplicate(src), gpuprim::Dilate<Size>{});
  gpuprim::gridNeighborhood(gpuprim::brdReplicate(dilated), dst, gpuprim::Erode<Size>{}, executor);
}

}  // namespace recipes
