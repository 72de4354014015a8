// Size, aspect and angle. For each, a series of patches that differ in it alone is a signal, which a change of the
// target shifts; a correlation filter along the series finds that shift (as DSST does for size; Danelljan et al.,
// 2017).
#pragma once

#include "correlation.hpp"
#include "pose.hpp"

namespace kcf::detail {

/// The features of a patch, which is one tile.
inline constexpr int patch_length = channels * tile_cells * tile_cells;
inline constexpr int longest_series = 15;

/// One frequency of one series.
struct Harmonic {
  int axis;
  int frequency;
};

/// The series share their middle patch, which comes first. So do their harmonics, with that patch itself as the first.
struct ShapeAxes {
  /// The steps on either side of the middle, which are as many as the frequencies.
  int radius[shape_axes];
  /// As logarithms, and in degrees.
  float step[shape_axes];

  static ShapeAxes of(const Settings& settings) {
    return {{settings.scales / 2, settings.aspects / 2, settings.angles / 2},
            {std::log(settings.scaleStep), std::log(settings.aspectStep), settings.angleStep}};
  }

  GPUPRIM_HD int harmonics() const { return 1 + radius[0] + radius[1] + radius[2]; }
  GPUPRIM_HD int patches() const { return 2 * harmonics() - 1; }
  GPUPRIM_HD int length(int axis) const { return 2 * radius[axis] + 1; }

  GPUPRIM_HD int indexOf(Harmonic harmonic) const {
    return harmonic.frequency + (harmonic.axis > 0 ? radius[0] : 0) + (harmonic.axis > 1 ? radius[1] : 0);
  }

  GPUPRIM_HD Harmonic harmonicAt(int index) const {
    const int axis = index <= radius[0] ? 0 : index <= radius[0] + radius[1] ? 1 : 2;
    return {axis, index - indexOf({axis, 0})};
  }

  /// The patches `steps` before and after the middle lie side by side.
  GPUPRIM_HD int patchAt(int axis, int steps) const {
    return steps == 0 ? 0 : 2 * indexOf({axis, std::abs(steps)}) - (steps < 0 ? 1 : 0);
  }

  GPUPRIM_HD gp::CropBox changed(gp::CropBox box, int axis, float steps) const {
    const float amount = steps * step[axis];
    if (axis == 2) return {box.centerX, box.centerY, box.width, box.height, box.angle + amount};
    const float factor = std::exp(amount);
    return {box.centerX, box.centerY, box.width * factor, axis == 0 ? box.height * factor : box.height / factor,
            box.angle};
  }

  GPUPRIM_HD gp::CropBox boxOfPatch(gp::CropBox box, int patch) const {
    const Harmonic pair = harmonicAt((patch + 1) / 2);
    return changed(box, pair.axis, real(patch % 2 == 0 ? pair.frequency : -pair.frequency));
  }

  /// What a harmonic is multiplied by when its series moves back by `steps`.
  GPUPRIM_HD Complex turn(Harmonic harmonic, float steps) const {
    return phasor(2 * real(harmonic.frequency) * steps / real(length(harmonic.axis)));
  }
};

/// The tiles of the window that a target learns from, and then its patches.
struct SightingTiles {
  Targets targets;
  ShapeAxes axes;
  Planes<float> windows;
  float* patches;
  /// Only new targets, where they were put.
  bool adopts;

  GPUPRIM_HD int windowTiles() const { return tilesAcross(windows.rows) * tilesAcross(windows.rows); }
  GPUPRIM_HD int perTarget() const { return windowTiles() + axes.patches(); }

  GPUPRIM_HD TileJob operator()(int index) const {
    const int target = index / perTarget();
    const int tile = index % perTarget();
    const Track track = targets.tracks[target];
    if (!track.exists() || (adopts && track.learningRate == 0)) return {};
    const Sighting sighting = adopts ? Sighting{track.box, 0, false} : targets.bestSighting(target);
    if (tile == 0) targets.sightings[target] = sighting;
    gp::CropBox box = sighting.box;
    if (tile < windowTiles()) return windowTile(track, box, windows.rows, tile, windows[target * channels].data);

    constexpr int side = tile_cells * cell_size;
    const int patch = tile - windowTiles();
    constexpr float slack = 1.05F;
    box.width *= slack;
    box.height *= slack;
    // One level for all, or the sharpness would change along a series.
    return {Lattice::over(axes.boxOfPatch(box, patch), side),
            Pyramid::levelFor(box, side),
            tile_cells,
            0,
            0,
            patches + std::ptrdiff_t{target * axes.patches() + patch} * patch_length,
            false};
  }
};

/// Computes one harmonic of all features, and its normalised correlation with the learnt one.
struct CompareHarmonic {
  static constexpr int threads = 512;
  static constexpr int run = patch_length / threads;
  static constexpr int threads_per_channel = threads / channels;
  struct Shared {
    Complex weights[longest_series];
    float sums[threads];
    gp::CollectStorage<float4, threads> totals;
  };

  const Track* tracks;
  ShapeAxes axes;
  /// One row for each patch, and for each harmonic.
  gp::PtrStepSz<float> patches;
  gp::PtrStepSz<Complex> harmonics;
  gp::PtrStepSz<Complex> learnt;
  Complex* likenesses;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int index, Shared& shared) const {
    const int target = index / axes.harmonics();
    if (!tracks[target].exists()) return;
    const Harmonic harmonic = axes.harmonicAt(index % axes.harmonics());
    const auto patch = [&](int steps, int thread) {
      return patches.loadPacket<run>(target * axes.patches() + axes.patchAt(harmonic.axis, steps), thread * run);
    };
    const int radius = axes.radius[harmonic.axis];
    block.phase([&](int thread) {
      if (harmonic.frequency > 0) {
        if (thread <= 2 * radius) shared.weights[thread] = weightOf(harmonic, thread - radius);
        return;
      }
      const auto values = patch(0, thread);
      shared.sums[thread] = 0;
      for (int i = 0; i < run; ++i) shared.sums[thread] += values[i];
    });
    gp::PerThread<float4, threads> totals;
    block.phase([&](int thread) {
      const auto old = learnt.loadPacket<run>(index, thread * run);
      Complex own[run] = {};
      if (harmonic.frequency > 0) {
        const auto load = [&](int i) { return patch(i - radius, thread); };
        gp::forEachLoaded<5>(0, 1, 2 * radius + 1, load, [&](int place, const auto& values) {
          for (int i = 0; i < run; ++i) own[i] += shared.weights[place] * values[i];
        });
      } else {  // The patch itself, without the mean of each channel, which any patch would match.
        float sum = 0;
        for (int i = 0; i < threads_per_channel; ++i) sum += shared.sums[thread - thread % threads_per_channel + i];
        const auto values = patch(0, thread);
        for (int i = 0; i < run; ++i) own[i] = values[i] - sum / (threads_per_channel * run);
      }
      totals[thread] = {};
      for (int i = 0; i < run; ++i) {
        harmonics(index, thread * run + i) = own[i];
        const Complex product = correlated(own[i], old[i]);
        totals[thread] = Plus{}(totals[thread], {product.real(), product.imag(), powerOf(own[i]), powerOf(old[i])});
      }
    });
    gp::reduceBlock(block, shared.totals, totals, Plus{}, [&](int thread, float4 total) {
      if (thread == 0) likenesses[index] = Complex{total.x, total.y} * inverseRoot(total.z * total.w + 1e-9F);
    });
  }

 private:
  /// Of a Fourier transform under a Hann window, without the series' mean: that would hold the result at no shift.
  GPUPRIM_HD Complex weightOf(Harmonic harmonic, int steps) const {
    const int radius = axes.radius[harmonic.axis];
    const auto windowed = [&](int at) {
      return axes.turn(harmonic, real(-at)) * (1 + phasor(real(at) / real(radius + 1)).real());
    };
    float sum = windowed(0).real();
    for (int at = 1; at <= radius; ++at) sum += 2 * windowed(at).real();
    return windowed(steps) - sum / real(2 * radius + 1);
  }
};

/// Blends the harmonics into the learnt ones, shifted as if their patches had been cut at the new pose.
struct LearnHarmonic {
  static constexpr int threads = learning_threads;
  struct Shared {};

  const Track* tracks;
  ShapeAxes axes;
  gp::PtrStepSz<Complex> harmonics;
  gp::PtrStepSz<Complex> learnt;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int index, Shared& /*shared*/) const {
    const Track& track = tracks[index / axes.harmonics()];
    if (track.learningRate == 0) return;
    // More slowly than the position: nothing else holds a wrong size back.
    const float rate = track.age == 0 ? 1 : track.learningRate / 2;
    const Harmonic harmonic = axes.harmonicAt(index % axes.harmonics());
    const Complex weight = axes.turn(harmonic, track.change[harmonic.axis]) * rate;
    block.phase([&](int thread) {
      constexpr int run = patch_length / threads;
      const auto own = harmonics.loadPacket<run>(index, thread * run);
      auto values = learnt.loadPacket<run>(index, thread * run);
      for (int i = 0; i < run; ++i) values.set(i, values[i] * (1 - rate) + gp::Multiplies{}(own[i], weight));
      learnt.storePacket(index, thread * run, values);
    });
  }
};

/// A phase that finds the shift along each axis, in steps, with a warp for each.
struct ShapeChange {
  static constexpr int threads = shape_axes * gp::warp_size;
  static constexpr float spacing = 0.25F;

  float responses[threads];
  float steps[shape_axes];

  GPUPRIM_HD void find(const gp::ThreadBlock<threads>& block, const ShapeAxes& axes, const Complex* likenesses,
                       float penalty) {
    gp::PerThread<Ranked, threads> merits;
    block.phase([&](int thread) {
      const int axis = thread / gp::warp_size;
      const float shift = shiftOf(thread);
      float sum = 0;
      for (int frequency = 1; frequency <= axes.radius[axis]; ++frequency) {
        const float spread = pi * real(frequency) / real(axes.length(axis));
        const Complex likeness = likenesses[axes.indexOf({axis, frequency})];
        sum += gp::Multiplies{}(likeness, axes.turn({axis, frequency}, shift)).real() * std::exp(-2 * spread * spread);
      }
      responses[thread] = sum;
      // The series is periodic, so only its middle half tells one direction from the other.
      const bool counts = std::fabs(shift) <= real(axes.length(axis) - 1) / 4;
      merits[thread] = {counts ? sum - (std::fabs(sum) * penalty + 1e-6F) * std::fabs(shift) : -1, thread};
    });
    gp::reduceWarps(block, merits, Higher{}, [&](int axis, Ranked top) {
      const float* at = responses + top.index;
      steps[axis] = shiftOf(top.index) + spacing * Vertex::through(at[-1], at[0], at[1]).offset;
    });
  }

 private:
  GPUPRIM_HD static float shiftOf(int thread) { return spacing * real(thread % gp::warp_size - gp::warp_size / 2); }
};

}  // namespace kcf::detail
