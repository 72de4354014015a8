// Row, column and two-dimensional filters, and the makers of taps.
#include <cuda/std/complex>
#include <numeric>

#include "support/filters.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// Runs the row and the column filter. `form(taps, anchor)` gives the taps as the library takes them.
template <class In, class Out, Border Kind, class Form>
void checkLines(const std::vector<int>& counts, bool centred, int largestSide, const Form& form) {
  Random random(sizeof(In) + counts.size());
  int round = 0;
  for (const int count : counts) {
    const FilterCase<In, Out> test(random, round, round == 0 ? largestSide : largestSide / 3);
    ++round;
    const auto taps = randomTaps(random, count);
    const StoredTaps stored(taps);
    const int anchor = centred ? count / 2 : random.between(0, count - 1);
    const auto src = withBorder<Kind>(test.src.view());
    test.run([&](auto exec) { gridRowFilter(src, test.dst.view(), form(taps, stored, anchor), exec); });
    test.expect(rowKernel(taps, anchor), Kind);
    test.run([&](auto exec) { gridColumnFilter(src, test.dst.view(), form(taps, stored, anchor), exec); });
    test.expect(columnKernel(taps, anchor), Kind);
  }
}

template <std::size_t N>
constexpr auto as_array = [](const auto& taps, const auto& /*stored*/, int /*anchor*/) { return asArray<N>(taps); };
constexpr auto by_value = [](const auto& taps, const auto& /*stored*/, int anchor) { return Taps{taps, anchor}; };
constexpr auto from_memory = [](const auto& /*taps*/, const auto& stored, int anchor) {
  return Taps{stored.get(), anchor};
};

Kernel planeKernel(const std::vector<float>& taps, int rows, int anchorY, int anchorX) {
  Values values = rowKernel(taps, 0).taps;
  values.rows = rows;
  values.cols /= rows;
  return {values, anchorY, anchorX};
}

template <class In, class Out, Border Kind, int Rows, int Cols>
void checkNestedArrays(int largestSide) {
  Random random(Rows * 20 + Cols);
  for (int round = 0; round < 6; ++round) {
    const FilterCase<In, Out> test(random, round, round == 0 ? largestSide : largestSide / 3);
    const auto flat = randomTaps(random, Rows * Cols);
    std::array<std::array<float, Cols>, Rows> taps{};
    for (std::size_t i = 0; i < flat.size(); ++i) taps[i / Cols][i % Cols] = flat[i];
    test.run([&](auto exec) { gridFilter2D(withBorder<Kind>(test.src.view()), test.dst.view(), taps, exec); });
    test.expect(planeKernel(flat, Rows, Rows / 2, Cols / 2), Kind);
  }
}

template <class Container>
Values asRow(const Container& taps) {
  Values row(1, static_cast<int>(taps.size()));
  std::copy(taps.begin(), taps.end(), row.data.begin());
  return row;
}

}  // namespace

TEST_CASE("row and column filters match the reference") {
  checkLines<float, float, Border::reflect101>(std::vector(6, 9), true, 280, as_array<9>);
  checkLines<schar, short, Border::constant>(std::vector(6, 4), true, 280, as_array<4>);
  checkLines<uchar, uchar, Border::reflect>({15, 1, 2, 3, 4, 5, 8, 16, 17, 33, 64, 255, 256}, false, 200, by_value);
  // The longest taps take several chunks.
  checkLines<ushort3, float3, Border::wrap>({6, 1, 300, 1501}, false, 100, from_memory);
  checkLines<uint, double, Border::replicate>({5, 240, 700}, false, 140, from_memory);
}

TEST_CASE("two-dimensional filters with std::array taps match the reference") {
  checkNestedArrays<float, float, Border::replicate, 3, 3>(280);
  checkNestedArrays<uchar4, uchar4, Border::constant, 2, 5>(100);
  checkNestedArrays<ushort, ushort, Border::reflect101, 13, 12>(140);
  using Complex = cuda::std::complex<float>;
  checkNestedArrays<Complex, Complex, Border::wrap, 3, 1>(140);
}

TEST_CASE("two-dimensional filters take any size and anchor") {
  Random random(17);
  int round = 0;
  for (const auto& [rows, cols] : {std::pair{4, 6}, {1, 1}, {1, 9}, {9, 1}, {20, 21}, {210, 3}, {3, 260}}) {
    const FilterCase<float, float> test(random, round, round == 0 ? 140 : 50);
    ++round;
    const auto taps = randomTaps(random, rows * cols);
    const StoredTaps stored(taps);
    const Taps2D plane{stored.get(), rows, cols, random.between(0, rows - 1), random.between(0, cols - 1)};
    test.run([&](auto exec) { gridFilter2D(brdReflect(test.src.view()), test.dst.view(), plane, exec); });
    const Kernel kernel = planeKernel(taps, rows, plane.anchorY, plane.anchorX);
    test.expect(kernel, Border::reflect);
#if defined(GPUPRIM_TEST_OPENCV)
    CHECK_VALUES(test.dst.read(), opencv::filter2D(test.values, 32, kernel, Border::reflect), {1e-3});
#endif
  }
}

TEST_CASE("tap makers give the textbook values") {
  CHECK_VALUES(asRow(boxTaps<4>()), {{0.25, 0.25, 0.25, 0.25}});
  CHECK_VALUES(asRow(sobelTaps(0)), {{1, 2, 1}});
  CHECK_VALUES(asRow(sobelTaps(1)), {{-1, 0, 1}});
  CHECK_VALUES(asRow(sobelTaps<5>(2)), {{1, 0, -2, 0, 1}});
  CHECK_VALUES(asRow(scharrTaps(0)), {{3, 10, 3}});
  const double side = std::exp(-0.5) / (1 + 2 * std::exp(-0.5));
  CHECK_VALUES(asRow(gaussianTaps<3>(1)), {{side, 1 - 2 * side, side}}, {1e-7});
  CHECK_VALUES(asRow(gaussianTaps(4, 1e-200)), {{0, 0.5, 0.5, 0}});
  CHECK_REFUSED("gaussianTaps: sigma", gaussianTaps(3, NAN));
  CHECK_REFUSED("boxTaps: count is 0", boxTaps(0));
  CHECK_REFUSED("sobelTaps: order is 3", sobelTaps(3));
  CHECK_REFUSED("scharrTaps: order is 2", scharrTaps(2));
#if defined(GPUPRIM_TEST_OPENCV)
  CHECK_VALUES(asRow(gaussianTaps<double>(13, 1.7)), asRow(opencv::gaussianKernel(13, 1.7)), {1e-12});
  for (int count = 1; count < 16; count += 2) {
    CHECK_VALUES(asRow(gaussianTaps<double>(count)), asRow(opencv::gaussianKernel(count, 0)), {1e-12});
  }
  CHECK_VALUES(asRow(gaussianTaps<3>()), asRow(opencv::gaussianKernel(3, 0)));
  CHECK_VALUES(asRow(sobelTaps<7>(3)), asRow(opencv::derivativeKernel(7, 3)));
  CHECK_VALUES(asRow(scharrTaps(1)), asRow(opencv::derivativeKernel(-1, 1)));
#endif
}
