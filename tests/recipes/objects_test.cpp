#include <algorithm>

#include "recipes/clean_mask.hpp"
#include "recipes/strongest_corners.hpp"
#include "support/image.hpp"
#include "support/masks.hpp"

using namespace gpuprim;
using namespace test;

namespace {

struct Place {
  GPUPRIM_HD int2 operator()(Extremum<float> corner) const { return {corner.x, corner.y}; }
};

Values times255(Values mask) {
  for (double& value : mask.data) value *= 255;
  return mask;
}

}  // namespace

TEST_CASE("the strongest corners are those of the brightest square, and then of the next") {
  Values values(40, 70);
  for (int i = 0; i < 100; ++i) {
    values.at(5 + i / 10, 5 + i % 10) = 100;
    values.at(20 + i / 10, 40 + i % 10) = 200;
  }
  const Image<uchar> gray(values);
  const Image<float> peaks(values.rows, values.cols);
  const Image<int2> corners(1, 5);
  const Image<int> count(1, 1);
  const Runner runner = EACH_RUNNER();
  runner([&](auto exec) {
    recipes::strongestCorners(gray.view(), peaks.view(), onStore(corners.view(), Place{}), count.view(),
                              recipes::Harris{}, exec);
  });
  CHECK_VALUES(count.read(), {{8}});
  const Values found = corners.read();
  std::vector<std::pair<double, double>> places;
  places.reserve(4);
  for (int i = 0; i < 4; ++i) places.emplace_back(found.at(0, i, 0), found.at(0, i, 1));
  std::ranges::sort(places);
  CHECK(places == decltype(places){{40, 20}, {40, 29}, {49, 20}, {49, 29}});
  CHECK(found.at(0, 4, 0) < 15);
}

TEST_CASE("specks go and holes fill, in place") {
  const Values values{{1, 0, 0, 1, 0, 0, 0}, {0, 0, 1, 0, 1, 0, 1}, {1, 0, 0, 1, 0, 0, 1}, {0, 0, 1, 0, 1, 0, 0}};
  const Image<uchar> mask(values);
  recipes::RegionSums<Exec> sums(values.rows, values.cols);
  recipes::removeSmallRegions(mask.view(), mask.view(), 1, sums, executor());
  CHECK_VALUES(mask.read(),
               times255({{0, 0, 0, 1, 0, 0, 0}, {0, 0, 1, 0, 1, 0, 1}, {0, 0, 0, 1, 0, 0, 1}, {0, 0, 1, 0, 1, 0, 0}}));
  recipes::fillHoles(mask.view(), mask.view(), sums, executor());
  CHECK_VALUES(mask.read(),
               times255({{0, 0, 0, 1, 0, 0, 0}, {0, 0, 1, 1, 1, 0, 1}, {0, 0, 0, 1, 0, 0, 1}, {0, 0, 1, 0, 1, 0, 0}}));
}

TEST_CASE("every hole of a checkerboard is filled") {
  Random random(181);
  Values values = maskOf(Pattern::checkerboard, 21, 35, random);
  const Image<uchar> mask(values);
  recipes::RegionSums<Exec> sums(values.rows, values.cols);
  recipes::fillHoles(mask.view(), mask.view(), sums, executor());
  for (int i = 0; i < 19 * 33; ++i) values.at(1 + i / 33, 1 + i % 33) = 1;
  CHECK_VALUES(mask.read(), times255(values));
}
