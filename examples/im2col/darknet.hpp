#pragma once

#include <gpuprim/grid/im2col.hpp>

namespace conv {

namespace gp = gpuprim;

/// What darknet's `im2col_ongpu(im, channels, height, width, ksize, stride, pad, data_col)` does.
template <gp::Executor Exec>
void darknetIm2col(const float* im, int channels, int height, int width, int ksize, int stride, int pad, float* dataCol,
                   Exec executor) {
  const gp::Patches patches{{.kernel = ksize, .stride = stride, .padBefore = pad, .padAfter = pad}};
  const gp::ColumnShape shape = gp::im2colShape(gp::Nchw{channels}, patches, height, width);
  const auto planes = gp::splitRows(gp::PtrStepSz<const float>(channels * height, width, im), channels);
  gp::gridIm2col(planes, gp::PtrStepSz<float>(shape.rows, shape.cols, dataCol), gp::Nchw{channels}, patches, executor);
}

}  // namespace conv
