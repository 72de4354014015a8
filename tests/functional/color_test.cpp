#include <cmath>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/polar.hpp>
#include <gpuprim/grid/copy.hpp>

#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

template <class T, class Op>
Values converted(const Values& values, const Op& op) {
  const Image<T> src(values);
  const Image<T> dst(values.rows, values.cols);
  gridTransform(src.view(), dst.view(), op, executor());
  return dst.read();
}

Values pixel(double first, double second, double third) {
  Values values(1, 1, 3);
  values.data = {first, second, third};
  return values;
}

/// Every mix of 18 levels from 0 to 255, then random colours; divided by `divisor`.
[[maybe_unused]] Values colors(double divisor) {
  Values values = Random(25).values(100, 128, 3, 0, 255, divisor);
  for (int i = 0; i < 18 * 18 * 18; ++i) {
    const int levels[] = {i % 18, i / 18 % 18, i / 18 / 18};
    for (int c = 0; c < 3; ++c) values.at(0, i, c) = levels[c] * 15 / divisor;
  }
  for (double& value : values.data) value = static_cast<float>(value);
  return values;
}

/// How far a conversion may be from OpenCV's.
struct Limits {
  double forward;
  double back;
};

template <class Forward, class Back>
void checkSpace(const std::string& name, [[maybe_unused]] Limits bytes, [[maybe_unused]] Limits floats) {
  CAPTURE(name);
  // Close to black, OpenCV's way back from Luv is not an inverse.
  const Values bright = Random(27).values(20, 64, 3, 64, 256, 256);
  CHECK_VALUES(converted<float3>(converted<float3>(bright, Forward{}), Back{}), bright, {1e-3});
#if defined(GPUPRIM_TEST_OPENCV)
  const auto compare = [&](auto type, const Values& bgr, int bits, Limits limits) {
    CAPTURE(bits);
    const Values expected = opencv::cvtColor(bgr, bits, "BGR2" + name);
    Values actual = converted<decltype(type)>(bgr, Forward{});
    // Hues are compared around the circle.
    const double turn = bits == 8 ? 180 : 360;
    for (int i = 0; name[0] == 'H' && i < actual.rows * actual.cols; ++i) {
      actual.at(0, i) = expected.at(0, i) + std::remainder(actual.at(0, i) - expected.at(0, i), turn);
    }
    CHECK_VALUES(actual, expected, {limits.forward});
    CHECK_VALUES(converted<decltype(type)>(expected, Back{}), opencv::cvtColor(expected, bits, name + "2BGR"),
                 {limits.back});
  };
  compare(uchar3{}, colors(1), 8, bytes);
  compare(float3{}, colors(255), 32, floats);
#endif
}

}  // namespace

TEST_CASE("colour conversions undo each other, and agree with OpenCV's") {
  checkSpace<BgrToYuv, YuvToBgr>("YUV", {1, 1}, {1e-6, 1e-6});
  checkSpace<BgrToYCrCb, YCrCbToBgr>("YCrCb", {1, 1}, {1e-6, 1e-6});
  checkSpace<BgrToXyz, XyzToBgr>("XYZ", {1, 1}, {1e-6, 1e-6});
  checkSpace<BgrToHsv, HsvToBgr>("HSV", {1, 1}, {1e-2, 1e-5});
  checkSpace<BgrToHls, HlsToBgr>("HLS", {1, 1}, {1e-2, 1e-5});
  checkSpace<BgrToLab, LabToBgr>("Lab", {2, 2}, {0.6, 1e-3});
  checkSpace<BgrToLuv, LuvToBgr>("Luv", {2, 2}, {0.05, 1e-3});
}

TEST_CASE("known colours have their textbook values, and black gives no NaN") {
  CHECK_VALUES(converted<float3>(pixel(0, 0, 0), RgbToLuv{}), pixel(0, 0, 0));
  CHECK_VALUES(converted<float3>(pixel(0, 0, 0), LuvToRgb{}), pixel(0, 0, 0));
  CHECK_VALUES(converted<float3>(pixel(1, 1, 1), RgbToLuv{}), pixel(100, 0, 0), {1e-3});
  CHECK_VALUES(converted<float3>(pixel(1, 0, 0), RgbToLab{}), pixel(53.24, 80.09, 67.2), {0.02});
  CHECK_VALUES(converted<uchar3>(pixel(0, 0, 255), RgbToHsv{}), pixel(120, 255, 255));
  CHECK_VALUES(converted<uchar3>(pixel(255, 0, 1), RgbToHls{}), pixel(0, 128, 255));
  CHECK_VALUES(converted<ushort3>(pixel(65535, 65535, 65535), RgbToYuv{}), pixel(65535, 32768, 32768));
}

TEST_CASE("channels are reordered, and alpha comes and goes") {
  using namespace vec_math;
  CHECK((SwapRedBlue{}(uchar4{1, 2, 3, 4}) == uchar4{3, 2, 1, 4}));
  CHECK((AddAlpha{}(GrayToBgr{}(ushort{7})) == ushort4{7, 7, 7, 65535}));
  CHECK((AddAlpha{}(float3{0, 0.5F, 0}) == float4{0, 0.5F, 0, 1}));
  CHECK((DropAlpha{}(int4{1, 2, 3, 4}) == int3{1, 2, 3}));
}

TEST_CASE("hues and magnitudes stay finite at the ends of a float's range") {
  const Image<float3> dark(Values(1, 1, 3));
  gridFill(dark.view(), float3{0, 0, 1e-40F}, executor());
  const Image<float3> dst(1, 1);
  gridTransform(dark.view(), dst.view(), BgrToHsv{}, executor());
  CHECK(dst.read().at(0, 0, 0) == 0);
  gridTransform(dark.view(), dst.view(), RgbToHls{}, executor());
  CHECK(dst.read().at(0, 0, 0) == 240);
  CHECK(CartToPolar{}(0x3p-90F, 0x4p-90F).x == 0x5p-90F);
  CHECK(CartToPolar{}(0x3p90F, 0x4p90F).x == 0x5p90F);
}

TEST_CASE("the hue and saturation of bytes are exact, with ties upwards") {
  Random random(7);
  const Values rgb = random.values(16, 256, 3, 0, GENERATE(12, 255));
  Values expected = rgb;
  for (int i = 0; i < 3 * 16 * 256; i += 3) {
    const double red = rgb.at(0, 0, i);
    const double green = rgb.at(0, 0, i + 1);
    const double blue = rgb.at(0, 0, i + 2);
    const double high = std::fmax(red, std::fmax(green, blue));
    const double range = high - std::fmin(red, std::fmin(green, blue));
    const double lean = high == red ? green - blue : high == green ? blue - red + 2 * range : red - green + 4 * range;
    expected.at(0, 0, i) = range == 0 ? 0 : std::fmod(std::floor(30 * lean / range + 0.5) + 180, 180);
    expected.at(0, 0, i + 1) = high == 0 ? 0 : std::floor(255 * range / high + 0.5);
    expected.at(0, 0, i + 2) = high;
  }
  CHECK_VALUES(converted<uchar3>(rgb, RgbToHsv{}), expected);
}
