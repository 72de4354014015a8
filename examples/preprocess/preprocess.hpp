// The usual pre-processing for a network, in one launch: crops of any sizes are resized as Pillow does, normalised,
// reordered to RGB and written as planes of halves.
#pragma once

#include <gpuprim/functional/color.hpp>
#include <gpuprim/grid/resize.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/ragged.hpp>

namespace preprocess {

/// BGR levels to RGB with zero mean and unit deviation. The defaults are ImageNet's.
struct Normalize {
  float3 mean{123.675F, 116.28F, 103.53F};
  float3 perDeviation{1 / 58.395F, 1 / 57.12F, 1 / 57.375F};

  GPUPRIM_HD float3 operator()(float3 bgr) const {
    using namespace gpuprim::vec_math;
    return (gpuprim::SwapRedBlue{}(bgr)-mean) * perDeviation;
  }
};

/// `tensor` is `crops.count` x 3 x rows x cols, packed.
template <gpuprim::ResizeMethod<uchar3> Method = gpuprim::Antialiased<gpuprim::Linear>, gpuprim::Executor Exec>
void toTensor(const gpuprim::RaggedPtr<const uchar3>& crops, __half* tensor, int rows, int cols, const Exec& executor) {
  const std::size_t planeSize = static_cast<std::size_t>(rows) * static_cast<std::size_t>(cols);
  const auto channel = [&](std::size_t index) {
    return batchPtr(gpuprim::PtrStepSz(rows, cols, tensor + index * planeSize), crops.count,
                    3 * planeSize * sizeof(__half));
  };
  gridResize(crops, onStore(splitPtr(channel(0), channel(1), channel(2)), Normalize{}), Method{}, executor);
}

}  // namespace preprocess
