#include <nppi_filtering_functions.h>
#include <nppi_geometry_transforms.h>

#include <gpuprim/grid/pyramid.hpp>
#include <gpuprim/grid/warp.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/function.hpp>

#include "harness/barrel.hpp"
#include "harness/npp.hpp"

namespace bench {
namespace {

using gpuprim::uchar;

constexpr NppiRect whole{0, 0, cols, rows};

/// NPP has no border, and leaves the share of the result that lies `outside` the source as it was.
template <class T, class Function>
Workload turn(const char* id, double degrees, Function function, double outside) {
  const gpuprim::Affine forward = gpuprim::rotationAbout((cols - 1) / 2.0, (rows - 1) / 2.0, degrees);
  const auto ours = [toSource = inverse(forward)](const Slot& slot) {
    gridWarpAffine(interLinear(brdReplicate(slot.input<T>())), slot.output<T>(), toSource, slot.stream);
  };
  const auto npp = [=](const Slot& slot) {
    constexpr int step = cols * sizeof(T);
    checkNpp(function(slot.input<Npp8u>().data, npp_size, step, whole, slot.output<Npp8u>().data, step, whole,
                      forward.m, NPPI_INTER_LINEAR, nppContext(slot)));
  };
  return imageWorkload<T>(id, ours, {{"NPP", npp, 1, outside}});
}

Workload keystone() {
  // The bottom of the result shows nine tenths of the source's width.
  constexpr gpuprim::Homography to_source{{{0.99, 0.1, 8}, {0, 1.09, 8}, {0, 0.11 / rows, 1}}};
  const auto ours = [=](const Slot& slot) {
    gridCopy(warpPerspectivePtr(interLinear(brdReplicate(slot.input<uchar3>())), to_source, rows, cols),
             slot.output<uchar3>(), slot.stream);
  };
  const auto npp = [forward = inverse(to_source)](const Slot& slot) {
    checkNpp(nppiWarpPerspective_8u_C3R_Ctx(slot.input<Npp8u>().data, npp_size, 3 * cols, whole,
                                            slot.output<Npp8u>().data, 3 * cols, whole, forward.m, NPPI_INTER_LINEAR,
                                            nppContext(slot)));
  };
  return imageWorkload<uchar3>("warp_perspective_u8x3", ours, {{"NPP", npp, 1, 0.001}});
}

/// Each call's input is the frame and then its map. NPP takes the map as two planes, which come after those.
Workload barrel() {
  constexpr std::size_t frame_bytes = 3 * pixels;
  constexpr std::size_t map_bytes = sizeof(float2) * pixels;
  const auto ours = [](const Slot& slot) {
    const gpuprim::PtrStepSz map(rows, cols, reinterpret_cast<const float2*>(slot.in + frame_bytes));
    gridCopy(remapPtr(interLinear(brdReplicate(slot.input<uchar3>())), map), slot.output<uchar3>(), slot.stream);
  };
  const auto npp = [](const Slot& slot) {
    const auto* planes = reinterpret_cast<const float*>(slot.in + frame_bytes + map_bytes);
    checkNpp(nppiRemap_8u_C3R_Ctx(slot.input<Npp8u>().data, npp_size, 3 * cols, whole, planes, 4 * cols,
                                  planes + pixels, 4 * cols, slot.output<Npp8u>().data, 3 * cols, npp_size,
                                  NPPI_INTER_LINEAR, nppContext(slot)));
  };
  Workload workload = imageWorkload<uchar3>("remap_u8x3", ours, {{"NPP", npp, 1, 0.001}});
  workload.inBytes += map_bytes;
  workload.peerBytes = map_bytes;
  workload.draw = [](std::byte* input, int /*index*/, cudaStream_t stream) {
    const auto map = gpuprim::functionPtr(Barrel{rows, cols}, rows, cols);
    auto* planes = reinterpret_cast<float*>(input + frame_bytes + map_bytes);
    gridCopy(map, gpuprim::PtrStepSz(rows, cols, reinterpret_cast<float2*>(input + frame_bytes)), stream);
    gridCopy(map, splitPtr(gpuprim::PtrStepSz(rows, cols, planes), gpuprim::PtrStepSz(rows, cols, planes + pixels)),
             stream);
  };
  return workload;
}

Workload halve() {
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

std::vector<Workload> warpWorkloads() {
  return {turn<uchar3>("warp_affine_u8x3", 10, nppiWarpAffine_8u_C3R_Ctx, 0.09),
          turn<uchar>("warp_affine_u8", 25, nppiWarpAffine_8u_C1R_Ctx, 0.19), keystone(), barrel(), halve()};
}

}  // namespace bench
