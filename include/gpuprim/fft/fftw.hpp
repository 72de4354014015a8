// ForwardFft and InverseFft on the host. Link gpuprim::fftw. FFTW is under the GPL, unlike gpuprim.
#pragma once

#include <fftw3.h>

#include <cstddef>
#include <gpuprim/core/buffer.hpp>
#include <gpuprim/core/error.hpp>
#include <gpuprim/fft/plan.hpp>
#include <mutex>

namespace gpuprim {

/// FFTW's planner is not thread-safe. Hold this if your own threads make or destroy FFTW plans beside gpuprim's.
/// It is exported, so that shared libraries with hidden symbols still share it.
[[gnu::visibility("default")]] inline std::mutex& fftwPlannerMutex() {
  static std::mutex mutex;
  return mutex;
}

namespace detail {

template <FftReal Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Plan = fftwf_plan;
  using Complex = fftwf_complex;
  static constexpr auto plan_forward = fftwf_plan_guru64_dft_r2c;
  static constexpr auto plan_inverse = fftwf_plan_guru64_dft_c2r;
  static constexpr auto run_forward = fftwf_execute_dft_r2c;
  static constexpr auto run_inverse = fftwf_execute_dft_c2r;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan;
  using Complex = fftw_complex;
  static constexpr auto plan_forward = fftw_plan_guru64_dft_r2c;
  static constexpr auto plan_inverse = fftw_plan_guru64_dft_c2r;
  static constexpr auto run_forward = fftw_execute_dft_r2c;
  static constexpr auto run_inverse = fftw_execute_dft_c2r;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <FftReal Real, FftDirection Direction>
class FftEngine<Host, Real, Direction> {
 public:
  /// A plan runs on any arrays that are aligned for SIMD, as those that it was made with are.
  static constexpr std::size_t alignment = 16;

  explicit FftEngine(Extent real) {
    const std::ptrdiff_t rows = real.rows;
    const std::ptrdiff_t cols = real.cols;
    const std::ptrdiff_t bins = cols / 2 + 1;
    const std::ptrdiff_t inStep = forward ? cols : bins;
    const std::ptrdiff_t outStep = forward ? bins : cols;
    const fftw_iodim64 sides[] = {{rows, inStep, outStep}, {cols, 1, 1}};
    const fftw_iodim64 batch{real.count, rows * inStep, rows * outStep};
    // FFTW_ESTIMATE times nothing, so every run gets the same plan. It never touches these arrays.
    const Buffer<Reach::cpu> imageMemory(static_cast<std::size_t>(real.count * rows * cols) * sizeof(Real));
    const Buffer<Reach::cpu> spectrumMemory(static_cast<std::size_t>(real.count * rows * bins) * sizeof(Complex));
    auto* images = reinterpret_cast<Real*>(imageMemory.data());
    auto* spectra = reinterpret_cast<Complex*>(spectrumMemory.data());

    const std::scoped_lock lock(fftwPlannerMutex());
    plan_ = forward ? Api::plan_forward(2, sides, 1, &batch, images, spectra, FFTW_ESTIMATE | FFTW_PRESERVE_INPUT)
                    : Api::plan_inverse(2, sides, 1, &batch, spectra, images, FFTW_ESTIMATE | FFTW_DESTROY_INPUT);
    if (plan_ == nullptr) {
      throw Error("gpuprim: FFTW has no plan for " + text(real.count) + " images of " + text(rows) + "x" + text(cols));
    }
  }

  FftEngine(const FftEngine&) = delete;
  FftEngine& operator=(const FftEngine&) = delete;

  ~FftEngine() {
    const std::scoped_lock lock(fftwPlannerMutex());
    Api::destroy(plan_);
  }

  static std::size_t workBytes() { return 0; }

  /// Needs no lock: running a plan does not change it.
  void run(const void* in, void* out, void* /*work*/, const Host& /*executor*/) const {
    if constexpr (forward) {
      Api::run_forward(plan_, static_cast<Real*>(const_cast<void*>(in)), static_cast<Complex*>(out));
    } else {
      Api::run_inverse(plan_, static_cast<Complex*>(const_cast<void*>(in)), static_cast<Real*>(out));
    }
  }

 private:
  using Api = Fftw<Real>;
  using Complex = typename Api::Complex;
  static constexpr bool forward = Direction == FftDirection::forward;

  typename Api::Plan plan_ = nullptr;
};

}  // namespace detail
}  // namespace gpuprim
