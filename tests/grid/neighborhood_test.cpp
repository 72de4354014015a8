#include <gpuprim/grid/neighborhood.hpp>

#include "support/borders.hpp"
#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// Weighs each neighbour differently, so that none can stand in for another.
struct Weighted {
  static constexpr int radius_y = 1;
  static constexpr int radius_x = 5;

  GPUPRIM_HD static int weight(int dy, int dx) { return 11 * dy + dx + 2; }

  GPUPRIM_HD int operator()(const Neighborhood<short, radius_y, radius_x>& window) const {
    int sum = 0;
    for (int dy = -radius_y; dy <= radius_y; ++dy) {
      for (int dx = -radius_x; dx <= radius_x; ++dx) sum += weight(dy, dx) * window(dy, dx);
    }
    return sum;
  }
};

template <class In, class Out, Border Kind, class Policy = DefaultNeighborhoodPolicy, class Op, class Expected>
void checkBatches(const Op& op, const Expected& expected) {
  Random random(sizeof(In));
  for (int round = 0; round < 8; ++round) {
    // The first has several tiles, and the second is smaller than the window.
    const int rows = round == 0 ? 35 : round == 1 ? 1 : random.side(40);
    const int cols = round == 0 ? 272 : round == 1 ? 2 : random.side(150);
    CAPTURE(round, rows, cols);
    const Values values = randomValues<In>(random, 2 * rows, cols);
    const Image<In> src(values, round == 0 ? Layout{} : random.layout(cols));
    const Image<Out> dst(2 * rows, cols, round == 0 ? Layout{} : random.layout(cols));
    Runner{round % 2 == 0}([&](auto exec) {
      gridNeighborhood<Policy>(withBorder<Kind>(splitRows(src.view(), 2)), splitRows(dst.view(), 2), op, exec);
    });
    for (const int top : {0, rows}) {
      REQUIRE_VALUES(dst.read().crop(top, 0, rows, cols), expected(values.crop(top, 0, rows, cols)));
    }
  }
}

}  // namespace

TEST_CASE("a neighbourhood functor sees each neighbour in its place") {
  Kernel kernel{Values(3, 11), 1, 5};
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 11; ++x) kernel.taps.at(y, x) = Weighted::weight(y - 1, x - 5);
  }
  checkBatches<short, int, Border::constant, NeighborhoodPolicy<48, 6, 4, 3>>(
      Weighted{}, [&](const Values& image) { return correlate(image, kernel, Border::constant); });
}

#if defined(GPUPRIM_TEST_OPENCV)
TEST_CASE("erosion, dilation and the median are exactly OpenCV's") {
  const auto median = [](const Values& image) { return opencv::median(image, 32, 3); };
  checkBatches<uchar, uchar, Border::replicate>(Median3x3{}, median);
  checkBatches<__half, float, Border::replicate>(Median3x3{}, median);
  checkBatches<uchar, uchar, Border::replicate>(
      Erode<3>{}, [](const Values& image) { return opencv::erode(image, 8, 3, 3, Border::replicate); });
  checkBatches<uchar3, uchar3, Border::reflect101>(
      Dilate<2, 5>{}, [](const Values& image) { return opencv::dilate(image, 8, 2, 5, Border::reflect101); });
}
#endif

TEST_CASE("gridNeighborhood refuses overlap and a wrong size, and takes an empty image") {
  const Image<uchar> image(8, 4);
  const auto erode = [&](Rect from, Rect to, const Exec& exec) {
    gridNeighborhood(brdReplicate(splitRows(image.view().roi(from), 1)), splitRows(image.view().roi(to), 1), Erode<3>{},
                     exec);
  };
  CHECK_REFUSED("overlaps src", erode({0, 0, 4, 4}, {0, 3, 4, 4}, exec));
  CHECK_REFUSED("gridNeighborhood: dst is 3x4", erode({0, 0, 4, 4}, {0, 4, 4, 3}, exec));
  CHECK_REFUSED("accepted", erode({0, 0, 4, 4}, {0, 4, 4, 4}, exec));
  CHECK_REFUSED("accepted", erode({}, {}, exec));
}
