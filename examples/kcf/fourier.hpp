#pragma once

#include <gpuprim/fft/plan.hpp>
#include <gpuprim/grid/fft.hpp>
#include <memory>
#include <stdexcept>
#include <string>

#if defined(KCF_WITH_CUFFT)
#include <gpuprim/fft/cufft.hpp>
#endif
#if defined(KCF_WITH_FFTW)
#include <gpuprim/fft/fftw.hpp>
#endif

#include "planes.hpp"

namespace kcf::detail {

/// The memory and the plans for sizes that the small FFT does not take, where their library is installed.
template <gp::Executor Exec>
struct Plans {
  Plans(int /*count*/, int cells) {
    throw std::invalid_argument("cells is " + std::to_string(cells) + ", but must be 8, 16, 32 or 64 without " +
                                (gp::DeviceExecutor<Exec> ? "cuFFT (libcufft-dev)" : "FFTW (libfftw3-dev)"));
  }
};

#if defined(KCF_WITH_CUFFT) || defined(KCF_WITH_FFTW)
template <gp::Executor Exec>
inline constexpr bool has_plans = false;
#if defined(KCF_WITH_CUFFT)
template <>
inline constexpr bool has_plans<gp::Device> = true;
#endif
#if defined(KCF_WITH_FFTW)
template <>
inline constexpr bool has_plans<gp::Host> = true;
#endif

template <gp::Executor Exec>
  requires has_plans<Exec>
struct Plans<Exec> {
  Stack<Exec, float> images;
  Stack<Exec, Complex> spectra;
  gp::ForwardFft<Exec> forward;
  gp::InverseFft<Exec> inverse;

  Plans(int count, int cells)
      : images(count, cells, cells),
        spectra(count, cells, cells / 2 + 1),
        forward(cells, cells, count),
        inverse(cells, cells, count) {}
};
#endif

template <class P>
concept Installed = requires(P plans) { plans.forward; };

/// Transforms `count` planes from one function to another: fused where the size allows it, and else through plans.
template <gp::Executor Exec>
class Fourier {
 public:
  Fourier(int count, int cells)
      : count_(count),
        cells_(cells),
        plans_(gp::isSmallFft(cells, cells) ? nullptr : std::make_unique<Plans<Exec>>(count, cells)) {}

  template <class Policy = gp::DefaultFftPolicy, class Source, class Sink, gp::Executor E>
  void forward(const Source& source, const Sink& sink, const E& executor) const {
    if (!plans_) return gp::gridFft<Policy>(asImages(source), asSpectra(sink), executor);
    if constexpr (Installed<Plans<Exec>>) {
      gp::gridCopy(asImages(source), *plans_->images, executor);
      plans_->forward(*plans_->images, *plans_->spectra, executor);
      gp::gridCopy(*plans_->spectra, asSpectra(sink), executor);
    }
  }

  template <class Policy = gp::DefaultFftPolicy, class Source, class Sink, gp::Executor E>
  void inverse(const Source& source, const Sink& sink, const E& executor) const {
    if (!plans_) return gp::gridInverseFft<Policy>(asSpectra(source), asImages(sink), executor);
    if constexpr (Installed<Plans<Exec>>) {
      gp::gridCopy(asSpectra(source), *plans_->spectra, executor);
      plans_->inverse(gp::consumed(*plans_->spectra), *plans_->images, executor);
      gp::gridCopy(*plans_->images, asImages(sink), executor);
    }
  }

 private:
  /// Planes stay as they are.
  template <class Function>
  auto asBatch(const Function& function, int cols) const {
    if constexpr (gp::Batch<Function>) {
      return function;
    } else {
      return gp::functionPtr(function, cells_, cols, count_);
    }
  }

  auto asImages(const auto& function) const { return asBatch(function, cells_); }
  auto asSpectra(const auto& function) const { return asBatch(function, cells_ / 2 + 1); }

  int count_;
  int cells_;
  std::unique_ptr<Plans<Exec>> plans_;
};

}  // namespace kcf::detail
