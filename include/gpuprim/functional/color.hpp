// Colour conversions, by the formulas of OpenCV's cvtColor.
#pragma once

#include <gpuprim/functional/detail/color_spaces.hpp>
#include <gpuprim/functional/detail/depth.hpp>

namespace gpuprim {

/// Three colour channels, and perhaps an alpha channel.
template <class T>
concept ColorPixel = Pixel<T> && (channel_count<T> >= 3);

namespace detail {

struct Opaque {};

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

enum class ChannelOrder { bgr, rgb };

template <ChannelOrder Order>
struct ToGray {
  template <class Op>
  static constexpr bool speaks_for = (std::same_as<Op, ToGray>);
  static constexpr auto depth_use = DepthUse::passes;

  template <ColorPixel T>
  GPUPRIM_HD ChannelOf<T> operator()(const T& pixel) const {
    return Order == ChannelOrder::bgr ? luma(pixel.z, pixel.y, pixel.x) : luma(pixel.x, pixel.y, pixel.z);
  }

  /// Grey has no range of its own, so it keeps the type of an unrounded pixel.
  template <ColorPixel T, HasLevels Depth>
  GPUPRIM_HD ChannelOf<T> atDepth(const Operand<T, Depth>& in) const {
    return in.depth.bounded ? saturate_cast<ChannelOf<T>>((*this)(in.pixel())) : (*this)(in.value);
  }
};

}  // namespace detail

/// BGR or BGRA to grey of the same depth.
using BgrToGray = detail::ToGray<detail::ChannelOrder::bgr>;

/// RGB or RGBA to grey of the same depth.
using RgbToGray = detail::ToGray<detail::ChannelOrder::rgb>;

/// Three equal channels.
struct GrayToBgr {
  static constexpr auto depth_use = detail::DepthUse::passes;

  template <Scalar T>
  GPUPRIM_HD MakeVec<T, 3> operator()(T grey) const {
    return {grey, grey, grey};
  }
};

/// BGR to RGB and back. Alpha stays where it is.
struct SwapRedBlue {
  static constexpr auto depth_use = detail::DepthUse::passes;

  template <ColorPixel T>
  GPUPRIM_HD T operator()(const T& pixel) const {
    T swapped = pixel;
    swapped.x = pixel.z;
    swapped.z = pixel.x;
    return swapped;
  }
};

/// Sets alpha to the given value. `AddAlpha{}` makes a pixel opaque: the type's largest value, or 1 for floats.
template <class Alpha = detail::Opaque>
struct AddAlpha {
  static constexpr auto depth_use =
      std::same_as<Alpha, detail::Opaque> ? detail::DepthUse::converts : detail::DepthUse::passes;

  Alpha alpha;

  template <ColorPixel T>
  GPUPRIM_HD MakeVec<ChannelOf<T>, 4> operator()(const T& pixel) const {
    using Channel = ChannelOf<T>;
    if constexpr (!std::same_as<Alpha, detail::Opaque>) {
      return {pixel.x, pixel.y, pixel.z, saturate_cast<Channel>(alpha)};
    } else {
      return {pixel.x, pixel.y, pixel.z, saturate_cast<Channel>(float{detail::full_scale<Channel>})};
    }
  }
};

template <Scalar Alpha>
AddAlpha(Alpha) -> AddAlpha<Alpha>;

struct DropAlpha {
  static constexpr auto depth_use = detail::DepthUse::passes;

  template <ColorPixel T>
  GPUPRIM_HD MakeVec<ChannelOf<T>, 3> operator()(const T& pixel) const {
    return {pixel.x, pixel.y, pixel.z};
  }
};

namespace detail {

template <ChannelOrder Order, ColorPixel T>
GPUPRIM_HD T reordered(T color) {
  return Order == ChannelOrder::bgr ? SwapRedBlue{}(color) : color;
}

/// Unsigned 8 and 16-bit channels span their type's range, and floating-point ones [0, 1].
template <class Space>
struct Conversion {
  static constexpr auto depth_use = DepthUse::converts;

  /// XYZ is linear, so it is right in any range.
  GPUPRIM_HD static std::conditional_t<std::same_as<Space, Xyz>, NoDepth, UnitRange> depthAfter(const auto& /*in*/) {
    return {};
  }

  template <Scalar Channel>
  GPUPRIM_HD static ChannelCoding coding() {
    static_assert(!std::integral<Channel> || (std::unsigned_integral<Channel> && sizeof(Channel) <= 2),
                  "gpuprim: these integers have no range as colours; round them first, as in castPtr<uchar3>(src)");
    return Space::template coding<Channel>();
  }
};

template <ChannelOrder Order, class Space>
struct FromRgb : Conversion<Space> {
  template <ColorPixel T>
  GPUPRIM_HD MakeVec<ChannelOf<T>, 3> operator()(const T& pixel) const {
    using Channel = ChannelOf<T>;
    if constexpr (std::same_as<Space, Hsv> && std::same_as<Channel, uchar>) {
      return Hsv::fromRgbBytes(reordered<Order>(DropAlpha{}(pixel)));
    } else {
      return inFloat(pixel);
    }
  }

 private:
  template <ColorPixel T>
  GPUPRIM_HD static MakeVec<ChannelOf<T>, 3> inFloat(const T& pixel) {
    using Channel = ChannelOf<T>;
    const float3 rgb = reordered<Order>(saturate_cast<float3>(DropAlpha{}(pixel)));
    const float3 numbers = Space::fromRgb(vec_math::operator*(rgb, 1 / full_scale<Channel>));
    const ChannelCoding coding = Conversion<Space>::template coding<Channel>();
    const auto encode = [](float number, float scale, float shift) {
      return saturate_cast<Channel>(std::fma(number, scale, shift));
    };
    auto result = mapChannels(encode, numbers, coding.scale, coding.shift);
    if constexpr (std::derived_from<Space, HueBased>) {
      // A hue just short of a full turn may round up to it.
      if (saturate_cast<float>(result.x) >= 360 * coding.scale.x) result.x = saturate_cast<Channel>(0.F);
    }
    return result;
  }
};

template <class Space, ChannelOrder Order>
struct ToRgb : Conversion<Space> {
  template <ColorPixel T>
  GPUPRIM_HD MakeVec<ChannelOf<T>, 3> operator()(const T& pixel) const {
    using Channel = ChannelOf<T>;
    const ChannelCoding coding = Conversion<Space>::template coding<Channel>();
    const auto decode = [](Channel value, float scale, float shift) {
      return (saturate_cast<float>(value) - shift) * (1 / scale);
    };
    const float3 rgb = Space::toRgb(mapChannels(decode, DropAlpha{}(pixel), coding.scale, coding.shift));
    return saturate_cast<MakeVec<Channel, 3>>(vec_math::operator*(reordered<Order>(rgb), float{full_scale<Channel>}));
  }
};

}  // namespace detail

// Each takes three channels, or four and ignores the last, and gives three of the same depth in OpenCV's ranges.

using BgrToYuv = detail::FromRgb<detail::ChannelOrder::bgr, detail::AnalogYuv>;
using RgbToYuv = detail::FromRgb<detail::ChannelOrder::rgb, detail::AnalogYuv>;
using YuvToBgr = detail::ToRgb<detail::AnalogYuv, detail::ChannelOrder::bgr>;
using YuvToRgb = detail::ToRgb<detail::AnalogYuv, detail::ChannelOrder::rgb>;

using BgrToYCrCb = detail::FromRgb<detail::ChannelOrder::bgr, detail::YCrCb>;
using RgbToYCrCb = detail::FromRgb<detail::ChannelOrder::rgb, detail::YCrCb>;
using YCrCbToBgr = detail::ToRgb<detail::YCrCb, detail::ChannelOrder::bgr>;
using YCrCbToRgb = detail::ToRgb<detail::YCrCb, detail::ChannelOrder::rgb>;

using BgrToXyz = detail::FromRgb<detail::ChannelOrder::bgr, detail::Xyz>;
using RgbToXyz = detail::FromRgb<detail::ChannelOrder::rgb, detail::Xyz>;
using XyzToBgr = detail::ToRgb<detail::Xyz, detail::ChannelOrder::bgr>;
using XyzToRgb = detail::ToRgb<detail::Xyz, detail::ChannelOrder::rgb>;

using BgrToHsv = detail::FromRgb<detail::ChannelOrder::bgr, detail::Hsv>;
using RgbToHsv = detail::FromRgb<detail::ChannelOrder::rgb, detail::Hsv>;
using HsvToBgr = detail::ToRgb<detail::Hsv, detail::ChannelOrder::bgr>;
using HsvToRgb = detail::ToRgb<detail::Hsv, detail::ChannelOrder::rgb>;

using BgrToHls = detail::FromRgb<detail::ChannelOrder::bgr, detail::Hls>;
using RgbToHls = detail::FromRgb<detail::ChannelOrder::rgb, detail::Hls>;
using HlsToBgr = detail::ToRgb<detail::Hls, detail::ChannelOrder::bgr>;
using HlsToRgb = detail::ToRgb<detail::Hls, detail::ChannelOrder::rgb>;

using BgrToLab = detail::FromRgb<detail::ChannelOrder::bgr, detail::Lab>;
using RgbToLab = detail::FromRgb<detail::ChannelOrder::rgb, detail::Lab>;
using LabToBgr = detail::ToRgb<detail::Lab, detail::ChannelOrder::bgr>;
using LabToRgb = detail::ToRgb<detail::Lab, detail::ChannelOrder::rgb>;

using BgrToLuv = detail::FromRgb<detail::ChannelOrder::bgr, detail::Luv>;
using RgbToLuv = detail::FromRgb<detail::ChannelOrder::rgb, detail::Luv>;
using LuvToBgr = detail::ToRgb<detail::Luv, detail::ChannelOrder::bgr>;
using LuvToRgb = detail::ToRgb<detail::Luv, detail::ChannelOrder::rgb>;

}  // namespace gpuprim
