// What the tests of the plans and of the small FFT share.
#pragma once

#include <complex>
#include <concepts>
#include <numbers>

#include "support/values.hpp"

namespace test {

/// The half spectra of `count` stacked images, by the definition.
inline Values dft(const Values& images, int count = 1) {
  const int rows = images.rows / count;
  Values spectra(images.rows, images.cols / 2 + 1, 2);
  for (int row = 0; row < spectra.rows; ++row) {
    const int v = row % rows;
    for (int u = 0; u < spectra.cols; ++u) {
      std::complex<double> sum;
      for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < images.cols; ++x) {
          const double turns = 1.0 * (v * y % rows) / rows + 1.0 * (u * x % images.cols) / images.cols;
          sum += images.at(row - v + y, x) * std::polar(1.0, -2 * std::numbers::pi * turns);
        }
      }
      spectra.at(row, u, 0) = sum.real();
      spectra.at(row, u, 1) = sum.imag();
    }
  }
  return spectra;
}

/// The nearest half spectrum that a real image of `cols` columns has.
inline Values hermitianPart(const Values& any, int cols) {
  const int rows = any.rows;
  Values hermitian = any;
  for (const int u : {0, cols % 2 == 0 ? cols / 2 : 0}) {
    for (int v = 0; v < rows; ++v) {
      hermitian.at(v, u, 0) = (any.at(v, u, 0) + any.at((rows - v) % rows, u, 0)) / 2;
      hermitian.at(v, u, 1) = (any.at(v, u, 1) - any.at((rows - v) % rows, u, 1)) / 2;
    }
  }
  return hermitian;
}

inline Values scaled(Values values, double factor) {
  for (double& value : values.data) value *= factor;
  return values;
}

/// The tolerance that docs/fft.md states.
template <class Real = float>
Tolerance fftTolerance(const Values& expected) {
  return {(std::same_as<Real, float> ? 1e-5 : 1e-13) * expected.largestMagnitude(), 0};
}

}  // namespace test
