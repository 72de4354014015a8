// Many small real images to their half spectra.
#include <gpuprim/fft/cufft.hpp>
#include <gpuprim/grid/fft.hpp>
#include <memory>

#include "harness/workload.hpp"

namespace bench {

std::vector<Workload> fftWorkloads() {
  using Complex = cuda::std::complex<float>;
  constexpr int side = 32;
  constexpr int count = 19712;
  constexpr int spectrum_cols = side / 2 + 1;
  const auto images = [](const Slot& slot) { return splitRows(slot.input<float>(count * side, side), count); };
  const auto spectra = [](const Slot& slot) {
    return splitRows(slot.output<Complex>(count * side, spectrum_cols), count);
  };
  const auto ours = [=](const Slot& slot) { gridFft(images(slot), spectra(slot), slot.stream); };
  // Packed images go straight to cuFFT.
  const auto plan = std::make_shared<gpuprim::ForwardFft<gpuprim::Device>>(side, side, count);
  const auto cufft = [=](const Slot& slot) { (*plan)(images(slot), spectra(slot), slot.executor()); };
  return {{"fft_32x32_batch",
           Numbers::floats,
           sizeof(float) * count * side * side,
           Numbers::floats,
           sizeof(Complex) * count * side * spectrum_cols,
           ours,
           {{"cuFFT", cufft, 1e-3}}}};
}

}  // namespace bench
