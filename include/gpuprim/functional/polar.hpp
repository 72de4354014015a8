// Directions. Angles are in degrees in [0, 360), from the x axis towards the y axis; that of (0, 0) is 0.
#pragma once

#include <cmath>
#include <concepts>
#include <gpuprim/core/error.hpp>
#include <gpuprim/util/saturate_cast.hpp>
#include <numbers>
#include <type_traits>

namespace gpuprim {
namespace detail {

template <Scalar A, Scalar B>
using CommonReal = std::common_type_t<ExactReal<A>, ExactReal<B>>;

/// From 0 to 1. It is 1 only by rounding.
template <std::floating_point Real>
GPUPRIM_HD Real turnsOf(Real x, Real y) {
  constexpr Real per_radian = std::numbers::inv_pi_v<Real> / 2;
  const Real turns = x == 0 && y == 0 ? 0 : std::atan2(y, x) * per_radian;
  return y < 0 ? turns + 1 : std::fabs(turns);  // atan2 tells -0 from 0
}

}  // namespace detail

/// (x, y) to a pixel of two channels: the magnitude and the angle.
struct CartToPolar {
  template <Scalar X, Scalar Y>
  GPUPRIM_HD auto operator()(X first, Y second) const {
    using Real = detail::CommonReal<X, Y>;
    const auto x = saturate_cast<Real>(first);
    const auto y = saturate_cast<Real>(second);
    const Real angle = 360 * detail::turnsOf(x, y);
    return MakeVec<Real, 2>{std::sqrt(std::fma(x, x, y * y)), angle >= 360 ? 0 : angle};
  }
};

/// (magnitude, angle) to a pixel of two channels: x and y.
struct PolarToCart {
  template <Scalar Magnitude, Scalar Angle>
  GPUPRIM_HD auto operator()(Magnitude magnitude, Angle angle) const {
    using Real = detail::CommonReal<Magnitude, Angle>;
    constexpr Real per_degree = std::numbers::pi_v<Real> / 180;
    const Real radians = saturate_cast<Real>(angle) * per_degree;
    const auto length = saturate_cast<Real>(magnitude);
    return MakeVec<Real, 2>{length * std::cos(radians), length * std::sin(radians)};
  }
};

/// (x, y) to `floor(angle * bins / 360)` for the exact angle, so a direction on a boundary is in the bin that starts
/// there. NaN is in bin 0.
class OrientationBin {
 public:
  explicit OrientationBin(int bins) : bins_(bins) {
    if (bins < 1 || bins > 360) detail::refuse("OrientationBin", "bins is ", bins, ", but must be from 1 to 360");
  }

  template <Scalar X, Scalar Y>
  GPUPRIM_HD int operator()(X first, Y second) const {
    using Real = detail::CommonReal<X, Y>;
    const auto x = saturate_cast<Real>(first);
    const auto y = saturate_cast<Real>(second);
    const Real turns = detail::turnsOf(x, y);
    // Only multiples of 45 degrees have a rational slope, so only they can lie on a boundary.
    if (x == 0 || y == 0 || std::fabs(x) == std::fabs(y)) return saturate_cast<int>(8 * turns) * bins_ / 8;
    const Real position = turns * static_cast<Real>(bins_);
    const bool close = std::fabs(position - std::rint(position)) < static_cast<Real>(1e-3);
    const int bin = close ? saturate_cast<int>(std::floor(detail::turnsOf<double>(x, y) * bins_))
                          : saturate_cast<int>(std::floor(position));
    return detail::lesser(bin, bins_ - 1);
  }

 private:
  int bins_;
};

}  // namespace gpuprim
