// What is known of a target, and where it is looked for next.
#pragma once

#include "features.hpp"

namespace kcf::detail {

/// The largest side of a target, in frames.
inline constexpr float max_side_in_frames = 4;

/// A target's own window, and those that scout for it while it is in doubt.
inline constexpr int scouts = 8;
inline constexpr int windows_per_target = 1 + scouts;
/// The last is the echo: the filter's response to the model that it was learnt from.
inline constexpr int responses_per_target = windows_per_target + 1;

/// For the steps that learn, which share a launch.
inline constexpr int learning_threads = 512;

/// What the host reads and writes. All zeros for a free slot.
struct Pose {
  gp::CropBox box;
  float confidence;
  bool lost;
  bool isNew;
};

/// Size, aspect and angle.
inline constexpr int shape_axes = 3;

struct Track {
  /// No width for a free slot.
  gp::CropBox box;
  /// The sides of its window, in those of the box.
  float2 reach;
  /// The first width over the first height.
  float firstAspect;
  /// Running means of the filter's peak, and of the likeness of its patch to the learnt one.
  float usualPeak;
  float usualLikeness;
  float confidence;
  /// For the next update: 1 for a new target, and 0 for one that is lost.
  float learningRate;
  /// The steps along each axis by which the box has changed since its patches were cut.
  float change[shape_axes];
  /// The frames in which it was seen, after the first; and those since it last was.
  int age;
  int missed;
  /// Whether the video has cut to a scene other than the one that it was last seen in.
  bool elsewhere;

  GPUPRIM_HD bool exists() const { return box.width > 0; }

  GPUPRIM_HD gp::CropBox windowAround(gp::CropBox pose) const {
    return {pose.centerX, pose.centerY, pose.width * reach.x, pose.height * reach.y, pose.angle};
  }

  /// Half of the target's sides, in a window of `side` x `side`.
  GPUPRIM_HD float2 halfSides(int side) const { return {real(side) / (2 * reach.x), real(side) / (2 * reach.y)}; }
};

struct FrameLimits {
  float width;
  float height;

  GPUPRIM_HD bool touch(gp::CropBox box) const {
    return std::fabs(2 * box.centerX - width) < width + box.width &&
           std::fabs(2 * box.centerY - height) < height + box.height;
  }

  GPUPRIM_HD bool allowSize(gp::CropBox box) const {
    return box.width >= 1 && box.height >= 1 && box.width <= max_side_in_frames * width &&
           box.height <= max_side_in_frames * height;
  }
};

/// Where window `index` of a target looks for it in the next frame. No width if it rests.
GPUPRIM_HD gp::CropBox guessOf(const Track& track, int index, FrameLimits frame, const Settings& settings) {
  constexpr float sure = 0.7F;
  constexpr float spacing = 0.4F;  // in windows, so that their middles overlap
  gp::CropBox box = track.box;
  if (index == 0) return box;
  if (!track.exists() || (track.missed == 0 && track.confidence >= sure)) return {};

  // The scouts ring the last place at first, and then in every third frame. In the others they sweep the frame.
  const float2 step{spacing * track.reach.x * box.width, spacing * track.reach.y * box.height};
  int round = track.missed / 3;
  if (track.missed < 3 || track.missed % 3 == 0) {
    const int place = index <= scouts / 2 ? index - 1 : index;  // of 3 x 3, but for the middle
    box.centerX += real(place % 3 - 1) * step.x;
    box.centerY += real(place / 3 - 1) * step.y;
  } else {
    const auto cols = static_cast<int>(std::ceil(frame.width / step.x));
    const auto rows = static_cast<int>(std::ceil(frame.height / step.y));
    const int visit = (track.missed - round - 3) * scouts + index - 1;
    box.centerX = (real(visit % cols) + 0.5F) * frame.width / real(cols);
    box.centerY = (real(visit / cols % rows) + 0.5F) * frame.height / real(rows);
    round = visit / cols / rows;
  }
  // It may have come nearer, gone further or turned meanwhile, so the rounds try each of these.
  const int variant = round % 6;
  const float zoom = settings.scales == 1 ? 1 : variant == 2 ? 0.8F : variant == 4 ? 1.25F : 1;
  const float turn = settings.angles == 1 ? 0.F : variant == 3 ? 20.F : variant == 5 ? -20.F : 0.F;
  return {box.centerX, box.centerY, box.width * zoom, box.height * zoom, box.angle + turn};
}

/// A response's peak, as a shift in windows.
struct Peak {
  float x;
  float y;
  float height;
  /// With the evidence of colour.
  float merit;
};

/// The likeliest place of a target in the new frame.
struct Sighting {
  gp::CropBox box;
  float peak;
  bool byScout;
};

/// The arrays that all steps share.
struct Targets {
  Track* tracks;
  gp::CropBox* guesses;
  Peak* peaks;
  Sighting* sightings;

  GPUPRIM_HD bool searches(int window) const { return guesses[window].width > 0; }

  /// The window that a response comes from; the target's own for its echo.
  GPUPRIM_HD static int windowOf(int response) {
    return response / responses_per_target * windows_per_target + response % responses_per_target % windows_per_target;
  }

  GPUPRIM_HD static bool isEcho(int response) { return response % responses_per_target == windows_per_target; }
  GPUPRIM_HD const Peak& echoOf(int target) const { return peaks[target * responses_per_target + windows_per_target]; }

  GPUPRIM_HD Sighting bestSighting(int target) const {
    const Peak* own = peaks + target * responses_per_target;
    Ranked best{own[0].merit, 0};
    GPUPRIM_UNROLL
    for (int i = 1; i < windows_per_target; ++i) {
      // A scout must do clearly better, because there are many places where something else may look alike.
      if (own[i].height > 0) best = Higher{}(best, {own[i].merit * 0.7F, i});
    }
    gp::CropBox box = guesses[target * windows_per_target + best.index];
    const gp::CropBox window = tracks[target].windowAround(box);
    // The mask and the taper leave the filter a little off centre. Unless that is taken out, a still target creeps.
    const Peak echo = echoOf(target);
    const Complex shift = gp::Multiplies{}(
        Complex{(own[best.index].x - echo.x) * window.width, (own[best.index].y - echo.y) * window.height},
        phasor(box.angle / 180));
    box.centerX += shift.real();
    box.centerY += shift.imag();
    return {box, own[best.index].height, best.index > 0};
  }
};

GPUPRIM_HD int tilesAcross(int cells) { return (cells - 1) / tile_cells + 1; }

/// Tile `tile` of the window around a pose.
GPUPRIM_HD TileJob windowTile(const Track& track, gp::CropBox pose, int cells, int tile, float* planes) {
  const gp::CropBox window = track.windowAround(pose);
  const int level = Pyramid::levelFor(window, cells * cell_size);
  return {Lattice::over(window, cells * cell_size), level,  cells, tile / tilesAcross(cells) * tile_cells,
          tile % tilesAcross(cells) * tile_cells,   planes, true};
}

}  // namespace kcf::detail
