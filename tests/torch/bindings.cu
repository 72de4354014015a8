// gridIm2col and gridCol2im on packed tensors, for ctypes.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <gpuprim/grid/im2col.hpp>

#include "im2col/packed.hpp"

namespace gp = gpuprim;

/// Nothing but ints, in the order in which check_im2col.py lists them.
struct Call {
  int type;
  int interleaved;
  int adjoint;
  int batch;
  int channels;
  int rows;
  int cols;
  gp::Patches patches;
};

namespace {

template <gp::Element T, gp::TensorLayout Layout>
void run(const Call& call, Layout layout, T* images, T* columns, cudaStream_t stream) {
  const gp::ColumnShape shape = gp::im2colShape(layout, call.patches, call.rows, call.cols);
  const auto matrices = conv::packed(columns, call.batch, shape.rows, shape.cols);
  const auto tensor = call.interleaved ? conv::packed(images, call.batch, call.rows, call.cols * call.channels)
                                       : conv::packed(images, call.batch * call.channels, call.rows, call.cols);
  if (call.adjoint) {
    gp::gridCol2im(matrices, tensor, layout, call.patches, stream);
  } else {
    gp::gridIm2col(tensor, matrices, layout, call.patches, stream);
  }
}

template <gp::Element T>
void runAs(const Call& call, void* images, void* columns, cudaStream_t stream) {
  if (call.interleaved) {
    run(call, gp::Nhwc{call.channels}, static_cast<T*>(images), static_cast<T*>(columns), stream);
  } else {
    run(call, gp::Nchw{call.channels}, static_cast<T*>(images), static_cast<T*>(columns), stream);
  }
}

}  // namespace

/// Returns 0, or prints the error and returns 1.
extern "C" int runPatches(const Call* call, void* images, void* columns, cudaStream_t stream) {
  constexpr decltype(&runAs<float>) by_type[] = {runAs<float>, runAs<__half>, runAs<__nv_bfloat16>, runAs<double>};
  try {
    by_type[call->type](*call, images, columns, stream);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
