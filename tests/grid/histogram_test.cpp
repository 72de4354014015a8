#include <gpuprim/grid/histogram.hpp>
#include <gpuprim/ptr2d/mask.hpp>

#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// All numbers are such that this is exact.
Values histogramOf(const Values& image, const Values& mask, int bins, HistogramRange range) {
  Values counts(1, bins);
  for (std::size_t i = 0; i < image.data.size(); ++i) {
    const double value = image.data[i];
    if (mask.data[i] == 0 || value < range.low || value >= range.high) continue;
    counts.at(0, static_cast<int>((value - range.low) * bins / (range.high - range.low))) += 1;
  }
  return counts;
}

template <class T, class Policy>
void checkRandomHistograms(int low, int high) {
  Random random(sizeof(T));
  for (int round = 0; round < 12; ++round) {
    const int rows = random.side(60);
    const int cols = random.side(150);
    const int bins = round % 4 == 0 ? random.between(4000, 9000) : random.side(300);
    const HistogramRange range{1.0 * random.between(low, 0), 1.0 * random.between(1, high)};
    CAPTURE(round, rows, cols, bins, range.low, range.high);
    const Values values = randomValues<T>(random, 2 * rows, cols);
    const Values selected = random.values(rows, cols, 1, 0, 3);
    const Layout layout = random.layout(cols);
    const Image<T> src(values, layout);
    const Image<uchar> mask(selected, layout);
    const Image<int> counts(2, bins, random.layout(bins));
    Runner{round % 2 == 0}([&](auto exec) {
      gridHistogram<Policy>(maskPtr(splitRows(src.view(), 2), mask.view()), splitRows(counts.view(), 2), range, exec);
    });
    for (int i = 0; i < 2; ++i) {
      REQUIRE_VALUES(counts.read().crop(i, 0, 1, bins),
                     histogramOf(values.crop(i * rows, 0, rows, cols), selected, bins, range));
    }
  }
}

}  // namespace

TEST_CASE("masked histograms match the reference") {
  checkRandomHistograms<schar, CopyPolicy<32, 2>>(-140, 140);
  checkRandomHistograms<__half, CopyPolicy<96, 3>>(-20, 20);
}

TEST_CASE("a histogram of bytes, flat or not") {
  Random random(51);
  Values values = GENERATE(true, false) ? random.values(260, 517, 1, 0, 255) : Values(260, 517, 1, 200);
  for (int i = 0; i < 16; ++i) values.at(16 * i, 17 * i) = 7;
  const Image<uchar> src(values, {0, 11});
  const Image<int> counts(1, 256);
  gridHistogram(src.view(), counts.view(), {}, executor());
  CHECK_VALUES(counts.read(), histogramOf(values, Values(260, 517, 1, 1), 256, {}));
#if defined(GPUPRIM_TEST_OPENCV)
  gridHistogram(src.view(), counts.view().roi({0, 0, 8, 1}), {10, 222}, executor());
  CHECK_VALUES(counts.read().crop(0, 0, 1, 8), opencv::calcHist(values, 8, 8, 10, 222));
#endif
  gridHistogram(src.view().roi({0, 0, 0, 0}), counts.view(), {}, executor());
  CHECK_VALUES(counts.read(), Values(1, 256));
  CHECK_REFUSED("must be finite and not empty", gridHistogram(src.view(), counts.view(), {3, 3}, exec));
  CHECK_REFUSED("must be finite and not empty", gridHistogram(src.view(), counts.view(), {0, INFINITY}, exec));
}

TEST_CASE("each of many tiny images has its own histogram") {
  constexpr int count = 140;
  const Values values = Random(53).values(count * 5, 33, 1, 0, 255);
  const Image<uchar> src(values);
  const Image<int> counts(count, 32);
  gridHistogram(splitRows(src.view(), count), splitRows(counts.view(), count), {}, executor());
  const Values all = counts.read();
  for (int i = 0; i < count; ++i) {
    REQUIRE_VALUES(all.crop(i, 0, 1, 32), histogramOf(values.crop(5 * i, 0, 5, 33), Values(5, 33, 1, 1), 32, {}));
  }
}

TEST_CASE("shorts fill any number of bins, in slices or not") {
  Random random(52);
  Values values = random.values(260, 257, 1, 0, 65535);
  for (std::size_t i = 0; i < values.data.size(); i += 2) values.data[i] = 40000;
  const Image<ushort> src(values);
  const std::pair<int, HistogramRange> cases[] = {
      {65536, {0, 65536}}, {20000, {-3, 39997}}, {17000, {0.5, 34000.5}}, {64, {100, 16484}}, {1 << 18, {0, 65536}}};
  for (const auto& [bins, range] : cases) {
    const Image<int> counts(1, bins);
    gridHistogram(src.view(), counts.view(), range, executor());
    REQUIRE_VALUES(counts.read(), histogramOf(values, Values(260, 257, 1, 1), bins, range));
  }
}

TEST_CASE("a value on an edge is in the bin that starts there, and NaN is in none") {
  const Image<float> src(Values{{0, 49, 48.999, 97.999, 98, NAN, -HUGE_VAL, -1e-30}});
  const Image<int> counts(1, 2);
  gridHistogram(src.view(), counts.view(), {0, 98}, executor());
  CHECK_VALUES(counts.read(), {{2, 2}});
}

TEST_CASE("narrow counts saturate, and 32-bit ones that might overflow are refused") {
  const Image<uchar> narrow(1, 2);
  gridHistogram(constantPtr(uchar{200}, 20, 20), narrow.view(), {}, executor());
  CHECK_VALUES(narrow.read(), {{0, 255}});
  const Image<int> counts(1, 2);
  CHECK_REFUSED("needs counts of 64 bits", gridHistogram(constantPtr(uchar{0}, 50000, 50000), counts.view(), {}, exec));
}
