// The formulas of OpenCV's colour spaces. Each converts from and to RGB in [0, 1], and says how its three numbers
// are scaled and shifted to fit an integer channel.
#pragma once

#include <gpuprim/util/packet.hpp>
#include <gpuprim/util/real.hpp>
#include <gpuprim/util/saturate_cast.hpp>
#include <gpuprim/util/vec_math.hpp>

namespace gpuprim::detail {

/// The channel value of full intensity.
template <Scalar T>
inline constexpr float full_scale = 1;
template <Scalar T>
  requires std::integral<T>
inline constexpr float full_scale<T> = static_cast<float>(highest<T>);

/// channel = number * scale + shift
struct ChannelCoding {
  float3 scale{1, 1, 1};
  float3 shift{0, 0, 0};
};

GPUPRIM_HD float weighted(float3 values, float first, float second, float third) {
  return std::fma(values.x, first, std::fma(values.y, second, values.z * third));
}

GPUPRIM_HD float unitClamp(float value) {
#if defined(__CUDA_ARCH__)
  return __saturatef(value);
#else
  return std::fmin(std::fmax(value, 0.F), 1.F);
#endif
}

/// Luma, and two differences from it that are centred on half the range.
struct LumaAndChroma {
  template <Scalar T>
  GPUPRIM_HD static ChannelCoding coding() {
    constexpr float full = full_scale<T>;
    constexpr float middle = std::integral<T> ? (full + 1) / 2 : 0.5F;
    return {{full, full, full}, {0, middle, middle}};
  }

  GPUPRIM_HD static float lumaOf(float3 rgb) { return weighted(rgb, 0.299F, 0.587F, 0.114F); }
};

struct AnalogYuv : LumaAndChroma {
  GPUPRIM_HD static float3 fromRgb(float3 rgb) {
    const float y = lumaOf(rgb);
    return {y, (rgb.z - y) * 0.492F, (rgb.x - y) * 0.877F};
  }

  GPUPRIM_HD static float3 toRgb(float3 yuv) {
    return {weighted(yuv, 1, 0, 1.140F), weighted(yuv, 1, -0.395F, -0.581F), weighted(yuv, 1, 2.032F, 0)};
  }
};

struct YCrCb : LumaAndChroma {
  GPUPRIM_HD static float3 fromRgb(float3 rgb) {
    const float y = lumaOf(rgb);
    return {y, (rgb.x - y) * 0.713F, (rgb.z - y) * 0.564F};
  }

  GPUPRIM_HD static float3 toRgb(float3 ycc) {
    return {weighted(ycc, 1, 1.403F, 0), weighted(ycc, 1, -0.714F, -0.344F), weighted(ycc, 1, 0, 1.773F)};
  }
};

/// CIE XYZ with the primaries of Rec. 709 and a D65 white. No gamma is applied.
struct Xyz {
  template <Scalar T>
  GPUPRIM_HD static ChannelCoding coding() {
    return {{full_scale<T>, full_scale<T>, full_scale<T>}};
  }

  GPUPRIM_HD static float3 fromRgb(float3 rgb) {
    return {weighted(rgb, 0.412453F, 0.357580F, 0.180423F), weighted(rgb, 0.212671F, 0.715160F, 0.072169F),
            weighted(rgb, 0.019334F, 0.119193F, 0.950227F)};
  }

  GPUPRIM_HD static float3 toRgb(float3 xyz) {
    return {weighted(xyz, 3.240479F, -1.53715F, -0.498535F), weighted(xyz, -0.969256F, 1.875991F, 0.041556F),
            weighted(xyz, 0.055648F, -0.204043F, 1.057311F)};
  }
};

/// The coding of a space that OpenCV defines for 8 bits and for floats only.
template <Scalar T>
GPUPRIM_HD ChannelCoding forBytes(const ChannelCoding& coding) {
  static_assert(!std::integral<T> || std::same_as<T, uchar>,
                "gpuprim: use 8-bit or floating-point channels for HSV, HLS, Lab and Luv");
  return std::same_as<T, uchar> ? coding : ChannelCoding{};
}

/// A hue in degrees, which 8 bits hold halved, and two numbers in [0, 1].
struct HueBased {
  template <Scalar T>
  GPUPRIM_HD static ChannelCoding coding() {
    return forBytes<T>({{0.5F, 255, 255}});
  }

  struct Spread {
    float hue;
    float low;
    float high;
  };

  GPUPRIM_HD static Spread spreadOf(float3 rgb) {
    const float low = std::fmin(rgb.x, std::fmin(rgb.y, rgb.z));
    const float high = std::fmax(rgb.x, std::fmax(rgb.y, rgb.z));
    const bool red = high == rgb.x;
    const bool green = high == rgb.y;
    const float lean = red ? rgb.y - rgb.z : green ? rgb.z - rgb.x : rgb.x - rgb.y;
    const float primary = red ? (lean < 0 ? 360.F : 0.F) : green ? 120.F : 240.F;
    // Not by a reciprocal, which overflows near black.
    return {high > low ? std::fma(lean / (high - low), 60.F, primary) : 0, low, high};
  }

  /// A channel is high within 60 degrees of its own hue, and low from 120 degrees away.
  GPUPRIM_HD static float3 rgbOf(Spread spread) {
    const auto level = [&](float ownHue) {
      const float turns = (spread.hue - ownHue) / 360;
      return spread.low + (spread.high - spread.low) * unitClamp(2 - 6 * std::fabs(turns - std::rint(turns)));
    };
    return {level(0), level(120), level(240)};
  }
};

struct Hsv : HueBased {
  GPUPRIM_HD static float3 fromRgb(float3 rgb) {
    const auto [hue, low, high] = spreadOf(rgb);
    return {hue, high != 0 ? (high - low) / std::fabs(high) : 0, high};
  }

  /// Bytes need no scaling and no exact division. A nudge decides each tie upwards, whatever the reciprocal's last bit.
  GPUPRIM_HD static uchar3 fromRgbBytes(uchar3 bytes) {
    constexpr float nudge = 0x1p-11F;
    constexpr float tiny = 0x1p-40F;
    const auto biased = [](uchar value) { return biasedByte(value, 0); };
    const auto lowByte = [](float value) { return static_cast<uchar>(__builtin_bit_cast(unsigned, value)); };
    const auto rounded = [&](float value) {
#if defined(__CUDA_ARCH__)
      return lowByte(value + 1.5F * byte_bias);
#else
      return saturate_cast<uchar>(value);
#endif
    };
    const float3 rgb = mapChannels(biased, bytes);
    const float high = std::fmax(rgb.x, std::fmax(rgb.y, rgb.z));
    const float range = high - std::fmin(rgb.x, std::fmin(rgb.y, rgb.z));
    const bool red = high == rgb.x;
    const bool green = high == rgb.y;
    const float lean = red ? rgb.y - rgb.z : green ? rgb.z - rgb.x : rgb.x - rgb.y;
    const float hue = std::fma(lean * 30, roughReciprocal(range + tiny),
                               red     ? nudge
                               : green ? 60 + nudge
                                       : 120 + nudge);
    const float saturation = std::fma(range * 255, roughReciprocal(std::fmax(high - byte_bias, tiny)), nudge);
    return {rounded(hue < -0.5F ? hue + 180 : hue), rounded(saturation), lowByte(high)};
  }

  GPUPRIM_HD static float3 toRgb(float3 hsv) { return rgbOf({hsv.x, hsv.z * (1 - hsv.y), hsv.z}); }
};

struct Hls : HueBased {
  GPUPRIM_HD static float3 fromRgb(float3 rgb) {
    const auto [hue, low, high] = spreadOf(rgb);
    const float room = std::fmin(high + low, 2 - high - low);
    return {hue, (high + low) / 2, room > 0 ? (high - low) / room : 0};
  }

  GPUPRIM_HD static float3 toRgb(float3 hls) {
    const float reach = hls.z * std::fmin(hls.y, 1 - hls.y);
    return rgbOf({hls.x, hls.y - reach, hls.y + reach});
  }
};

/// What Lab and Luv share: sRGB's gamma, and the lightness curve.
struct Perceptual {
  static constexpr float white_x = 0.950456F;
  static constexpr float white_z = 1.088754F;

  GPUPRIM_HD static float3 xyzOf(float3 rgb) {
    const auto linear = [](float coded) {
      const float v = unitClamp(coded);
      const float curve = power(std::fma(v, 1 / 1.055F, 0.055F / 1.055F), 2.4F);
      return v <= 0.04045F ? v * (1 / 12.92F) : curve;
    };
    return Xyz::fromRgb(mapChannels(linear, rgb));
  }

  GPUPRIM_HD static float3 rgbOf(float3 xyz) {
    const auto coded = [](float linear) {
      const float v = unitClamp(linear);
      const float curve = std::fma(1.055F, power(v, 1 / 2.4F), -0.055F);
      return v <= 0.0031308F ? v * 12.92F : curve;
    };
    return mapChannels(coded, Xyz::toRgb(xyz));
  }

  /// A cube root, except near black.
  GPUPRIM_HD static float compress(float value) {
    const float root = power(value, 1 / 3.F);
    return value > 0.008856F ? root : std::fma(7.787F, value, 16 / 116.F);
  }

  GPUPRIM_HD static float expand(float root) {
    return root > 0.206893F ? root * root * root : (root - 16 / 116.F) / 7.787F;
  }

  /// Exactly 0 for black.
  GPUPRIM_HD static float lightnessOf(float y) {
    const float curve = std::fma(116.F, power(y, 1 / 3.F), -16.F);
    return y > 0.008856F ? curve : 903.3F * y;
  }

 private:
  /// For bases from 0.003 to 1.1, the GPU's three-instruction power is good to a few units in the last place. That is
  /// cheaper than a branch around it.
  GPUPRIM_HD static float power(float base, float exponent) {
#if defined(__CUDA_ARCH__)
    float result;
    asm("lg2.approx.ftz.f32 %0, %1; mul.f32 %0, %0, %2; ex2.approx.ftz.f32 %0, %0;"
        : "=&f"(result)
        : "f"(base), "f"(exponent));
    return result;
#else
    return std::pow(base, exponent);
#endif
  }
};

struct Lab : Perceptual {
  template <Scalar T>
  GPUPRIM_HD static ChannelCoding coding() {
    return forBytes<T>({{2.55F, 1, 1}, {0, 128, 128}});
  }

  GPUPRIM_HD static float3 fromRgb(float3 rgb) {
    const float3 xyz = xyzOf(rgb);
    const float y = compress(xyz.y);
    return {lightnessOf(xyz.y), 500 * (compress(xyz.x / white_x) - y), 200 * (y - compress(xyz.z / white_z))};
  }

  GPUPRIM_HD static float3 toRgb(float3 lab) {
    const float y = (lab.x + 16) / 116;
    return rgbOf({white_x * expand(y + lab.y / 500), expand(y), white_z * expand(y - lab.z / 200)});
  }
};

struct Luv : Perceptual {
  static constexpr float white_u = 4 * white_x / (white_x + 15 + 3 * white_z);
  static constexpr float white_v = 9 / (white_x + 15 + 3 * white_z);

  /// In 8 bits, u spans [-134, 220] and v spans [-140, 122].
  template <Scalar T>
  GPUPRIM_HD static ChannelCoding coding() {
    return forBytes<T>({{2.55F, 255 / 354.F, 255 / 262.F}, {0, 134 * 255 / 354.F, 140 * 255 / 262.F}});
  }

  GPUPRIM_HD static float3 fromRgb(float3 rgb) {
    const float3 xyz = xyzOf(rgb);
    const float lightness = lightnessOf(xyz.y);
    const float perUnit = roughReciprocal(std::fmax(weighted(xyz, 1, 15, 3), 1e-12F));
    return {lightness, 13 * lightness * std::fma(4 * xyz.x, perUnit, -white_u),
            13 * lightness * std::fma(9 * xyz.y, perUnit, -white_v)};
  }

  GPUPRIM_HD static float3 toRgb(float3 luv) {
    const float y = expand((luv.x + 16) / 116);
    // The chromaticities times 13 L, so that black needs no division by L. As in OpenCV, |v| counts as at least 1.
    const float u = luv.y + 13 * luv.x * white_u;
    const float v = luv.z + 13 * luv.x * white_v;
    const float perV = std::fmin(std::fmax(0.25F / v, -0.25F), 0.25F);
    return rgbOf({9 * y * u * perV, y, y * ((156 * luv.x - 3 * u) * perV - 5)});
  }
};

}  // namespace gpuprim::detail
