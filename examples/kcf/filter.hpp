// The work of one frame as gpuprim calls, and the memory that it needs.
#pragma once

#include <gpuprim/fft/plan.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/ptr2d/broadcast.hpp>
#include <gpuprim/ptr2d/expression.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <gpuprim/ptr2d/mat.hpp>

#include "correlation.hpp"
#include "features.hpp"
#include "pose.hpp"

namespace kcf::detail {

using Frame = gp::PtrStepSz<const uchar3>;

/// One target's steps have few elements and much to do for each, so they end soonest with a thread for each.
using Spread = gp::CopyPolicy<128, 1>;

/// Owns a batch of planes without padding, which is how cuFFT takes them with no copy.
template <gp::Executor Exec, class T>
class Stack {
 public:
  Stack(int count, int rows, int cols)
      : memory_(count * rows, cols, gp::Padding::none), planes_(gp::splitRows(gp::PtrStepSz<T>(memory_), count)) {}

  const Planes<T>& operator*() const { return planes_; }

 private:
  gp::MatFor<Exec, T> memory_;
  Planes<T> planes_;
};

/// `function` as a source or a sink of the same shape as a batch.
template <class Function, gp::Batch Shape>
auto shapedLike(const Shape& shape, const Function& function) {
  return gp::functionPtr(function, shape.rows, shape.cols, shape.count);
}

/// Cuts `count` windows from a frame, and gives the spectra of their features.
template <gp::Executor Exec>
class Describer {
 public:
  Describer(int count, const Settings& settings)
      : cells_(settings.cells),
        channels_(hog_channels + (settings.features == Features::hog_and_color ? color_channels : 0)),
        grey_(count, cells_ * cell_size, cells_ * cell_size),
        color_(count, cells_ * cell_size, cells_ * cell_size),
        gradients_(count, cells_ * cell_size + 2 * gradient_margin, cells_ * cell_size + 2 * gradient_margin),
        histograms_(count, cells_, cells_ * orientations),
        features_(count * channels_, cells_, cells_),
        spectra_(count * channels_, cells_, cells_ / 2 + 1),
        fft_(cells_, cells_, count * channels_) {}

  int channels() const { return channels_; }

  template <gp::Executor E>
  Planes<Complex> describe(Frame frame, const gp::CropBox* boxes, const E& executor) const {
    const int count = (*grey_).count;
    const auto windows =
        gp::cropsPtr(gp::interArea(gp::brdReplicate(frame)), boxes, count, (*grey_).rows, (*grey_).cols);
    gp::gridCopy<Spread>(windows, shapedLike(*grey_, StoreWindow{*grey_, *color_}), executor);
    gp::gridCopy<Spread>(shapedLike(*gradients_, GradientOf{*grey_}), *gradients_, executor);
    gp::gridCopy<Spread>(shapedLike(*histograms_, HistogramOf{*gradients_}), *histograms_, executor);
    gp::gridCopy<gp::CopyPolicy<64, 1>>(gp::functionPtr(FeaturesOf{*histograms_, *color_}, cells_, cells_, count),
                                        gp::functionPtr(StoreFeatures{*features_, channels_}, cells_, cells_, count),
                                        executor);
    fft_(*features_, *spectra_, executor);
    return *spectra_;
  }

 private:
  int cells_;
  int channels_;
  Stack<Exec, float> grey_;
  Stack<Exec, uchar4> color_;
  Stack<Exec, Gradient> gradients_;
  Stack<Exec, float2> histograms_;
  Stack<Exec, float> features_;
  Stack<Exec, Complex> spectra_;
  gp::ForwardFft<Exec> fft_;
};

/// Gives the spectra of `count` kernel correlations.
template <gp::Executor Exec>
class Correlator {
 public:
  Correlator(int count, const Settings& settings)
      : settings_(settings),
        products_(2 * count, settings.cells, settings.cells / 2 + 1),
        correlations_(2 * count, settings.cells, settings.cells),
        kernels_(count, settings.cells, settings.cells),
        spectra_(count, settings.cells, settings.cells / 2 + 1),
        inverse_(settings.cells, settings.cells, 2 * count),
        forward_(settings.cells, settings.cells, count) {}

  /// Compares each run of channels in `samples` with the one at the same place in `models`.
  template <gp::Readable Models, gp::Executor E>
  Planes<Complex> correlate(const Planes<Complex>& samples, const Models& models, const E& executor) const {
    using Channels = gp::ReduceAcrossPolicy<32, 8, 5>;
    const int featureCount = settings_.cells * settings_.cells * (samples.count / (*spectra_).count);
    const float perFeature = 1 / static_cast<float>(featureCount);
    if (settings_.kernel == Kernel::linear) {
      gp::gridReducePlanes<Channels>(samples * gp::conj(models) * perFeature, *spectra_, gp::Sum{}, executor);
      return *spectra_;
    }
    gp::gridReducePlanes<Channels>(gp::transformPtr(gp::zipPtr(samples, models), CorrelationAndPower{}),
                                   shapedLike(*spectra_, StoreCorrelationAndPower{*products_}), gp::Sum{}, executor);
    inverse_(gp::consumed(*products_), *correlations_, executor);
    const float scale = inverse_.normalization() * perFeature / (settings_.kernelSigma * settings_.kernelSigma);
    gp::gridCopy<Spread>(shapedLike(*kernels_, GaussianKernel{*correlations_, scale}), *kernels_, executor);
    forward_(*kernels_, *spectra_, executor);
    return *spectra_;
  }

 private:
  Settings settings_;
  Stack<Exec, Complex> products_;
  Stack<Exec, float> correlations_;
  Stack<Exec, float> kernels_;
  Stack<Exec, Complex> spectra_;
  gp::InverseFft<Exec> inverse_;
  gp::ForwardFft<Exec> forward_;
};

/// The models and poses of all targets. Its methods only queue work.
template <gp::Executor Exec>
class Filter {
 public:
  /// `published` is where the host reads and writes the poses.
  Filter(int rows, int cols, gp::PtrStepSz<Pose> published, const Settings& settings, const Exec& executor)
      : search_{settings},
        targets_(published.cols),
        candidates_(targets_ * search_.candidates()),
        searcher_(candidates_, settings),
        learner_(targets_, settings),
        crossCorrelator_(candidates_, settings),
        selfCorrelator_(targets_, settings),
        label_(1, settings.cells, settings.cells / 2 + 1),
        models_(targets_ * learner_.channels(), settings.cells, settings.cells / 2 + 1),
        weights_(targets_, settings.cells, settings.cells / 2 + 1),
        responses_(candidates_, settings.cells, settings.cells),
        inverse_(settings.cells, settings.cells, candidates_),
        poses_(1, targets_),
        peaks_(1, 1, candidates_),
        windows_(1, candidates_ + targets_),
        nextPose_{search_, poses_.data(), (*peaks_).first.data, static_cast<float>(cols), static_cast<float>(rows)},
        storePose_{search_, poses_.data(), published.data, windows_.data(), windows_.data() + candidates_} {
    gp::gridFill(*models_, Complex{}, executor);
    gp::gridFill(*weights_, 0.F, executor);
    gp::gridFill(gp::functionPtr(storePose_, 1, targets_), Pose{}, executor);
    const float targetCells = static_cast<float>(settings.cells) / (1 + settings.context);
    const auto label = gp::batchPtr((*responses_).first, 1, 0);
    gp::gridCopy(shapedLike(label, Label{settings.cells, settings.labelSigma * targetCells}), label, executor);
    labelFft_(label, *label_, executor);
  }

  const NextPose& limits() const { return nextPose_; }

  /// Takes over the poses that the host has changed, and learns the new targets among them.
  template <gp::Executor E>
  void adopt(Frame frame, const E& executor) const {
    gp::gridCopy<Spread>(gp::PtrStepSz(1, targets_, storePose_.published), gp::functionPtr(storePose_, 1, targets_),
                         executor);
    learn(frame, executor);
  }

  template <gp::Executor E>
  void track(Frame frame, const E& executor) const {
    locate(frame, executor);
    learn(frame, executor);
  }

 private:
  template <gp::Executor E>
  void locate(Frame frame, const E& executor) const {
    const int tries = search_.candidates();
    const auto samples = searcher_.describe(frame, storePose_.searchWindows, executor);
    const auto kernels =
        crossCorrelator_.correlate(samples, gp::broadcastPtr(*models_, tries, learner_.channels()), executor);
    gp::gridCopy<Spread>(kernels * gp::broadcastPtr(*weights_, tries) * inverse_.normalization(), kernels, executor);
    inverse_(gp::consumed(kernels), *responses_, executor);
    gp::gridMinMaxLoc<gp::ReducePolicy<256, 1>>(
        *responses_, gp::functionPtr(StorePeak{*responses_, (*peaks_).first.data}, 1, candidates_), executor);
    gp::gridCopy<Spread>(gp::functionPtr(nextPose_, 1, targets_), gp::functionPtr(storePose_, 1, targets_), executor);
  }

  template <gp::Executor E>
  void learn(Frame frame, const E& executor) const {
    const auto samples = learner_.describe(frame, storePose_.learnWindows, executor);
    gp::gridCopy<Spread>(samples, shapedLike(samples, Learn<Complex>{*models_, poses_.data(), learner_.channels()}),
                         executor);
    // The label and a sample's correlation with itself are symmetric, so their spectra are real.
    const auto kernels = gp::real(selfCorrelator_.correlate(samples, samples, executor));
    gp::gridCopy<Spread>(gp::real((*label_).first) / (kernels + search_.settings.regularization),
                         shapedLike(*weights_, Learn<float>{*weights_, poses_.data(), 1}), executor);
  }

  Search search_;
  int targets_;
  int candidates_;
  Describer<Exec> searcher_;
  Describer<Exec> learner_;
  Correlator<Exec> crossCorrelator_;
  Correlator<Exec> selfCorrelator_;
  Stack<Exec, Complex> label_;
  Stack<Exec, Complex> models_;
  Stack<Exec, float> weights_;
  Stack<Exec, float> responses_;
  gp::InverseFft<Exec> inverse_;
  gp::ForwardFft<Exec> labelFft_{search_.settings.cells, search_.settings.cells};
  gp::MatFor<Exec, Pose> poses_;
  Stack<Exec, Peak> peaks_;
  gp::MatFor<Exec, gp::CropBox> windows_;
  NextPose nextPose_;
  StorePose storePose_;
};

}  // namespace kcf::detail
