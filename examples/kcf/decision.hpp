// Whether a sighting is the target, and what follows from it for the next frame.
#pragma once

#include "pose.hpp"
#include "scene.hpp"
#include "shape.hpp"

namespace kcf::detail {

/// A block for each target. It either adopts what the host has changed, or judges the new frame.
struct Decide {
  static constexpr int threads = ShapeChange::threads;
  struct Shared {
    ShapeChange change;
    Track track;
  };

  Settings settings;
  FrameLimits limits;
  Targets targets;
  ShapeAxes axes;
  const Complex* likenesses;
  const Glance* glances;
  SceneMemory* scenes;
  const Pose* published;
  bool adopts = false;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int target, Shared& shared) const {
    // All is loaded before the first phase, so that the one thread that decides does not wait for each in turn.
    const Track before = targets.tracks[target];
    const Glance& glance = glances[target];
    SceneMemory& memory = scenes[target];
    const Complex* own = likenesses + target * axes.harmonics();
    const Evidence evidence{targets.sightings[target], targets.echoOf(target).height, own[0].real(),
                            glance.isElsewhere(before.elsewhere, memory)};
    if (!adopts && !before.exists()) return;
    shared.change.find(block, axes, own, settings.changePenalty);
    block.phase([&](int thread) {
      if (thread > 0) return;
      Track track = before;
      if (adopts) {
        adopt(track, published[target]);
      } else {
        judge(track, evidence, shared.change.steps);
      }
      targets.tracks[target] = shared.track = track;
    });
    block.phase([&](int thread) {
      const Track& track = shared.track;
      if (thread < windows_per_target) {
        targets.guesses[target * windows_per_target + thread] = guessOf(track, thread, limits, settings);
      }
      if (adopts && track.learningRate == 0) return;
      glance.copyTo(memory.previous, thread);
      if (track.missed == 0) glance.copyTo(memory.lastSeen, thread);
    });
  }

 private:
  struct Evidence {
    Sighting sighting;
    float echo;
    float likeness;
    bool elsewhere;
  };

  /// Only a new target learns in the pass that follows.
  GPUPRIM_HD void adopt(Track& track, const Pose& pose) const {
    const gp::CropBox box = pose.box;
    track.learningRate = 0;
    if (box.width == 0) track = {};
    if (!pose.isNew) return;
    const float context =
        settings.context * std::sqrt(box.width * box.height) / (settings.kernel == Kernel::gaussian ? 2.F : 1.F);
    track = {};
    track.box = box;
    track.reach = {1 + context / box.width, 1 + context / box.height};
    track.firstAspect = box.width / box.height;
    track.usualLikeness = 0.75F;
    track.confidence = track.learningRate = 1;
  }

  /// The confidence that a sighting needs. The more places it was picked from, the likelier it is to be a double.
  GPUPRIM_HD float barFor(const Track& track, const Sighting& sighting) const {
    // As shares of the way from `lostBelow` to 1.
    constexpr float in_another_scene = 0.8F;
    constexpr float far_away = 0.45F;
    constexpr float after_a_miss = 0.1F;
    const float margin = track.elsewhere    ? in_another_scene
                         : sighting.byScout ? far_away
                         : track.missed > 0 ? after_a_miss
                                            : 0;
    return settings.lostBelow + (1 - settings.lostBelow) * margin;
  }

  GPUPRIM_HD void judge(Track& track, const Evidence& evidence, const float (&steps)[shape_axes]) const {
    constexpr float first_peak_in_echoes = 0.65F;
    const Sighting& sighting = evidence.sighting;
    if (track.elsewhere && !evidence.elsewhere) track.missed = 1;  // The search starts again.
    track.elsewhere = evidence.elsewhere;
    if (track.age == 0) track.usualPeak = first_peak_in_echoes * evidence.echo;
    track.confidence = sighting.peak / std::fmax(track.usualPeak, 0.01F);
    if (track.elsewhere) track.confidence *= clamped(evidence.likeness / track.usualLikeness, 0.F, 1.F);

    if (track.confidence >= barFor(track, sighting) && limits.touch(sighting.box)) {
      reshape(track, evidence, steps);
      remember(track, evidence);
    } else {
      track.learningRate = 0;
      track.missed = track.missed < most_frames ? track.missed + 1 : 1;
    }
  }

  /// The less a patch is like the learnt one, the less its measurements count, and the more the first pose does.
  GPUPRIM_HD void reshape(Track& track, const Evidence& evidence, const float (&steps)[shape_axes]) const {
    constexpr float good_likeness = 0.7F;
    constexpr float distrust = 1.3F;
    // Aspect is the noisiest, since a partial view mimics it.
    constexpr float size_gain = 0.8F;
    constexpr float aspect_gain = 0.5F;
    constexpr float aspect_pull = 0.05F;
    constexpr float angle_pull = 0.07F;
    constexpr float slight_angle = 40;
    gp::CropBox box = evidence.sighting.box;
    const float trust = std::pow(clamped(evidence.likeness / good_likeness, 0.01F, 1.F), distrust);
    const float doubt = clamped(1 - evidence.likeness, 0.F, 1.F);
    const float stretch = std::log(box.width / box.height / track.firstAspect) / 2;
    // A target that is far from upright has really turned, and is left to.
    const float lean = box.angle * std::exp(-box.angle * box.angle / (slight_angle * slight_angle));
    track.change[0] = trust * size_gain * steps[0];
    track.change[1] = trust * aspect_gain * steps[1] - doubt * aspect_pull * stretch / axes.step[1];
    track.change[2] = trust * steps[2] - doubt * angle_pull * lean / axes.step[2];
    GPUPRIM_UNROLL
    for (int axis = 0; axis < shape_axes; ++axis) {
      if (axes.radius[axis] > 0) box = axes.changed(box, axis, track.change[axis]);
    }
    if (!limits.allowSize(box)) box = {box.centerX, box.centerY, track.box.width, track.box.height, box.angle};
    box.angle -= 360 * std::rint(box.angle / 360);
    track.box = box;
  }

  GPUPRIM_HD void remember(Track& track, const Evidence& evidence) const {
    constexpr float forgetting = 0.04F;
    track.missed = 0;
    track.elsewhere = false;
    if (track.age < most_frames) ++track.age;
    // A young running mean is a plain one, so that the first frame does not outweigh the next.
    const float plain = 1 / real(track.age + 1);
    const float rate = std::fmax(plain, forgetting);
    track.usualPeak += (evidence.sighting.peak - track.usualPeak) * rate;
    track.usualLikeness += (std::fmax(evidence.likeness, 0.1F) - track.usualLikeness) * rate;
    track.learningRate = settings.learningRate > 0 ? std::fmax(plain, settings.learningRate) : 0;
  }

  /// Keeps the counts far from overflowing.
  static constexpr int most_frames = 1 << 26;
};

/// Tells the host. A write to its memory is slow, so it shares the launch of longer steps.
struct Publish {
  static constexpr int threads = learning_threads;
  struct Shared {};

  const Track* tracks;
  gp::PtrStepSz<Pose> published;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int /*index*/, Shared& /*shared*/) const {
    block.phase([&](int thread) {
      for (int target = thread; target < published.cols; target += threads) {
        const Track& track = tracks[target];
        published(0, target) = {track.box, track.confidence, track.missed > 0, false};
      }
    });
  }
};

}  // namespace kcf::detail
