#include <nppi_geometry_transforms.h>

#include <gpuprim/grid/resize.hpp>
#include <utility>

#include "harness/npp.hpp"

namespace bench {
namespace {

template <gpuprim::ResizeMethod<uchar3> Method>
Workload resizeWorkload(std::string id, NppiSize size, Method method, NppiInterpolationMode nppMethod,
                        double tolerance) {
  const auto ours = [=](const Slot& slot) {
    gridResize(slot.input<uchar3>(), slot.output<uchar3>(size.height, size.width), method, slot.executor());
  };
  const auto npp = [=](const Slot& slot) {
    checkNpp(nppiResize_8u_C3R_Ctx(slot.input<Npp8u>().data, 3 * cols, npp_size, {0, 0, cols, rows},
                                   slot.output<Npp8u>().data, 3 * size.width, size, {0, 0, size.width, size.height},
                                   nppMethod, nppContext(slot)));
  };
  Workload workload =
      imageWorkload<uchar3>(std::move(id), ours, {{"NPP", npp, tolerance, 0, nppMethod == NPPI_INTER_LINEAR}});
  workload.outBytes = sizeof(uchar3) * static_cast<std::size_t>(size.height * size.width);
  return workload;
}

Workload withoutPeer(Workload workload) {
  workload.peers.clear();
  return workload;
}

/// NPP has no such filter.
Workload antialiased(std::string id, NppiSize size) {
  return withoutPeer(resizeWorkload(std::move(id), size, gpuprim::Antialiased<gpuprim::Linear>{}, NPPI_INTER_SUPER, 0));
}

Workload enlarge() {
  constexpr NppiSize size{cols / 2, rows / 2};
  const auto ours = [](const Slot& slot) {
    gridResize(slot.input<uchar3>(rows / 2, cols / 2), slot.output<uchar3>(), gpuprim::Linear{}, slot.executor());
  };
  // This function of NPP has its centres where ours are. It has no border.
  const auto npp = [=](const Slot& slot) {
    checkNpp(nppiResizeSqrPixel_8u_C3R_Ctx(slot.input<Npp8u>().data, size, 3 * size.width,
                                           {0, 0, size.width, size.height}, slot.output<Npp8u>().data, 3 * cols,
                                           {0, 0, cols, rows}, 2, 2, 0, 0, NPPI_INTER_LINEAR, nppContext(slot)));
  };
  Workload workload = imageWorkload<uchar3>("resize_linear_u8x3_up", ours, {{"NPP", npp, 1, 0.003}});
  workload.inBytes /= 4;
  return workload;
}

}  // namespace

std::vector<Workload> resizeWorkloads() {
  // NPP interpolates at the corners of the results, so halving picks every other pixel.
  return {resizeWorkload("resize_linear_u8x3", {1920, 1080}, gpuprim::Linear{}, NPPI_INTER_LINEAR, 1),
          resizeWorkload("resize_area_u8x3", {1366, 768}, gpuprim::Area{}, NPPI_INTER_SUPER, 1),
          antialiased("resize_antialiased_u8x3", {1366, 768}),
          antialiased("resize_antialiased_u8x3_224", {224, 224}),
          resizeWorkload("resize_area_u8x3_half", {1920, 1080}, gpuprim::Area{}, NPPI_INTER_SUPER, 1),
          enlarge(),
          withoutPeer(resizeWorkload("resize_area_u8x3_8x8", {8, 8}, gpuprim::Area{}, NPPI_INTER_SUPER, 1)),
          withoutPeer(resizeWorkload("resize_area_u8x3_1x1", {1, 1}, gpuprim::Area{}, NPPI_INTER_SUPER, 1))};
}

}  // namespace bench
