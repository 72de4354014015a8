// The per-frequency steps of the filter that finds a target's position: applying it, and learning it.
#pragma once

#include "pose.hpp"

namespace kcf::detail {

/// a * conj(b)
GPUPRIM_HD Complex correlated(const Complex& a, const Complex& b) { return gp::Multiplies{}(a, conj(b)); }

GPUPRIM_HD float powerOf(const Complex& value) { return gp::SquaredMagnitude{}(value); }

/// A thread's part of a sum over the channels. A block takes a run of frequencies, with several threads for each.
struct ChannelRun {
  static constexpr int threads = learning_threads;
  static constexpr int length = 4;
  static constexpr int per_frequency = channels / length;
  static constexpr int frequencies = threads / per_frequency;

  /// The threads' sums.
  struct Sums {
    float3 parts[per_frequency][frequencies];

    GPUPRIM_HD float3& operator[](int thread) { return parts[thread / frequencies][thread % frequencies]; }

    GPUPRIM_HD float3 total(int thread) const {
      float3 sum{};
      GPUPRIM_UNROLL
      for (const auto& part : parts) sum = Plus{}(sum, part[thread % frequencies]);
      return sum;
    }
  };

  int planeLength;
  int frequency;
  int firstChannel;

  GPUPRIM_HD static int blocksFor(const Planes<Complex>& spectra) {
    return (spectra.rows * spectra.cols - 1) / frequencies + 1;
  }

  GPUPRIM_HD static ChannelRun of(const Planes<Complex>& spectra, int part, int thread) {
    return {spectra.rows * spectra.cols, part * frequencies + thread % frequencies, thread / frequencies * length};
  }

  GPUPRIM_HD bool exists() const { return frequency < planeLength; }

  GPUPRIM_HD Complex& at(const Planes<Complex>& spectra, int window, int i) const {
    return spectra[window * channels + firstChannel].data[i * planeLength + frequency];
  }

  GPUPRIM_HD auto load(const Planes<Complex>& spectra, int window) const {
    return gp::loadAll<length>([&](int i) { return at(spectra, window, i); });
  }
};

/// The spectrum of the response that the filter is taught: a Gaussian at no shift, as wide as suits the target.
struct Label {
  int cells;
  float sigmaInTargets;

  GPUPRIM_HD float operator()(const Track& track, int y, int x) const {
    const float sigma = sigmaInTargets * real(cells) * inverseRoot(track.reach.x * track.reach.y);
    const auto gaussian = [&](int frequency) {
      const float spread = pi * sigma * real(frequency) / real(cells);
      return std::exp(-2 * spread * spread);
    };
    // Sampling folds the far tail back.
    return 2 * pi * sigma * sigma * (gaussian(y) + gaussian(cells - y)) * (gaussian(x) + gaussian(cells - x));
  }
};

/// A response's spectrum: the sum over the channels of a window, or of the model for an echo, times the filter.
struct Correlate {
  static constexpr int threads = ChannelRun::threads;
  using Shared = ChannelRun::Sums;

  Targets targets;
  Planes<Complex> windows;
  Planes<Complex> models;
  Planes<Complex> filters;
  /// With twice as many planes as responses, the second half gets the power of their difference.
  Planes<Complex> result;
  int responses;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int index, Shared& sums) const {
    const int response = index / ChannelRun::blocksFor(models);
    const int part = index % ChannelRun::blocksFor(models);
    const int window = Targets::windowOf(response);
    const int target = window / windows_per_target;
    if (!targets.searches(window)) return;
    block.phase([&](int thread) {
      const auto own = ChannelRun::of(models, part, thread);
      if (!own.exists()) return;
      const auto sample = Targets::isEcho(response) ? own.load(models, target) : own.load(windows, window);
      const auto filter = own.load(filters, target);
      float3 sum{};
      for (int i = 0; i < ChannelRun::length; ++i) {
        const Complex product = correlated(sample[i], filter[i]);
        sum = Plus{}(sum, {product.real(), product.imag(), powerOf(sample[i] - filter[i])});
      }
      sums[thread] = sum;
    });
    block.phase([&](int thread) {
      const auto own = ChannelRun::of(models, part, thread);
      if (!own.exists() || own.firstChannel > 0) return;
      const float3 sum = sums.total(thread);
      const float scale = 1 / real(models.rows * models.rows);
      result[response].data[own.frequency] = Complex{sum.x, sum.y} * scale;
      if (result.count > responses) result[responses + response].data[own.frequency] = sum.z * scale;
    });
  }
};

/// Moves each target's model, the running mean of its windows, towards a new one.
struct LearnModel {
  const Track* tracks;
  Planes<Complex> models;
  Planes<Complex> filters;

  GPUPRIM_HD void operator()(int item, int y, int x, const Complex& value) const {
    const Track& track = tracks[item / channels];
    const float rate = track.learningRate;
    const bool isNew = track.age == 0;
    const Complex mean = models[item](y, x) * (1 - rate) + value * rate;
    if (rate == 0) return;
    models[item](y, x) = mean;
    if (isNew) filters[item](y, x) = {};  // that of the slot's last target
  }
};

// A linear filter must answer the model with the label, and be zero outside the target (Kiani Galoogahi et al., 2017).
// The first is simple for each frequency, and the second for each cell, so a round of ADMM takes them in turn: Fit,
// Reflect, Fit. One round a frame will do, since it starts from the last filter and stays near it (Li et al., 2018).

/// The filter nearest to a prior that answers the model with the label. The prior lies between the last filter and
/// `pull`, or zero if that has no planes.
struct Fit {
  static constexpr int threads = ChannelRun::threads;
  using Shared = ChannelRun::Sums;

  const Track* tracks;
  Planes<Complex> models;
  Planes<Complex> filters;
  Planes<Complex> pull;
  Planes<Complex> result;
  Label label;
  float inertia;
  float pullWeight;

  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, int index, Shared& sums) const {
    const int target = index / ChannelRun::blocksFor(models);
    const int part = index % ChannelRun::blocksFor(models);
    const Track track = tracks[target];
    if (track.learningRate == 0) return;
    struct Values {
      Complex model[ChannelRun::length];
      Complex prior[ChannelRun::length];
    };
    gp::PerThread<Values, threads> values;
    block.phase([&](int thread) {
      const auto own = ChannelRun::of(models, part, thread);
      if (!own.exists()) return;
      const float kept = inertia / (inertia + pullWeight);
      auto& [model, prior] = values[thread];
      float3 sum{};
      for (int i = 0; i < ChannelRun::length; ++i) {
        model[i] = own.at(models, target, i);
        prior[i] =
            own.at(filters, target, i) * kept + (pull.count > 0 ? own.at(pull, target, i) : Complex{}) * (1 - kept);
        const Complex answer = correlated(prior[i], model[i]);
        sum = Plus{}(sum, {answer.real(), answer.imag(), powerOf(model[i])});
      }
      sums[thread] = sum;
    });
    block.phase([&](int thread) {
      const auto own = ChannelRun::of(models, part, thread);
      if (!own.exists()) return;
      const float3 sum = sums.total(thread);
      const float wanted = label(track, own.frequency / models.cols, own.frequency % models.cols);
      const Complex error = Complex{wanted - sum.x, -sum.y} / (sum.z + inertia + pullWeight);
      const auto& [model, prior] = values[thread];
      for (int i = 0; i < ChannelRun::length; ++i)
        own.at(result, target, i) = prior[i] + gp::Multiplies{}(model[i], error);
    });
  }
};

/// Keeps a filter inside the target and negates it outside, so that half way to the result it is zero there.
struct Reflect {
  const Track* tracks;
  Planes<float> planes;
  /// The sides of what is kept, in those of the target.
  float slack;

  GPUPRIM_HD void operator()(int item, int y, int x, float value) const {
    const float2 sides = tracks[item / channels].halfSides(planes.rows);
    const auto cover = [&](int cell, float radius) {
      const float fromMiddle = std::fabs(real(cell) - real(planes.rows - 1) / 2);
      return clamped(clamped(slack * radius, 1.F, real(planes.rows)) + 0.5F - fromMiddle, 0.F, 1.F);
    };
    planes[item](y, x) = value * (2 * cover(y, sides.y) * cover(x, sides.x) - 1) / real(planes.rows * planes.rows);
  }
};

// A Gaussian filter (Henriques et al., 2015) has a closed form: the label over the echo's kernel.

/// exp(-|x - z|^2 * scale) for every cyclic shift of z. That distance is the one at no shift, less twice the gain in
/// correlation.
struct GaussianKernel {
  Planes<float> correlations;
  Planes<float> distances;
  float scale;

  GPUPRIM_HD float operator()(int response, int y, int x) const {
    const auto correlation = correlations[response];
    return std::exp(-std::fmax(distances[response](0, 0) - 2 * (correlation(y, x) - correlation(0, 0)), 0.F) * scale);
  }
};

struct KernelResponse {
  const Track* tracks;
  Planes<Complex> kernels;
  Label label;
  float regularization;

  GPUPRIM_HD Complex operator()(int response, int y, int x) const {
    const int target = response / responses_per_target;
    if (!tracks[target].exists()) return {};
    const float echo = std::fabs(kernels[target * responses_per_target + windows_per_target](y, x).real());
    return kernels[response](y, x) *
           (label(tracks[target], y, x) / ((echo + regularization) * real(label.cells * label.cells)));
  }
};

}  // namespace kcf::detail
