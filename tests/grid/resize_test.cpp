// gridResize and resizePtr against a float64 definition, OpenCV and each other.
#include <array>
#include <gpuprim/grid/resize.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <vector>

#include "support/image.hpp"
#include "support/opencv.hpp"
#include "support/resampling.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// Small tiles, so that small images have many.
using Small = ResizePolicy<32, 2>;

struct Shape {
  int fromRows;
  int fromCols;
  int rows;
  int cols;
};

template <class Tag>
constexpr Method method_of = std::same_as<Tag, Nearest>  ? Method::nearest
                             : std::same_as<Tag, Linear> ? Method::linear
                             : std::same_as<Tag, Cubic>  ? Method::cubic
                                                         : Method::area;

template <Pixel T, class Tag, class Policy = Small>
Values resizedAs(const Runner& run, const Values& values, int rows, int cols, Layout from = {}, Layout to = {}) {
  const Image<T> src(values, from);
  const Image<T> dst(rows, cols, to);
  run([&](const Exec& exec) { gridResize<Policy>(src.view(), dst.view(), Tag{}, exec); });
  return dst.read();
}

std::vector<Shape> shapesToTry(Random& random) {
  std::vector<Shape> shapes{{20, 1200, 10, 600}, {45, 1024, 16, 364}, {7, 300, 20, 1100}, {1, 1, 5, 70},
                            {2, 100000, 1, 3},   {100000, 2, 3, 2},   {40, 9, 3, 50},     {3, 900, 7, 13},
                            {700, 301, 2, 2},    {90, 33, 400, 70},   {9, 2000, 11, 510}};
  while (shapes.size() < 40) shapes.push_back({random.side(30), random.side(400), random.side(30), random.side(400)});
  return shapes;
}

template <Pixel T, class Tag, class Policy = Small>
void compareWithReference(const Runner& run) {
  Random random(1);
  for (const auto [fromRows, fromCols, rows, cols] : shapesToTry(random)) {
    const Values values = randomValues<T>(random, fromRows, fromCols);
    INFO(fromRows << "x" << fromCols << " to " << rows << "x" << cols);
    // The documented bound, and for doubles what the reference's own coordinates are off by.
    const bool inDouble = std::same_as<ChannelOf<ValueOf<ResizePtr<PtrStepSz<T>, Tag>>>, double>;
    const int taps = method_of<Tag> == Method::area ? fromRows / rows + fromCols / cols : 0;
    const double error = (inDouble ? 1e-10 : (taps + 16) * 0x1p-24) * values.largestMagnitude();
    const Layout from = random.layout(fromCols);
    REQUIRE_VALUES(resizedAs<T, Tag, Policy>(run, values, rows, cols, from, random.layout(cols)),
                   clampedTo<T>(resized(values, rows, cols, method_of<Tag>)), afterRoundingTo<T>(error));
  }
}

template <class Tag>
void compareWithLazyForm(const Runner& run) {
  Random random(2);
  for (const auto [fromRows, fromCols, rows, cols] : shapesToTry(random)) {
    const Image<float> src(random.values(fromRows, fromCols, 1, -9999, 9999, 7));
    const Image<float> lazy(rows, cols);
    run([&](const Exec& exec) {
      gridCopy<CopyPolicy<32, 1>>(resizePtr(src.view(), lazy.view().rows, lazy.view().cols, Tag{}), lazy.view(), exec);
    });
    REQUIRE_VALUES(resizedAs<float, Tag>(run, src.read(), rows, cols), lazy.read());
  }
}

/// Rounds to nearest even; a double is precise enough to tell a tie.
Values roundedBoxMeans(const Values& image, int height, int width) {
  Values means(image.rows / height, image.cols / width, image.channels);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      for (int c = 0; c < image.channels; ++c) means.at(y / height, x / width, c) += image.at(y, x, c);
    }
  }
  for (double& mean : means.data) mean = std::rint(mean / (height * width));
  return means;
}

struct Twice {
  GPUPRIM_HD float operator()(float value) const { return 2 * value; }
};

struct ColumnIndex {
  GPUPRIM_HD int operator()(int /*item*/, int /*y*/, int x) const { return x; }
};

}  // namespace

TEST_CASE("Resizing matches its definition", "[resize]") {
  const Runner run = EACH_RUNNER();
  compareWithReference<uchar3, Nearest>(run);
  compareWithReference<uchar3, Linear, DefaultResizePolicy>(run);
  compareWithReference<uchar3, Area>(run);
  compareWithReference<uchar, Cubic>(run);
  compareWithReference<float, Linear>(run);
  compareWithReference<float, Cubic>(run);
  compareWithReference<float, Area>(run);
  compareWithReference<ushort, Area>(run);
  compareWithReference<Vec<__half, 4>, Linear, ResizePolicy<7, 1>>(run);
  compareWithReference<int, Area, ResizePolicy<50, 1>>(run);
}

TEST_CASE("gridResize gives the bits of resizePtr", "[resize]") {
  const Runner run = EACH_RUNNER();
  compareWithLazyForm<Linear>(run);
  compareWithLazyForm<Cubic>(run);
  compareWithLazyForm<Area>(run);
}

#if defined(GPUPRIM_TEST_OPENCV)
TEST_CASE("Resizing agrees with OpenCV", "[resize]") {
  const Runner run{false};
  Random random(3);
  for (const Shape shape : {Shape{45, 96, 16, 35}, Shape{24, 64, 12, 32}, Shape{21, 35, 50, 81}, Shape{31, 9, 8, 40},
                            Shape{5, 97, 16, 20}, Shape{1, 1, 3, 4}, Shape{27, 33, 9, 11}}) {
    CAPTURE(shape.fromRows, shape.fromCols, shape.rows, shape.cols);
    const auto compare = [&]<Pixel T, class Tag>(T, Tag, const char* method, double tolerance) {
      CAPTURE(method, sizeof(T));
      const Values values = random.values(shape.fromRows, shape.fromCols, channel_count<T>, 0, 255);
      CHECK_VALUES(resizedAs<T, Tag>(run, values, shape.rows, shape.cols),
                   opencv::resize(values, 8 * sizeof(ChannelOf<T>), shape.rows, shape.cols, method),
                   Tolerance{tolerance});
    };
    // Halving puts every centre on an edge, where the versions of OpenCV differ.
    if (shape.fromCols != 2 * shape.cols) compare(uchar3{}, Nearest{}, "NEAREST_EXACT", 0);
    compare(float{}, NearestFloor{}, "NEAREST", 0);
    compare(uchar3{}, Linear{}, "LINEAR", 1);
    compare(uchar{}, Cubic{}, "CUBIC", 1);
    compare(float{}, Linear{}, "LINEAR", 255e-5);
    compare(float{}, Cubic{}, "CUBIC", 255e-5);
    // If one axis grows, OpenCV does not average along the other.
    if ((shape.rows > shape.fromRows) != (shape.cols > shape.fromCols)) continue;
    compare(uchar3{}, Area{}, "AREA", 1);
    compare(float{}, Area{}, "AREA", 255e-5);
  }
}

TEST_CASE("Resizing by factors agrees with OpenCV", "[resize]") {
  Random random(3);
  for (int round = 0; round < 40; ++round) {
    const double most = round % 2 == 0 ? 1 : 3;
    const ResizeFactors factors = round < 12 ? ResizeFactors{1.0 / (2 + round % 3)}
                                  : round == 12
                                      ? ResizeFactors{1.004}  // which changes no side
                                      : ResizeFactors{random.real(most / 3, most), random.real(most / 3, most)};
    const Values values = random.values(random.between(3, 20), random.between(3, 99), 1, 0, 255);
    CAPTURE(values.rows, values.cols, factors.x, factors.y);
    const Image<float> src(values);
    const auto compare = [&](auto tag, const char* method) {
      CAPTURE(method);
      const Values expected = opencv::resizeBy(values, 32, factors.x, factors.y, method);
      const Image<float> dst(expected.rows, expected.cols);
      gridResize<Small>(src.view(), dst.view(), factors, tag, executor());
      // OpenCV leaves out a pixel of which less than a thousandth is covered.
      CHECK_VALUES(dst.read(), expected, {std::same_as<decltype(tag), Area> ? 255e-3 : 255e-5});
    };
    compare(NearestFloor{}, "NEAREST");
    compare(Cubic{}, "CUBIC");
    compare(Area{}, "AREA");
  }
}
#endif

TEST_CASE("Area by a whole ratio is the rounded mean", "[resize]") {
  const Runner run = EACH_RUNNER();
  Random random(4);
  for (const auto [height, width] : {std::array{2, 2}, {2, 3}, {4, 4}, {7, 2}, {1, 10}, {15, 17}, {3, 41}, {34, 31}}) {
    const Values bytes = randomValues<uchar3>(random, 5 * height, 40 * width);
    const Values words = randomValues<ushort>(random, 5 * height, 40 * width);
    CHECK_VALUES(resizedAs<uchar3, Area>(run, bytes, 5, 40), roundedBoxMeans(bytes, height, width));
    CHECK_VALUES(resizedAs<ushort, Area>(run, words, 5, 40), roundedBoxMeans(words, height, width));
  }
  CHECK_VALUES(resizedAs<uchar3, Area>(run, Values(300, 300, 3, 255), 1, 1), Values(1, 1, 3, 255));
  // The mean is 60000.5004, which a float cannot tell from a tie.
  Values nearTie(1, 1201, 1, 60000);
  nearTie.at(0, 0) += 601;
  CHECK_VALUES(resizedAs<ushort, Area>(run, nearTie, 1, 1), Values{{60001}});
}

TEST_CASE("Area to a few pixels spreads each box of a batch over many blocks, in scratch memory", "[resize]") {
  const Runner run = EACH_RUNNER();
  const Values values = Random(9).values(2 * 240, 600, 3, 0, 255);
  const Image<uchar3> src(values);
  const Image<uchar3> dst(2, 2);
  const auto shrink = [&](auto exec) { gridResize(splitRows(src.view(), 2), splitRows(dst.view(), 2), Area{}, exec); };
  run(shrink);
  CHECK_VALUES(dst.read(), roundedBoxMeans(values, 240, 300));
  CHECK(scratchBytes(shrink) >= 2 * 600 * sizeof(double3));

  const Image<uchar3> thumbnail(24, 30);
  CHECK(scratchBytes([&](auto exec) { gridResize(src.view(), thumbnail.view(), Area{}, exec); }) == 0);
}

TEST_CASE("Area averages along an axis that shrinks, whatever the other does", "[resize]") {
  const Runner run{false};
  CHECK_VALUES(resizedAs<uchar3, Area>(run, Values(1, 3, 3, 20), 2, 1), Values(2, 1, 3, 20));
  CHECK_VALUES(resizedAs<float, Area>(run, Values{{10, 20, 30}}, 2, 1), Values{{20}, {20}});
  Values stripes(32, 1024, 3);
  for (std::size_t i = 0; i < stripes.data.size(); ++i) stripes.data[i] = i / 3 % 8 == 1 ? 255 : 0;
  CHECK_VALUES(resizedAs<uchar3, Area>(run, stripes, 33, 128), Values(33, 128, 3, 32));
}

TEST_CASE("Resizing has pixel centres at halves", "[resize]") {
  const Runner run = EACH_RUNNER();
  CHECK_VALUES(resizedAs<float, Linear>(run, Values{{0, 100}}, 1, 4), Values{{0, 25, 75, 100}});
  CHECK_VALUES(resizedAs<float, NearestFloor>(run, Values{{0, 1, 2, 3}}, 1, 2), Values{{0, 2}});
}

TEST_CASE("Resizing to the same size is a copy, and spreads no NaN", "[resize]") {
  const Runner run = EACH_RUNNER();
  Values values = Random(5).values(5, 9, 1, -99, 99, 8);
  values.at(2, 3) = std::nan("");
  values.at(4, 0) = HUGE_VAL;
  values.at(0, 8) = -0.0;
  for (const Values& copy : {resizedAs<float, Linear>(run, values, 5, 9), resizedAs<float, Cubic>(run, values, 5, 9),
                             resizedAs<float, Area>(run, values, 5, 9)}) {
    CHECK_VALUES(copy, values);
    CHECK(std::signbit(copy.at(0, 8)));
  }
}

TEST_CASE("Coordinates are exact in the largest images", "[resize]") {
  constexpr int from = max_image_side - 3;
  const auto columns = functionPtr(ColumnIndex{}, 1, from);
  Random random(6);
  for (const int cols : {3, 1000003, 1300000001, from - 1}) {
    for (int trial = 0; trial < 200; ++trial) {
      const int x = trial == 0 ? cols - 1 : random.between(0, cols - 1);
      const std::int64_t doubled = (2 * std::int64_t{x} + 1) * from;
      REQUIRE(resizePtr(columns, 1, cols, Nearest{})(0, x) == doubled / cols / 2);
      REQUIRE(std::abs(resizePtr(columns, 1, cols, Linear{})(0, x) - (static_cast<double>(doubled) / cols - 1) / 2) <
              1e-5);
    }
  }
}

TEST_CASE("A batch is resized between fused functors, with one rounding", "[resize]") {
  const Runner run = EACH_RUNNER();
  const int count = GENERATE(3, 65536);
  const Values values = Random(7).values(2 * count, 8, 1, 0, 60);
  const Image<uchar> src(values);
  const Image<uchar> dst(count, 4);
  run([&](const Exec& exec) {
    gridResize<ResizePolicy<4, 1>>(transformPtr(splitRows(src.view(), count), Twice{}),
                                   onStore(splitRows(dst.view(), count), Twice{}), Linear{}, exec);
  });
  Values sums = resized(values, count, 4, Method::linear);
  for (double& sum : sums.data) sum *= 4;
  CHECK_VALUES(dst.read(), sums);
}

TEST_CASE("Resizing treats byte views at any offset, and packed odd rows, as aligned ones", "[resize]") {
  const Values values = Random(6).values(8, 17, 1, 0, 255);
  const auto enlarged = [&](Layout from, Layout to) { return resizedAs<uchar, Cubic>({}, values, 11, 19, from, to); };
  const Values aligned = enlarged({0, 15}, {0, 13});
  for (int offsets = 0; offsets < 16; ++offsets) CHECK_VALUES(enlarged({offsets % 4}, {offsets / 4}), aligned);
}

TEST_CASE("Resizing checks its arguments", "[resize]") {
  const Image<float> image(Values(8, 8));
  const auto parent = image.view();
  const auto top = parent.roi({0, 0, 8, 4});
  const auto none = parent.roi({0, 0, 0, 4});
  CHECK_REFUSED("overlaps src", gridResize<Small>(top, top, Linear{}, exec));
  CHECK_REFUSED("overlaps src", gridResize<Small>(top, parent.roi({0, 1, 8, 4}), Linear{}, exec));
  CHECK_REFUSED("overlaps src", gridResize<Small>(top, parent.roi({0, 3, 4, 2}), Linear{}, exec));
  CHECK_REFUSED("overlaps src", gridCopy<CopyPolicy<32, 1>>(resizePtr(top, 4, 8, Cubic{}), top, exec));
  CHECK_REFUSED("accepted", gridResize<Small>(top, parent.roi({0, 4, 4, 2}), Linear{}, exec));
  CHECK_REFUSED("accepted", gridResize<Small>(top, none, Linear{}, exec));
  CHECK_REFUSED("accepted", gridResize<Small>(none, none, Linear{}, exec));
  CHECK_REFUSED("gridResize: src is 4x0", gridResize<Small>(none, top, Linear{}, exec));
  CHECK_REFUSED("resizePtr: src is 4x0", resizePtr(none, 1, 1, Area{}));
  CHECK_REFUSED("but the result is 2x4", gridResize<Small>(top, none, {0.5}, Linear{}, exec));
  CHECK_REFUSED("must round to a length", resizePtr(top, {0.5, 0.1}, Linear{}));
  CHECK_REFUSED("must round to a length", resizePtr(top, {NAN}, Linear{}));
  CHECK_REFUSED("the result", resizePtr(top, -1, 1, Area{}));
}
