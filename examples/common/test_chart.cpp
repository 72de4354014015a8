#include "common/test_chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace examples {
namespace {

using Bgr = std::array<std::uint8_t, 3>;

Bgr grey(double brightness) {
  const auto level = static_cast<std::uint8_t>(std::lround(255 * brightness));
  return {level, level, level};
}

Bgr colourBar(double across) {
  constexpr std::array<Bgr, 8> bars{
      {{255, 255, 255}, {0, 255, 255}, {255, 255, 0}, {0, 255, 0}, {255, 0, 255}, {0, 0, 255}, {255, 0, 0}, {0, 0, 0}}};
  return bars.at(static_cast<std::size_t>(across * bars.size()));
}

// The period shrinks to 8 pixels at the rim.
Bgr rings(double distance, double radius) {
  return grey(distance > radius ? 0.5 : 0.5 + 0.5 * std::cos(std::numbers::pi * distance * distance / (8 * radius)));
}

// Squares of 128 pixels down to 4.
Bgr checkerboard(int y, int x, double across) {
  const int side = 128 >> static_cast<int>(across * 6);
  return grey((y / side + x / side) % 2);
}

Bgr chartAt(int y, int x, int rows, int cols) {
  const double down = static_cast<double>(y) / rows;
  const double across = static_cast<double>(x) / cols;
  if (down < 0.2) {
    return colourBar(across);
  }
  if (down >= 0.9) {
    return grey(across);
  }
  if (across >= 0.5) {
    return checkerboard(y, x, 2 * across - 1);
  }
  return rings(std::hypot(y - 0.55 * rows, x - 0.25 * cols), std::min(0.33 * rows, 0.23 * cols));
}

}  // namespace

Image drawTestChart(int rows, int cols) {
  Image chart(rows, cols, 3);
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < cols; ++x) {
      const Bgr colour = chartAt(y, x, rows, cols);
      std::copy(colour.begin(), colour.end(), chart.pixel(y, x));
    }
  }
  return chart;
}

}  // namespace examples
