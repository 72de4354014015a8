#include <nppi_color_conversion.h>
#include <nppi_data_exchange_and_initialization.h>
#include <nppi_geometry_transforms.h>

#include <gpuprim/grid/nv12.hpp>
#include <gpuprim/ptr2d/channels.hpp>

#include "harness/npp.hpp"
#include "recipes/letterbox.hpp"

namespace bench {
namespace {

using gpuprim::uchar;
using gpuprim::Yuv;

constexpr std::size_t frame_bytes = pixels * 3 / 2;

template <class Pair, class Byte>
gpuprim::PtrStepSz<Pair> chromaOf(Byte* frame) {
  return {rows / 2, cols / 2, reinterpret_cast<Pair*>(frame + pixels)};
}

void decode(const Slot& slot) {
  gridCopy(nv12Ptr(slot.input<uchar>(), chromaOf<const uchar2>(slot.in), Yuv::bt709), slot.output<uchar3>(),
           slot.stream);
}

void nppDecode(const Slot& slot) {
  const Npp8u* const planes[] = {slot.input<Npp8u>().data, slot.input<Npp8u>().data + pixels};
  checkNpp(
      nppiNV12ToBGR_709CSC_8u_P2C3R_Ctx(planes, cols, slot.output<Npp8u>().data, 3 * cols, npp_size, nppContext(slot)));
}

void encode(const Slot& slot) {
  gridToNv12(slot.input<uchar3>(), slot.output<uchar>(), chromaOf<uchar2>(slot.out), Yuv::bt709, slot.stream);
}

// A 1080p frame in the middle of a square of grey, as planes of RGB from 0 to 1.
constexpr NppiSize frame{1920, 1080};
constexpr int side = 640;
constexpr NppiRect picture{0, 140, side, 360};
constexpr std::size_t frame_pixels = static_cast<std::size_t>(frame.width) * frame.height;
constexpr std::size_t plane = std::size_t{side} * side;
constexpr int padding = 114;

struct ToUnitRgb {
  GPUPRIM_HD float3 operator()(float3 bgr) const {
    return {bgr.z * (1.F / 255), bgr.y * (1.F / 255), bgr.x * (1.F / 255)};
  }
};

void letterbox(const Slot& slot) {
  const gpuprim::PtrStepSz chroma(frame.height / 2, frame.width / 2,
                                  reinterpret_cast<const uchar2*>(slot.in + frame_pixels));
  const auto bgr = nv12Ptr(slot.input<uchar>(frame.height, frame.width), chroma, Yuv::bt709);
  const auto channel = [&](std::size_t c) {
    return gpuprim::PtrStepSz(side, side, slot.output<__half>().data + c * plane);
  };
  recipes::letterbox(bgr, onStore(splitPtr(channel(0), channel(1), channel(2)), ToUnitRgb{}), slot.stream, padding);
}

void nppLetterbox(const Slot& slot) {
  constexpr std::size_t spacing = std::size_t{16} << 20;
  constexpr NppiSize square{side, side};
  auto* bgr = reinterpret_cast<Npp8u*>(slot.scratch);
  Npp8u* padded = bgr + spacing;
  auto* floats = reinterpret_cast<Npp32f*>(slot.scratch + 2 * spacing);
  auto* planar = reinterpret_cast<Npp32f*>(slot.scratch + 3 * spacing);
  const NppStreamContext context = nppContext(slot);
  const Npp8u* const planes[] = {slot.input<Npp8u>().data, slot.input<Npp8u>().data + frame_pixels};
  checkNpp(nppiNV12ToBGR_709CSC_8u_P2C3R_Ctx(planes, frame.width, bgr, 3 * frame.width, frame, context));
  checkNpp(nppiSet_8u_C1R_Ctx(static_cast<Npp8u>(padding), padded, 3 * side, {3 * side, side}, context));
  checkNpp(nppiResizeSqrPixel_8u_C3R_Ctx(bgr, frame, 3 * frame.width, {0, 0, frame.width, frame.height},
                                         padded + picture.y * 3 * side, 3 * side, {0, 0, side, picture.height}, 1.0 / 3,
                                         1.0 / 3, 0, 0, NPPI_INTER_LINEAR, context));
  const Npp32f twist[3][4] = {{0, 0, 1.F / 255, 0}, {0, 1.F / 255, 0, 0}, {1.F / 255, 0, 0, 0}};
  Npp32f* const channels[] = {planar, planar + plane, planar + 2 * plane};
  checkNpp(nppiConvert_8u32f_C3R_Ctx(padded, 3 * side, floats, 12 * side, square, context));
  checkNpp(nppiColorTwist_32f_C3IR_Ctx(floats, 12 * side, square, twist, context));
  checkNpp(nppiCopy_32f_C3P3R_Ctx(floats, 12 * side, channels, 4 * side, square, context));
  checkNpp(nppiConvert_32f16f_C1R_Ctx(planar, 4 * side, reinterpret_cast<Npp16f*>(slot.out), 2 * side, {side, 3 * side},
                                      NPP_RND_NEAR, context));
}

}  // namespace

std::vector<Workload> videoWorkloads() {
  // NPP rounds its factors to three decimals, and truncates.
  return {{"nv12_to_bgr", Numbers::bytes, frame_bytes, Numbers::bytes, 3 * pixels, decode, {{"NPP", nppDecode, 2}}},
          {"bgr_to_nv12", Numbers::bytes, 3 * pixels, Numbers::bytes, frame_bytes, encode, {}},
          {"letterbox_nv12",
           Numbers::bytes,
           frame_pixels * 3 / 2,
           Numbers::halves,
           3 * plane * sizeof(__half),
           letterbox,
           {{"NPP chain", nppLetterbox, 0.012, 0.003}}}};
}

}  // namespace bench
