// A detector's input in one launch: the whole frame at its own aspect ratio, in the middle of a grey field.
#pragma once

#include <algorithm>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/ptr2d/resize.hpp>
#include <gpuprim/ptr2d/window.hpp>

namespace recipes {

/// Where a frame lies in a result of `rows` x `cols`. Detections map back by it.
inline gpuprim::Rect letterboxPlace(int frameRows, int frameCols, int rows, int cols) {
  const double scale = std::min(1.0 * rows / std::max(frameRows, 1), 1.0 * cols / std::max(frameCols, 1));
  const int height = std::max(static_cast<int>(std::lrint(frameRows * scale)), 1);
  const int width = std::max(static_cast<int>(std::lrint(frameCols * scale)), 1);
  return {(cols - width) / 2, (rows - height) / 2, width, height};
}

/// For video, `frame` is an `nv12Ptr`. For a tensor, `dst` is `onStore(splitPtr(r, g, b), normalize)`.
void letterbox(const gpuprim::Readable auto& frame, gpuprim::Images auto&& dst, const gpuprim::Executor auto& executor,
               int gray = 114) {
  namespace gp = gpuprim;
  static_assert(gp::OfOneSize<decltype(frame)>, "each frame of a ragged batch needs its own place; call this for each");
  const gp::Rect place = letterboxPlace(frame.rows, frame.cols, dst.rows, dst.cols);
  const auto padded = gp::brdConstant(gp::resizePtr(frame, place.height, place.width, gp::Linear{}), gray);
  gp::gridCopy(gp::windowPtr(padded, {-place.x, -place.y, dst.cols, dst.rows}), dst, executor);
}

}  // namespace recipes
