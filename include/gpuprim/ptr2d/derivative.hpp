// Lazy 3x3 derivatives.
#pragma once

#include <gpuprim/ptr2d/stencil.hpp>
#include <gpuprim/util/vec_math.hpp>

namespace gpuprim {
namespace detail {

template <Pixel T>
struct Derivative : FixedWindow<1, 1> {
  static constexpr bool extends = true;

  using Real = ExactReal<ChannelOf<T>>;
  using Value = RealPixel<T>;
  using Input = Value;

  Real scale;

  GPUPRIM_HD static NoDepth depthAfter(const auto& /*depth*/) { return {}; }
  GPUPRIM_HD bool sameAs(const Derivative& other) const { return scale == other.scale; }
};

/// Differences along one axis, weighted along the other.
template <int Side, int Middle, bool AlongX>
struct SmoothedDifference {
  template <Pixel T>
  struct Stage : Derivative<T> {
    using Value = RealPixel<T>;

    template <int N, class Inputs>
    GPUPRIM_HD static auto row(const Inputs& line) {
      if constexpr (AlongX) {
        Array<Value, N> steps{};
        GPUPRIM_UNROLL
        for (int i = 0; i < N; ++i) steps[i] = difference(line[i + 2], line[i]);
        return steps;
      } else {
        return line;
      }
    }

    GPUPRIM_HD Value at(const auto& rows, int i, Position /*position*/) const {
      const auto step = [&](int k) { return AlongX ? rows[k][i] : difference(rows[2][i + k], rows[0][i + k]); };
      const auto smoothed = [](auto before, auto own, auto after) { return Side * (before + after) + Middle * own; };
      return multiplyChannels(Side == 0 ? step(1) : mapChannels(smoothed, step(0), step(1), step(2)), this->scale);
    }

    GPUPRIM_HD static Value difference(const Value& to, const Value& from) {
      return mapChannels([](auto a, auto b) { return a - b; }, to, from);
    }
  };
};

struct FivePointLaplacian {
  template <Pixel T>
  struct Stage : Derivative<T> {
    GPUPRIM_HD RealPixel<T> at(const auto& rows, int i, Position /*position*/) const {
      const auto sum = mapChannels(
          [](auto up, auto down, auto left, auto right, auto own) { return (up + down) + (left + right) - 4 * own; },
          rows[0][i + 1], rows[2][i + 1], rows[1][i], rows[1][i + 2], rows[1][i + 1]);
      return multiplyChannels(sum, this->scale);
    }
  };
};

template <class Rule, Readable Src>
GPUPRIM_HD auto derivative(Src&& src, double scale) {
  static_assert(Bordered<Src>, "gpuprim: a derivative needs a border; wrap the source, as in brdReflect101(src)");
  using Stage = typename Rule::template Stage<ValueOf<Src>>;
  return StencilPtr<HeldSource<Src>, Stage>(sourceOf(GPUPRIM_FORWARD(src)),
                                            {{{}, static_cast<typename Stage::Real>(scale)}});
}

}  // namespace detail

// As cv::Sobel, cv::Scharr and cv::Laplacian with their smallest kernels, times `scale`. The channels are unrounded
// floats, or doubles for 32-bit integers and doubles.

/// The right neighbour minus the left one.
template <Readable Src>
GPUPRIM_HD auto derivXPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<0, 1, true>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto derivYPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<0, 1, false>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto sobelXPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<1, 2, true>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto sobelYPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<1, 2, false>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto scharrXPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<3, 10, true>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto scharrYPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::SmoothedDifference<3, 10, false>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src>
GPUPRIM_HD auto laplacianPtr(Src&& src, double scale = 1) {
  return detail::derivative<detail::FivePointLaplacian>(GPUPRIM_FORWARD(src), scale);
}

}  // namespace gpuprim
