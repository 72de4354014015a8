// Likely mistakes with FFT plans and samplers, each with what the first compiler error must say.
#include <gpuprim/fft/plan.hpp>
#include <gpuprim/ptr2d/interpolation.hpp>
#include <gpuprim/ptr2d/mat.hpp>

using namespace gpuprim;
using Complex = cuda::std::complex<float>;

#if !defined(CASE_missing_library)
// In place of FFTW, so that these tests need no library.
template <FftReal Real, detail::FftDirection Direction>
class detail::FftEngine<Host, Real, Direction> {
 public:
  static constexpr std::size_t alignment = 1;
  static std::size_t workBytes();
  void run(const void* in, void* out, void* work, const Host& executor) const;
};
#endif

void calls(const ForwardFft<Host>& forward, const InverseFft<Host>& inverse, PtrStepSz<float> image,
           PtrStepSz<Complex> spectrum) {
#if defined(CASE_not_consumed)  // expect: pass consumed
  inverse(spectrum, image, host);
#elif defined(CASE_consumed_const)          // expect: this one is read-only
  inverse(consumed(PtrStepSz<const Complex>(spectrum)), image, host);
#elif defined(CASE_lazy_source)             // expect: evaluate anything else with gridCopy
  forward(castPtr<float>(image), spectrum, host);
#elif defined(CASE_other_executor)          // expect: made for the other executor
  forward(image, spectrum, cudaStream_t{});
#elif defined(CASE_gpu_owner_on_host)       // expect: host executor cannot use a GpuMat
  forward(GpuMat<float>(), spectrum, host);
#elif defined(CASE_missing_library)         // expect: include <gpuprim/fft/cufft.hpp>
  const ForwardFft<Host> plan(4, 4);
#elif defined(CASE_sampler_without_border)  // expect: give it a border
  interLinear(image);
#else
  forward(image, spectrum, host);
  inverse(consumed(spectrum), image, host);
#endif
}
