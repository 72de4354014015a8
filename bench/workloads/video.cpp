#include <nppi_color_conversion.h>

#include <gpuprim/grid/nv12.hpp>

#include "harness/npp.hpp"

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

}  // namespace

std::vector<Workload> videoWorkloads() {
  // NPP rounds its factors to three decimals, and truncates.
  return {{"nv12_to_bgr", Numbers::bytes, frame_bytes, Numbers::bytes, 3 * pixels, decode, {{"NPP", nppDecode, 2}}},
          {"bgr_to_nv12", Numbers::bytes, 3 * pixels, Numbers::bytes, frame_bytes, encode, {}}};
}

}  // namespace bench
