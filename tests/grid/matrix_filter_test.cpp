// Filters of bytes with enough taps for the matrix units.
#include <gpuprim/functional/color.hpp>
#include <gpuprim/grid/copy.hpp>

#include "support/filters.hpp"

using namespace gpuprim;
using namespace test;

namespace {

struct Counts {
  int across;
  int down;
};

/// A dark or a bright image, and the size of the taps.
struct Range {
  int brightest;
  float gain;
};

constexpr Range ranges[] = {{255, 1}, {1, 1}, {255, 3e7F}, {3, 1e-9F}};

std::vector<float> scaled(std::vector<float> taps, float gain) {
  for (float& tap : taps) tap *= gain;
  return taps;
}

template <class In, class Out>
void checkSeparable(const std::vector<Counts>& counts) {
  Random random(sizeof(In));
  for (int round = 0; const auto [across, down] : counts) {
    const FilterCase<In, Out> test(random, round, round == 0 ? 272 / sizeof(In) + 80 : 50);
    const auto row = randomTaps(random, across);
    const auto column = randomTaps(random, down);
    const int anchorX = round++ % 2 == 0 ? across / 2 : random.between(0, across - 1);
    const int anchorY = random.between(0, down - 1);
    test.run([&](auto exec) {
      gridSeparableFilter(withBorder<Border::reflect101>(test.src.view()), test.dst.view(), Taps{row, anchorX},
                          Taps{column, anchorY}, exec);
    });
    test.expect(rowKernel(row, anchorX), columnKernel(column, anchorY), Border::reflect101);
  }
}

}  // namespace

TEST_CASE("separable filters of bytes match the reference at each width of the bands") {
  checkSeparable<uchar, uchar>({{25, 31}, {13, 11}, {17, 17}, {18, 5}, {1, 33}, {34, 20}, {63, 5}, {63, 63}, {62, 2}});
  checkSeparable<uchar3, uchar3>({{13, 13}, {7, 19}, {40, 9}});
  checkSeparable<uchar4, uchar4>({{9, 9}, {5, 9}, {8, 7}, {9, 10}});
}

TEST_CASE("the matrix units get each column of two-byte pixels, whatever the alignment of rows") {
  Random random(22);
  const auto taps = randomTaps(random, 9);
  const auto blurred = [&](const Values& values, Layout layout) {
    const Image<uchar2> src(values, layout);
    const Image<uchar2> dst(values.rows, values.cols);
    gridSeparableFilter(brdReplicate(src.view()), dst.view(), asArray<9>(taps), asArray<9>(taps), executor());
    return dst.read();
  };
  for (int cols = 40; cols < 44; ++cols) {
    const Values values = random.values(5, cols, 2, 0, 255);
    const Values aligned = blurred(values, {0, 48 - cols});
    for (const int pitch : {44, 45, 46}) REQUIRE_VALUES(blurred(values, {0, pitch - cols}), aligned);
  }
}

TEST_CASE("the matrix units keep the error bound for dark images and for taps of any size") {
  Random random(21);
  for (const Range range : ranges) {
    const Values values = random.values(37, 45, 4, range.brightest / 2, range.brightest);
    const Image<uchar4> src(values);
    const Image<float4> dst(values.rows, values.cols);
    const auto row = scaled(random.reals(7, 0.01, 0.3), range.gain);
    const auto column = scaled(random.reals(7, 0.01, 0.3), range.gain);
    gridSeparableFilter(brdWrap(src.view()), dst.view(), asArray<7>(row), asArray<7>(column), executor());
    const Kernel across = rowKernel(row, 3);
    const Kernel down = columnKernel(column, 3);
    CHECK_VALUES(dst.read(), correlateSeparably(values, across, down, Border::wrap),
                 {15 * 0x1p-24 * across.sumOfMagnitudes() * down.sumOfMagnitudes() * range.brightest});
  }
}

TEST_CASE("rows, columns and planes of taps from memory run on the matrix units") {
  Random random(22);
  for (int round = 0;
       const auto [across, down] : {Counts{9, 4}, {19, 1}, {1, 19}, {7, 18}, {70, 1}, {1, 65}, {35, 3}}) {
    const FilterCase<uchar2, float2> test(random, round, round == 0 ? 144 : 40);
    const auto taps = scaled(randomTaps(random, across * down), ranges[round++ % 4].gain);
    const StoredTaps stored(taps);
    Kernel kernel = rowKernel(taps, random.between(0, across - 1));
    kernel.taps.rows = down;
    kernel.taps.cols = across;
    kernel.anchorY = random.between(0, down - 1);
    const auto src = withBorder<Border::constant>(test.src.view());
    test.run([&](auto exec) {
      if (across == 1) return gridColumnFilter(src, test.dst.view(), Taps{stored.get(), kernel.anchorY}, exec);
      gridFilter2D(src, test.dst.view(), Taps2D{stored.get(), down, across, kernel.anchorY, kernel.anchorX}, exec);
    });
    test.expect(kernel, Border::constant);
  }
}

TEST_CASE("half taps keep their own bound, through a fused source and over a batch") {
  Random random(23);
  const Image<uchar3> frames(randomValues<uchar3>(random, 2 * 21, 150));
  const Image<uchar> grey(2 * 21, 150);
  const Image<float> dst(2 * 21, 150);
  gridTransform(frames.view(), grey.view(), BgrToGray{}, executor());
  const auto src = brdReplicate(transformPtr(splitRows(frames.view(), 2), BgrToGray{}));
  const auto taps = randomTaps(random, 15);
  const auto halves = halfTaps(asArray<15>(taps));
  const Kernel row = rowKernel(taps, 7);
  const double magnitudes = row.sumOfMagnitudes();

  gridSeparableFilter(src, splitRows(dst.view(), 2), halves, halves, executor());
  const Values second = grey.read().crop(21, 0, 21, 150);
  CHECK_VALUES(dst.read().crop(21, 0, 21, 150),
               correlateSeparably(second, row, columnKernel(taps, 7), Border::replicate),
               {0x1p-9 * 255 * magnitudes * magnitudes});
  gridRowFilter(src, splitRows(dst.view(), 2), halves, executor());
  CHECK_VALUES(dst.read().crop(21, 0, 21, 150), correlate(second, row, Border::replicate),
               {0x1p-10 * 255 * magnitudes});
}

TEST_CASE("a flat image stays flat on the matrix units, and reaches a conversion as pixels") {
  const Image<uchar3> src(20, 40);
  const Image<uchar3> blurred(20, 40);
  const Image<uchar3> expected(20, 40);
  gridFill(src.view(), uchar3{255, 17, 200}, executor());
  gridTransform(src.view(), expected.view(), BgrToHsv{}, executor());
  const auto taps = gaussianTaps<13>(2);
  gridSeparableFilter(brdReplicate(src.view()), onStore(blurred.view(), BgrToHsv{}), taps, taps, executor());
  CHECK_VALUES(blurred.read(), expected.read());
}
