// The arithmetic that samplers and resizing share. Each fma is explicit, so that all kernels give the same bits.
#pragma once

#include <gpuprim/util/array.hpp>
#include <gpuprim/util/real.hpp>
#include <gpuprim/util/saturate_cast.hpp>

namespace gpuprim::detail {

template <Pixel T>
using SampleReal = ExactReal<ChannelOf<T>>;

/// Keys' kernel with OpenCV's a = -0.75, at `past` pixels beyond the second of four.
template <std::floating_point Real>
GPUPRIM_HD Array<Real, 4> cubicWeights(Real past) {
  constexpr Real a = -0.75;
  const Real ahead = 1 - past;
  const auto inner = [](Real t) { return std::fma(std::fma(a + 2, t, -(a + 3)), t * t, Real{1}); };
  const Real outer = a * past * ahead;
  return {{outer * ahead, inner(past), inner(ahead), outer * past}};
}

/// A weighted sum of pixels that were read as T. A pixel of zero weight has no effect, even if it is not finite.
template <Pixel T, std::floating_point Real = SampleReal<T>>
class Blend {
 public:
  using Sum = MakeVec<Real, channel_count<T>>;

  // From minus zero, the sum of one pixel is that pixel, sign and all.
  GPUPRIM_HD Blend() : sum_(mapChannels([](Real zero) { return finite ? zero : -zero; }, Sum{})) {}

  GPUPRIM_HD void add(Real weight, const Sum& pixel) {
    sum_ = mapChannels([&](Real sum, Real value) { return finite || weight != 0 ? std::fma(weight, value, sum) : sum; },
                       sum_, pixel);
  }

  GPUPRIM_HD Sum sum() const { return sum_; }

 private:
  static constexpr bool finite = std::is_integral_v<ChannelOf<T>>;

  Sum sum_;
};

/// The Blend of `pixelAt(k)` for each weight.
template <Pixel T, int Count, class PixelAt>
GPUPRIM_HD RealPixel<T> blendTaps(const Array<SampleReal<T>, Count>& weights, const PixelAt& pixelAt) {
  Blend<T> blend;
  GPUPRIM_UNROLL
  for (int k = 0; k < Count; ++k) blend.add(weights[k], pixelAt(k));
  return blend.sum();
}

/// The nearest float, or its neighbour where rounding has made a tie between two integers of what was none.
GPUPRIM_HD float narrowWithoutTie(double value) {
  const auto narrow = static_cast<float>(value);
  const bool falseTie = narrow - std::floor(narrow) == 0.5F && narrow != value;
  return falseTie ? nextafterf(narrow, narrow < value ? highest<float> : lowest<float>) : narrow;
}

}  // namespace gpuprim::detail
