#include <algorithm>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/grid/box_filter.hpp>
#include <gpuprim/grid/median.hpp>
#include <gpuprim/grid/morphology.hpp>
#include <gpuprim/grid/template_sums.hpp>
#include <numeric>

#include "support/borders.hpp"
#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

using Pick = double (*)(std::vector<double>&);

double least(std::vector<double>& all) {
  return std::accumulate(all.begin(), all.end(), not_a_number, [](double a, double b) { return std::fmin(a, b); });
}

double greatest(std::vector<double>& all) {
  return std::accumulate(all.begin(), all.end(), not_a_number, [](double a, double b) { return std::fmax(a, b); });
}

double middle(std::vector<double>& all) {
  const auto half = all.begin() + std::ssize(all) / 2;
  std::nth_element(all.begin(), half, all.end());
  return *half;
}

Values picked(const Values& image, const StructuringElement& element, Border border, Pick pick) {
  std::vector<Anchor> offsets;
  for (int i = 0; i < element.rows() * element.cols(); ++i) {
    const Anchor place{i / element.cols(), i % element.cols()};
    if (element.has(place.y, place.x)) offsets.push_back({place.y - element.anchor().y, place.x - element.anchor().x});
  }
  Values result = image;
  std::vector<double> under;
  for (int i = 0; i < std::ssize(result.data); ++i) {
    const int y = i / image.channels / image.cols;
    const int x = i / image.channels % image.cols;
    under.clear();
    for (const Anchor by : offsets)
      under.push_back(sampleWithBorder(image, y + by.y, x + by.x, i % image.channels, border));
    result.at(y, x, i % image.channels) = pick(under);
  }
  return result;
}

/// A row and then a column, which is quick.
Values pickedSeparably(const Values& image, const StructuringElement& rect, Border border, Pick pick) {
  const Values rows = picked(image, rectElement(1, rect.cols(), Anchor{0, rect.anchor().x}), border, pick);
  return picked(rows, rectElement(rect.rows(), 1, Anchor{rect.anchor().y, 0}), border, pick);
}

/// Noise on a slope, so that large windows differ too.
template <class T>
Values sloped(Random& random, int rows, int cols) {
  Values values = randomValues<T>(random, rows, cols);
  for (int i = 0; i < std::ssize(values.data); ++i) {
    double& value = values.data[static_cast<std::size_t>(i)];
    const int slope = i / values.channels % cols / 3 + i / values.channels / cols / 2;
    value = std::floor(value / 4) + slope;
  }
  return clampedTo<T>(values);
}

template <class In, class Out = In>
Values resultOf(const Values& values, Random& random, const auto& call) {
  const Image<In> src(values, random.layout(values.cols));
  const Image<Out> dst(values.rows, values.cols, random.layout(values.cols));
  Runner{random.between(0, 1) == 0}([&](const Exec& exec) { call(src.view(), dst.view(), exec); });
  return dst.read();
}

template <class T, Border Kind, bool Dilates = false>
Values morphed(const Values& values, const StructuringElement& element, Random& random) {
  return resultOf<T>(values, random, [&](auto src, auto dst, const Exec& exec) {
    if constexpr (Dilates) {
      gridDilate(withBorder<Kind>(src), dst, element, exec);
    } else {
      gridErode(withBorder<Kind>(src), dst, element, exec);
    }
  });
}

template <class T, class Out, Border Kind>
Values blurred(const Values& values, int rows, int cols, Random& random) {
  return resultOf<T, Out>(values, random, [&](auto src, auto dst, const Exec& exec) {
    gridBoxFilter(withBorder<Kind>(src), dst, rows, cols, exec);
  });
}

template <class T>
Values medianOf(const Values& values, int size, Random& random) {
  return resultOf<T>(values, random,
                     [&](auto src, auto dst, const Exec& exec) { gridMedian(brdReplicate(src), dst, size, exec); });
}

/// Around each length at which the method changes. The first images have several tiles.
void forEachSize(Random& random, const std::function<void(int, int, int, int)>& check) {
  check(15, 15, 35, 290);
  check(130, 2, 270, 5);
  check(3, 140, 3, 300);
  check(101, 101, 34, 20);
  check(300, 257, 9, 7);
  check(max_window_side, 1, 2, 3);
  for (const int side : {1, 2, 6, 7, 8, 14, 16, 17, 25, 47, 48, 128, 129}) {
    check(side, random.between(1, 20), random.side(40), random.side(24));
    check(random.between(1, 20), side, random.side(20), random.side(50));
  }
}

template <class T, Border Kind, bool Dilates>
void checkMorphology() {
  Random random(sizeof(T));
  const Pick pick = Dilates ? greatest : least;
  const auto image = [&](int rows, int cols) {
    Values values = sloped<T>(random, rows, cols);
    if (!std::integral<ChannelOf<T>>) values.at(rows / 2, cols / 2) = not_a_number;
    return values;
  };
  forEachSize(random, [&](int height, int width, int rows, int cols) {
    CAPTURE(sizeof(T), height, width, rows, cols);
    const auto rect = rectElement(height, width, Anchor{random.between(0, height - 1), random.between(0, width - 1)});
    const Values values = image(rows, cols);
    REQUIRE_VALUES(morphed<T, Kind, Dilates>(values, rect, random), pickedSeparably(values, rect, Kind, pick));
  });
  // Up to hundreds of rectangles, and several pieces.
  for (const auto [height, width, oneIn] :
       {std::array{2, 3, 2}, {15, 8, 2}, {6, 19, 2}, {40, 30, 2}, {140, 150, 400}}) {
    CAPTURE(sizeof(T), height, width);
    std::vector<uchar> mask{1};
    while (std::ssize(mask) < height * width) mask.push_back(random.between(1, oneIn) == 1 ? 255 : 0);
    const auto element = maskElement(PtrStepSz(height, width, mask.data()),
                                     Anchor{random.between(0, height - 1), random.between(0, width - 1)});
    const Values values = image(height < 20 ? 37 : 5, height == 2 ? 280 : 40);
    REQUIRE_VALUES(morphed<T, Kind, Dilates>(values, element, random), picked(values, element, Kind, pick));
  }
}

template <class T, class Out, Border Kind>
void checkBox() {
  Random random(sizeof(T));
  forEachSize(random, [&](int height, int width, int rows, int cols) {
    CAPTURE(sizeof(T), height, width, rows, cols);
    const Values values = randomValues<T>(random, rows, cols);
    const auto ones = [](int count) { return std::vector(static_cast<std::size_t>(count), 1.F); };
    Values means =
        correlateSeparably(values, rowKernel(ones(width), width / 2), columnKernel(ones(height), height / 2), Kind);
    constexpr bool rounds = std::integral<ChannelOf<Out>>;
    for (double& mean : means.data) mean = rounds ? std::rint(mean / (height * width)) : mean / (height * width);
    REQUIRE_VALUES(blurred<T, Out, Kind>(values, height, width, random), means, {0, rounds ? 0 : 1e-7});
  });
}

template <class T>
void checkMedian(std::initializer_list<int> sizes) {
  Random random(sizeof(T));
  for (const int size : sizes) {
    for (const bool large : {true, false}) {
      const int rows = !large ? random.side(6) : size == 9 ? 67 : size < 9 ? 19 : 5;
      const int cols = !large ? random.side(6) : size < 9 ? 135 : size == 9 ? 70 : 18;
      CAPTURE(sizeof(T), size, rows, cols);
      const Values values = randomValues<T>(random, rows, cols);
      REQUIRE_VALUES(medianOf<T>(values, size, random),
                     picked(values, rectElement(size, size), Border::replicate, middle));
    }
  }
}

}  // namespace

TEST_CASE("erosion and dilation take any rectangle, mask and anchor") {
  checkMorphology<uchar, Border::replicate, false>();
  checkMorphology<char3, Border::constant, true>();
  checkMorphology<float, Border::reflect101, true>();
}

TEST_CASE("a box filter gives the exact mean, rounded once") {
  checkBox<uchar, uchar, Border::reflect101>();
  checkBox<short2, short2, Border::wrap>();
  checkBox<float, float, Border::replicate>();
}

TEST_CASE("the largest box of bytes does not overflow") {
  Random random(1);
  const Values white(2, 3, 1, 255);
  CHECK_VALUES(blurred<uchar, uchar, Border::reflect101>(white, max_window_side, max_window_side, random), white);
}

TEST_CASE("a box of the largest floats, which mark missing data, does not overflow") {
  Random random(1);
  for (const int side : {2, 5, 31, 141}) {
    for (const double level : {double{std::numeric_limits<float>::lowest()}, 0x1p127, 0x1p-130}) {
      CAPTURE(side, level);
      const Values means = blurred<float, float, Border::replicate>(Values(3, 4, 1, level), side, side, random);
      CHECK(std::ranges::all_of(means.data, [&](double mean) { return std::abs(mean / level - 1) < 1e-6; }));
    }
  }
}

TEST_CASE("a huge or missing float leaves no trace outside its boxes") {
  Random random(1);
  for (const int side : {5, 31, 141}) {
    Values values(160, 170, 1, 0.25);
    values.at(1, 1) = 1e30;
    values.at(2, 2) = not_a_number;
    const Values means = blurred<float, float, Border::replicate>(values, side, side, random);
    const int clear = side / 2 + 3;
    CHECK(std::isnan(means.at(clear - 1, clear - 1)));
    CHECK_VALUES(means.crop(clear, 0, 160 - clear, 170), Values(160 - clear, 170, 1, 0.25));
    CHECK_VALUES(means.crop(0, clear, 160, 170 - clear), Values(160, 170 - clear, 1, 0.25));
  }
}

TEST_CASE("a median is exact at every size") {
  checkMedian<uchar3>({1, 3, 5, 7, 9, 15, 17, max_median_size<uchar3>});
  checkMedian<uchar4>({3, 5});
  checkMedian<float>({3, 7});
}

TEST_CASE("template sums are exact, with a template for each image") {
  Random random(1);
  for (const auto [height, width, rows, cols] :
       {std::array{1, 1, 33, 130}, {5, 7, 9, 140}, {33, 66, 9, 6}, {256, 256, 1, 2}}) {
    CAPTURE(height, width);
    const Values values = random.values(2 * rows, cols, 1, height < 256 ? 0 : 254, 255);
    const Values pattern = random.values(2 * height, width, 1, height < 256 ? 0 : 254, 255);
    const Image<uchar> templ(pattern, {1, 3});
    const Values sums = resultOf<uchar, uint3>(values, random, [&](auto src, auto dst, const Exec& exec) {
      gridTemplateSums(brdWrap(splitRows(src, 2)), splitRows(templ.view(), 2), splitRows(dst, 2), exec);
    });
    Values expected(2 * rows, cols, 3);
    for (int i = 0; i < 2 * rows * cols; ++i) {
      const int y = i / cols;
      for (int j = 0; j < height * width; ++j) {
        const double pixel = values.at(y / rows * rows + (y + j / width) % rows, (i + j % width) % cols);
        expected.at(y, i % cols, 0) += pixel * pattern.at(y / rows * height + j / width, j % width);
        expected.at(y, i % cols, 1) += pixel;
        expected.at(y, i % cols, 2) += pixel * pixel;
      }
    }
    REQUIRE_VALUES(sums, expected);
  }
  const Image<uchar> large(257, 256);
  const Image<uint3> dst(257, 256);
  const auto all = splitRows(large.view(), 1);
  CHECK_REFUSED("at most 65536", gridTemplateSums(brdWrap(all), all, splitRows(dst.view(), 1), exec));
}

TEST_CASE("an opening with an even element moves nothing") {
  Random random(1);
  Values square(20, 20);
  for (int i = 0; i < 64; ++i) square.at(5 + i / 8, 6 + i % 8) = 9;
  Values specked = square;
  specked.at(2, 17) = 9;
  const auto element = rectElement(4, 2);
  const Values eroded = morphed<uchar, Border::replicate>(specked, element, random);
  CHECK_VALUES(morphed<float, Border::reflect101, true>(eroded, element.reflected(), random), square);
}

#if defined(GPUPRIM_TEST_OPENCV)
TEST_CASE("elements, morphology, box filters and medians are OpenCV's") {
  Random random(1);
  for (int rows = 1; rows < 40; ++rows) {
    for (int cols = 1; cols < 40; ++cols) {
      for (const bool cross : {false, true}) {
        const auto element = cross ? crossElement(rows, cols, Anchor{rows - 1, cols / 3}) : ellipseElement(rows, cols);
        Values places(rows, cols);
        for (int i = 0; i < rows * cols; ++i) places.at(i / cols, i % cols) = element.has(i / cols, i % cols) ? 1 : 0;
        const Kernel kernel{places, element.anchor().y, element.anchor().x};
        REQUIRE_VALUES(places, opencv::structuringElement(cross, kernel));
        if ((rows * 39 + cols) % 220 != 0) continue;
        const Values values = sloped<uchar>(random, 33, 50);
        CHECK_VALUES(morphed<uchar, Border::replicate>(values, element, random),
                     opencv::morphology(values, 8, false, kernel, Border::replicate));
        CHECK_VALUES(morphed<float, Border::reflect101, true>(values, element, random),
                     opencv::morphology(values, 32, true, kernel, Border::reflect101));
      }
    }
  }
  const Values values = sloped<uchar>(random, 33, 50);
  CHECK_VALUES(blurred<uchar, uchar, Border::reflect101>(values, 8, 21, random), opencv::blur(values, 8, 8, 21), {1});
  const Values colors = sloped<uchar3>(random, 33, 50);
  for (const int size : {5, 15}) CHECK_VALUES(medianOf<uchar3>(colors, size, random), opencv::median(colors, 8, size));
}
#endif

TEST_CASE("a box filter hands on the depth of its source") {
  Random random(1);
  const auto addAlpha = [](auto src, auto dst, const Exec& exec) {
    gridBoxFilter(brdReplicate(src), onStore(dst, AddAlpha{}), 3, 5, exec);
  };
  Values expected(3, 4, 4, 200);
  for (int i = 0; i < 12; ++i) expected.at(i / 4, i % 4, 3) = 255;
  CHECK_VALUES(resultOf<uchar3, uchar4>(Values(3, 4, 3, 200), random, addAlpha), expected);
}

TEST_CASE("windows refuse a bad size, an empty element and overlap") {
  const Image<uchar> src(4, 4);
  const Image<uchar> dst(4, 4);
  const Image<uchar3> colors(4, 4);
  const Image<float> floats(4, 4);
  const auto edged = brdReplicate(src.view());
  const uchar zeros[4]{};
  CHECK_REFUSED("from 1 to 4096", gridBoxFilter(brdReflect101(src.view()), dst.view(), 0, 3, exec));
  CHECK_REFUSED("from 1 to 4096", ellipseElement(3, max_window_side + 1));
  CHECK_REFUSED("anchor cannot be", rectElement(3, 3, Anchor{3, 0}));
  CHECK_REFUSED("element is empty", maskElement(PtrStepSz(2, 2, zeros)));
  CHECK_REFUSED("must be odd", gridMedian(brdReplicate(colors.view()), colors.view(), 4, exec));
  CHECK_REFUSED("from 1 to 63", gridMedian(brdReplicate(colors.view()), colors.view(), 65, exec));
  CHECK_REFUSED("from 1 to 7", gridMedian(brdReplicate(floats.view()), floats.view(), 9, exec));
  CHECK_REFUSED("overlaps src", gridErode(edged, src.view(), crossElement(3, 3), exec));
  CHECK_VALUES(dst.read(), Values(4, 4, 1, 255));
}
