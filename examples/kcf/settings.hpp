#pragma once

namespace kcf {

/// The most that capacity * scales * angles may be.
inline constexpr int max_windows = 1 << 16;

enum class Kernel { gaussian, linear };
enum class Features { hog, hog_and_color };

struct Settings {
  /// Every target's search window is resampled to `cells` x `cells` cells of 4 x 4 pixels. From 8 to 128.
  int cells = 32;
  /// How many sizes and angles are tried in each frame. Odd, from 1 to 15.
  int scales = 5;
  int angles = 1;
  Kernel kernel = Kernel::gaussian;
  Features features = Features::hog_and_color;

  /// The ratio between neighbouring sizes, and the degrees between neighbouring angles.
  float scaleStep = 1.03F;
  float angleStep = 10;
  /// The share of its peak that a candidate gives up for each step of size or angle away from the current pose.
  float changePenalty = 0.02F;
  /// The window is the target plus this many times the geometric mean of its sides, so that a thin target can move as
  /// far sideways as lengthways.
  float context = 1.5F;
  /// The width of the wanted peak, as a share of the target's size.
  float labelSigma = 0.1F;
  float kernelSigma = 0.5F;
  float regularization = 1e-4F;
  float learningRate = 0.015F;
  /// A target is lost while its confidence is below this.
  float lostBelow = 0.12F;
};

}  // namespace kcf
