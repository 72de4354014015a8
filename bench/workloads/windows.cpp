#include <nppi_filtering_functions.h>
#include <nppi_morphological_operations.h>

#include <gpuprim/grid/box_filter.hpp>
#include <gpuprim/grid/median.hpp>
#include <gpuprim/grid/morphology.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <memory>

#include "harness/npp.hpp"

namespace bench {
namespace {

using gpuprim::uchar;

/// An NPP function of a box, on the whole of it and as a row and then a column.
std::vector<Peer> boxPeers(auto function, int side, double tolerance) {
  const auto whole = [=](const Slot& slot) {
    nppBordered<uchar>(function, slot, slot.in, slot.out, NppiSize{side, side}, NppiPoint{side / 2, side / 2});
  };
  const auto inTwo = [=](const Slot& slot) {
    nppBordered<uchar>(function, slot, slot.in, slot.scratch, NppiSize{side, 1}, NppiPoint{side / 2, 0});
    nppBordered<uchar>(function, slot, slot.scratch, slot.out, NppiSize{1, side}, NppiPoint{0, side / 2});
  };
  std::vector<Peer> peers{{"NPP row+column", inTwo, 2 * tolerance}};
  if (side <= 31) peers.push_back({"NPP", whole, tolerance});  // beyond that, it takes milliseconds
  return peers;
}

Workload erosion(std::string id, const gpuprim::StructuringElement& element, std::vector<Peer> peers) {
  const auto ours = [=](const Slot& slot) {
    gridErode(brdReplicate(slot.input<uchar>()), slot.output<uchar>(), element, slot.stream);
  };
  return imageWorkload<uchar>(std::move(id), ours, std::move(peers));
}

Workload squareErosion(int side) {
  return erosion("erode_u8_k" + std::to_string(side), gpuprim::rectElement(side, side),
                 boxPeers(nppiFilterMinBorder_8u_C1R_Ctx, side, 0));
}

Workload discErosion(int side) {
  const auto disc = gpuprim::ellipseElement(side, side);
  std::vector<uchar> places(static_cast<std::size_t>(side) * static_cast<std::size_t>(side));
  for (int i = 0; i < side * side; ++i) places[static_cast<std::size_t>(i)] = disc.has(i / side, i % side) ? 1 : 0;
  const auto mask = std::make_shared<gpuprim::GpuMat<uchar>>(1, side * side);
  mask->upload({1, side * side, places.data()}, nullptr);
  const auto npp = [=](const Slot& slot) {
    nppBordered<uchar>(nppiErodeBorder_8u_C1R_Ctx, slot, slot.in, slot.out, mask->data(), NppiSize{side, side},
                       NppiPoint{side / 2, side / 2});
  };
  return erosion("erode_u8_disc" + std::to_string(side), disc, {{"NPP", npp}});
}

Workload box(int side) {
  const auto ours = [=](const Slot& slot) {
    gridBoxFilter(brdReplicate(slot.input<uchar>()), slot.output<uchar>(), side, side, slot.stream);
  };
  return imageWorkload<uchar>("box_u8_k" + std::to_string(side), ours,
                              boxPeers(nppiFilterBoxBorder_8u_C1R_Ctx, side, 1));
}

/// The pixels of a 4K image as images of 32x32.
Workload boxOfTiny() {
  constexpr int count = rows * cols / 32 / 32;
  const auto ours = [](const Slot& slot) {
    gridBoxFilter(brdReplicate(splitRows(slot.input<uchar>(count * 32, 32), count)),
                  splitRows(slot.output<uchar>(count * 32, 32), count), 5, 5, slot.stream);
  };
  return imageWorkload<uchar>("box_u8_k5_tiny", ours, {});
}

Workload median(int side) {
  const auto ours = [=](const Slot& slot) {
    gridMedian(brdReplicate(slot.input<uchar>()), slot.output<uchar>(), side, slot.stream);
  };
  const auto npp = [=](const Slot& slot) {
    nppBordered<uchar>(nppiFilterMedianBorder_8u_C1R_Ctx, slot, slot.in, slot.out, NppiSize{side, side},
                       NppiPoint{side / 2, side / 2}, reinterpret_cast<Npp8u*>(slot.scratch));
  };
  return imageWorkload<uchar>("median_u8_k" + std::to_string(side), ours, {{"NPP", npp}});
}

}  // namespace

std::vector<Workload> windowWorkloads() {
  return {squareErosion(15), squareErosion(101), discErosion(11), box(31), box(101), boxOfTiny(), median(5), median(7)};
}

}  // namespace bench
