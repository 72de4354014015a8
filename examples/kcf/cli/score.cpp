#include "kcf/cli/score.hpp"

#include <algorithm>
#include <cmath>

namespace kcf::cli {
namespace {

constexpr int threshold_steps = 20;
constexpr double near_pixels = 20;

double sharedLength(double startA, double lengthA, double startB, double lengthB) {
  return std::max(0.0, std::min(startA + lengthA, startB + lengthB) - std::max(startA, startB));
}

bool hasArea(const Box& box) {
  return box.width > 0 && box.height > 0 && std::isfinite(box.x + box.y + box.width + box.height);
}

}  // namespace

double overlap(const Box& a, const Box& b) {
  if (!hasArea(a) || !hasArea(b)) {
    return 0;
  }
  const double shared = sharedLength(a.x, a.width, b.x, b.width) * sharedLength(a.y, a.height, b.y, b.height);
  return std::min(1.0, shared / (double{a.width} * a.height + double{b.width} * b.height - shared));
}

double centreError(const Box& a, const Box& b) {
  return std::hypot((a.x + a.width / 2.0) - (b.x + b.width / 2.0), (a.y + a.height / 2.0) - (b.y + b.height / 2.0));
}

void Score::add(const Box& tracked, const Box& truth) {
  ++frames_;
  near_ += centreError(tracked, truth) <= near_pixels ? 1 : 0;
  const double share = overlap(tracked, truth);
  for (int step = 0; step <= threshold_steps; ++step) {
    thresholdsPassed_ += share > static_cast<double>(step) / threshold_steps ? 1 : 0;
  }
}

double Score::precision() const { return static_cast<double>(near_) / std::max(frames_, 1); }

double Score::auc() const {
  return static_cast<double>(thresholdsPassed_) / (threshold_steps + 1) / std::max(frames_, 1);
}

}  // namespace kcf::cli
