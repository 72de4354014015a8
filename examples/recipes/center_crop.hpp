// A classifier's input in one launch. Only the pixels that are kept are computed.
#pragma once

#include <algorithm>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/ptr2d/resize.hpp>
#include <gpuprim/ptr2d/window.hpp>

namespace recipes {

/// torchvision's `Resize(shorterSide)` and then `CenterCrop` to the size of `dst`, which must fit.
void resizeAndCenterCrop(const gpuprim::Readable auto& image, gpuprim::Images auto&& dst, int shorterSide,
                         const gpuprim::Executor auto& executor) {
  namespace gp = gpuprim;
  static_assert(gp::OfOneSize<decltype(image)>, "each image of a ragged batch needs its own crop; call this for each");
  const int shorter = std::max(std::min(image.rows, image.cols), 1);
  const auto scaled = [&](int side) { return gp::saturate_cast<int>(std::int64_t{side} * shorterSide / shorter); };
  const auto resized = gp::resizePtr(image, scaled(image.rows), scaled(image.cols), gp::Antialiased<gp::Linear>{});
  if (dst.rows > resized.rows || dst.cols > resized.cols)
    throw gp::InvalidArgument("resizeAndCenterCrop: dst is larger than the resized image");
  const auto margin = [](int spare) { return static_cast<int>(std::lrint(spare / 2.0)); };
  const gp::Rect middle{margin(resized.cols - dst.cols), margin(resized.rows - dst.rows), dst.cols, dst.rows};
  gp::gridCopy(gp::windowPtr(resized, middle), dst, executor);
}

}  // namespace recipes
