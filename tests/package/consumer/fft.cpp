// Built to see that an FFT target brings its headers and its library.
#if defined(__CUDACC__)
#include <gpuprim/fft/cufft.hpp>
using Exec = gpuprim::Device;
#else
#include <gpuprim/fft/fftw.hpp>
using Exec = gpuprim::Host;
#endif

int main() {
  const gpuprim::ForwardFft<Exec> forward(4, 6);
  const gpuprim::InverseFft<Exec, double> inverse(4, 6);
  return forward.spectrumCols() == inverse.spectrumCols() ? 0 : 1;
}
