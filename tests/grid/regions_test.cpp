// Labels, their statistics, distances and edges.
#include <algorithm>
#include <gpuprim/grid/canny.hpp>
#include <gpuprim/grid/distance.hpp>
#include <gpuprim/grid/label.hpp>
#include <gpuprim/grid/regions.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <gpuprim/ptr2d/mask.hpp>

#include "support/image.hpp"
#include "support/masks.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// Calls `check(mask, runner)` for each pattern at a random size, as a row and as a column.
void forEachMask(Random& random, int mostRows, int mostCols, const std::function<void(const Values&, Runner)>& check) {
  for (const Pattern pattern : all_patterns) {
    const std::pair large{random.between(mostRows / 2, mostRows), random.between(mostCols / 2, mostCols)};
    for (const auto& [rows, cols] : {large, {random.side(40), random.side(70)}, {1, 300}, {300, 1}}) {
      CAPTURE(pattern, rows, cols);
      check(maskOf(pattern, rows, cols, random), {random.between(0, 1) == 0});
    }
  }
}

template <class Policy = DefaultLabelPolicy>
void checkLabels(const Values& values, Connectivity connectivity, Random& random, Runner runner) {
  CAPTURE(connectivity);
  const Image<uchar> mask(values, random.layout(values.cols));
  const Image<int> labels(values.rows, values.cols, random.layout(values.cols));
  const Image<int> count(1, 1);
  runner([&](auto exec) { gridLabel<Policy>(mask.view(), labels.view(), count.view(), connectivity, exec); });
  const Values expected = labelsOf(values, connectivity == Connectivity::eight);
  REQUIRE_VALUES(labels.read(), expected);
  REQUIRE_VALUES(count.read(), {{expected.largestMagnitude()}});
}

void checkDistances(const Values& values, Random& random, Runner runner) {
  const Image<uchar> mask(values, random.layout(values.cols));
  const Image<float> distances(values.rows, values.cols, random.layout(values.cols));
  const Image<int2> nearest(values.rows, values.cols);
  const PtrStepSz points(values.rows, values.cols, reinterpret_cast<Point*>(nearest.view().data), nearest.view().step);
  runner([&](auto exec) { gridDistanceTransform(mask.view(), distances.view(), points, exec); });
  const Values zeros = nearestZerosOf(values);
  Values expected(values.rows, values.cols, 1, HUGE_VAL);
  for (int y = 0; y < values.rows && zeros.at(0, 0) >= 0; ++y) {
    for (int x = 0; x < values.cols; ++x) expected.at(y, x) = std::hypot(zeros.at(y, x, 0) - x, zeros.at(y, x, 1) - y);
  }
  REQUIRE_VALUES(nearest.read(), zeros);
  REQUIRE_VALUES(distances.read(), expected, {0, 0x1p-23});
}

/// Writes each Region as a row of a table.
struct RegionTable {
  using value_type = Region;

  int rows;
  int cols;
  PtrStepSz<double> table;

  GPUPRIM_HD void store(int /*y*/, int x, const Region& region) const {
    const auto [area, box, centroidX, centroidY] = region;
    const double row[] = {1.0 * area,       1.0 * box.x, 1.0 * box.y, 1.0 * box.width,
                          1.0 * box.height, centroidX,   centroidY};
    for (int i = 0; i < table.cols; ++i) table(x, i) = row[i];
  }
};

Values statsOf(const Values& labels, int capacity, Runner runner = {}) {
  const Image<int> src(labels);
  const Image<double> table(capacity, 7);
  runner([&](auto exec) { gridRegionStats(src.view(), RegionTable{1, capacity, table.view()}, exec); });
  return table.read();
}

template <Scalar T, class Reducer>
Values reducedBy(const Values& labels, const Values& values, int capacity, Runner runner = {}) {
  const Image<int> regions(labels);
  const Image<T> src(values);
  const Image<double> results(1, capacity);
  runner([&](auto exec) { gridReduceRegions(regions.view(), src.view(), results.view(), Reducer{}, exec); });
  return results.read();
}

Values edgesOf(const Values& values, double low, double high, GradientNorm norm, Layout layout = {},
               Runner runner = {}) {
  const Image<uchar> gray(values, layout);
  const Image<uchar> edges(Values(values.rows, values.cols, 1, 7), layout);
  runner([&](auto exec) { gridCanny(gray.view(), edges.view(), low, high, norm, exec); });
  return edges.read();
}

}  // namespace

TEST_CASE("labels are numbered by their first pixels, however their regions wind") {
  Random random(174);
  forEachMask(random, 100, 600, [&](const Values& mask, Runner runner) {
    checkLabels(mask, Connectivity::four, random, runner);
    checkLabels(mask, Connectivity::eight, random, runner);
    checkLabels<LabelPolicy<64, 16>>(mask, runner.secondMode ? Connectivity::four : Connectivity::eight, random,
                                     runner);
  });
  checkLabels(Values(0, 5), Connectivity::eight, random, {});
  checkLabels(Values(5, 0), Connectivity::eight, random, {});
}

TEST_CASE("labels of regions that cross a thousand tiles", "[large]") {
  Random random(175);
  for (const Pattern pattern : {Pattern::spiral, Pattern::near8Way}) {
    checkLabels<LabelPolicy<64, 16>>(maskOf(pattern, 1001, 1203, random), Connectivity::eight, random, {true});
  }
}

TEST_CASE("more pixels than a label can number are refused") {
  const Image<int> count(1, 1);
  // A query touches no memory, and none lies this high.
  void* const nowhere = reinterpret_cast<void*>(std::uintptr_t{1} << 56);  // NOLINT(performance-no-int-to-ptr)
  const auto label = [&]<class Label>(Label /*type*/, int side) {
    const PtrStepSz labels(side, side, static_cast<Label*>(nowhere));
    std::size_t bytes = 0;
    gridLabel(constantPtr(true, side, side), labels, count.view(), Connectivity::four, ScratchQuery{&bytes});
  };
  CHECK_REFUSED("at most 2147483647 pixels", label(0, 46341));
  CHECK_REFUSED("more pixels than the type of dst can number", label(ushort{}, 256));
  const Image<uchar> bytes(16, 16);
  CHECK_REFUSED("the type of dst", detail::checkHoldsNumbers<decltype(maskPtr(bytes.view(), bytes.view()))>(
                                       "gridLabel", "dst", {16, 16, 1}));
}

TEST_CASE("scratch grows no faster than the image, whatever its shape") {
  const auto bytesPerPixel = [](int rows, int cols) {
    const auto mask = constantPtr(uchar{}, rows, cols);
    const auto sink = functionPtr([](int, int, int, auto) {}, rows, cols);
    const auto count = functionPtr([](int, int, int, auto) {}, 1, 1);
    const std::size_t bytes = scratchBytes([&](auto exec) {
      gridLabel(mask, sink, count, Connectivity::eight, exec);
      gridCanny(mask, sink, 1, 2, exec);
      gridDistanceTransform(mask, sink, exec);
    });
    return static_cast<double>(bytes) / rows / cols;
  };
  CHECK(bytesPerPixel(6831, 12143) < 2.5);
  CHECK(bytesPerPixel(1, 83'000'000) < 17);
  CHECK(bytesPerPixel(83'000'000, 1) < 17);
}

TEST_CASE("regions are measured up to the capacity, and a label with no pixels is empty") {
  const Values labels{{1, 1, 0, 4}, {-2, 1, 3, 3}};
  CHECK_VALUES(statsOf(labels, 3),
               {{3, 0, 0, 2, 2, 2.0 / 3, 1.0 / 3}, {0, 0, 0, 0, 0, NAN, NAN}, {2, 2, 1, 2, 1, 2.5, 1}});
  const Values values{{5, NAN, 100, 100}, {100, -2, -HUGE_VAL, 1}};
  CHECK_VALUES(reducedBy<float, Sum>(labels, values, 3), {{NAN, 0, -HUGE_VAL}});
  CHECK_VALUES(reducedBy<float, Max>(labels, values, 3), {{5, NAN, 1}});
  CHECK_VALUES(reducedBy<float, Sum>({{1, 1, 1, 2, 2}}, {{0x1p127, 0x1p-149, -0x1p127, 0x1p127, 0x1p127}}, 2),
               {{0x1p-149, 0x1p128}});
}

TEST_CASE("statistics of many regions match the references") {
  Random random(176);
  const Runner runner = EACH_RUNNER();
  const Values mask = maskOf(Pattern::near4Way, 150, 141, random);
  const Values labels = labelsOf(mask, false);
  const auto count = static_cast<int>(labels.largestMagnitude());
  const Values values = randomValues<int>(random, mask.rows, mask.cols);
  const Values reals = randomValues<float>(random, mask.rows, mask.cols);
  Values sums(1, count);
  Values realSums(1, count);
  Values least(1, count, 1, HUGE_VAL);
  for (std::size_t i = 0; i < labels.data.size(); ++i) {
    const auto label = static_cast<int>(labels.data[i]);
    if (label == 0) continue;
    sums.at(0, label - 1) += values.data[i];
    realSums.at(0, label - 1) += reals.data[i];
    least.at(0, label - 1) = std::min(least.at(0, label - 1), values.data[i]);
  }
  CHECK_VALUES(reducedBy<int, Sum>(labels, values, count, runner), sums);
  CHECK_VALUES(reducedBy<float, Sum>(labels, reals, count, runner), realSums);
  CHECK_VALUES(reducedBy<int, Min>(labels, values, count, runner), least);
#if defined(GPUPRIM_TEST_OPENCV)
  CHECK_VALUES(statsOf(labels, count, runner), opencv::regionStats(mask), {1e-9});
#endif
}

TEST_CASE("distances are exact, and lead to the first of the nearest zeros") {
  Random random(177);
  forEachMask(random, 80, 200, [&](const Values& mask, Runner runner) { checkDistances(mask, random, runner); });
  // Zeros on a slope, and rows that are longer than a block, and than shared memory.
  for (const auto& [rows, cols] : {std::pair{70, 300}, {5, 5000}, {2, 40'000}, {50'000, 1}}) {
    CAPTURE(rows, cols);
    Values mask(rows, cols, 1, 1);
    for (int i = 0; i < 9; ++i) mask.at(i * rows / 200 + i % 2, random.between(0, cols - 1)) = 0;
    checkDistances(mask, random, {rows == 5});
  }
}

TEST_CASE("an edge is followed from one strong pixel to its end") {
  // A faint band that winds through the image, with one bright spot at its start.
  Random random(178);
  const Values path = maskOf(Pattern::snake, 15, 70, random);
  Values gray(8 * path.rows + 16, 8 * path.cols + 16);
  for (int y = 8; y < gray.rows - 8; ++y) {
    for (int x = 8; x < gray.cols - 8; ++x) gray.at(y, x) = 20 * path.at(y / 8 - 1, x / 8 - 1);
  }
  CHECK_VALUES(edgesOf(gray, 30, 150, GradientNorm::l1), Values(gray.rows, gray.cols));
  const Values outline = edgesOf(gray, 30, 30, GradientNorm::l1);
  CHECK(outline.crop(gray.rows - 12, 0, 12, gray.cols).largestMagnitude() == 255);
  gray.at(8, 20) = 80;
  const Values edges = edgesOf(gray, 30, 150, GradientNorm::l1, {}, EACH_RUNNER());
  CHECK_VALUES(edges.crop(12, 0, gray.rows - 12, gray.cols), outline.crop(12, 0, gray.rows - 12, gray.cols));
  CHECK_REFUSED("the thresholds are", edgesOf(gray, NAN, 1, GradientNorm::l1));
}

TEST_CASE("edges match the references, for both norms") {
  Random random(179);
  forEachMask(random, 80, 330, [&](const Values& mask, Runner runner) {
    // Few levels make many ties between neighbours.
    const int noise = random.between(0, 1) == 0 ? 2 : 255;
    Values gray = random.values(mask.rows, mask.cols, 1, 0, noise);
    for (std::size_t i = 0; i < gray.data.size(); ++i) gray.data[i] += (255 - noise) * mask.data[i];
    const double low = random.real(-1, 2 * noise);
    const double high = random.real(0, 4 * noise);
    CAPTURE(noise, low, high);
    const bool l2 = random.between(0, 1) == 0;
    const Values edges =
        edgesOf(gray, low, high, l2 ? GradientNorm::l2 : GradientNorm::l1, random.layout(mask.cols), runner);
#if defined(GPUPRIM_TEST_OPENCV)
    REQUIRE_VALUES(edges, opencv::canny(gray, low, high, l2));
#endif
    REQUIRE_VALUES(edges, cannyOf(gray, low, high, l2));
  });
}

#if defined(GPUPRIM_TEST_OPENCV)
TEST_CASE("distances and edges equal OpenCV's by default") {
  Random random(180);
  const Values values = maskOf(Pattern::pinholes, 200, 333, random);
  const Image<uchar> mask(values);
  const Image<float> result(values.rows, values.cols);
  gridDistanceTransform(mask.view(), result.view(), executor());
  CHECK_VALUES(result.read(), opencv::distanceTransform(values), {0, 0x1p-22});
  const Image<uchar> edges(values.rows, values.cols);
  gridCanny(mask.view(), edges.view(), 1, 1.9, executor());
  CHECK_VALUES(edges.read(), opencv::canny(values, 1, 1.9, false));
}
#endif
