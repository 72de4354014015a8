// Warps, remapping and the steps of a pyramid.
#include <gpuprim/grid/pyramid.hpp>
#include <gpuprim/grid/warp.hpp>
#include <optional>

#include "support/borders.hpp"
#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// With a policy of its own, gridCopy stages nothing.
using Gathering = CopyPolicy<64, 1>;

Values bilinearWarp(const Values& image, const Affine& map, int rows, int cols, Border border) {
  Values result(rows, cols, image.channels);
  for (int i = 0; i < rows * cols * image.channels; ++i) {
    const int y = i / image.channels / cols;
    const int x = i / image.channels % cols;
    const double u = map.m[0][0] * x + map.m[0][1] * y + map.m[0][2];
    const double v = map.m[1][0] * x + map.m[1][1] * y + map.m[1][2];
    for (int tap = 0; tap < 4; ++tap) {
      const int top = static_cast<int>(std::floor(v)) + tap / 2;
      const int left = static_cast<int>(std::floor(u)) + tap % 2;
      result.at(0, 0, i) += (1 - std::fabs(v - top)) * (1 - std::fabs(u - left)) *
                            sampleWithBorder(image, top, left, i % image.channels, border);
    }
  }
  return result;
}

/// Its entries are 64ths, so that floats hold the coordinates exactly.
Affine randomMap(Random& random, int round) {
  const int most = round % 5 == 0 ? 600 : 90;
  const auto slope = [&] { return random.between(-most, most) / 64.0; };
  const auto shift = [&] { return random.between(-3000, 6000) / 64.0; };
  return {{{slope(), slope(), shift()}, {slope(), slope(), shift()}}};
}

/// Calls `check(values, map, result)` if gridWarpAffine gives the bits of the lazy form.
template <class In, class Out, class Policy, class MakeSampler, class Check>
void checkStagedWarp(const MakeSampler& makeSampler, const Check& check) {
  Random random(sizeof(In));
  for (int round = 0; round < 15; ++round) {
    CAPTURE(round);
    const int rows = random.side(50);
    const int cols = random.side(100);
    const Values values = randomValues<In>(random, 2 * random.side(90), random.side(130));
    const Image<In> src(values, random.layout(values.cols));
    const Image<Out> staged(2 * rows, cols, random.layout(cols));
    const Image<Out> lazy(2 * rows, cols);
    const Affine map = randomMap(random, round);
    const auto sampler = makeSampler(splitRows(src.view(), 2));
    Runner{round % 2 == 0}([&](auto exec) {
      gridWarpAffine<Policy>(sampler, splitRows(staged.view(), 2), map, exec);
      gridCopy<Gathering>(warpAffinePtr(sampler, map, rows, cols), splitRows(lazy.view(), 2), exec);
    });
    REQUIRE_VALUES(staged.read(), lazy.read());
    check(values.crop(values.rows / 2, 0, values.rows / 2, values.cols), map, staged.read().crop(rows, 0, rows, cols));
  }
}

/// Checks that staging leaves the bits of `make(random, sampler, rows, cols)` as they are.
template <class T, class Make>
void checkStagedCopy(const Make& make) {
  Random random(sizeof(T));
  for (int round = 0; round < 12; ++round) {
    CAPTURE(round);
    const int rows = random.side(70);
    const int cols = random.side(100);
    const Values values = randomValues<T>(random, random.side(90), random.side(130));
    const Image<T> src(values, random.layout(values.cols));
    const Image<T> staged(rows, cols, random.layout(cols));
    const Image<T> gathered(rows, cols);
    const auto warped = make(random, interLinear(brdReflect(src.view())), rows, cols);
    Runner{round % 2 == 0}([&](auto exec) {
      gridCopy(warped, splitRows(staged.view(), 1), exec);
      gridCopy<Gathering>(warped, splitRows(gathered.view(), 1), exec);
    });
    REQUIRE_VALUES(staged.read(), gathered.read());
  }
}

Values blurred(const Values& image, Border border) {
  const std::vector<float> taps{1 / 16.F, 4 / 16.F, 6 / 16.F, 4 / 16.F, 1 / 16.F};
  return correlateSeparably(image, rowKernel(taps, 2), columnKernel(taps, 2), border);
}

template <class T, class Policy = DefaultFilterPolicy>
void checkPyramid([[maybe_unused]] int bits) {
  Random random(sizeof(T));
  for (int round = 0; round < 10; ++round) {
    const int rows = 1 + random.side(round % 2 == 0 ? 140 : 9);
    const int cols = 1 + random.side(round % 2 == 0 ? 20 : 280);
    CAPTURE(rows, cols);
    const Values values = randomValues<T>(random, rows, cols);
    const Image<T> large(values, random.layout(cols));
    const Image<T> small((rows + 1) / 2, (cols + 1) / 2, random.layout((cols + 1) / 2));
    Runner{round % 2 == 0}([&](auto exec) {
      gridPyrDown<Policy>(large.view(), small.view(), exec);
      gridPyrUp<Policy>(small.view(), large.view(), exec);
    });

    const Values down = small.read();
    const Values smooth = blurred(values, Border::reflect101);
    Values expected = down;
    Values spread(2 * down.rows, 2 * down.cols, down.channels);
    for (int y = 0; y < down.rows; ++y) {
      for (int i = 0; i < down.cols * down.channels; ++i) {
        expected.at(y, 0, i) = smooth.at(2 * y, i / down.channels * 2, i % down.channels);
        spread.at(2 * y, i / down.channels * 2, i % down.channels) = 4 * down.at(y, 0, i);
      }
    }
    REQUIRE_VALUES(down, expected, afterRoundingTo<T>(bits == 8 ? 0 : 1e-5));
    REQUIRE_VALUES(large.read(), blurred(spread, Border::reflect101).crop(0, 0, rows, cols),
                   afterRoundingTo<T>(bits == 8 ? 0 : 1e-5));
#if defined(GPUPRIM_TEST_OPENCV)
    const Tolerance tolerance{bits == 8 ? 1 : 1e-5};
    REQUIRE_VALUES(down, opencv::pyramidStep(values, bits, down.rows, down.cols), tolerance);
    REQUIRE_VALUES(large.read(), opencv::pyramidStep(down, bits, spread.rows, spread.cols).crop(0, 0, rows, cols),
                   tolerance);
#endif
  }
}

}  // namespace

TEST_CASE("an affine warp matches the reference, staged or lazy") {
  checkStagedWarp<uchar3, uchar3, DefaultFilterPolicy>(
      [](const auto& src) { return interLinear(brdReflect101(src)); },
      [](const Values& values, const Affine& map, const Values& result) {
        REQUIRE_VALUES(result, bilinearWarp(values, map, result.rows, result.cols, Border::reflect101), {0.5});
      });
  checkStagedWarp<float, float, FilterPolicy<16, 6, 3>>(
      [](const auto& src) { return interCubic(withBorder<Border::constant>(src)); }, [](const auto&...) {});
}

TEST_CASE("perspective warps, remaps and crops have the same bits staged or not") {
  // Some of these have their horizon inside the result.
  checkStagedCopy<uchar>([](Random& random, const auto& sampler, int rows, int cols) {
    const Affine top = randomMap(random, 1);
    const auto tilt = [&] { return random.between(-100, 200) / 7000.0; };
    const Homography map{
        {{top.m[0][0], top.m[0][1], top.m[0][2]}, {top.m[1][0], top.m[1][1], top.m[1][2]}, {tilt(), tilt(), 1}}};
    return warpPerspectivePtr(sampler, map, rows, cols);
  });

  std::optional<Image<float2>> map;
  checkStagedCopy<uchar3>([&](Random& random, const auto& sampler, int rows, int cols) {
    Values points = random.values(rows, cols, 2, -200, 200, 64);
    for (int i = 0; i < 2 * rows * cols; ++i) points.at(0, 0, i) += i % 2 == 0 ? i / 2 % cols : i / 2 / cols;
    const double wild[] = {0, 0, NAN, -5000, HUGE_VAL, 1e6};
    points.at(rows / 2, cols / 2) = wild[random.between(0, 5)];
    map.emplace(points, random.layout(cols));
    return remapPtr(sampler, map->view());
  });

  const auto box = allocate(sizeof(CropBox));
  checkStagedCopy<ushort>([&](Random& random, const auto& sampler, int rows, int cols) {
    const std::vector<float> numbers = random.reals(5, -9, 120);
    copyBytes(box.get(), numbers.data(), sizeof(CropBox));
    return cropsPtr(sampler, reinterpret_cast<const CropBox*>(box.get()), 1, rows, cols);
  });
}

TEST_CASE("warps take OpenCV's coordinates") {
  const Image<float> src(Values{{1, 2, 3}, {4, 5, 6}});
  const Image<float> dst(3, 2);
  const Affine quarterTurn{{{0, 1, 0}, {-1, 0, 2}}};
  gridWarpAffine(interNearest(brdWrap(src.view())), dst.view(), inverse(quarterTurn), executor());
  CHECK_VALUES(dst.read(), {{3, 6}, {2, 5}, {1, 4}});
  gridWarpAffine(interNearest(brdWrap(src.view())), dst.view(), {{{0, 0, 1e30}, {1e30, 0, 0}}}, executor());
  CHECK_VALUES(dst.read(), {{2, 2}, {2, 2}, {2, 2}});  // at 2^26

  const Image<float> halved(1, 1);
  gridWarpAffine(interArea(brdWrap(src.view())), halved.view(), {{{3, 0, 1}, {0, 2, 0.5}}}, executor());
  CHECK_VALUES(halved.read(), {{3.5}});

  Values points(1, 4, 2);
  points.data = {2, 1, 0.5, 0.25, NAN, 0, -0.5, 0};
  const Image<float2> map(points);
  const Image<float> sampled(1, 4);
  const auto sampler = interLinear(brdConstant(src.view(), 9));
  gridCopy(remapPtr(sampler, map.view()), sampled.view(), executor());
  CHECK_VALUES(sampled.read(), {{6, 2.25, 9, 5}});

  CHECK_REFUSED("is it singular?", warpAffinePtr(sampler, inverse(Affine{{{1, 1, 0}, {1, 1, 0}}}), 1, 1));
  CHECK_REFUSED("overlaps src", gridWarpAffine(interNearest(brdWrap(src.view())), src.view(), {}, exec));
}

#if defined(GPUPRIM_TEST_OPENCV)
TEST_CASE("warps agree with OpenCV, which rounds coordinates to 32nds of a pixel") {
  Random random(50);
  const Values values = random.values(40, 50, 1, 0, 255);
  const Image<float> src(values);
  const Image<float> dst(45, 35);
  const auto sampler = interLinear(brdReplicate(src.view()));
  const Tolerance tolerance{255.0 / 32};

  const Affine turn = rotationAbout(20, 17.5, 25, 1.2);
  const Values matrix = opencv::rotationMatrix(20, 17.5, 25, 1.2);
  for (int i = 0; i < 6; ++i) CHECK(std::fabs(turn.m[i / 3][i % 3] - matrix.at(0, i)) < 1e-12);
  gridCopy(warpAffinePtr(sampler, turn, 45, 35), dst.view(), executor());
  CHECK_VALUES(dst.read(), opencv::warp(values, matrix, 45, 35), tolerance);

  const Homography tilt{{{1, 0.2, -3}, {0.1, 0.9, 2}, {0.004, -0.003, 1}}};
  gridCopy(warpPerspectivePtr(sampler, inverse(inverse(tilt)), 45, 35), dst.view(), executor());
  CHECK_VALUES(dst.read(), opencv::warp(values, {{1, 0.2, -3}, {0.1, 0.9, 2}, {0.004, -0.003, 1}}, 45, 35), tolerance);
}
#endif

TEST_CASE("a perspective warp divides by the depth, and gives the border at the horizon") {
  const Image<float> src(Values{{0, 10, 20, 30, 40}});
  const Image<float> dst(1, 5);
  const Homography map{{{1, 0, 0}, {0, 1, 0}, {-1, 0, 4}}};
  gridCopy(warpPerspectivePtr(interLinear(brdConstant(src.view(), 9)), map, 1, 5), dst.view(), executor());
  CHECK_VALUES(dst.read(), {{0, 10 / 3.0, 10, 30, 9}}, {1e-5});
}

TEST_CASE("the steps of a pyramid match the reference and OpenCV") {
  checkPyramid<uchar>(8);
  checkPyramid<float3, FilterPolicy<16, 3, 1>>(32);
  const Image<uchar> image(4, 4);
  CHECK_REFUSED("gridPyrDown: dst is 4x4, but the result is 2x2", gridPyrDown(image.view(), image.view(), exec));
}
