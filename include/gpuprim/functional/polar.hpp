// Directions. Angles are in degrees in [0, 360), from the x axis towards the y axis; that of (0, 0) is 0.
#pragma once

#include <gpuprim/core/error.hpp>
#include <gpuprim/util/real.hpp>
#include <gpuprim/util/saturate_cast.hpp>

namespace gpuprim {
namespace detail {

template <Scalar A, Scalar B>
using CommonReal = std::common_type_t<ExactReal<A>, ExactReal<B>>;

/// From 0 to 1. It is 1 only by rounding.
template <std::floating_point Real>
GPUPRIM_HD Real turnsOf(Real x, Real y) {
  constexpr auto per_radian = static_cast<Real>(0.5 / pi);
  const Real turns = x == 0 && y == 0 ? 0 : std::atan2(y, x) * per_radian;
  return y < 0 ? turns + 1 : std::fabs(turns);  // atan2 tells -0 from 0
}

/// The arctangent of a slope from 0 to 1, in eighths of a turn and within 3e-6.
GPUPRIM_HD float eighthsOf(float slope) {
  const float s = slope * slope;  // a minimax fit of the arctangent
  return slope * (1.27321054F + s * (-0.423508532F +
                                     s * (0.246423225F + s * (-0.148238712F + s * (0.0670325944F - s * 0.01492123F)))));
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
    // The squares of tiny and huge numbers leave the type's range, and only these need the slower hypot.
    const Real squared = std::fma(x, x, y * y);
    const bool inRange = squared > Real{1e-30F} && squared < Real{1e30F};
    return MakeVec<Real, 2>{inRange ? std::sqrt(squared) : std::hypot(x, y), angle >= 360 ? 0 : angle};
  }
};

/// (magnitude, angle) to a pixel of two channels: x and y.
struct PolarToCart {
  template <Scalar Magnitude, Scalar Angle>
  GPUPRIM_HD auto operator()(Magnitude magnitude, Angle angle) const {
    using Real = detail::CommonReal<Magnitude, Angle>;
    constexpr Real per_degree = static_cast<Real>(detail::pi) / 180;
    const Real radians = saturate_cast<Real>(angle) * per_degree;
    const auto length = saturate_cast<Real>(magnitude);
    return MakeVec<Real, 2>{length * std::cos(radians), length * std::sin(radians)};
  }
};

/// (x, y) to `floor(angle * bins / 360)` for the exact angle, so a direction on a boundary is in the bin that starts
/// there. NaN is in bin 0.
class OrientationBin {
 public:
  GPUPRIM_HD explicit OrientationBin(int bins) : bins_(bins), binsPerEighth_(static_cast<float>(bins) / 8) {
    if (bins < 1 || bins > 360) detail::refuse("OrientationBin", "bins is ", bins, ", but must be from 1 to 360");
  }

  template <Scalar X, Scalar Y>
  GPUPRIM_HD int operator()(X first, Y second) const {
    using Real = detail::CommonReal<X, Y>;
    const auto x = saturate_cast<Real>(first);
    const auto y = saturate_cast<Real>(second);
    const bool steep = std::fabs(y) > std::fabs(x);
    const Real low = std::fabs(steep ? x : y);
    const Real high = std::fabs(steep ? y : x);
    float eighths = detail::eighthsOf(static_cast<float>(low) * detail::roughReciprocal(static_cast<float>(high)));
    // Only multiples of 45 degrees have a rational slope, so only they can lie on a boundary.
    const bool exact = low == 0 || low == high;
    if (exact) eighths = low == 0 ? 0.F : 1.F;
    if (steep) eighths = 2 - eighths;
    if (x < 0) eighths = 4 - eighths;
    if (y < 0) eighths = 8 - eighths;

    const float position = eighths * binsPerEighth_;
    const float whole = std::floor(position);
    const bool sure = std::fabs(position - whole - 0.5F) < 0.5F - 1e-5F * binsPerEighth_ && high < Real{1e30F};
    int bin = saturate_cast<int>(whole);
    if (!exact && !sure) bin = saturate_cast<int>(std::floor(detail::turnsOf<double>(x, y) * bins_));
    return detail::lesser(bin, bins_ - 1);
  }

 private:
  int bins_;
  float binsPerEighth_;
};

}  // namespace gpuprim
