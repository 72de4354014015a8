// A kernel for CuPy: the sharpness of each tile of a BGR image, with the grey conversion and the border fused in.
#include <gpuprim/functional/color.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/glob.hpp>
#include <gpuprim/ptr2d/transform.hpp>
#include <own_kernel/sharpness.hpp>

namespace gp = gpuprim;
using own_kernel::Sharpness;

extern "C" __global__ void sharpnessOfBgr(const uchar3* bgr, int rows, int cols, float* tiles) {
  __shared__ gp::TileStorage<gp::uchar, Sharpness::rows, Sharpness::cols, 1> pixels;
  __shared__ Sharpness::Shared shared;
  const auto gray = gp::brdReflect101(gp::transformPtr(gp::PtrStepSz(rows, cols, bgr), gp::BgrToGray{}));
  const gp::PtrStepSz dst(static_cast<int>(gridDim.y), static_cast<int>(gridDim.x), tiles);
  const auto block = gp::thisBlock<Sharpness::threads>();
  Sharpness{}(block, gp::stageTile(block, pixels, gray), dst, shared);
}
