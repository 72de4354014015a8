// Resizing with a kernel that widens as the image shrinks. Each fma is explicit, so that all kernels give the same
// bits.
#pragma once

#include <gpuprim/ptr2d/detail/access.hpp>
#include <gpuprim/ptr2d/detail/weights.hpp>
#include <gpuprim/util/real.hpp>

namespace gpuprim::detail {

// A kernel is `at(distance)`, which is 0 from `radius` on.

struct TriangleKernel {
  static constexpr int radius = 1;

  template <std::floating_point Real>
  GPUPRIM_HD static Real at(Real distance) {
    return greater(1 - distance, Real{0});
  }
};

/// Keys' kernel with Pillow's a = -0.5.
struct CubicKernel {
  static constexpr int radius = 2;

  template <std::floating_point Real>
  GPUPRIM_HD static Real at(Real distance) {
    if (distance < 1) return std::fma(std::fma(Real{1.5}, distance, Real{-2.5}), distance * distance, Real{1});
    const Real rest = greater(2 - distance, Real{0});
    return std::fma(Real{-0.5}, distance, Real{0.5}) * rest * rest;
  }
};

struct LanczosKernel {
  static constexpr int radius = 3;

  /// By sin 3a = sin a (3 - 4 sin^2 a), one sine serves both factors.
  template <std::floating_point Real>
  GPUPRIM_HD static Real at(Real distance) {
    if (distance < Real{0x1p-30}) return 1;
    if (distance >= radius || distance == 1 || distance == 2) return 0;
    const Real sine = sineOfHalfTurns(distance * (Real{1} / 3));
    const Real ratio = sine / distance;
    return ratio * ratio * std::fma(-4 * sine, sine, Real{3}) * static_cast<Real>(3 / (pi * pi));
  }

 private:
  template <std::floating_point Real>
  GPUPRIM_HD static Real sineOfHalfTurns(Real turns) {
#if defined(__CUDA_ARCH__)
    if constexpr (std::same_as<Real, float>) {
      return sinpif(turns);
    } else {
      return sinpi(turns);
    }
#else
    return std::sin(turns * static_cast<Real>(pi));
#endif
  }
};

/// The taps of one result. Those outside the image are left out, so the weights have no fixed sum.
template <class Kernel, std::floating_point Real>
struct KernelSpan {
  int begin;
  int end;
  Real start;
  Real step;

  GPUPRIM_HD int index(int tap) const { return lesser(begin + tap, end - 1); }

  GPUPRIM_HD Real weightOf(int pixel) const {
    return Kernel::at(std::fabs(std::fma(static_cast<Real>(pixel - begin), step, start)));
  }
};

template <class Kernel, std::floating_point Real>
class AntialiasedAxis {
 public:
  using Span = KernelSpan<Kernel, Real>;

  /// `ratio` pixels of the source make one of the result.
  GPUPRIM_HD AntialiasedAxis(int srcSize, double ratio)
      : size_(srcSize), ratio_(ratio), reach_(Kernel::radius * greater(ratio, 1.0)), step_(Kernel::radius / reach_) {}

  GPUPRIM_HD double ratio() const { return ratio_; }

  /// The most that a result has.
  GPUPRIM_HD int taps() const { return static_cast<int>(lesser<double>(2 * reach_ + 2, size_)); }

  GPUPRIM_HD Span operator[](int index) const {
    const double edge = std::fma(index + 0.5, ratio_, 0.5);
    const int begin = static_cast<int>(greater(edge - reach_, 0.0));
    const int end = static_cast<int>(lesser<double>(edge + reach_, size_));
    return {begin, end, static_cast<Real>((begin + 1 - edge) * step_), static_cast<Real>(step_)};
  }

 private:
  int size_;
  double ratio_;
  double reach_;
  double step_;
};

/// The result, from its weighted sum and the sums of the weights along each axis. An empty image has none, and gives 0.
template <Pixel Sum>
GPUPRIM_HD Sum normalized(const Sum& sum, ChannelOf<Sum> down, ChannelOf<Sum> across) {
  const auto scale = across == 0 ? 0 : 1 / (down * across);
  return mapChannels([&](auto value) { return value * scale; }, sum);
}

/// One result by itself: down each column first, then across. A few columns share each weight.
template <Source Src, class Kernel, class Real>
GPUPRIM_HD auto blendSpans(const Src& src, KernelSpan<Kernel, Real> down, KernelSpan<Kernel, Real> across) {
  using Sums = Blend<ValueOf<Src>>;
  constexpr int batch = sizeof(Sums) <= 16 ? 6 : 2;
  Sums result;
  Real height = 0;
  Real width = 0;
  GPUPRIM_NO_UNROLL
  for (int left = across.begin; left < across.end; left += batch) {
    Array<Sums, batch> columns;
    height = 0;
    GPUPRIM_UNROLL_BY(2)
    for (int y = down.begin; y < down.end; ++y) {
      const Real weight = down.weightOf(y);
      height += weight;
      GPUPRIM_UNROLL
      for (int i = 0; i < batch; ++i) {
        columns[i].add(weight, saturate_cast<typename Sums::Sum>(load(src, y, lesser(left + i, across.end - 1))));
      }
    }
    GPUPRIM_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (left + i >= across.end) break;
      const Real weight = across.weightOf(left + i);
      width += weight;
      result.add(weight, columns[i].sum());
    }
  }
  return normalized(result.sum(), height, width);
}

}  // namespace gpuprim::detail
