#include <complex>
#include <cuda/std/complex>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <gpuprim/ptr2d/spectrum.hpp>
#include <numbers>

#include "support/image.hpp"

using namespace gpuprim;
using namespace test;

namespace {

using Complex = cuda::std::complex<float>;
using Exact = std::complex<double>;

Exact at(const Values& values, int y, int x) { return {values.at(y, x, 0), values.at(y, x, 1)}; }

Values complexImage(int rows, int cols, const std::function<Exact(int, int)>& value) {
  Values result(rows, cols, 2);
  for (int i = 0; i < rows * cols; ++i) {
    const Exact number = value(i / cols, i % cols);
    result.at(0, i, 0) = number.real();
    result.at(0, i, 1) = number.imag();
  }
  return result;
}

/// The half spectra of images that lie one below the other.
Values halfSpectra(const Values& images, int rows) {
  return complexImage(images.rows, images.cols / 2 + 1, [&](int y, int v) {
    Exact sum;
    for (int i = 0; i < rows * images.cols; ++i) {
      const int row = i / images.cols;
      const double turns = 1.0 * (y % rows) * row / rows + 1.0 * v * (i % images.cols) / images.cols;
      sum += images.at(y / rows * rows, i) * std::polar(1.0, -2 * std::numbers::pi * turns);
    }
    return sum;
  });
}

Values energies(const Values& images, int rows, int group) {
  const int count = images.rows / rows;
  const Image<Complex> spectra(halfSpectra(images, rows));
  const Image<float> result(1, count / group);
  gridCalcSum(joinRows(spectrumEnergy(splitRows(spectra.view(), count), images.cols), group), result.view(),
              executor());
  return result.read();
}

struct Coordinates {
  GPUPRIM_HD int operator()(int item, int y, int x) const { return 100 * item + 10 * y + x; }
};

struct StoreSideBySide {
  PtrStepSz<int> target;
  GPUPRIM_HD void operator()(int item, int y, int x, int value) const { target(y, 2 * item + x) = value; }
};

}  // namespace

TEST_CASE("complex expressions are evaluated lazily, with constants on either side") {
  Random random(22);
  for (int round = 0; round < 6; ++round) {
    const int rows = random.side(20);
    const int cols = random.side(40);
    const Values p = randomValues<Complex>(random, rows, cols);
    const Values q = randomValues<Complex>(random, rows, cols);
    const Image<Complex> first(p, random.layout(cols));
    const Image<Complex> second(q, random.layout(cols));
    const Image<Complex> dst(rows, cols, random.layout(cols));
    const auto a = first.view();
    const auto b = second.view();
    const auto expect = [&](const std::function<Exact(Exact, Exact)>& formula) {
      const Values expected = complexImage(rows, cols, [&](int y, int x) { return formula(at(p, y, x), at(q, y, x)); });
      REQUIRE_VALUES(dst.read(), expected, {1e-6 * expected.largestMagnitude()});
    };
    gridCopy(a * conj(b) / (squaredMagnitude(b) + 0.5F), dst.view(), executor());
    expect([](Exact x, Exact z) { return x * std::conj(z) / (std::norm(z) + 0.5); });
    gridCopy((1 - a * Complex{0, 2}) / (b + 0.01F) + real(a), dst.view(), executor());
    expect([](Exact x, Exact z) { return (1.0 - x * Exact{0, 2}) / (z + double{0.01F}) + x.real(); });
  }
}

TEST_CASE("division copes with huge and tiny divisors, and with integers") {
  CHECK(Divides{}(Complex{0, 0x1p100F}, Complex{0x1p100F, 0x1p100F}) == Complex{0.5F, 0.5F});
  CHECK(Divides{}(0x1p-100F, Complex{0, 0x1p-100F}) == Complex{0, -1});
  CHECK(Divides{}(uchar{1}, uchar{2}) == 0.5F);
  CHECK(std::isinf(Divides{}(1, 0)));
}

TEST_CASE("products and squares of integers do not overflow") {
  CHECK(Multiplies{}(ushort{60000}, ushort{60000}) == 3'600'000'000U);
  CHECK(SquaredMagnitude{}(ushort{60000}) == 3'600'000'000U);
  CHECK(SquaredMagnitude{}(-2'000'000'000) == 4'000'000'000'000'000'000);
}

TEST_CASE("a set of channels is correlated with many scales, and summed, in one call") {
  constexpr int targets = 2;
  constexpr int scales = 3;
  constexpr int channels = 7;
  constexpr int rows = 6;
  constexpr int cols = 5;
  Random random(23);
  const Values p = randomValues<Complex>(random, targets * scales * channels * rows, cols);
  const Values q = randomValues<Complex>(random, targets * channels * rows, cols);
  const Image<Complex> samples(p);
  const Image<Complex> models(q);
  const Image<Complex> dst(targets * scales * rows, cols);
  const auto correlate = [&](auto exec) {
    const auto x = splitRows(samples.view(), targets * scales * channels);
    const auto z = broadcastPtr(splitRows(models.view(), targets * channels), scales, channels);
    gridReducePlanes(x * conj(z), splitRows(dst.view(), targets * scales), Sum{}, exec);
  };
  CHECK(scratchBytes(correlate) == 0);
  EACH_RUNNER()(correlate);
  CHECK_VALUES(dst.read(), complexImage(targets * scales * rows, cols, [&](int y, int x) {
                 Exact sum;
                 for (int c = 0; c < channels; ++c) {
                   sum += at(p, (y / rows * channels + c) * rows + y % rows, x) *
                          std::conj(at(q, (y / rows / scales * channels + c) * rows + y % rows, x));
                 }
                 return sum;
               }));
}

TEST_CASE("one channel is broadcast over many, but not in place") {
  const Image<int> src(Values{{1}, {2}});
  const Image<int> dst(4, 1);
  const auto planes = splitRows(dst.view(), 4);
  gridCopy(broadcastPtr(splitRows(src.view(), 2), 2), planes, executor());
  CHECK_VALUES(dst.read().transposed(), {{1, 1, 2, 2}});
  CHECK_REFUSED("overlaps src", gridCopy(broadcastPtr(batchPtr(planes.first, 2, planes.stride), 2), planes, exec));
  CHECK_REFUSED("cannot repeat 4 images 2 times in groups of 3", broadcastPtr(planes, 2, 3));
  CHECK_REFUSED("cannot join 4 images", joinRows(planes, 3));
}

TEST_CASE("a half spectrum gives its image's energy, for even and odd widths") {
  CHECK_VALUES(energies({{1, -1}}, 1, 1), Values(1, 1, 1, 2), {1e-6});
  CHECK_VALUES(energies({{1, -1, 0}}, 1, 1), Values(1, 1, 1, 2), {1e-6});
  CHECK_VALUES(energies({{1, 1}}, 1, 1), Values(1, 1, 1, 2), {1e-6});
  Random random(24);
  for (const int cols : {1, 8, 9}) {
    const Values images = random.values(2 * 3 * 5, cols, 1, -9, 9);
    Values expected(1, 2);
    for (int i = 0; i < images.rows * cols; ++i) expected.at(0, i / (15 * cols)) += images.at(0, i) * images.at(0, i);
    CHECK_VALUES(energies(images, 5, 3), expected, {0, 1e-5});
  }
  const Image<Complex> spectrum(2, 3);
  CHECK_REFUSED("cannot come from an image of 6", spectrumEnergy(spectrum.view(), 6));
}

TEST_CASE("a function is a source, or a sink") {
  const Image<int> dst(2, 4);
  gridCopy(functionPtr(Coordinates{}, 2, 2, 2), functionPtr(StoreSideBySide{dst.view()}, 2, 2, 2), executor());
  CHECK_VALUES(dst.read(), {{0, 1, 100, 101}, {10, 11, 110, 111}});
}
