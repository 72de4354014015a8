#include <gpuprim/grid/im2col.hpp>

#include "harness/workload.hpp"
#include "im2col/packed.hpp"
#include "im2col/textbook.hpp"

namespace bench {
namespace {

using conv::textbook::Shape;

/// A batch of packed NCHW images, and their matrices.
struct Tensors {
  int count;
  Shape shape;

  template <gpuprim::Element T>
  auto planes(T* data) const {
    return conv::packed(data, count * shape.channels, shape.rows, shape.cols);
  }

  template <gpuprim::Element T>
  auto matrices(T* data) const {
    return conv::packed(data, count, shape.columns.rows, shape.columns.cols);
  }

  std::size_t planeBytes() const { return static_cast<std::size_t>(count * shape.imageValues()) * sizeof(float); }
  std::size_t matrixBytes() const { return static_cast<std::size_t>(count * shape.columnValues()) * sizeof(float); }
};

Tensors square(int count, int channels, int size, int kernel, int stride, int padding) {
  return {count, {channels, size, size, {{kernel, stride, padding}}}};
}

Workload im2col(const char* id, const Tensors& tensors) {
  const auto ours = [=](const Slot& slot) {
    gpuprim::gridIm2col(tensors.planes(slot.input<float>().data), tensors.matrices(slot.output<float>().data),
                        gpuprim::Nchw{tensors.shape.channels}, tensors.shape.patches, slot.stream);
  };
  const auto textbook = [=](const Slot& slot) {
    conv::textbook::im2col(slot.input<float>().data, slot.output<float>().data, tensors.count, tensors.shape,
                           slot.stream);
  };
  return {id,   Numbers::floats,         tensors.planeBytes(), Numbers::floats, tensors.matrixBytes(),
          ours, {{"textbook", textbook}}};
}

Workload col2im(const char* id, const Tensors& tensors) {
  const auto ours = [=](const Slot& slot) {
    gpuprim::gridCol2im(tensors.matrices(slot.input<float>().data), tensors.planes(slot.output<float>().data),
                        gpuprim::Nchw{tensors.shape.channels}, tensors.shape.patches, slot.stream);
  };
  const auto textbook = [=](const Slot& slot) {
    conv::textbook::col2im(slot.input<float>().data, slot.output<float>().data, tensors.count, tensors.shape,
                           slot.stream);
  };
  const Peer peer{"textbook", textbook, 1e-5};  // It adds the taps in another order.
  return {id, Numbers::floats, tensors.matrixBytes(), Numbers::floats, tensors.planeBytes(), ours, {peer}};
}

}  // namespace

std::vector<Workload> im2colWorkloads() {
  return {
      im2col("im2col_rgb", square(1, 3, 416, 3, 1, 1)),   im2col("im2col_mid", square(1, 64, 208, 3, 1, 1)),
      im2col("im2col_deep", square(1, 512, 13, 3, 1, 1)), im2col("im2col_batch", square(32, 64, 56, 3, 1, 1)),
      im2col("im2col_stem", square(32, 3, 224, 7, 2, 3)), col2im("col2im_batch", square(32, 64, 56, 3, 1, 1)),
  };
}

}  // namespace bench
