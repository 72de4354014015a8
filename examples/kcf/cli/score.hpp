// The one-pass measures of the OTB benchmark (Wu, Lim and Yang, 2013).
#pragma once

#include "kcf/tracker.hpp"

namespace kcf::cli {

/// The area of the intersection over that of the union. 0 if either box is empty or not finite.
double overlap(const Box& a, const Box& b);

/// The distance between the centres.
double centreError(const Box& a, const Box& b);

/// One target's score. Both measures are 0 until a frame is added.
class Score {
 public:
  void add(const Box& tracked, const Box& truth);

  int frames() const { return frames_; }
  /// The share of frames with a centre error of at most 20 pixels.
  double precision() const;
  /// The mean, over the thresholds 0, 0.05, ..., 1, of the share of frames whose overlap exceeds the threshold.
  /// No overlap exceeds 1, so the best is 20/21.
  double auc() const;

 private:
  int frames_ = 0;
  int near_ = 0;
  long long thresholdsPassed_ = 0;
};

}  // namespace kcf::cli
