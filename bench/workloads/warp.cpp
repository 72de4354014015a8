#include <nppi_filtering_functions.h>
#include <nppi_geometry_transforms.h>

#include <gpuprim/grid/pyramid.hpp>
#include <gpuprim/grid/warp.hpp>

#include "harness/npp.hpp"

namespace bench {
namespace {

Workload turn() {
  const gpuprim::Affine forward = gpuprim::rotationAbout((cols - 1) / 2.0, (rows - 1) / 2.0, 10);
  const auto ours = [toSource = inverse(forward)](const Slot& slot) {
    gridWarpAffine(interLinear(brdReplicate(slot.input<uchar3>())), slot.output<uchar3>(), toSource, slot.stream);
  };
  const auto npp = [=](const Slot& slot) {
    constexpr NppiRect whole{0, 0, cols, rows};
    checkNpp(nppiWarpAffine_8u_C3R_Ctx(slot.input<Npp8u>().data, npp_size, 3 * cols, whole, slot.output<Npp8u>().data,
                                       3 * cols, whole, forward.m, NPPI_INTER_LINEAR, nppContext(slot)));
  };
  // NPP has no border, and leaves the 9% of the result that lie outside the source as they were.
  return imageWorkload<uchar3>("warp_affine_u8x3", ours, {{"NPP", npp, 1, 0.09}});
}

Workload halve() {
  using gpuprim::uchar;
  const auto ours = [](const Slot& slot) {
    gridPyrDown(brdReplicate(slot.input<uchar>()), slot.output<uchar>(rows / 2, cols / 2), slot.stream);
  };
  const auto npp = [](const Slot& slot) {
    static const float* const taps = keepOnDevice({1 / 16.F, 4 / 16.F, 6 / 16.F, 4 / 16.F, 1 / 16.F});
    checkNpp(nppiFilterGaussPyramidLayerDownBorder_8u_C1R_Ctx(slot.input<Npp8u>().data, cols, npp_size, {0, 0},
                                                              slot.output<Npp8u>().data, cols / 2, {cols / 2, rows / 2},
                                                              2, 5, taps, NPP_BORDER_MIRROR, nppContext(slot)));
  };
  // NPP has only the mirrored border, which changes the outermost results.
  Workload workload = imageWorkload<uchar>("pyrdown_u8", ours, {{"NPP", npp, 1, 0.003}});
  workload.outBytes = pixels / 4;
  return workload;
}

}  // namespace

std::vector<Workload> warpWorkloads() { return {turn(), halve()}; }

}  // namespace bench
