// Chains of stencils in one launch. Their peers are NPP where it has the job, and else our own separate calls.
#include <nppi_filtering_functions.h>
#include <nppi_morphological_operations.h>

#include <cmath>
#include <gpuprim/ptr2d/math.hpp>

#include "harness/npp.hpp"
#include "recipes/corner_response.hpp"
#include "recipes/opening.hpp"
#include "recipes/unsharp_mask.hpp"

namespace bench {
namespace {

using namespace gpuprim;

constexpr const char* stepwise = "one launch per step";

/// One of the 4K images in scratch memory.
template <class T>
PtrStepSz<T> temporary(const Slot& slot, std::size_t index) {
  return {rows, cols, reinterpret_cast<T*>(slot.scratch) + index * pixels};
}

Workload sobelMagnitude() {
  const auto ours = [](const Slot& slot) {
    const auto edged = brdReflect101(slot.input<uchar>());
    gridCopy(hypot(sobelXPtr(edged), sobelYPtr(edged)), slot.output<uchar>(), slot.stream);
  };
  return imageWorkload<uchar>("sobel_magnitude_u8", ours, {});
}

Workload laplacian() {
  const auto ours = [](const Slot& slot) {
    gridCopy(laplacianPtr(brdReplicate(slot.input<float>())), slot.output<float>(), slot.stream);
  };
  const auto npp = [taps = keepOnDevice({0, 1, 0, 1, -4, 1, 0, 1, 0})](const Slot& slot) {
    nppBordered<float>(nppiFilterBorder_32f_C1R_Ctx, slot, slot.in, slot.out, taps, NppiSize{3, 3}, NppiPoint{1, 1});
  };
  return imageWorkload<float>("laplacian_f32", ours, {{"NPP", npp, 1e-5}});
}

template <class T>
Workload harris(const char* id, std::vector<Peer> peers) {
  const auto ours = [](const Slot& slot) {
    recipes::cornerResponse(slot.input<T>(), slot.output<float>(), recipes::Harris{}, slot.stream);
  };
  return imageWorkload<T, float>(id, ours, std::move(peers));
}

void nppHarris(const Slot& slot) {
  const auto scale = static_cast<float>(std::pow(12 * 255, -4));  // OpenCV's, as the recipe has it
  checkNpp(nppiFilterHarrisCornersBorder_8u32f_C1R_Ctx(
      slot.input<uchar>().data, cols, npp_size, {0, 0}, slot.output<float>().data, cols * sizeof(float), npp_size,
      NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, NPP_MASK_SIZE_3_X_3, recipes::Harris{}.k, scale, NPP_BORDER_REPLICATE,
      reinterpret_cast<Npp8u*>(slot.scratch), nppContext(slot)));
}

Workload unsharpMask() {
  // Not symmetric, so that nothing can fold them.
  static constexpr std::array taps{0.02F, 0.04F, 0.07F, 0.09F, 0.11F, 0.13F, 0.16F, 0.18F, 0.2F};
  const auto ours = [](const Slot& slot) {
    recipes::unsharpMask(slot.input<uchar>(), slot.output<uchar>(), taps, 0.5F, slot.stream);
  };
  return imageWorkload<uchar>("unsharp_u8_k9", ours, {});
}

Workload opening() {
  const auto ours = [](const Slot& slot) {
    recipes::opening<5>(slot.input<uchar>(), slot.output<uchar>(), slot.stream);
  };
  // Any bytes but 0 will do as the mask: each of these floats has four.
  const auto* mask = reinterpret_cast<const Npp8u*>(keepOnDevice(std::vector(7, 0.1F)));
  const auto npp = [mask](const Slot& slot) {
    nppBordered<uchar>(nppiErodeBorder_8u_C1R_Ctx, slot, slot.in, slot.scratch, mask, NppiSize{5, 5}, NppiPoint{2, 2});
    nppBordered<uchar>(nppiDilateBorder_8u_C1R_Ctx, slot, slot.scratch, slot.out, mask, NppiSize{5, 5},
                       NppiPoint{2, 2});
  };
  return imageWorkload<uchar>("open_u8_k5", ours, {{"NPP", npp}});
}

struct FivePointMean {
  static constexpr int radius_y = 1;
  static constexpr int radius_x = 1;

  GPUPRIM_HD float operator()(const Neighborhood<float, 1, 1>& at) const {
    return 0.2F * (at(0, 0) + at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1));
  }
};

Workload relaxation() {
  const auto ours = [](const Slot& slot) {
    const auto step = [](const auto& src) { return neighborhoodPtr(brdReplicate(src), FivePointMean{}); };
    gridCopy(step(step(step(step(slot.input<float>())))), slot.output<float>(), slot.stream);
  };
  const auto separately = [](const Slot& slot) {
    PtrStepSz<const float> from = slot.input<float>();
    for (const auto to :
         {temporary<float>(slot, 0), temporary<float>(slot, 1), temporary<float>(slot, 0), slot.output<float>()}) {
      gridNeighborhood(brdReplicate(from), to, FivePointMean{}, slot.stream);
      from = to;
    }
  };
  return imageWorkload<float>("relax_f32_4_steps", ours, {{stepwise, separately, 1e-6}});
}

}  // namespace

std::vector<Workload> chainWorkloads() {
  // NPP has only a replicated border, so two rows and columns at each edge differ.
  return {sobelMagnitude(),
          laplacian(),
          harris<uchar>("harris_u8", {{"NPP", nppHarris, 1e-5, 0.004}}),
          harris<float>("harris_f32", {}),
          unsharpMask(),
          opening(),
          relaxation()};
}

}  // namespace bench
