// The work of one frame as gpuprim calls, and the memory that it needs.
#pragma once

#include "colors.hpp"
#include "correlation.hpp"
#include "decision.hpp"
#include "fourier.hpp"
#include "search.hpp"
#include "shape.hpp"

namespace kcf::detail {

/// The models and poses of all targets. Its methods only queue work.
template <gp::Executor Exec>
class Filter {
 public:
  /// `published` is where the host reads and writes the poses.
  Filter(int rows, int cols, gp::PtrStepSz<Pose> published, const Settings& settings, const Exec& executor)
      : settings_(settings), count_(published.cols), published_(published), pyramid_(rows, cols) {
    // Steps that skip a resting slot still read it.
    const auto clear = [&](const auto&... stacks) { (stacks.clear(executor), ...); };
    clear(tracks_, guesses_, scenes_, colors_, models_, filters_, learnt_, searched_, products_, peaks_, sightings_,
          likenesses_, sighted_, trial_);
  }

  /// Takes over the poses that the host has changed, and learns the new targets among them.
  template <gp::Executor E>
  void adopt(Frame frame, const E& executor) const {
    constexpr int first_rounds = 12;
    look(frame, 0, executor);
    decide(true, executor);
    describeSightings(true, executor);
    learn(first_rounds, executor);
  }

  template <gp::Executor E>
  void track(Frame frame, const E& executor) const {
    look(frame, windows_, executor);
    respond(executor);
    run(executor, blocks(responseCount_, FindPeak{targets(), partOf(*responses_, 0, responseCount_),
                                                  withColor() ? evidence_.data() : nullptr}));
    describeSightings(false, executor);
    decide(false, executor);
    learn(1, executor);
  }

 private:
  /// One target has few planes, so it ends soonest with many threads to each; the more so if a sink reads memory.
  using Brisk = gp::FftPolicy<128, 8>;
  using Wide = gp::FftPolicy<512, 2>;

  template <gp::Executor E>
  void look(Frame frame, int windows, const E& executor) const {
    pyramid_.build(frame, executor);
    run(executor, blocks(count_, TakeGlance{*pyramid_, scenes_.data(), glances_.data()}),
        blocks(withColor() ? windows : 0, WeighColors{*pyramid_, targets(), colors_.data(), evidence_.data()}),
        describe(windows * tilesAcross(cells_) * tilesAcross(cells_), SearchTiles{targets(), *searched_}));
  }

  template <gp::Executor E>
  void respond(const E& executor) const {
    if constexpr (gp::HostExecutor<Exec>) {  // It can see which scouts rest, which a graph cannot.
      for (int window = 0; window < windows_; ++window) {
        if (!targets().searches(window)) continue;
        windowFft_.template forward<Brisk>(partOf(*searched_, window * channels, channels),
                                           partOf(*spectra_, window * channels, channels), executor);
      }
    } else {
      windowFft_.template forward<Brisk>(*searched_, *spectra_, executor);
    }
    run(executor, blocks(responseCount_ * ChannelRun::blocksFor(*models_),
                         Correlate{targets(), *spectra_, *models_, isLinear() ? *filters_ : *models_, *products_,
                                   responseCount_}));
    productFft_.template inverse<Brisk>(*products_, *responses_, executor);
    if (isLinear()) return;

    const auto responses = partOf(*responses_, 0, responseCount_);
    const auto kernels = partOf(*products_, 0, responseCount_);
    const float scale = 1 / (features() * settings_.kernelSigma * settings_.kernelSigma);
    kernelFft_.template forward<Wide>(
        GaussianKernel{responses, partOf(*responses_, responseCount_, responseCount_), scale}, kernels, executor);
    kernelFft_.template inverse<Wide>(KernelResponse{tracks_.data(), kernels, label(), settings_.regularization},
                                      responses, executor);
  }

  template <gp::Executor E>
  void describeSightings(bool adopts, const E& executor) const {
    const SightingTiles tiles{targets(), axes_, *sighted_, patches_.data(), adopts};
    run(executor, describe(count_ * tiles.perTarget(), tiles));
    run(executor,
        blocks(count_ * axes_.harmonics(), CompareHarmonic{tracks_.data(), axes_, (*patches_).first,
                                                           (*harmonics_).first, (*learnt_).first, likenesses_.data()}));
  }

  template <class Jobs>
  auto describe(int tiles, const Jobs& jobs) const {
    return blocks(tiles, Describe<Jobs>{*pyramid_, jobs, withColor()});
  }

  template <gp::Executor E>
  void decide(bool adopts, const E& executor) const {
    const FrameLimits limits{(*pyramid_).width(), (*pyramid_).height()};
    run(executor, blocks(count_, Decide{settings_, limits, targets(), axes_, likenesses_.data(), glances_.data(),
                                        scenes_.data(), published_.data, adopts}));
  }

  template <gp::Executor E>
  void learn(int rounds, const E& executor) const {
    const Track* tracks = tracks_.data();
    constexpr float mask_slack = 1.1F;  // so that the outline counts
    constexpr float inertia_per_feature = 0.018F;
    const float inertia = inertia_per_feature * features();
    const int parts = isLinear() ? count_ * ChannelRun::blocksFor(*models_) : 0;
    const auto loosely = blocks(parts, Fit{tracks, *models_, *filters_, partOf(*trial_, 0, 0), *trial_, label(),
                                           inertia, settings_.regularization * features()});
    const auto confined =
        blocks(parts, Fit{tracks, *models_, *filters_, *trial_, *filters_, label(), inertia, inertia});

    modelFft_.template forward<Wide>(*sighted_, LearnModel{tracks, *models_, *filters_}, executor);
    run(executor, blocks(1, Publish{tracks, published_}),
        blocks(withColor() ? count_ : 0, LearnColors{*pyramid_, tracks, colors_.data()}),
        blocks(count_ * axes_.harmonics(), LearnHarmonic{tracks, axes_, (*harmonics_).first, (*learnt_).first}),
        loosely);
    for (int round = 0; round < rounds && isLinear(); ++round) {
      if (round > 0) run(executor, loosely);
      modelFft_.template inverse<Wide>(*trial_, Reflect{tracks, *sighted_, mask_slack}, executor);
      modelFft_.template forward<Brisk>(*sighted_, *trial_, executor);
      run(executor, confined);
    }
  }

  Targets targets() const { return {tracks_.data(), guesses_.data(), peaks_.data(), sightings_.data()}; }
  bool isLinear() const { return settings_.kernel == Kernel::linear; }
  Label label() const { return {cells_, settings_.labelSigma}; }
  bool withColor() const { return settings_.features == Features::hog_and_color; }
  float features() const { return real(cells_ * cells_ * channels); }

  Settings settings_;
  int count_;
  gp::PtrStepSz<Pose> published_;
  int cells_ = settings_.cells;
  int spectrumCols_ = cells_ / 2 + 1;
  int windows_ = count_ * windows_per_target;
  int responseCount_ = count_ * responses_per_target;
  int productCount_ = responseCount_ * (isLinear() ? 1 : 2);
  ShapeAxes axes_ = ShapeAxes::of(settings_);
  Fourier<Exec> windowFft_{(gp::HostExecutor<Exec> ? 1 : windows_) * channels, cells_};
  Fourier<Exec> productFft_{productCount_, cells_};
  Fourier<Exec> kernelFft_{responseCount_, cells_};
  Fourier<Exec> modelFft_{count_ * channels, cells_};
  PyramidMemory<Exec> pyramid_;

  // What lasts from frame to frame.
  Stack<Exec, Track> tracks_{1, 1, count_};
  Stack<Exec, gp::CropBox> guesses_{1, 1, windows_};
  Stack<Exec, SceneMemory> scenes_{1, 1, count_};
  Stack<Exec, ColorShares> colors_{1, count_, color_bins};
  Stack<Exec, Complex> models_{count_ * channels, cells_, spectrumCols_};
  Stack<Exec, Complex> filters_{count_ * channels, cells_, spectrumCols_};
  Stack<Exec, Complex> learnt_{1, count_ * axes_.harmonics(), patch_length};

  // What one step hands to the next.
  Stack<Exec, float> searched_{windows_ * channels, cells_, cells_};
  Stack<Exec, Complex> spectra_{windows_ * channels, cells_, spectrumCols_};
  Stack<Exec, Glance> glances_{1, 1, count_};
  Stack<Exec, ColorEvidence> evidence_{1, windows_, 1};
  Stack<Exec, Complex> products_{productCount_, cells_, spectrumCols_};
  Stack<Exec, float> responses_{productCount_, cells_, cells_};
  Stack<Exec, Peak> peaks_{1, 1, responseCount_};
  Stack<Exec, Sighting> sightings_{1, 1, count_};
  Stack<Exec, float> sighted_{count_ * channels, cells_, cells_};
  Stack<Exec, Complex> trial_{count_ * channels, cells_, spectrumCols_};
  Stack<Exec, float> patches_{1, count_ * axes_.patches(), patch_length};
  Stack<Exec, Complex> harmonics_{1, count_ * axes_.harmonics(), patch_length};
  Stack<Exec, Complex> likenesses_{1, count_, axes_.harmonics()};
};

}  // namespace kcf::detail
