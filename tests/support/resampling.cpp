#include "support/resampling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace test {
namespace {

double cubicKernel(double offset, double a = -0.75) {
  const double t = std::abs(offset);
  return t <= 1 ? (a + 2) * t * t * t - (a + 3) * t * t + 1 : a * (t * t * t - 5 * t * t + 8 * t - 4);
}

/// Area along an axis that grows: the first pixel's share, and the rest from the next.
std::vector<Tap> twoAreaTaps(double start, double size) {
  const auto first = static_cast<int>(start);
  const double share = std::min((first + 1 - start) / size, 1.0);
  return {{first, share}, {first + 1, 1 - share}};
}

std::vector<Tap> antialiasedTaps(Method method, double center, double size, int pixels) {
  const auto sinc = [](double t) { return t == 0 ? 1 : std::sin(std::numbers::pi * t) / (std::numbers::pi * t); };
  const int radius = method == Method::linear ? 1 : method == Method::cubic ? 2 : 3;
  std::vector<Tap> taps;
  double sum = 0;
  for (int i = 0; i < pixels; ++i) {
    const double t = std::abs(i + 0.5 - center) / std::max(size, 1.0);
    if (t >= radius) continue;
    taps.push_back({i, radius == 1 ? 1 - t : radius == 2 ? cubicKernel(t, -0.5) : sinc(t) * sinc(t / 3)});
    sum += taps.back().weight;
  }
  for (Tap& tap : taps) tap.weight /= sum;
  return taps;
}

Values resizedAcross(const Values& image, int cols, Method method, bool widens) {
  Values result(image.rows, cols, image.channels);
  const double size = 1.0 * image.cols / cols;
  for (int x = 0; x < cols; ++x) {
    const double center = (x + 0.5) * image.cols / cols;
    const auto taps = widens                               ? antialiasedTaps(method, center, size, image.cols)
                      : method == Method::area && size < 1 ? twoAreaTaps(1.0 * x * image.cols / cols, size)
                                                           : tapsOf(method, center, size);
    for (const Tap& tap : taps) {
      const int from = std::clamp(tap.index, 0, image.cols - 1);
      for (int y = 0; y < image.rows; ++y) {
        for (int c = 0; c < image.channels; ++c) result.at(y, x, c) += tap.weight * image.at(y, from, c);
      }
    }
  }
  return result;
}

}  // namespace

std::vector<Tap> tapsOf(Method method, double center, double size) {
  if (method == Method::nearest) return {{static_cast<int>(std::floor(center)), 1}};
  if (method == Method::linear) {
    const double left = std::floor(center - 0.5);
    return {{static_cast<int>(left), left + 1.5 - center}, {static_cast<int>(left) + 1, center - 0.5 - left}};
  }
  std::vector<Tap> taps;
  if (method == Method::cubic) {
    for (auto i = static_cast<int>(std::floor(center - 1.5)); taps.size() < 4; ++i) {
      taps.push_back({i, cubicKernel(i + 0.5 - center)});
    }
    return taps;
  }
  const double half = std::max(size, 1.0) / 2;
  for (auto i = static_cast<int>(std::floor(center - half)); i < center + half; ++i) {
    taps.push_back({i, (std::min(i + 1.0, center + half) - std::max(i + 0.0, center - half)) / (2 * half)});
  }
  return taps;
}

Values resized(const Values& image, int rows, int cols, Method method) {
  return resizedAcross(resizedAcross(image, cols, method, false).transposed(), rows, method, false).transposed();
}

Values antialiased(const Values& image, int rows, int cols, Method method) {
  return resizedAcross(resizedAcross(image, cols, method, true).transposed(), rows, method, true).transposed();
}

}  // namespace test
