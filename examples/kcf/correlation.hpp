// The per-element steps of the filter itself: kernel correlation, and learning.
#pragma once

#include <cmath>
#include <cuda/std/complex>
#include <gpuprim/functional/arithmetic.hpp>

#include "features.hpp"
#include "pose.hpp"

namespace kcf::detail {

using Complex = cuda::std::complex<float>;

/// The response that the filter is taught: a Gaussian at (0, 0), wrapped around the edges.
struct Label {
  int cells;
  float sigma;

  GPUPRIM_HD float operator()(int /*item*/, int y, int x) const {
    const auto dy = static_cast<float>(wrappedShift(y, cells));
    const auto dx = static_cast<float>(wrappedShift(x, cells));
    return std::exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
  }
};

/// One channel's share of the correlation of z with x, and of their joint power.
struct CorrelationAndPower {
  GPUPRIM_HD float3 operator()(const Complex& z, const Complex& x) const {
    const Complex correlation = gp::Multiplies{}(z, gp::Conjugate{}(x));
    return {correlation.real(), correlation.imag(), gp::SquaredMagnitude{}(z) + gp::SquaredMagnitude{}(x)};
  }
};

/// Puts all correlations first, then all powers. One inverse FFT takes both, and by Parseval's theorem it leaves
/// |x|^2 + |z|^2 at the origin of a power's plane. So the norms cost no launch of their own.
struct StoreCorrelationAndPower {
  Planes<Complex> planes;

  GPUPRIM_HD void operator()(int item, int y, int x, float3 sums) const {
    planes[item](y, x) = {sums.x, sums.y};
    planes[planes.count / 2 + item](y, x) = {sums.z, 0};
  }
};

/// exp(-|x - z|^2 * scale) for every cyclic shift of z.
struct GaussianKernel {
  Planes<float> correlationsAndNorms;
  float scale;

  GPUPRIM_HD float operator()(int item, int y, int x) const {
    const float norms = correlationsAndNorms[correlationsAndNorms.count / 2 + item](0, 0);
    return std::exp(-std::fmax(norms - 2 * correlationsAndNorms[item](y, x), 0.F) * scale);
  }
};

/// Moves what each target has learnt towards a new value, at that target's rate. It has `planesPerTarget` planes.
template <class T>
struct Learn {
  Planes<T> learnt;
  const Pose* poses;
  int planesPerTarget;

  GPUPRIM_HD void operator()(int item, int y, int x, const T& value) const {
    const float rate = poses[item / planesPerTarget].learningRate;
    T& old = learnt[item](y, x);
    old = old * (1 - rate) + value * rate;
  }
};

}  // namespace kcf::detail
