#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/threshold.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/ptr2d/window.hpp>

#include "support/filters.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

template <class In, class Out, Border Kind, std::size_t RowTaps, std::size_t ColumnTaps,
          class Policy = DefaultFilterPolicy>
void checkArrays(int largestSide) {
  Random random(RowTaps * 100 + ColumnTaps);
  for (int round = 0; round < 8; ++round) {
    const FilterCase<In, Out> test(random, round, round == 0 ? largestSide : largestSide / 2);
    const auto row = randomTaps(random, RowTaps);
    const auto column = randomTaps(random, ColumnTaps);
    test.run([&](auto exec) {
      gridSeparableFilter<Policy>(withBorder<Kind>(test.src.view()), test.dst.view(), asArray<RowTaps>(row),
                                  asArray<ColumnTaps>(column), exec);
    });
    test.expect(rowKernel(row, RowTaps / 2), columnKernel(column, ColumnTaps / 2), Kind);
  }
}

template <class In, class Out, Border Kind>
void checkSpans(const std::vector<int>& counts, int largestSide) {
  Random random(sizeof(In));
  int round = 0;
  for (const int count : counts) {
    const FilterCase<In, Out> test(random, round, round == 0 ? largestSide : largestSide / 2);
    const int otherCount = round++ < 2 ? count : random.between(1, count);
    const auto row = randomTaps(random, round % 2 == 0 ? count : otherCount);
    const auto column = randomTaps(random, round % 2 == 0 ? otherCount : count);
    const int anchorX = random.between(0, static_cast<int>(row.size()) - 1);
    const int anchorY = random.between(0, static_cast<int>(column.size()) - 1);
    test.run([&](auto exec) {
      gridSeparableFilter(withBorder<Kind>(test.src.view()), test.dst.view(), Taps{std::span(row), anchorX},
                          Taps{column, anchorY}, exec);
    });
    test.expect(rowKernel(row, anchorX), columnKernel(column, anchorY), Kind);
  }
}

}  // namespace

TEST_CASE("separable filters with std::array taps match the reference") {
  checkArrays<uchar, uchar, Border::replicate, 9, 9>(210);
  checkArrays<float, float, Border::reflect101, 31, 23>(290);
  checkArrays<uchar3, uchar3, Border::reflect, 5, 4>(160);
  checkArrays<uchar4, uchar4, Border::replicate, 5, 3>(100);
  checkArrays<short2, float2, Border::wrap, 2, 7>(160);
  checkArrays<__half, __nv_bfloat16, Border::constant, 1, 3, FilterPolicy<48, 15, 3>>(130);
  checkArrays<int, int, Border::replicate, 3, 1, FilterPolicy<16, 2, 1>>(70);
}

TEST_CASE("separable filters take any length and anchor") {
  std::vector<int> counts{9};
  for (int count = 1; count <= 66; ++count) counts.push_back(count);
  counts.push_back(256);
  checkSpans<float, float, Border::constant>(counts, 160);
  checkSpans<uchar3, short3, Border::reflect101>({11, 63, 2, 33, 64, 100}, 110);
  // So wide that 63 taps are staged in several bands.
  checkSpans<MakeVec<double, 4>, float4, Border::wrap>({63, 62, 5, 70}, 100);
}

TEST_CASE("grey conversion and a threshold fuse into the filter of a batch") {
  Random random(13);
  const auto taps = gaussianTaps<5>(1.2);
  for (int round = 0; round < 6; ++round) {
    const int rows = round == 0 ? 140 : random.side(100);
    const int cols = round == 0 ? 144 : random.side(100);
    const Image<uchar3> frames(randomValues<uchar3>(random, 2 * rows, cols),
                               round == 0 ? Layout{} : random.layout(cols));
    const Image<uchar> grey(2 * rows, cols);
    const Image<uchar> edges(2 * rows, cols, random.layout(cols));
    Runner{round % 2 == 0}([&](auto exec) {
      gridTransform(frames.view(), grey.view(), BgrToGray{}, exec);
      gridSeparableFilter(brdReplicate(transformPtr(splitRows(frames.view(), 2), BgrToGray{})),
                          onStore(splitRows(edges.view(), 2), Threshold{128}), taps, taps, exec);
    });
    const std::vector<float> list(taps.begin(), taps.end());
    for (const int top : {0, rows}) {
      Values expected = correlateSeparably(grey.read().crop(top, 0, rows, cols), rowKernel(list, 2),
                                           columnKernel(list, 2), Border::replicate);
      const Values actual = edges.read().crop(top, 0, rows, cols);
      for (std::size_t i = 0; i < expected.data.size(); ++i) {
        const double blurred = expected.data[i];
        expected.data[i] = std::abs(blurred - 128.5) < 1e-3 ? actual.data[i] : blurred > 128.5 ? 255 : 0;
      }
      REQUIRE_VALUES(actual, expected);
    }
  }
}

TEST_CASE("a window gives the bits of the whole image, with taps from device memory") {
  Random random(14);
  const Values values = randomValues<float>(random, 150, 176);
  const Image<float> src(values);
  const Image<float> whole(values.rows, values.cols);
  for (const int count : {7, 70}) {
    const StoredTaps taps(randomTaps(random, count));
    const auto filter = [&](Rect rect, PtrStepSz<float> dst) {
      gridSeparableFilter(windowPtr(brdReflect(src.view()), rect), dst, taps.get(), taps.get(), executor());
    };
    filter({0, 0, values.cols, values.rows}, whole.view());
    for (const Rect rect : {Rect{16, 8, 144, 136}, Rect{3, 0, 70, 9}, Rect{160, 140, 16, 10}}) {
      const Image<float> part(rect.height, rect.width);
      filter(rect, part.view());
      CHECK_VALUES(part.read(), whole.read().crop(rect.y, rect.x, rect.height, rect.width));
    }
  }
}

TEST_CASE("the bits depend neither on the policy nor on the form of the taps") {
  Random random(15);
  const Image<float> src(randomValues<float>(random, 70, 90));
  const Image<float> first(70, 90);
  const Image<float> second(70, 90);
  const auto row = randomTaps(random, 31);
  const auto column = randomTaps(random, 23);
  const auto bordered = brdReflect101(src.view());
  gridSeparableFilter(bordered, first.view(), asArray<31>(row), asArray<23>(column), executor());
  gridSeparableFilter<FilterPolicy<32, 8, 2>>(bordered, second.view(), row, asArray<23>(column), executor());
  CHECK_VALUES(first.read(), second.read());
}

TEST_CASE("separable filters agree with OpenCV") {
#if defined(GPUPRIM_TEST_OPENCV)
  Random random(16);
  const Values values = randomValues<uchar3>(random, 61, 83);
  const Image<uchar3> src(values);
  const Image<short3> dst(61, 83);
  const auto row = gaussianTaps(13, 2.0);
  const auto column = random.reals(4, 0.1, 0.25);
  gridSeparableFilter(brdReflect101(src.view()), dst.view(), Taps{std::span(row), 6}, Taps{column, 1}, executor());
  CHECK_VALUES(dst.read(),
               opencv::sepFilter2D(values, 8, rowKernel(row, 6), columnKernel(column, 1), Border::reflect101), {1});
#else
  SKIP("OpenCV is not installed");
#endif
}
