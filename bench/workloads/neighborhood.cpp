#include <nppi_filtering_functions.h>
#include <nppi_morphological_operations.h>

#include <gpuprim/grid/neighborhood.hpp>

#include "harness/npp.hpp"

namespace bench {
namespace {

using gpuprim::uchar;

template <gpuprim::NeighborhoodFunctor Op>
void ours(const Slot& slot) {
  gridNeighborhood(brdReplicate(slot.input<uchar>()), slot.output<uchar>(), Op{}, slot.executor());
}

void nppErode(const Slot& slot) { nppBordered<uchar>(nppiErode3x3Border_8u_C1R_Ctx, slot, slot.in, slot.out); }

void nppMedian(const Slot& slot) {
  nppBordered<uchar>(nppiFilterMedianBorder_8u_C1R_Ctx, slot, slot.in, slot.out, NppiSize{3, 3}, NppiPoint{1, 1},
                     reinterpret_cast<Npp8u*>(slot.scratch));
}

}  // namespace

std::vector<Workload> neighborhoodWorkloads() {
  constexpr int count = rows * cols / 32 / 32;
  const auto erodeEach = [](const Slot& slot) {
    gridNeighborhood(brdReplicate(splitRows(slot.input<uchar>(count * 32, 32), count)),
                     splitRows(slot.output<uchar>(count * 32, 32), count), gpuprim::Erode<3>{}, slot.stream);
  };
  return {imageWorkload<uchar>("erode3_u8", ours<gpuprim::Erode<3>>, {{"NPP", nppErode}}),
          imageWorkload<uchar>("erode3_u8_tiny", erodeEach, {}),
          imageWorkload<uchar>("median3_u8", ours<gpuprim::Median3x3>, {{"NPP", nppMedian}})};
}

}  // namespace bench
