#pragma once

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/ptr2d/math.hpp>

namespace recipes {

/// 255 where a byte is above the rounded mean around it less `offset`, and else 0. With boxTaps or gaussianTaps, these
/// are the two methods of cv::adaptiveThreshold.
void adaptiveThreshold(const gpuprim::Readable auto& gray, gpuprim::Images auto&& dst,
                       const gpuprim::LineTaps auto& taps, int offset, const gpuprim::Executor auto& executor) {
  namespace gp = gpuprim;
  static_assert(std::same_as<gp::PixelOf<decltype(gray)>, gp::uchar>,
                "this takes grey bytes; scale and castPtr<uchar>");
  const auto mean = gp::castPtr<gp::uchar>(gp::separablePtr(gp::brdReplicate(gray), taps, taps));
  gp::gridCopy(gp::select(mean - gray < offset, 255, 0), dst, executor);
}

}  // namespace recipes
