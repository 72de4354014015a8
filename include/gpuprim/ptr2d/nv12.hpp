// NV12, which is what video decoders hand over, as a source of BGR pixels.
#pragma once

#include <concepts>
#include <gpuprim/ptr2d/detail/adaptor.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {
namespace detail {

/// BT.601 with luma from 16 to 235, in 20-bit fixed point.
GPUPRIM_HD uchar3 decodeVideoPixel(uchar luma, uchar2 chroma) {
  constexpr int bits = 20;
  const auto fixed = [](double factor) { return static_cast<int>(factor * (1 << bits)); };
  const int y = greater(luma - 16, 0) * fixed(1.164) + (1 << (bits - 1));
  const int u = chroma.x - 128;
  const int v = chroma.y - 128;
  return saturate_cast<uchar3>(int3{(y + fixed(2.018) * u) >> bits, (y - fixed(0.391) * u - fixed(0.813) * v) >> bits,
                                    (y + fixed(1.596) * v) >> bits});
}

}  // namespace detail

template <Readable Luma, Readable Chroma>
struct Nv12Ptr : detail::Adaptor<Luma, Chroma> {
  Luma luma;
  Chroma chroma;

  GPUPRIM_HD Nv12Ptr(const Luma& lumaPlane, const Chroma& chromaPlane)
      : detail::Adaptor<Luma, Chroma>(detail::extentOf(lumaPlane)), luma(lumaPlane), chroma(chromaPlane) {}

  GPUPRIM_HD uchar3 operator()(int y, int x) const
    requires Source<Luma> && Source<Chroma>
  {
    return detail::decodeVideoPixel(luma(y, x), chroma(y >> 1, x >> 1));
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return detail::packetsAligned<N>(luma) && detail::packetsAligned<(N + 1) / 2>(chroma);
  }

  template <int N>
  GPUPRIM_HD Packet<uchar3, N> loadPacket(int y, int x) const {
    const auto lumas = detail::loadPacket<N>(luma, y, x);
    const auto chromas = detail::loadPacket<(N + 1) / 2>(chroma, y >> 1, x >> 1);
    return detail::makePacket<N>([&](int i) { return detail::decodeVideoPixel(lumas[i], chromas[i / 2]); });
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Luma> || Batch<Chroma>
  {
    return Nv12Ptr<detail::ItemOf<Luma>, detail::ItemOf<Chroma>>(detail::itemOf(luma, index),
                                                                 detail::itemOf(chroma, index));
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(luma, region, visit);
    const auto halved = [](int start, int length) {
      return length <= 0 ? 0 : ((start + length - 1) >> 1) - (start >> 1) + 1;
    };
    const Rect half{region.x >> 1, region.y >> 1, halved(region.x, region.width), halved(region.y, region.height)};
    detail::visitGathered(chroma, region, half, visit);
  }
};

/// BGR pixels, as cv::COLOR_YUV2BGR_NV12 gives them. `chroma` holds U and V for each 2x2 block of `luma`.
template <Readable Luma, Readable Chroma>
  requires std::same_as<ValueOf<Luma>, uchar> && std::same_as<ValueOf<Chroma>, uchar2>
auto nv12Ptr(const Luma& luma, const Chroma& chroma) {
  detail::checkUniform<Luma, Chroma>();
  if (chroma.rows != luma.rows - luma.rows / 2 || chroma.cols != luma.cols - luma.cols / 2) {
    detail::refuse("nv12Ptr", "chroma is ", chroma.rows, "x", chroma.cols, ", but must be half of luma's ", luma.rows,
                   "x", luma.cols, ", rounded up");
  }
  if (detail::countOf(luma) != detail::countOf(chroma)) {
    detail::refuse("nv12Ptr", "luma has ", detail::countOf(luma), " images, but chroma has ", detail::countOf(chroma));
  }
  return Nv12Ptr<detail::ViewOf<const Luma>, detail::ViewOf<const Chroma>>(detail::viewOf(luma),
                                                                           detail::viewOf(chroma));
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
