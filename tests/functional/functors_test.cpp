#include <cmath>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/threshold.hpp>
#include <gpuprim/grid/copy.hpp>

#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;

namespace {

template <class In, class Out, class Op>
test::Values transformed(const test::Values& values, const Op& op) {
  const test::Image<In> src(values);
  const test::Image<Out> dst(values.rows, values.cols);
  gridTransform(src.view(), dst.view(), op, test::executor());
  return dst.read();
}

test::Values luma(const test::Values& colours, int red, int blue) {
  test::Values grey(colours.rows, colours.cols);
  for (int i = 0; i < colours.rows * colours.cols; ++i) {
    grey.at(0, i) = 0.299 * colours.at(0, i, red) + 0.587 * colours.at(0, i, 1) + 0.114 * colours.at(0, i, blue);
  }
  return grey;
}

}  // namespace

TEST_CASE("thresholds compare strictly, and NaN is never above") {
  const test::Values values{{-1, 5, 5.5, NAN}};
  CHECK_VALUES((transformed<float, float>(values, Threshold{5})), {{0, 0, 255, 0}});
  CHECK_VALUES((transformed<float, float>(values, ThresholdInverse{5, 0.5F})), {{0.5, 0.5, 0, 0.5}});
  CHECK_VALUES((transformed<float, float>(values, ThresholdTruncate{5})), {{-1, 5, 5, NAN}});
  CHECK_VALUES((transformed<float, float>(values, ThresholdToZero{5})), {{0, 0, 5.5, 0}});
  CHECK_VALUES((transformed<float, float>(values, ThresholdToZeroInverse{5})), {{-1, 5, 0, NAN}});
  CHECK_VALUES((transformed<float, uchar>(values, InRange{-1, 5})), {{255, 255, 0, 0}});
  const InRange box{uchar3{1, 2, 3}, uchar3{4, 5, 6}};
  CHECK(box(uchar3{1, 5, 4}) == 255);
  CHECK(box(uchar3{1, 5, 7}) == 0);
  CHECK(ThresholdTruncate{127.5}(uchar{200}) == 127);
  CHECK(Threshold{0x1p24F}((1 << 24) + 1) == 255);
  CHECK(Threshold{(1 << 24) + 3}(0x1p24F + 4) == 255);
  CHECK(Threshold{(1 << 24) + 3}(0x1p24F + 2) == 0);
  CHECK(Threshold{(1 << 24) + 1}(0x1p24F) == 0);
  CHECK(Threshold{-(1 << 24) - 1}(-0x1p24F) == 255);
  CHECK(Threshold{1LL << 60}((1LL << 60) + 1) == 255);
  CHECK(InRange{0x1p24F + 4, 3e7F}((1 << 24) + 3) == 0);
  CHECK(Threshold{-1}(0U) == 255);
  CHECK(Threshold{127.5}(uchar3{127, 128, 0}).y == 255);
}

TEST_CASE("a given alpha suits unrounded 8-bit pixels") {
  const test::Values grey(1, 1, 3, 7);
  CHECK(transformed<float3, uchar4>(grey, AddAlpha{255}).at(0, 0, 3) == 255);
  CHECK(AddAlpha{}(float3{}).w == 1);
  CHECK(AddAlpha{300}(uchar4{}).w == 255);
}

TEST_CASE("grey is the weighted sum of the channels, in either order") {
  test::Random random(3);
  const test::Values bytes = test::randomValues<uchar3>(random, 40, 64);
  const test::Values reals = test::randomValues<float4>(random, 9, 33);
  CHECK_VALUES((transformed<uchar3, uchar>(bytes, BgrToGray{})), luma(bytes, 2, 0), {0.51});
  CHECK_VALUES((transformed<float4, float>(reals, RgbToGray{})), luma(reals, 0, 2), {1e-5});
  CHECK(BgrToGray{}(ushort3{65535, 65535, 65535}) == 65535);
}

TEST_CASE("8-bit and 16-bit grey equal OpenCV's") {
#if defined(GPUPRIM_TEST_OPENCV)
  test::Random random(4);
  const test::Values bytes = test::randomValues<uchar3>(random, 300, 320);
  const test::Values words = test::randomValues<ushort3>(random, 30, 32);
  CHECK_VALUES((transformed<uchar3, uchar>(bytes, BgrToGray{})), test::opencv::cvtColor(bytes, 8, "BGR2GRAY"));
  CHECK_VALUES((transformed<ushort3, ushort>(words, BgrToGray{})), test::opencv::cvtColor(words, 16, "BGR2GRAY"));
#else
  SKIP("OpenCV is not installed");
#endif
}
