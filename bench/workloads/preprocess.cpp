// 64 crops of a 4K frame, of 40 to 400 pixels a side, to a tensor of 64 x 3 x 224 x 224 halves.
#include "preprocess/preprocess.hpp"

#include <nppi_color_conversion.h>
#include <nppi_data_exchange_and_initialization.h>
#include <nppi_geometry_transforms.h>

#include <array>
#include <gpuprim/ptr2d/mat.hpp>
#include <map>

#include "harness/npp.hpp"

namespace bench {
namespace {

constexpr int crops = 64;
constexpr int side = 224;
constexpr std::size_t plane = std::size_t{side} * side;

gpuprim::PtrStepSz<const uchar3> cropOf(const Slot& slot, int index) {
  return slot.input<uchar3>().roi(
      {index % 8 * 480 + index % 5, index / 8 * 250, 40 + index * 67 % 361, 40 + index * 113 % 361});
}

/// A list in device memory for each slot. It is copied on a stream of its own, which no capture records.
template <class Entry, std::invocable<Slot, int> Make>
const Entry* listFor(const Slot& slot, const Make& make) {
  static std::map<const std::byte*, gpuprim::GpuMat<Entry>> lists;
  const auto [list, fresh] = lists.try_emplace(slot.in, 1, crops);
  if (fresh) {
    std::array<Entry, crops> entries{};
    for (int i = 0; i < crops; ++i) entries[static_cast<std::size_t>(i)] = make(slot, i);
    cudaStream_t aside = nullptr;
    gpuprim::checkCuda(cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking), "listFor");
    list->second.upload({1, crops, entries.data()}, aside);
    gpuprim::checkCuda(cudaStreamSynchronize(aside), "listFor");
    gpuprim::checkCuda(cudaStreamDestroy(aside), "listFor");
  }
  return list->second.data();
}

template <gpuprim::ResizeMethod<uchar3> Method>
void ours(const Slot& slot) {
  const auto* views = listFor<gpuprim::PtrStepSz<const uchar3>>(slot, cropOf);
  preprocess::toTensor<Method>(raggedPtr(views, crops, rows, cols), slot.output<__half>().data, side, side,
                               slot.stream);
}

/// Five launches, each over the whole batch.
void nppChain(const Slot& slot) {
  constexpr std::size_t spacing = std::size_t{64} << 20;
  auto* resized = reinterpret_cast<Npp8u*>(slot.scratch);
  auto* floats = reinterpret_cast<Npp32f*>(slot.scratch + spacing);
  auto* planar = reinterpret_cast<Npp32f*>(slot.scratch + 2 * spacing);
  const auto* from = listFor<NppiImageDescriptor>(slot, [](const Slot& own, int i) {
    const auto crop = cropOf(own, i);
    return NppiImageDescriptor{const_cast<uchar3*>(crop.data), static_cast<int>(crop.step), {crop.cols, crop.rows}};
  });
  const auto* to = listFor<NppiImageDescriptor>(slot, [&](const Slot& /*own*/, int i) {
    return NppiImageDescriptor{resized + 3 * plane * static_cast<std::size_t>(i), 3 * side, {side, side}};
  });
  const auto* rects = listFor<NppiResizeBatchROI_Advanced>(slot, [](const Slot& own, int i) {
    return NppiResizeBatchROI_Advanced{{0, 0, cropOf(own, i).cols, cropOf(own, i).rows}, {0, 0, side, side}};
  });
  const NppStreamContext context = nppContext(slot);
  checkNpp(nppiResizeBatch_8u_C3R_Advanced_Ctx(
      side, side, const_cast<NppiImageDescriptor*>(from), const_cast<NppiImageDescriptor*>(to),
      const_cast<NppiResizeBatchROI_Advanced*>(rects), crops, NPPI_INTER_LINEAR, context));

  // With a whole crop as one row, a step of three planes puts each crop's planes together.
  constexpr NppiSize all{side * side, crops};
  constexpr int values = 3 * side * side;
  constexpr int step = values * sizeof(float);
  const auto [mean, scale] = preprocess::Normalize{};
  const Npp32f twist[3][4] = {
      {0, 0, scale.x, -mean.x * scale.x}, {0, scale.y, 0, -mean.y * scale.y}, {scale.z, 0, 0, -mean.z * scale.z}};
  Npp32f* const planes[] = {planar, planar + plane, planar + 2 * plane};
  checkNpp(nppiConvert_8u32f_C3R_Ctx(resized, values, floats, step, all, context));
  checkNpp(nppiColorTwist_32f_C3IR_Ctx(floats, step, all, twist, context));
  checkNpp(nppiCopy_32f_C3P3R_Ctx(floats, step, planes, step, all, context));
  checkNpp(nppiConvert_32f16f_C1R_Ctx(planar, step, reinterpret_cast<Npp16f*>(slot.out), step / 2, {values, crops},
                                      NPP_RND_NEAR, context));
}

}  // namespace

std::vector<Workload> preprocessWorkloads() {
  // NPP rounds to 8 bits after resizing, and samples up to half a pixel away: about two levels, of 1/58 each.
  const Peer peer{.name = "NPP chain", .call = nppChain, .tolerance = 0.04, .needsSmoothInput = true};
  constexpr std::size_t tensor_bytes = crops * 3 * plane * sizeof(__half);
  using gpuprim::Linear;
  return {{"preprocess_64_crops", Numbers::bytes, 3 * pixels, Numbers::halves, tensor_bytes, ours<Linear>, {peer}},
          {"preprocess_64_crops_antialiased",
           Numbers::bytes,
           3 * pixels,
           Numbers::halves,
           tensor_bytes,
           ours<gpuprim::Antialiased<Linear>>,
           {}}};
}

}  // namespace bench
