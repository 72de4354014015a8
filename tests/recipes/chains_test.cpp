// The recipes that are chains of stencils.
#include "recipes/adaptive_threshold.hpp"
#include "recipes/corner_response.hpp"
#include "recipes/opening.hpp"
#include "recipes/ssim.hpp"
#include "recipes/unsharp_mask.hpp"
#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

TEST_CASE("the unsharp mask follows its formula") {
  Random random(40);
  const Values values = randomValues<uchar>(random, 41, 256);
  const Image<uchar> src(values);
  const Image<uchar> dst(values.rows, values.cols);
  const auto sharpen = [&](auto exec) { recipes::unsharpMask(src.view(), dst.view(), gaussianTaps<9>(2), 0.5F, exec); };
  sharpen(executor());
  const auto taps = gaussianTaps(9, 2);
  Values expected = correlateSeparably(values, rowKernel(taps, 4), columnKernel(taps, 4), Border::reflect101);
  for (std::size_t i = 0; i < values.data.size(); ++i) expected.data[i] = 1.5 * values.data[i] - expected.data[i] / 2;
  CHECK_VALUES(dst.read(), clampedTo<uchar>(expected), afterRoundingTo<uchar>(1e-3));
  CHECK(scratchBytes(sharpen) == 0);
}

TEST_CASE("SSIM follows its formula") {
  Random random(42);
  const Values a = random.values(24, 40, 1, 0, 200);
  Values b = random.values(24, 40, 1, 0, 55);
  for (std::size_t i = 0; i < a.data.size(); ++i) b.data[i] += a.data[i];
  const auto taps = gaussianTaps(11, 1.5);
  const auto meanOf = [&](Values product, const Values& factor) {
    for (std::size_t i = 0; i < product.data.size(); ++i) product.data[i] *= factor.data[i];
    return correlateSeparably(product, rowKernel(taps, 5), columnKernel(taps, 5), Border::wrap).crop(5, 5, 14, 30).data;
  };
  const Values ones(24, 40, 1, 1);
  const std::array means{meanOf(a, ones), meanOf(b, ones), meanOf(a, a), meanOf(b, b), meanOf(a, b)};
  double expected = 0;
  for (std::size_t i = 0; i < means[0].size(); ++i) {
    const double cross = means[0][i] * means[1][i];
    const double squares = means[0][i] * means[0][i] + means[1][i] * means[1][i];
    expected += (2 * cross + 2.55 * 2.55) * (2 * (means[4][i] - cross) + 7.65 * 7.65) / (squares + 2.55 * 2.55) /
                (means[2][i] + means[3][i] - squares + 7.65 * 7.65) / (14 * 30);
  }
  const Image<uchar> first(a);
  const Image<uchar> second(b);
  const Image<double> result(1, 1);
  recipes::ssim(first.view(), second.view(), result.view(), 255, executor());
  CHECK_VALUES(result.read(), {{expected}}, {1e-5});
}

#if defined(GPUPRIM_TEST_OPENCV)
TEST_CASE("the corner responses are OpenCV's") {
  Random random(41);
  const Values values = randomValues<uchar>(random, 37, 150);
  const Image<uchar> gray(values);
  const Image<float> response(values.rows, values.cols);
  recipes::cornerResponse(gray.view(), response.view(), recipes::Harris{}, executor());
  CHECK_VALUES(response.read(), opencv::cornerHarris(values, 0.04), {1e-6});
  recipes::cornerResponse(gray.view(), response.view(), recipes::ShiTomasi{}, executor());
  CHECK_VALUES(response.read(), opencv::cornerMinEigenVal(values), {1e-6});
  CHECK(recipes::boxFor(separablePtr(brdReplicate(gray.view()), boxTaps<3>(), boxTaps<3>())) ==
        recipes::boxFor(gray.view()));
}

TEST_CASE("opening, closing and the adaptive threshold are OpenCV's") {
  Random random(43);
  const Values values = randomValues<uchar>(random, 45, 272);
  const Image<uchar> src(values);
  const Image<uchar> dst(values.rows, values.cols);
  constexpr Border border = Border::replicate;
  recipes::opening<5>(src.view(), dst.view(), executor());
  CHECK_VALUES(dst.read(), opencv::dilate(opencv::erode(values, 8, 5, 5, border), 8, 5, 5, border));
  recipes::closing<2>(src.view(), dst.view(), executor());
  CHECK_VALUES(dst.read(), opencv::erode(opencv::dilate(values, 8, 2, 2, border), 8, 2, 2, border));
  recipes::adaptiveThreshold(src.view(), dst.view(), boxTaps<11>(), 7, executor());
  CHECK_VALUES(dst.read(), opencv::adaptiveThreshold(values, 11, 7));
}
#endif
