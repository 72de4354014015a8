#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/window.hpp>
#include <gpuprim/ptr2d/zip.hpp>

#include "support/borders.hpp"
#include "support/image.hpp"

using namespace gpuprim;
using test::Border;
using test::Image;
using test::Values;

namespace {

struct Ramp {
  int rows, cols;
  GPUPRIM_HD int operator()(int y, int x) const { return 10 * y + x; }
};

struct Mirrored {
  using value_type = uchar;
  int rows, cols;
  PtrStepSz<uchar> target;
  GPUPRIM_HD void store(int y, int x, uchar value) const { target(y, cols - 1 - x) = value; }
};

/// A user's batch: any type with a count and an image per index.
struct GrowingConstants {
  int rows, cols, count;
  GPUPRIM_HD ConstantPtr<int> operator[](int index) const { return {rows, cols, index}; }
};

struct Blend {
  GPUPRIM_HD float operator()(uchar a, float b, int c) const { return static_cast<float>(2 * a + c) - b; }
};

struct Difference {
  GPUPRIM_HD float operator()(const Zipped<float, float>& pair) const {
    const auto [first, second] = pair;
    return first - second;
  }
};

struct Times {
  float factor;
  GPUPRIM_HD float operator()(float value) const { return value * factor; }
};

template <Border Kind>
void checkBorder(test::Random& random) {
  for (int round = 0; round < 12; ++round) {
    const Values values = test::randomValues<short>(random, random.between(1, 4), random.side(20));
    const Rect rect{random.between(-70, 3), random.between(-20, 3), random.between(1, 140), random.between(1, 40)};
    const Image<short> src(values, random.layout(values.cols));
    const Image<short> dst(rect.height, rect.width, random.layout(rect.width));
    gridCopy(windowPtr(test::withBorder<Kind>(src.view()), rect), dst.view(), test::executor());
    Values expected(rect.height, rect.width);
    for (int i = 0; i < rect.height * rect.width; ++i) {
      expected.at(0, i) = sampleWithBorder(values, rect.y + i / rect.width, rect.x + i % rect.width, 0, Kind);
    }
    REQUIRE_VALUES(dst.read(), expected);
  }
}

}  // namespace

TEST_CASE("a user's source, sink and batch need only a few lines") {
  const Image<uchar> dst(2, 3);
  gridTransform(castPtr<float>(Ramp{2, 3}), Mirrored{2, 3, dst.view()}, Times{22.75F}, test::executor());
  CHECK_VALUES(dst.read(), {{46, 23, 0}, {255, 250, 228}});

  gridCopy(GrowingConstants{1, 3, 2}, splitRows(dst.view(), 2), test::executor());
  CHECK_VALUES(dst.read(), {{0, 0, 0}, {1, 1, 1}});
}

TEST_CASE("borders extend an image to any distance") {
  test::Random random(5);
  checkBorder<Border::constant>(random);
  checkBorder<Border::replicate>(random);
  checkBorder<Border::reflect>(random);
  checkBorder<Border::reflect101>(random);
  checkBorder<Border::wrap>(random);
}

TEST_CASE("borders follow OpenCV's patterns, and take the extremes of int") {
  const Ramp row{1, 4};
  const auto around = [](const auto& src) { return std::vector<int>{src(0, -3), src(0, -1), src(0, 4), src(0, 6)}; };
  CHECK(around(brdConstant(row)) == std::vector{0, 0, 0, 0});
  CHECK(around(brdReplicate(row)) == std::vector{0, 0, 3, 3});
  CHECK(around(brdReflect(row)) == std::vector{2, 0, 3, 1});
  CHECK(around(brdReflect101(row)) == std::vector{3, 1, 2, 0});
  CHECK(around(brdWrap(row)) == std::vector{1, 3, 0, 2});
  constexpr int least = std::numeric_limits<int>::min();
  CHECK(brdReflect(row)(0, least) == 0);
  CHECK(brdReflect101(row)(0, least) == 2);
  CHECK(brdReflect(Ramp{1, max_image_side})(0, max_image_side + 1) == max_image_side - 2);
}

TEST_CASE("a zip spreads its values over a functor, and shares a single image among a batch") {
  const auto run = EACH_RUNNER();
  test::Random random(6);
  for (int round = 0; round < 12; ++round) {
    const int rows = random.side(9);
    const int cols = random.side(70);
    const Values a = test::randomValues<uchar>(random, 3 * rows, cols);
    const Values b = test::randomValues<float>(random, rows, cols);
    const Image<uchar> first(a, random.layout(cols));
    const Image<float> second(b, random.layout(cols));
    const Image<float> dst(3 * rows, cols, random.layout(cols));
    const auto zipped = zipPtr(splitRows(first.view(), 3), second.view(), constantPtr(5, rows, cols));
    run([&](auto exec) { gridTransform(zipped, splitRows(dst.view(), 3), Blend{}, exec); });
    Values expected = a;
    for (std::size_t i = 0; i < a.data.size(); ++i) expected.data[i] = 2 * a.data[i] + 5 - b.data[i % b.data.size()];
    REQUIRE_VALUES(dst.read(), expected);
  }
}

TEST_CASE("a zip's tuples pass through a transpose to a functor on the store") {
  const Image<float> a(Values{{5, 7}});
  const Image<float> b(Values{{1, 2}});
  const Image<float> dst(2, 1);
  gridTranspose(zipPtr(a.view(), b.view()), onStore(dst.view(), Difference{}), test::executor());
  CHECK_VALUES(dst.read(), {{4}, {5}});
}

TEST_CASE("only castPtr rounds inside an expression") {
  const Image<float> src(Values{{0.75, 300}});
  const Image<float> dst(1, 2);
  gridCopy(src.view(), onStore(dst.view(), Times{2}), test::executor());
  CHECK_VALUES(dst.read(), {{1.5, 600}});
  gridCopy(castPtr<uchar>(src.view()), onStore(dst.view(), Times{2}), test::executor());
  CHECK_VALUES(dst.read(), {{2, 510}});
}

TEST_CASE("a mask on either side leaves the other positions as they are") {
  const bool onSource = GENERATE(false, true);
  test::Random random(7);
  for (int round = 0; round < 16; ++round) {
    const int rows = random.side(9);
    const int cols = random.side(70);
    const Values values = test::randomValues<short>(random, rows, cols);
    const Values flags = random.values(rows, cols, 1, 0, round % 2 == 0 ? 1 : 20);
    const Image<short> src(values, random.layout(cols));
    const Image<uchar> mask(flags, random.layout(cols));
    const Image<int> dst(Values(rows, cols, 1, 1e6), random.layout(cols));
    if (onSource) {
      gridCopy(maskPtr(src.view(), mask.view()), dst.view(), test::executor());
    } else {
      gridCopy(src.view(), maskPtr(dst.view(), mask.view()), test::executor());
    }
    Values expected = values;
    for (std::size_t i = 0; i < values.data.size(); ++i) expected.data[i] = flags.data[i] != 0 ? values.data[i] : 1e6;
    REQUIRE_VALUES(dst.read(), expected);
  }
}

TEST_CASE("a batch with stride 0 broadcasts, and a batch has sub-images") {
  const Image<int> src(Values{{1, 2}});
  const Image<int> dst(Values(4, 3));
  gridCopy(batchPtr(src.view(), 2, 0), splitRows(dst.view(), 2).roi({1, 1, 2, 1}), test::executor());
  CHECK_VALUES(dst.read(), {{0, 0, 0}, {0, 1, 2}, {0, 0, 0}, {0, 1, 2}});
}

TEST_CASE("adaptors refuse arguments that do not fit together") {
  const Image<uchar> image(4, 6);
  const auto view = image.view();
  CHECK_REFUSED("zipPtr: its arguments differ in size: 4x6 and 4x5", zipPtr(view, Ramp{4, 5}));
  CHECK_REFUSED("maskPtr: its arguments differ in count: 2 and 3", maskPtr(batchPtr(view, 2, 0), batchPtr(view, 3, 0)));
  CHECK_REFUSED("roi: rect {x 3, y 0, width 4, height 1} is not inside", view.roi({3, 0, 4, 1}));
  CHECK_REFUSED("null", gridCopy(PtrStepSz<uchar>(5, 7, nullptr, 8).roi({1, 1, 6, 4}), view, exec));
  CHECK_REFUSED("windowPtr: rect", windowPtr(view, {-1, 0, 2, 2}));
  CHECK_REFUSED("reaches past", windowPtr(brdWrap(view), {max_image_side, 0, max_image_side, 2}));
  CHECK_REFUSED("nothing to extend", windowPtr(brdWrap(view.roi({})), {0, 0, 2, 2}));
  CHECK_REFUSED("4 rows do not split into 3", splitRows(view, 3));
}

TEST_CASE("an owner pads its rows, moves, and stands in for a view") {
  using Owner = MatFor<test::Exec, uchar3>;
  Owner first(3, 5);
  CHECK(first.step() == 128);
  CHECK(Owner(3, 5, Padding::none).step() == 15);
  const uchar3* const data = first.data();
  Owner second = std::move(first);
  CHECK(PtrStepSz<const uchar3>(second).data == data);
  first = Owner();
  CHECK(first.rows == 0);

  const Image<uchar3> dst(1, 2);
  gridFill(second, int3{9, 9, 300}, test::executor());
  gridCopy(std::as_const(second).roi({3, 2, 2, 1}), dst.view(), test::executor());
  CHECK(dst.read().data == std::vector<double>{9, 9, 255, 9, 9, 255});
  CHECK_REFUSED("Mat: the image is -1x5", Owner(-1, 5));
  CHECK_REFUSED("overflow", Owner(max_image_side, max_image_side));
}
