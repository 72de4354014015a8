#include <gpuprim/ptr2d/nv12.hpp>

#include "recipes/bilateral.hpp"
#include "recipes/center_crop.hpp"
#include "recipes/clahe.hpp"
#include "recipes/demosaic.hpp"
#include "recipes/equalize.hpp"
#include "recipes/letterbox.hpp"
#include "recipes/match_template.hpp"
#include "recipes/otsu.hpp"
#include "support/image.hpp"
#include "support/opencv.hpp"
#include "support/resampling.hpp"

using namespace gpuprim;
using namespace test;

TEST_CASE("a centre crop is that of Pillow's resize") {
  const Values values = Random(1).values(50, 93, 1, 0, 255);
  const Image<uchar> src(values);
  const Image<float> dst(14, 14);
  EACH_RUNNER()([&](const Exec& exec) { recipes::resizeAndCenterCrop(src.view(), dst.view(), 16, exec); });
  CHECK_VALUES(dst.read(), antialiased(values, 16, 29, Method::linear).crop(1, 8, 14, 14), {1e-3});
  CHECK_REFUSED("dst is larger", recipes::resizeAndCenterCrop(src.view(), dst.view(), 13, exec));
}

#if defined(GPUPRIM_TEST_OPENCV)
namespace {

/// A dark and a bright part, each with noise.
Values scene(int rows, int cols, int contrast = 1) {
  Values values = Random(static_cast<std::uint64_t>(cols)).values(rows, cols, 1, 0, 20 * contrast);
  for (int i = 0; i < rows * cols; ++i) {
    const int level = 10 + i % cols / 4 + (i / cols > i % cols ? 25 * contrast : 0);
    values.at(i / cols, i % cols) += level;
  }
  return values;
}

template <class Out = uchar>
Values resultOf(const Values& values, const auto& call) {
  const Image<uchar> src(values, {0, 3});
  const Image<Out> dst(values.rows, values.cols);
  Runner{true}([&](const Exec& exec) { call(src.view(), dst.view(), exec); });
  return dst.read();
}

}  // namespace

TEST_CASE("a letterbox from NV12 is OpenCV's resize amid grey") {
  Random random(1);
  const Image<uchar> luma(random.values(36, 64, 1, 16, 235));
  const Image<uchar2> chroma(random.values(18, 32, 2, 16, 240));
  const Image<uchar3> dst(40, 40);
  recipes::letterbox(nv12Ptr(luma.view(), chroma.view(), Yuv::bt601), dst.view(), executor());
  const Values result = dst.read();
  const Values bgr = opencv::decodeNv12(luma.read(), chroma.read());
  CHECK_VALUES(result.crop(9, 0, 22, 40), opencv::resize(bgr, 8, 22, 40, "LINEAR"), {2});
  for (const int top : {0, 31}) CHECK_VALUES(result.crop(top, 0, 9, 40), Values(9, 40, 3, 114));
}

TEST_CASE("demosaicing is OpenCV's inside the image") {
  const Values raw = Random(1).values(21, 38, 1, 0, 255);
  const auto check = [&]<recipes::Bayer Pattern>(int red) {
    const Values bgr =
        resultOf<uchar3>(raw, [](auto src, auto dst, const Exec& exec) { recipes::demosaic<Pattern>(src, dst, exec); });
    CHECK_VALUES(bgr.crop(1, 1, 19, 36), opencv::demosaic(raw, red).crop(1, 1, 19, 36));
  };
  check.operator()<recipes::Bayer::rggb>(0);
  check.operator()<recipes::Bayer::grbg>(1);
}

TEST_CASE("the bilateral filter is OpenCV's") {
  const Values values = scene(30, 45, 3);
  const auto smooth = [](auto src, auto dst, const Exec& exec) { recipes::bilateral<5>(src, dst, 25, 1.5F, exec); };
  CHECK_VALUES(resultOf<float>(values, smooth), opencv::bilateral(values, 5, 25, 1.5), {0.51});
}

TEST_CASE("Otsu's threshold and equalisation are OpenCV's") {
  const Image<int> counts(1, 256);
  const Image<uchar> levels(1, 256);
  const Image<int> threshold(1, 1);
  for (const Values& values : {scene(40, 70), scene(55, 31, 5), Values(3, 4, 1, 9), Values{{0, 255, 255}}}) {
    const Values equalized = resultOf(values, [&](auto src, auto dst, const Exec& exec) {
      recipes::otsuThreshold(src, counts.view(), threshold.view(), exec);
      recipes::equalize(src, dst, {counts.view(), levels.view()}, exec);
    });
    CHECK_VALUES(threshold.read(), {{opencv::otsuThreshold(values)}});
    CHECK_VALUES(equalized, opencv::equalizeHist(values));
  }
}

TEST_CASE("CLAHE is OpenCV's, also where the tiles do not divide the image") {
  struct Case {
    int rows;
    int cols;
    int tiles;
    int limit;
  };
  for (const Case& tried : {Case{64, 128, 4, 2}, {61, 96, 3, 40}, {30, 50, 8, 0}, {20, 33, 1, 3}}) {
    const int tiles = tried.tiles;
    CAPTURE(tiles);
    const Image<int> counts(tiles * tiles, 256);
    const Image<uchar> levels(tiles * tiles, 256);
    const Values values = scene(tried.rows, tried.cols, 2);
    const Values result = resultOf(values, [&](auto src, auto dst, const Exec& exec) {
      recipes::clahe(src, dst, tried.limit, tiles, {counts.view(), levels.view()}, exec);
    });
    CHECK_VALUES(result, opencv::clahe(values, tried.limit, tiles), {1});
  }
  CHECK_REFUSED("does not split into 2x2", splitTiles(Image<uchar>(3, 4).view(), 2, 2));
}

TEST_CASE("a template that is cut out of an image is matched as by OpenCV") {
  Values values = scene(50, 70, 3);
  for (int i = 0; i < 9 * 14; ++i) values.at(i / 14, i % 14) = 77;
  const Image<uchar> gray(values);
  const Image<float> scores(42, 57);
  const Image<long long> sums(1, 2);
  EACH_RUNNER()([&](const Exec& exec) {
    recipes::matchTemplate(gray.view(), gray.view().roi({21, 17, 14, 9}), scores.view(), sums.view().data, exec);
  });
  CHECK_VALUES(scores.read(), opencv::correlationCoefficients(values, values.crop(17, 21, 9, 14)), {1e-4});
  CHECK_VALUES(scores.read().crop(17, 21, 1, 1), {{1}}, {1e-6});
}
#endif
