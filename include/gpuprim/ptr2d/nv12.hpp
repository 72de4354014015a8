// NV12 and P010, which are what video decoders hand over, as sources of BGR pixels.
#pragma once

#include <gpuprim/functional/detail/video.hpp>
#include <gpuprim/ptr2d/detail/remapping.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {
namespace detail {

/// A plane of chroma at the size of luma. Its values stay in registers, so that neighbours share their arithmetic.
template <Readable Chroma>
struct DoubledChroma : Gathering<DoubledChroma<Chroma>, Chroma> {
  using Gathering<DoubledChroma, Chroma>::Gathering;
  static constexpr bool has_border = Bordered<Chroma>;

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Chroma>
  {
    return unpacked(load(this->inner, y >> 1, x >> 1));
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return detail::packetsAligned<(N + 1) / 2>(this->inner);
  }

  template <int N, Aligned A = Aligned::yes>
  GPUPRIM_HD auto loadPacket(int y, int x, Alignment<A> /*alignment*/ = {}) const
    requires(Source<Chroma> && N % 2 == 0)
  {
    const auto pairs = loadRun<N / 2, A>(this->inner, y >> 1, x >> 1);
    if constexpr (A == Aligned::yes) {
      return makePacket<N>([&](int i) { return unpacked(pairs[i / 2]); });
    } else {
      const auto last = load(this->inner, y >> 1, (x + N - 1) >> 1);
      return makePacket<N>([&](int i) {
        return unpacked(i == N - 1 ? last : i % 2 == 1 && x % 2 == 1 ? pairs[i / 2 + 1] : pairs[i / 2]);
      });
    }
  }

  template <Source Item>
  GPUPRIM_HD DoubledChroma<Item> over(const Item& item) const {
    return {item, this->rows, this->cols};
  }

  GPUPRIM_HD static NoDepth pixelDepth() { return {}; }

  static Rect readFor(Rect region) {
    const auto halved = [](int start, int length) { return ((start + length - 1) >> 1) - (start >> 1) + 1; };
    return {region.x >> 1, region.y >> 1, halved(region.x, region.width), halved(region.y, region.height)};
  }

 private:
  GPUPRIM_HD static auto unpacked(const Pixel auto& pair) { return makeZipped(pair.x, pair.y); }
};

template <Images Luma, Images Chroma>
GPUPRIM_HD void checkPlanes(const char* function, const Luma& luma, const Chroma& chroma) {
  checkUniform<Luma, Chroma>();
  if (chroma.rows != luma.rows - luma.rows / 2 || chroma.cols != luma.cols - luma.cols / 2) {
    refuse(function, "chroma is ", chroma.rows, "x", chroma.cols, ", but must be half of luma's ", luma.rows, "x",
           luma.cols, ", rounded up");
  }
  if (countOf(luma) != countOf(chroma)) {
    refuse(function, "luma has ", countOf(luma), " images, but chroma has ", countOf(chroma));
  }
}

template <VideoChannel T, Readable Luma, Readable Chroma>
GPUPRIM_HD auto decodedVideo(const char* function, const Luma& luma, const Chroma& chroma, Yuv yuv) {
  static_assert(std::same_as<ValueOf<Luma>, T> && std::same_as<ValueOf<Chroma>, MakeVec<T, 2>>,
                "gpuprim: give nv12Ptr planes of uchar and uchar2, and p010Ptr planes of ushort and ushort2");
  checkPlanes(function, luma, chroma);
  return pointwise(function, DecodeVideo<T>(function, yuv), luma, DoubledChroma<Chroma>(chroma, luma.rows, luma.cols));
}

}  // namespace detail

/// BGR bytes. `chroma` holds U and V for each 2x2 block of `luma`.
template <Readable Luma, Readable Chroma>
GPUPRIM_HD auto nv12Ptr(Luma&& luma, Chroma&& chroma, Yuv yuv) {
  return detail::decodedVideo<uchar>("nv12Ptr", detail::pixelsOf(GPUPRIM_FORWARD(luma)),
                                     detail::pixelsOf(GPUPRIM_FORWARD(chroma)), yuv);
}

/// No matrix is right for all frames.
template <Readable Luma, Readable Chroma>
GPUPRIM_HD auto nv12Ptr(const Luma& luma, const Chroma& chroma) {
  static_assert(sizeof(Luma) == 0,
                "gpuprim: name the frame's matrix and range, as in nv12Ptr(luma, chroma, Yuv::bt709); Yuv::bt601 gives "
                "the result of gpuprim 0.1 and of OpenCV");
  return nv12Ptr(luma, chroma, Yuv::bt601);
}

/// The same from planes with 10 bits at the top of 16, as BGR from 0 to 65535.
template <Readable Luma, Readable Chroma>
GPUPRIM_HD auto p010Ptr(Luma&& luma, Chroma&& chroma, Yuv yuv) {
  return detail::decodedVideo<ushort>("p010Ptr", detail::pixelsOf(GPUPRIM_FORWARD(luma)),
                                      detail::pixelsOf(GPUPRIM_FORWARD(chroma)), yuv);
}

}  // namespace gpuprim
