#include "kcf/cli/regions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>

#include "kcf/cli/text.hpp"

namespace kcf::cli {
namespace {

using Numbers = std::span<const double>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Bounds no_bounds{infinity, infinity, -infinity, -infinity};

Bounds joined(const Bounds& a, const Bounds& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
}

bool isWhole(double value) { return value == std::floor(value); }

/// As a frame number, an id, a flag or a confidence is in at least one row.
bool isSmall(double value) { return std::abs(value) < 10; }

bool isConvex(Numbers v) {
  const auto at = [&](std::size_t i) { return v[i % v.size()]; };
  bool turnsLeft = false;
  bool turnsRight = false;
  for (std::size_t i = 0; i < v.size(); i += 2) {
    const double turn =
        (at(i + 2) - at(i)) * (at(i + 5) - at(i + 3)) - (at(i + 3) - at(i + 1)) * (at(i + 4) - at(i + 2));
    turnsLeft = turnsLeft || turn < 0;
    turnsRight = turnsRight || turn > 0;
  }
  return !turnsLeft || !turnsRight;
}

bool mayBeOtherColumns(Numbers v, const Bounds& bounds) {
  if (v.size() == 6) return std::ranges::any_of(v, isSmall);
  if (v.size() == 8) {
    // Four numbers with decimal commas look like eight whole ones, but their "diagonals" do not halve each other.
    const double skew = std::hypot(v[0] + v[4] - v[2] - v[6], v[1] + v[5] - v[3] - v[7]);
    const double diagonal = std::hypot(bounds.right - bounds.left, bounds.bottom - bounds.top);
    return std::ranges::all_of(v, isWhole) && skew > 2 + 0.1 * diagonal;
  }
  return (std::ranges::all_of(v.first(2), isSmall) || std::ranges::all_of(v.last(2), isSmall)) && !isConvex(v);
}

}  // namespace

Bounds polygonBounds(Numbers numbers) {
  Bounds bounds = no_bounds;
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    bounds = joined(bounds, {numbers[i], numbers[i + 1], numbers[i], numbers[i + 1]});
  }
  const bool isPoint = bounds.left == bounds.right && bounds.top == bounds.bottom;
  if (!isPoint && mayBeOtherColumns(numbers, bounds)) {
    throw std::runtime_error(
        std::to_string(numbers.size()) +
        " numbers that do not look like corners; remove other columns, or if these are decimal commas, " + use_points);
  }
  return bounds;
}

Bounds maskBounds(Numbers numbers) {
  const auto isCount = [](double value) { return value >= 0 && isWhole(value); };
  if (numbers.size() < 5 || !std::ranges::all_of(numbers.subspan(2), isCount)) {
    throw std::runtime_error("a mask is m, x,y,w,h and the lengths of its runs, in whole numbers");
  }
  const double width = numbers[2];
  Bounds bounds = no_bounds;
  double start = 0;
  for (std::size_t i = 4; i < numbers.size(); start += numbers[i++]) {
    const double last = start + numbers[i] - 1;
    if (last >= width * numbers[3]) throw std::runtime_error("the mask's runs are longer than its w * h pixels");
    if (i % 2 == 0 || last < start) continue;
    const double top = std::floor(start / width);
    const double bottom = std::floor(last / width) + 1;
    const bool wraps = bottom - top > 1;
    bounds =
        joined(bounds, {wraps ? 0 : std::fmod(start, width), top, wraps ? width : std::fmod(last, width) + 1, bottom});
  }
  if (bounds.left > bounds.right) return {};
  return {numbers[0] + bounds.left, numbers[1] + bounds.top, numbers[0] + bounds.right, numbers[1] + bounds.bottom};
}

}  // namespace kcf::cli
