#include "support/masks.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace test {
namespace {

bool isOnSnake(int y, int x, int cols) { return y % 2 == 0 || x == (y % 4 == 1 ? cols - 1 : 0); }

/// Rings, each of which is cut at its top left and joined to the next.
bool isOnSpiral(int y, int x, int rows, int cols) {
  const int ring = std::min({y, x, rows - 1 - y, cols - 1 - x});
  return (ring % 2 == 0) != (x == ring && y == ring + 1);
}

}  // namespace

Values maskOf(Pattern pattern, int rows, int cols, Random& random) {
  const auto isSet = [&](int y, int x) {
    switch (pattern) {
      case Pattern::clear:
        return false;
      case Pattern::full:
        return true;
      case Pattern::checkerboard:
        return (x + y) % 2 == 0;
      case Pattern::snake:
        return isOnSnake(y, x, cols);
      case Pattern::uprightSnake:
        return isOnSnake(x, y, rows);  // NOLINT(*-suspicious-call-argument)
      case Pattern::spiral:
        return isOnSpiral(y, x, rows, cols);
      case Pattern::dust:
        return random.real(0, 1) < 0.01;
      case Pattern::pinholes:
        return random.real(0, 1) > 0.002;
      case Pattern::near8Way:
        return random.real(0, 1) < 0.407;
      case Pattern::near4Way:
        return random.real(0, 1) < 0.593;
      case Pattern::discs:
        return std::hypot(y % 67 - 30, x % 83 - 40) < 36;
    }
    return false;
  };
  Values mask(rows, cols);
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < cols; ++x) mask.at(y, x) = isSet(y, x) ? 1 : 0;
  }
  return mask;
}

Values stacked(Values upper, const Values& lower) {
  upper.rows += lower.rows;
  upper.data.insert(upper.data.end(), lower.data.begin(), lower.data.end());
  return upper;
}

Values labelsOf(const Values& mask, bool diagonals) {
  Values labels(mask.rows, mask.cols);
  int count = 0;
  std::vector<std::pair<int, int>> pending;
  const auto reach = [&](int y, int x, int label) {
    if (y < 0 || y >= mask.rows || x < 0 || x >= mask.cols || mask.at(y, x) == 0 || labels.at(y, x) != 0) return;
    labels.at(y, x) = count = label;
    pending.emplace_back(y, x);
  };
  for (int pixel = 0; pixel < mask.rows * mask.cols; ++pixel) {
    reach(pixel / mask.cols, pixel % mask.cols, count + 1);
    while (!pending.empty()) {
      const auto [y, x] = pending.back();
      pending.pop_back();
      for (int i = diagonals ? 0 : 1; i < 9; i += diagonals ? 1 : 2) reach(y + i / 3 - 1, x + i % 3 - 1, count);
    }
  }
  return labels;
}

Values nearestZerosOf(const Values& mask) {
  Values nearest(mask.rows, mask.cols, 2, -1);
  std::vector<std::pair<int, int>> zeros;
  for (int x = 0; x < mask.cols; ++x) {
    for (int y = 0; y < mask.rows; ++y) {
      if (mask.at(y, x) == 0) zeros.emplace_back(x, y);
    }
  }
  for (int pixel = 0; pixel < mask.rows * mask.cols; ++pixel) {
    const int y = pixel / mask.cols;
    const int x = pixel % mask.cols;
    // A zero in the 3x3 pixels around beats all in further columns.
    const bool close = mask.at(y, x) == 0 || mask.at(std::max(y - 1, 0), x) == 0 || mask.at(y, std::max(x - 1, 0)) == 0;
    double least = HUGE_VAL;
    for (auto zero = std::ranges::lower_bound(zeros, std::pair(close ? x - 1 : 0, 0)); zero != zeros.end(); ++zero) {
      const double across = zero->first - x;
      const double down = zero->second - y;
      if (across > 0 && across * across >= least) break;
      if (across * across + down * down >= least) continue;
      least = across * across + down * down;
      nearest.at(y, x, 0) = zero->first;
      nearest.at(y, x, 1) = zero->second;
    }
  }
  return nearest;
}

Values cannyOf(const Values& gray, double low, double high, bool l2) {
  const auto gradient = [&](int y, int x) {
    std::pair<double, double> sums;
    if (y < 0 || y >= gray.rows || x < 0 || x >= gray.cols) return sums;
    for (int i = 0; i < 9; ++i) {
      const int down = i / 3 - 1;
      const int across = i % 3 - 1;
      const double value = gray.at(std::clamp(y + down, 0, gray.rows - 1), std::clamp(x + across, 0, gray.cols - 1));
      sums = {sums.first + across * (2 - down * down) * value, sums.second + down * (2 - across * across) * value};
    }
    return sums;
  };
  const auto strength = [&](int y, int x) {
    const auto [dx, dy] = gradient(y, x);
    return l2 ? std::sqrt(dx * dx + dy * dy) : std::abs(dx) + std::abs(dy);
  };
  Values ridges(gray.rows, gray.cols);
  for (int pixel = 0; pixel < gray.rows * gray.cols; ++pixel) {
    const auto [y, x] = std::div(pixel, gray.cols);
    const auto [dx, dy] = gradient(y, x);
    const double flat = std::abs(dx) * 13573 / 32768;
    const int down = std::abs(dy) < flat ? 0 : 1;
    const int across = std::abs(dy) > flat + 2 * std::abs(dx) ? 0 : down == 1 && dx * dy < 0 ? -1 : 1;
    const double own = strength(y, x);
    const double after = strength(y + down, x + across);
    const bool isRidge = own > strength(y - down, x - across) && (own > after || (own == after && down * across == 0));
    if (isRidge && own > std::min(low, high)) ridges.at(y, x) = own;
  }
  Values edges = labelsOf(ridges, true);
  std::vector<double> colours(edges.data.size() + 1);
  for (std::size_t i = 0; i < edges.data.size(); ++i) {
    if (ridges.data[i] > std::max({low, high, 0.0})) colours[static_cast<std::size_t>(edges.data[i])] = 255;
  }
  for (double& value : edges.data) value = colours[static_cast<std::size_t>(value)];
  return edges;
}

}  // namespace test
