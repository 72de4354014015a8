#pragma once

namespace kcf {

inline constexpr int max_capacity = 1 << 12;

/// A linear filter is confined to the target, which lets it search a wide window. A Gaussian one cannot be, and gets
/// half the context.
enum class Kernel { gaussian, linear };
enum class Features { hog, hog_and_color };

struct Settings {
  /// Every target's search window is resampled to `cells` x `cells` cells of 4 x 4 pixels. From 8 to 128; all but 8,
  /// 16, 32 and 64 need cuFFT or FFTW.
  int cells = 32;
  /// How many sizes, angles and ratios of width to height are compared in each frame. Odd, from 1 to 15.
  int scales = 9;
  int angles = 7;
  Kernel kernel = Kernel::linear;
  Features features = Features::hog_and_color;

  /// The ratio between neighbouring sizes, and the degrees between neighbouring angles.
  float scaleStep = 1.08F;
  float angleStep = 6;
  /// The share of its peak that a change of size, angle or aspect gives up for each step.
  float changePenalty = 0.02F;
  /// The window is the target plus this many times the geometric mean of its sides, so that a thin target can move as
  /// far sideways as lengthways.
  float context = 3.2F;
  /// The width of the wanted peak, as a share of the target's size.
  float labelSigma = 0.08F;
  float kernelSigma = 0.5F;
  float regularization = 1e-4F;
  float learningRate = 0.035F;
  /// A target is lost when its confidence falls below this. It takes more to find it again.
  float lostBelow = 0.33F;

  /// As `scales`. From one ratio to the next, one side grows by `aspectStep` and the other shrinks by as much.
  int aspects = 7;
  float aspectStep = 1.06F;
};

}  // namespace kcf
