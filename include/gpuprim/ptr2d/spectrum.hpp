// What is particular to the half spectra that real-to-complex transforms give.
#pragma once

#include <gpuprim/ptr2d/broadcast.hpp>
#include <gpuprim/ptr2d/expression.hpp>

namespace gpuprim {
namespace detail {

/// How much of an image's energy a unit of squared magnitude stands for. Every column but the first, and the last of
/// an even width, also stands for its mirror image, which a half spectrum leaves out.
template <std::floating_point Real>
struct ParsevalWeights {
  static constexpr std::size_t element_bytes = 1;

  int rows;
  int cols;
  int imageCols;
  Real unit;

  GPUPRIM_HD Real operator()(int /*y*/, int x) const { return x == 0 || 2 * x == imageCols ? unit : 2 * unit; }
};

}  // namespace detail

/// Each bin's share of the squared norm of the real image, `imageCols` wide, that the half spectrum came from. Its sum
/// is that squared norm. The width must be given, because widths 2n and 2n + 1 have spectra of the same size.
template <Readable Src>
  requires detail::ComplexLike<ValueOf<Src>>
GPUPRIM_HD auto spectrumEnergy(Src&& halfSpectrum, int imageCols) {
  if (imageCols < 1 || halfSpectrum.cols != imageCols / 2 + 1) {
    detail::refuse("spectrumEnergy", "a half spectrum of ", halfSpectrum.cols, " columns cannot come from an image of ",
                   imageCols);
  }
  using Real = ChannelOf<ValueOf<Src>>;
  const auto unit = static_cast<Real>(1.0 / imageCols / detail::greater(int{halfSpectrum.rows}, 1));
  const detail::ParsevalWeights<Real> weights{halfSpectrum.rows, halfSpectrum.cols, imageCols, unit};
  return squaredMagnitude(GPUPRIM_FORWARD(halfSpectrum)) * weights;
}

}  // namespace gpuprim
