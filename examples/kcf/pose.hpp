// Where a target is, which windows are cut around it, and how their responses move it.
#pragma once

#include <cmath>
#include <gpuprim/functional/reducers.hpp>
#include <gpuprim/ptr2d/crops.hpp>
#include <numbers>

#include "features.hpp"
#include "settings.hpp"

namespace kcf::detail {

/// The largest side of a target, in frames.
inline constexpr float max_side_in_frames = 4;

/// The share of a measured change of size that is applied. Sizes change slowly, and are measured noisily.
inline constexpr float scale_damping = 0.7F;

/// All zeros for a free slot, whose windows are then invalid boxes and cost little.
struct Pose {
  gp::CropBox box;
  float confidence;
  /// For the next update: 1 for a new target, and 0 for one that is lost.
  float learningRate;
  bool lost;
};

GPUPRIM_HD int wrappedShift(int index, int size) { return 2 * index > size ? index - size : index; }

/// The sizes and angles that are tried. Steps count from the middle one, and may be fractions.
struct Search {
  Settings settings;
  float log2ScaleStep = std::log2(settings.scaleStep);

  GPUPRIM_HD int candidates() const { return settings.scales * settings.angles; }
  GPUPRIM_HD int scaleStepOf(int candidate) const { return candidate % settings.scales - settings.scales / 2; }
  GPUPRIM_HD int angleStepOf(int candidate) const { return candidate / settings.scales - settings.angles / 2; }

  GPUPRIM_HD gp::CropBox changed(gp::CropBox box, float scaleSteps, float angleSteps) const {
    const float scale = std::exp2(scaleSteps * log2ScaleStep);
    return {box.centerX, box.centerY, box.width * scale, box.height * scale,
            box.angle + angleSteps * settings.angleStep};
  }

  GPUPRIM_HD gp::CropBox windowAround(gp::CropBox box) const {
    const float context = settings.context * std::sqrt(box.width * box.height);
    return {box.centerX, box.centerY, box.width + context, box.height + context, box.angle};
  }

  GPUPRIM_HD gp::CropBox windowOf(gp::CropBox box, int candidate) const {
    return windowAround(
        changed(box, static_cast<float>(scaleStepOf(candidate)), static_cast<float>(angleStepOf(candidate))));
  }
};

/// The top of the parabola through three values at -1, 0 and 1.
struct Vertex {
  float offset;
  float gain;

  /// Stays at 0 unless the values curve downwards, and never goes past the middle between two samples.
  GPUPRIM_HD static Vertex through(float before, float middle, float after) {
    const float slope = (after - before) / 2;
    const float curvature = before - 2 * middle + after;
    const float offset = curvature < -1e-9F ? std::fmin(std::fmax(-slope / curvature, -0.5F), 0.5F) : 0;
    return {offset, offset * (slope + curvature * offset / 2)};
  }
};

/// A response's peak, as a shift in cells.
struct Peak {
  float x;
  float y;
  float height;
};

/// A sink for the extremes of the responses, which refines each maximum between the cells.
struct StorePeak {
  Planes<float> responses;
  Peak* peaks;

  GPUPRIM_HD void operator()(int /*item*/, int /*y*/, int index, const gp::Extremes<float>& extremes) const {
    const auto response = responses[index];
    const int cells = response.rows;
    const gp::Extremum<float> top = extremes.found() ? extremes.max : gp::Extremum<float>{0, 0, 0};
    const auto at = [&](int dy, int dx) {
      return response((top.y + dy + cells) % cells, (top.x + dx + cells) % cells);
    };
    const Vertex x = Vertex::through(at(0, -1), top.value, at(0, 1));
    const Vertex y = Vertex::through(at(-1, 0), top.value, at(1, 0));
    peaks[index] = {static_cast<float>(wrappedShift(top.x, cells)) + x.offset,
                    static_cast<float>(wrappedShift(top.y, cells)) + y.offset, top.value + x.gain + y.gain};
  }
};

/// Target x's pose in the new frame.
struct NextPose {
  Search search;
  const Pose* poses;
  const Peak* peaks;
  float frameWidth;
  float frameHeight;

  GPUPRIM_HD Pose operator()(int /*item*/, int /*y*/, int target) const {
    const Settings& settings = search.settings;
    const Pose pose = poses[target];
    if (pose.box.width == 0) return pose;

    // A change of size or angle must pay for itself, or noise would make the box wander.
    const Peak* own = peaks + target * search.candidates();
    const auto merit = [&](int candidate) {
      const int steps = std::abs(search.scaleStepOf(candidate)) + std::abs(search.angleStepOf(candidate));
      return own[candidate].height * (1 - settings.changePenalty * static_cast<float>(steps));
    };
    int best = search.candidates() / 2;
    for (int candidate = 0; candidate < search.candidates(); ++candidate) {
      if (merit(candidate) > merit(best)) best = candidate;
    }
    const auto refined = [&](int step, int count, int stride) {
      const bool hasNeighbours = 2 * std::abs(step) < count - 1;
      const float offset =
          hasNeighbours ? Vertex::through(own[best - stride].height, own[best].height, own[best + stride].height).offset
                        : 0;
      return static_cast<float>(step) + offset;
    };
    gp::CropBox box = search.changed(pose.box, scale_damping * refined(search.scaleStepOf(best), settings.scales, 1),
                                     refined(search.angleStepOf(best), settings.angles, settings.scales));
    move(box, search.windowOf(pose.box, best), own[best]);

    const bool lost = !(own[best].height >= settings.lostBelow) || !touchesFrame(box);
    if (lost) return {pose.box, own[best].height, 0, true};
    if (!hasTrackableSize(box)) box = {box.centerX, box.centerY, pose.box.width, pose.box.height, box.angle};
    return {box, own[best].height, settings.learningRate, false};
  }

  GPUPRIM_HD bool touchesFrame(gp::CropBox box) const {
    return std::fabs(2 * box.centerX - frameWidth) < frameWidth + box.width &&
           std::fabs(2 * box.centerY - frameHeight) < frameHeight + box.height;
  }

  GPUPRIM_HD bool hasTrackableSize(gp::CropBox box) const {
    return box.width >= 1 && box.height >= 1 && box.width <= max_side_in_frames * frameWidth &&
           box.height <= max_side_in_frames * frameHeight;
  }

 private:
  GPUPRIM_HD void move(gp::CropBox& box, gp::CropBox window, Peak peak) const {
    const float right = peak.x * window.width / static_cast<float>(search.settings.cells);
    const float down = peak.y * window.height / static_cast<float>(search.settings.cells);
    const float radians = window.angle * std::numbers::pi_v<float> / 180;
    box.centerX += right * std::cos(radians) - down * std::sin(radians);
    box.centerY += right * std::sin(radians) + down * std::cos(radians);
    box.angle -= 360 * std::rint(box.angle / 360);
  }
};

/// Stores a pose where the kernels and where the host read it, and the windows that follow from it.
struct StorePose {
  Search search;
  Pose* poses;
  Pose* published;
  gp::CropBox* searchWindows;
  gp::CropBox* learnWindows;

  GPUPRIM_HD void operator()(int /*item*/, int /*y*/, int target, const Pose& pose) const {
    poses[target] = pose;
    published[target] = pose;
    learnWindows[target] = search.windowAround(pose.box);
    for (int candidate = 0; candidate < search.candidates(); ++candidate) {
      searchWindows[target * search.candidates() + candidate] = search.windowOf(pose.box, candidate);
    }
  }
};

}  // namespace kcf::detail
