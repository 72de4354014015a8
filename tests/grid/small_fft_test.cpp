// The small transforms against CPU OpenCV's, in float64.
#include <catch2/catch_template_test_macros.hpp>
#include <gpuprim/grid/fft.hpp>
#include <gpuprim/ptr2d/expression.hpp>
#include <gpuprim/ptr2d/spectrum.hpp>

#include "support/dft.hpp"
#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

using Complex = cuda::std::complex<float>;

Values oracle(const Values& images, int count = 1) {
#if defined(GPUPRIM_TEST_OPENCV)
  return opencv::dft(images, count);
#else
  return dft(images, count);
#endif
}

}  // namespace

TEMPLATE_TEST_CASE("small FFT: every size matches the oracle, there and back", "[fft]", float, double) {
  using Real = TestType;
  const Runner run = EACH_RUNNER();
  Random random(1);
  for (const int rows : {8, 16, 32, 64}) {
    for (const int cols : {8, 16, 32, 64}) {
      CAPTURE(rows, cols);
      const int count = 2048 / (rows * cols) + 1;  // the last block is not full
      const Layout layout = rows == cols ? Layout{} : Layout{1, 3};
      const Values values = randomValues<Real>(random, rows * count, cols);
      const Values expected = oracle(values, count);
      const Image<Real> src(values, layout);
      const Image<cuda::std::complex<Real>> spectra(expected.rows, expected.cols, layout);
      const Image<Real> back(values.rows, cols, layout);
      const auto items = [&](const auto& image) { return splitRows(image.view(), count); };

      run([&](const Exec& exec) { gridFft(items(src), items(spectra), exec); });
      CHECK_VALUES(spectra.read(), expected, fftTolerance<Real>(expected));

      spectra.write(expected);
      const Values before = spectra.read();
      run([&](const Exec& exec) { gridInverseFft(items(spectra), items(back), exec); });
      CHECK_VALUES(scaled(back.read(), 1.0 / (rows * cols)), values, fftTolerance<Real>(values));
      CHECK_VALUES(spectra.read(), before);
    }
  }
}

TEST_CASE("small FFT: a correlation of bytes is three calls, with any policy", "[fft]") {
  Random random(2);
  const Values values = random.values(16, 32, 1, 0, 255);
  Values impulse(16, 32);
  impulse.at(3, 5) = 1;
  const Image<uchar> image(values);
  const Image<uchar> pattern(impulse);
  const Image<Complex> a(16, 17);
  const Image<Complex> b(16, 17);
  const Image<uchar> moved(16, 32);
  EACH_RUNNER()([&](const Exec& exec) {
    gridFft<FftPolicy<512, 1>>(image.view(), a.view(), exec);
    gridFft<FftPolicy<512, 1>>(pattern.view(), b.view(), exec);
    gridInverseFft<FftPolicy<32, 64>>(a.view() * conj(b.view()) * (1.F / 512), moved.view(), exec);
  });
  CHECK_VALUES(a.read(), oracle(values), fftTolerance(oracle(values)));
  Values expected(16, 32);
  for (int i = 0; i < 512; ++i) expected.at(i / 32, i % 32) = values.at((i / 32 + 3) % 16, (i + 5) % 32);
  CHECK_VALUES(moved.read(), expected);
}

TEST_CASE("small FFT: the inverse of any spectrum is that of its Hermitian part, as with the plans", "[fft]") {
  const Values any = Random(3).values(16, 5, 2, -9, 9);
  const Image<Complex> spectrum(any);
  const Image<float> image(16, 8);
  gridInverseFft(splitRows(spectrum.view(), 1), splitRows(image.view(), 1), executor());
  CHECK_VALUES(oracle(scaled(image.read(), 1.0 / 128)), hermitianPart(any, 8), fftTolerance(any));
}

TEST_CASE("small FFT: other sizes are refused", "[fft]") {
  const Image<float> images(128, 32);
  const Image<Complex> spectra(128, 17);
  const auto real = [&](int rows, int cols) { return splitRows(images.view().roi({0, 0, cols, rows}), 1); };
  const auto spectrum = [&](int rows, int cols) { return splitRows(spectra.view().roi({0, 0, cols, rows}), 1); };
  CHECK_REFUSED("128x32, but each side must be 8, 16, 32 or 64", gridFft(real(128, 32), spectrum(128, 17), exec));
  CHECK_REFUSED("8x24, but each side", gridFft(real(8, 24), spectrum(8, 13), exec));
  CHECK_REFUSED("4x8, but each side", gridInverseFft(spectrum(4, 5), real(4, 8), exec));
  CHECK_REFUSED("dst is 8x8, but the result is 8x5", gridFft(real(8, 8), spectrum(8, 8), exec));
  CHECK_REFUSED("src has 8 columns", gridInverseFft(spectrum(8, 8), real(8, 8), exec));
}
