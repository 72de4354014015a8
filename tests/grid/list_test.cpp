#include <algorithm>
#include <gpuprim/grid/largest.hpp>
#include <gpuprim/grid/list.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/counted.hpp>
#include <gpuprim/ptr2d/crops.hpp>
#include <gpuprim/ptr2d/resize.hpp>

#include "support/image.hpp"
#include "support/masks.hpp"

using namespace gpuprim;
using namespace test;

namespace {

struct Flatten {
  GPUPRIM_HD int2 operator()(Point point) const { return {point.x, point.y}; }

  template <Scalar T>
  GPUPRIM_HD double3 operator()(Extremum<T> found) const {
    return {saturate_cast<double>(found.value), 1.0 * found.y, 1.0 * found.x};
  }
};

struct BoxAround {
  GPUPRIM_HD CropBox operator()(Point point) const {
    return {static_cast<float>(point.x) + 0.5F, static_cast<float>(point.y) + 0.5F, 3, 1};
  }
};

/// Two kernels may round one expression differently, as only one of them fuses a multiplication with an addition.
struct LargerInPackets {
  static constexpr float single = 1 - 0x1p-24F;
  int rows;
  int cols;

  GPUPRIM_HD float operator()(int /*y*/, int /*x*/) const { return single; }

  template <int N>
  GPUPRIM_HD Packet<float, N> loadPacket(int /*y*/, int /*x*/) const {
    Packet<float, N> ones;
    for (int i = 0; i < N; ++i) ones.set(i, 1);
    return ones;
  }
};

constexpr double untouched = -7;

void checkPoints(const Values& upper, const Values& lower, int capacity, Random& random, Runner runner) {
  const Values both = stacked(upper, lower);
  const Image<uchar> mask(both, random.layout(upper.cols));
  Values expected(2, capacity, 2, untouched);
  const Image<int2> points(expected);
  const Image<int> counts(2, 1);
  runner([&](auto exec) {
    gridFindNonZero(splitRows(mask.view(), 2), onStore(splitRows(points.view(), 2), Flatten{}), counts.view(), exec);
  });
  Values found(2, 1);
  for (int y = 0; y < both.rows; ++y) {
    for (int x = 0; x < both.cols; ++x) {
      if (both.at(y, x) == 0) continue;
      const auto rank = static_cast<int>(found.at(y / upper.rows, 0)++);
      if (rank >= capacity) continue;
      expected.at(y / upper.rows, rank, 0) = x;
      expected.at(y / upper.rows, rank, 1) = y % upper.rows;
    }
  }
  REQUIRE_VALUES(counts.read(), found);
  REQUIRE_VALUES(points.read(), expected);
}

template <Scalar T, class Policy = DefaultCopyPolicy>
void checkLargest(const Values& values, const Values& selected, int wanted, Random& random, Runner runner) {
  std::vector<int> order;
  for (int i = 0; i < values.rows * values.cols; ++i) {
    if (selected.at(0, i) != 0 && !std::isnan(values.at(0, i))) order.push_back(i);
  }
  std::ranges::stable_sort(order, [&](int a, int b) { return values.at(0, a) > values.at(0, b); });
  Values expected(1, wanted, 3, untouched);
  const Layout layout = random.layout(values.cols);
  const Image<T> src(values, layout);
  const Image<uchar> mask(selected, layout);
  const Image<double3> list(expected);
  const Image<int> count(1, 1);
  runner([&](auto exec) {
    gridFindLargest<Policy>(maskPtr(src.view(), mask.view()), onStore(list.view(), Flatten{}), count.view(), exec);
  });
  for (int i = 0; i < std::min(wanted, static_cast<int>(order.size())); ++i) {
    const auto [y, x] = std::div(order[static_cast<std::size_t>(i)], values.cols);
    expected.at(0, i, 0) = values.at(y, x);
    expected.at(0, i, 1) = y;
    expected.at(0, i, 2) = x;
  }
  REQUIRE_VALUES(count.read(), {{static_cast<double>(order.size())}});
  REQUIRE_VALUES(list.read(), expected);
}

}  // namespace

TEST_CASE("points are listed in raster order, and counted past the capacity") {
  Random random(170);
  for (const Pattern pattern : all_patterns) {
    for (const auto& [rows, cols] : {std::pair{random.side(150), random.side(300)}, {1, 700}, {700, 1}}) {
      CAPTURE(pattern, rows, cols);
      Values bytes = maskOf(Pattern::near4Way, rows, cols, random);
      for (double& value : bytes.data) value *= 1 << random.between(0, 7);
      checkPoints(maskOf(pattern, rows, cols, random), bytes, random.between(0, rows * cols), random, {rows % 2 == 0});
    }
  }
}

TEST_CASE("a list of more words than 1,024 blocks take in one round", "[large]") {
  Random random(171);
  checkPoints(maskOf(Pattern::dust, 530'000, 1, random), Values(530'000, 1, 1, 1), 9000, random, {true});
}

TEST_CASE("compacting keeps the selected values, zeros too") {
  const Image<float> values(Values{{1, 0, 3}, {4, 5.5, -6}});
  const Image<uchar> mask(Values{{0, 1, 0}, {0, 9, 1}});
  const Image<float> list(Values(1, 4, 1, untouched));
  const Image<int> count(1, 1);
  gridCompact(maskPtr(values.view(), mask.view()), list.view(), count.view(), executor());
  CHECK_VALUES(list.read(), {{0, 5.5, -6, untouched}});
  CHECK_VALUES(count.read(), {{3}});

  const auto masked = maskPtr(values.view(), mask.view());
  const auto nothing = maskPtr(values.view().roi({}), mask.view().roi({}));
  gridCompact(nothing, list.view(), count.view(), executor());
  CHECK_VALUES(count.read(), {{0}});
  const Image<int> pair(1, 2);
  CHECK_REFUSED("count is 1x2", gridCompact(masked, list.view(), pair.view(), exec));
  CHECK_REFUSED("but the result is 1x3", gridCompact(masked, values.view(), count.view(), exec));
  CHECK_REFUSED("overlaps",
                gridCompact(masked, list.view(), PtrStepSz(1, 1, reinterpret_cast<int*>(list.view().data)), exec));
}

TEST_CASE("the largest pixels are sorted, with ties in raster order") {
  Random random(172);
  for (int round = 0; round < 12; ++round) {
    const int rows = round == 0 ? 900 : round == 1 ? 1 : random.side(120);
    const int cols = round == 0 ? 1 : random.side(300);
    const int wanted = round % 3 == 0 ? random.between(0, 3) : random.side(400);
    const Values selected = maskOf(round % 2 == 0   ? Pattern::full
                                   : round % 4 == 1 ? Pattern::discs
                                                    : Pattern::dust,
                                   rows, cols, random);
    CAPTURE(round, rows, cols, wanted);
    const Runner runner{round % 3 == 1};
    checkLargest<float>(random.values(rows, cols, 1, -100'000, 100'000, 64), selected, wanted, random, runner);
    checkLargest<short, CopyPolicy<96, 3>>(random.values(rows, cols, 1, -32768, -32768 + round), selected, wanted,
                                           random, runner);
  }
  const Values odd{{NAN, -0.0, HUGE_VAL, 0, -HUGE_VAL, -0.0, 0x1p-149}};
  checkLargest<float>(odd, Values(1, 7, 1, 1), 7, random, {});
}

TEST_CASE("the largest pixels of an image with cells of many words", "[large]") {
  Random random(173);
  const Values all(1100, 2001, 1, 1);
  checkLargest<float>(random.values(all.rows, all.cols, 1, 0, 3000), all, 300, random, {true});
}

TEST_CASE("the largest of resized bytes are neither rounded nor saturated") {
  const Image<uchar> src(Values{{0, 0, 255, 255, 255}});
  const Image<double3> list(1, 1);
  const Image<int> count(1, 1);
  gridFindLargest(resizePtr(src.view(), 1, 10, Cubic{}), onStore(list.view(), Flatten{}), count.view(), executor());
  const Values found = list.read();
  CHECK(found.at(0, 0, 0) == 255 * (1 + 27.0 / 256));
  CHECK(found.at(0, 0, 2) == 5);
}

TEST_CASE("the list of the largest is full where two reads of a pixel differ in the last bit") {
  const Image<double3> list(Values(1, 3, 3, untouched));
  const Image<int> count(1, 1);
  gridFindLargest(LargerInPackets{64, 256}, onStore(list.view(), Flatten{}), count.view(), executor());
  const Values found = list.read();
  for (int i = 0; i < found.cols; ++i) {
    CHECK(found.at(0, i, 0) >= LargerInPackets::single);
    CHECK(found.at(0, i, 1) == 0);
    CHECK(found.at(0, i, 2) == i);
  }
}

TEST_CASE("lists past the limits are refused") {
  const Image<float> src(1, 1);
  const Image<double3> list(1, max_largest + 1);
  const Image<int> count(1, 1);
  const Image<uchar> mask(1, 1);
  CHECK_REFUSED("may have 16384",
                gridFindLargest(maskPtr(src.view(), mask.view()), onStore(list.view(), Flatten{}), count.view(), exec));
}

TEST_CASE("a count in the executor's memory says how many crops are cut") {
  constexpr int capacity = 3;
  const Image<uchar> image(1, 6);
  const auto memory = allocate(capacity * sizeof(CropBox));
  const PtrStepSz boxes(1, capacity, reinterpret_cast<CropBox*>(memory.get()));
  const Image<int> count(1, 1);
  const Runner runner = EACH_RUNNER();
  const auto cropsOf = [&](const Values& row) {
    image.write(row);
    const Image<uchar> patches(Values(capacity, 3, 1, 99));
    runner([&](auto exec) {
      gridFindNonZero(image.view(), onStore(boxes, BoxAround{}), count.view(), exec);
      const auto crops = cropsPtr(interNearest(brdConstant(image.view())), boxes.data, capacity, 1, 3);
      gridCopy(countedPtr(crops, count.view()), splitRows(patches.view(), capacity), exec);
    });
    return patches.read();
  };
  CHECK_VALUES(cropsOf({{0, 0, 0, 0, 0, 0}}), Values(capacity, 3, 1, 99));
  CHECK_VALUES(cropsOf({{0, 0, 5, 6, 0, 0}}), {{0, 5, 6}, {5, 6, 0}, {99, 99, 99}});
  CHECK_VALUES(cropsOf({{1, 2, 3, 4, 5, 6}}), {{0, 1, 2}, {1, 2, 3}, {2, 3, 4}});
}
