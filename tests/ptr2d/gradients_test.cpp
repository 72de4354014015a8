// Lazy derivatives, directions, and splitting and merging channels.
#include <algorithm>
#include <cmath>
#include <gpuprim/functional/polar.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/derivative.hpp>
#include <gpuprim/ptr2d/math.hpp>
#include <numbers>

#include "support/image.hpp"
#include "support/reference.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// One coordinate of every vector with components from -reach to reach.
struct Component {
  int rows;
  int cols;
  bool vertical;

  GPUPRIM_HD short operator()(int y, int x) const { return static_cast<short>(vertical ? y - rows / 2 : x - cols / 2); }
};

/// The sector of 60 degrees, from integers alone: the boundaries off the x axis have y^2 = 3 x^2.
int sextantOf(int x, int y) {
  if (y < 0 || (y == 0 && x < 0)) return 3 + (y * y > 3 * x * x ? 1 : x < 0 ? 0 : 2);
  return y * y > 3 * x * x ? 1 : x >= 0 ? 0 : 2;
}

}  // namespace

TEST_CASE("lazy derivatives match the reference") {
  Random random(29);
  for (int round = 0; round < 6; ++round) {
    const Values values = randomValues<uchar3>(random, random.side(20), random.side(50));
    const Image<uchar3> image(values, random.layout(values.cols));
    const Image<float3> dst(values.rows, values.cols);
    const auto src = brdReflect101(splitRows(image.view(), 1));
    const auto expect = [&](const auto& derivative, const Values& taps) {
      gridCopy(derivative, dst.view(), executor());
      REQUIRE_VALUES(dst.read(), correlate(values, {taps, 1, 1}, Border::reflect101));
    };
    const Values sobel{{-0.125, 0, 0.125}, {-0.25, 0, 0.25}, {-0.125, 0, 0.125}};
    const Values scharr{{-3, 0, 3}, {-10, 0, 10}, {-3, 0, 3}};
    expect(sobelXPtr(src, 0.125), sobel);
    expect(sobelYPtr(src, 0.125), sobel.transposed());
    expect(derivYPtr(src), {{0, -1, 0}, {0, 0, 0}, {0, 1, 0}});
    expect(scharrXPtr(src), scharr);
    expect(scharrYPtr(src), scharr.transposed());
    expect(laplacianPtr(src), {{0, 1, 0}, {1, -4, 1}, {0, 1, 0}});
  }
  const Image<float> image(Values(3, 3));
  CHECK_REFUSED("overlaps src", gridCopy(laplacianPtr(brdWrap(image.view())), image.view(), exec));
}

TEST_CASE("hypot neither overflows nor underflows") {
  const Image<float> x(Values{{0, -3, 0x3p125, 0x3p-149, 0x1p-100, 0x1p100, NAN, -HUGE_VAL, 0, 20}});
  const Image<float> y(Values{{0, 4, 0x4p125, 0x4p-149, 0, 1, 1, NAN, NAN, -21}});
  const Image<float> dst(1, 10);
  gridCopy(hypot(x.view(), y.view()), dst.view(), executor());
  CHECK_VALUES(dst.read(), {{0, 5, 0x5p125, 0x5p-149, 0x1p-100, 0x1p100, NAN, INFINITY, NAN, 29}});
}

TEST_CASE("the magnitude of a gradient of bytes is rounded correctly") {
  Random random(28);
  Values values = randomValues<uchar>(random, 20, 496);
  std::fill_n(values.data.begin(), 3 * values.cols, 9);
  const Image<uchar> image(values);
  const Image<float> dst(values.rows, values.cols);
  const auto src = brdReplicate(image.view());
  gridCopy(hypot(derivXPtr(src), derivYPtr(src)), dst.view(), executor());
  Values expected = correlate(values, rowKernel({-1, 0, 1}, 1), Border::replicate);
  const Values down = correlate(values, columnKernel({-1, 0, 1}, 1), Border::replicate);
  for (std::size_t i = 0; i < down.data.size(); ++i) expected.data[i] = std::hypot(expected.data[i], down.data[i]);
  CHECK_VALUES(dst.read(), expected, {0, 0x1p-24});
}

TEST_CASE("orientation bins are those of the exact angle") {
  // Holds (209, 362), which is two millionths of a radian from 60 degrees.
  constexpr int side = 2 * 362 + 1;
  const Image<uchar> bins(side, side);
  gridTransform(zipPtr(Component{side, side, false}, Component{side, side, true}), bins.view(), OrientationBin(6),
                executor());
  Values expected(side, side);
  for (int i = 0; i < side * side; ++i) expected.at(0, i) = sextantOf(i % side - side / 2, i / side - side / 2);
  CHECK_VALUES(bins.read(), expected);

  CHECK(OrientationBin(8)(-3, -3) == 5);
  CHECK(OrientationBin(6)(-1.F, -0.F) == 3);
  CHECK(OrientationBin(6)(1.F, -1e-30F) == 5);
  CHECK(OrientationBin(6)(NAN, 1.F) == 0);
  CHECK(OrientationBin(6)(1.F, NAN) == 0);
  CHECK(OrientationBin(6)(-1e38F, 3e38F) == 1);
  CHECK(OrientationBin(6)(-1e-300, 3e-300) == 1);
  CHECK(OrientationBin(360)(-1.F, INFINITY) == 90);
  CHECK_REFUSED("bins is 0", OrientationBin(0));
}

TEST_CASE("polar coordinates go into two planes, and come back") {
  const Values xs{{3, 0, -2, 0, 1, 0}};
  const Values ys{{4, 2, 0, -1, -1e-30, 0}};
  const Image<float> x(xs);
  const Image<float> y(ys);
  const Image<float> magnitude(1, 6);
  const Image<float> angle(1, 6);
  gridTransform(zipPtr(x.view(), y.view()), splitPtr(magnitude.view(), angle.view()), CartToPolar{}, executor());
  CHECK_VALUES(magnitude.read(), {{5, 2, 2, 1, 1, 0}});
  CHECK_VALUES(angle.read(), {{std::atan2(4, 3) * 180 / std::numbers::pi, 90, 180, 270, 0, 0}}, {1e-4});
  gridTransform(zipPtr(magnitude.view(), angle.view()), splitPtr(y.view(), x.view()), PolarToCart{}, executor());
  CHECK_VALUES(y.read(), xs, {1e-5});
  CHECK_VALUES(x.read(), ys, {1e-5});
}

TEST_CASE("channels split and merge, for batches too") {
  Random random(30);
  for (int round = 0; round < 8; ++round) {
    const int rows = 2 * random.side(9);
    const int cols = random.side(70);
    const Values values = randomValues<uchar3>(random, rows, cols);
    const Image<uchar3> src(values, random.layout(cols));
    const Image<uchar3> merged(rows, cols, random.layout(cols));
    const Image<uchar> planes(3 * rows, cols, random.layout(cols));
    const auto plane = [&](int index) { return splitRows(splitRows(planes.view(), 3)[index], 2); };
    const auto pixels = splitRows(src.view(), 2);
    gridCopy(pixels, splitPtr(plane(0), plane(1), plane(2)), executor());
    gridCopy(mergePtr(plane(0), channelPtr<1>(pixels), plane(2)), splitRows(merged.view(), 2), executor());
    REQUIRE_VALUES(merged.read(), values);
    CHECK(planes.read().at(2 * rows - 1, cols - 1) == values.at(rows - 1, cols - 1, 1));
    CHECK_REFUSED("overlaps another part of dst", gridCopy(pixels, splitPtr(plane(0), plane(1), plane(0)), exec));
  }
}
