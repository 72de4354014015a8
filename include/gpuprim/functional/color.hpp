// Colour conversions, by the formulas of OpenCV's cvtColor.
#pragma once

#include <concepts>
#include <gpuprim/util/saturate_cast.hpp>
#include <gpuprim/util/vec_traits.hpp>

namespace gpuprim {

/// Three colour channels, and perhaps an alpha channel.
template <class T>
concept ColorPixel = Pixel<T> && (channel_count<T> >= 3);

namespace detail {

template <Scalar T>
GPUPRIM_HD T luma(T red, T green, T blue) {
  if constexpr (std::unsigned_integral<T> && sizeof(T) <= 2) {
    // The weights below, in 15-bit fixed point.
    return static_cast<T>((red * 9798U + green * 19235U + blue * 3735U + (1U << 14)) >> 15);
  } else {
    using Real = ExactReal<T>;
    return saturate_cast<T>(saturate_cast<Real>(red) * static_cast<Real>(0.299) +
                            saturate_cast<Real>(green) * static_cast<Real>(0.587) +
                            saturate_cast<Real>(blue) * static_cast<Real>(0.114));
  }
}

}  // namespace detail

/// BGR or BGRA to grey of the same depth.
struct BgrToGray {
  template <ColorPixel T>
  GPUPRIM_HD ChannelOf<T> operator()(const T& pixel) const {
    return detail::luma(pixel.z, pixel.y, pixel.x);
  }
};

/// RGB or RGBA to grey of the same depth.
struct RgbToGray {
  template <ColorPixel T>
  GPUPRIM_HD ChannelOf<T> operator()(const T& pixel) const {
    return detail::luma(pixel.x, pixel.y, pixel.z);
  }
};

}  // namespace gpuprim
