// Between BGR and the luma and chroma of video frames, with 8 bits or with 10 at the top of 16.
#pragma once

#include <gpuprim/core/error.hpp>
#include <gpuprim/functional/detail/depth.hpp>

namespace gpuprim {

/// The matrix and the range of a video frame. The limited range has black at 16 and white at 235, in 8 bits.
enum class Yuv { bt601, bt709, bt2020, bt601_full, bt709_full, bt2020_full };

namespace detail {

template <class T>
concept VideoChannel = std::same_as<T, uchar> || std::same_as<T, ushort>;

/// The weights of red and blue in luma; and in stored values, black, no colour, and the spans of luma and chroma.
template <VideoChannel T>
struct VideoCoding {
  static constexpr double unit = sizeof(T) == 1 ? 1 : 256;
  static constexpr double grey = 128 * unit;

  double red;
  double blue;
  double black = 16 * unit;
  double lumaSpan = 219 * unit;
  double chromaSpan = 224 * unit;

  GPUPRIM_HD VideoCoding(const char* function, Yuv yuv) {
    const auto number = static_cast<int>(yuv);
    if (!inRange(number, 6)) refuse(function, "the matrix is ", number, ", which is no value of Yuv");
    red = number % 3 == 0 ? 0.299 : number % 3 == 1 ? 0.2126 : 0.2627;
    blue = number % 3 == 0 ? 0.114 : number % 3 == 1 ? 0.0722 : 0.0593;
    if (yuv < Yuv::bt601_full) return;
    black = 0;
    lumaSpan = chromaSpan = sizeof(T) == 1 ? 255 : 1023 << 6;
  }

  GPUPRIM_HD double green() const { return 1 - red - blue; }
};

/// Luma and a Zipped of U and V to BGR that spans T. Bytes are computed in 20-bit fixed point.
template <VideoChannel T>
class DecodeVideo {
 public:
  static constexpr bool reads = true;
  static constexpr bool saturates_last = true;

  GPUPRIM_HD DecodeVideo(const char* function, Yuv yuv) {
    const VideoCoding<T> coding(function, yuv);
    // OpenCV's BT.601 has three decimals, and no luma below black.
    const bool asOpenCv = fixed && yuv == Yuv::bt601;
    const auto factor = [&](double exact, double openCv) {
      return static_cast<Number>((asOpenCv ? openCv : exact * highest<T>)*(fixed ? 1 << bits : 1));
    };
    const double perU = 2 * (1 - coding.blue) / coding.chromaSpan;
    const double perV = 2 * (1 - coding.red) / coding.chromaSpan;
    black_ = static_cast<int>(coding.black);
    darkest_ = asOpenCv ? 0 : -black_;
    perLuma_ = factor(1 / coding.lumaSpan, 1.164);
    bluePerU_ = factor(perU, 2.018);
    greenPerU_ = factor(perU * coding.blue / coding.green(), 0.391);
    greenPerV_ = factor(perV * coding.red / coding.green(), 0.813);
    redPerV_ = factor(perV, 1.596);
  }

  GPUPRIM_HD MakeVec<T, 3> read(const auto& luma, const auto& chroma) const {
    return saturate_cast<MakeVec<T, 3>>(readUnsaturated(luma, chroma));
  }

  GPUPRIM_HD auto readUnsaturated(const auto& luma, const auto& chroma) const {
    constexpr auto grey = static_cast<int>(VideoCoding<T>::grey);
    const Number y = static_cast<Number>(greater(luma.value - black_, darkest_)) * perLuma_;
    const auto u = static_cast<Number>(chroma.value.template get<0>() - grey);
    const auto v = static_cast<Number>(chroma.value.template get<1>() - grey);
    return MakeVec<Number, 3>{level(y + bluePerU_ * u), level(y - greenPerU_ * u - greenPerV_ * v),
                              level(y + redPerV_ * v)};
  }

  template <class... Values>
  GPUPRIM_HD static Levels<T> depthOf(const auto&... /*planes*/) {
    return {};
  }

 private:
  static constexpr bool fixed = sizeof(T) == 1;
  static constexpr int bits = 20;
  using Number = std::conditional_t<fixed, int, float>;

  GPUPRIM_HD static Number level(Number value) {
    if constexpr (fixed) value = (value + (1 << (bits - 1))) >> bits;
    return value;
  }

  int black_;
  int darkest_;
  Number perLuma_;
  Number bluePerU_;
  Number greenPerU_;
  Number greenPerV_;
  Number redPerV_;
};

/// The four BGR pixels of a 2x2 block to their four lumas, and the chroma of their mean.
template <VideoChannel T>
class EncodeVideo {
 public:
  GPUPRIM_HD EncodeVideo(const char* function, Yuv yuv) {
    const VideoCoding<T> coding(function, yuv);
    const auto row = [](double span, double blue, double green, double red, double zero) {
      const double scale = span / highest<T>;
      return saturate_cast<float4>(
          Vec<double, 4>{blue * scale / step, green * scale / step, red * scale / step, zero / step});
    };
    luma_ = row(coding.lumaSpan, coding.blue, coding.green(), coding.red, coding.black);
    u_ = row(coding.chromaSpan / 8 / (1 - coding.blue), 1 - coding.blue, -coding.green(), -coding.red, coding.grey);
    v_ = row(coding.chromaSpan / 8 / (1 - coding.red), -coding.blue, -coding.green(), 1 - coding.red, coding.grey);
  }

  template <Pixel Bgr>
  GPUPRIM_HD auto operator()(const Bgr& a, const Bgr& b, const Bgr& c, const Bgr& d) const {
    const float3 p = realOf(a);
    const float3 q = realOf(b);
    const float3 r = realOf(c);
    const float3 s = realOf(d);
    const float3 sum = mapChannels([](auto... each) { return (each + ...); }, p, q, r, s);
    return makeZipped(makeZipped(code(luma_, p), code(luma_, q), code(luma_, r), code(luma_, s)),
                      MakeVec<T, 2>{code(u_, sum), code(v_, sum)});
  }

 private:
  /// The distance between neighbouring codes.
  static constexpr int step = sizeof(T) == 1 ? 1 : 64;

  GPUPRIM_HD static float3 realOf(const Pixel auto& pixel) {
    return saturate_cast<float3>(MakeVec<T, 3>{pixel.x, pixel.y, pixel.z});
  }

  GPUPRIM_HD static T code(float4 row, float3 bgr) {
    const T whole = saturate_cast<T>(std::fma(row.x, bgr.x, std::fma(row.y, bgr.y, std::fma(row.z, bgr.z, row.w))));
    return static_cast<T>(lesser<int>(whole, highest<T> / step) * step);
  }

  float4 luma_;
  float4 u_;
  float4 v_;
};

}  // namespace detail
}  // namespace gpuprim
