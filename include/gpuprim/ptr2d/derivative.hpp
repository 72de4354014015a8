// Lazy 3x3 derivatives.
#pragma once

#include <gpuprim/ptr2d/stencil.hpp>
#include <gpuprim/util/vec_math.hpp>

namespace gpuprim {
namespace detail {

/// In place of a scale of 1, which would cost a multiplication.
struct Unscaled {};

template <Pixel T, class Scale>
struct Derivative : FixedWindow<1, 1> {
  static constexpr bool extends = true;

  using Value = RealPixel<T>;
  using Input = Value;
  static constexpr bool scales = !std::same_as<Scale, Unscaled>;

  std::conditional_t<scales, ChannelOf<Value>, Unscaled> scale;

  GPUPRIM_HD static auto depthAfter(const auto& /*depth*/) {
    return std::conditional_t<!scales && IntegerPixel<T> && sizeof(ChannelOf<T>) <= 2, SmallIntegers, NoDepth>{};
  }

  GPUPRIM_HD bool sameAs([[maybe_unused]] const Derivative& other) const {
    if constexpr (scales) {
      return scale == other.scale;
    } else {
      return true;
    }
  }

  GPUPRIM_HD Value scaled(const Value& value) const {
    if constexpr (scales) {
      return multiplyChannels(value, scale);
    } else {
      return value;
    }
  }
};

/// Differences along one axis, weighted along the other.
template <int Side, int Middle, bool AlongX>
struct SmoothedDifference {
  template <Pixel T, class Scale>
  struct Stage : Derivative<T, Scale> {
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
      return this->scaled(Side == 0 ? step(1) : mapChannels(smoothed, step(0), step(1), step(2)));
    }

    GPUPRIM_HD static Value difference(const Value& to, const Value& from) {
      return mapChannels([](auto a, auto b) { return a - b; }, to, from);
    }
  };
};

struct FivePointLaplacian {
  template <Pixel T, class Scale>
  struct Stage : Derivative<T, Scale> {
    GPUPRIM_HD RealPixel<T> at(const auto& rows, int i, Position /*position*/) const {
      const auto sum = mapChannels(
          [](auto up, auto down, auto left, auto right, auto own) { return (up + down) + (left + right) - 4 * own; },
          rows[0][i + 1], rows[2][i + 1], rows[1][i], rows[1][i + 2], rows[1][i + 1]);
      return this->scaled(sum);
    }
  };
};

template <class Scale>
concept DerivativeScale = std::same_as<Scale, Unscaled> || std::convertible_to<Scale, double>;

template <class Rule, Readable Src, DerivativeScale Scale>
GPUPRIM_HD auto derivative(Src&& src, [[maybe_unused]] const Scale& scale) {
  static_assert(Bordered<Src>, "gpuprim: a derivative needs a border; wrap the source, as in brdReflect101(src)");
  constexpr bool scales = !std::same_as<Scale, Unscaled>;
  typename Rule::template Stage<ValueOf<Src>, std::conditional_t<scales, double, Unscaled>> stage{};
  if constexpr (scales) stage.scale = static_cast<decltype(stage.scale)>(scale);
  return StencilPtr<HeldSource<Src>, decltype(stage)>(sourceOf(GPUPRIM_FORWARD(src)), stage);
}

}  // namespace detail

// As cv::Sobel, cv::Scharr and cv::Laplacian with their smallest kernels, times `scale`. The channels are unrounded
// floats, or doubles for 32-bit integers and doubles.

/// The right neighbour minus the left one.
template <Readable Src, detail::DerivativeScale Scale = detail::Unscaled>
GPUPRIM_HD auto derivXPtr(Src&& src, Scale scale = {}) {
  return detail::derivative<detail::SmoothedDifference<0, 1, true>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src, detail::DerivativeScale Scale = detail::Unscaled>
GPUPRIM_HD auto derivYPtr(Src&& src, Scale scale = {}) {
  return detail::derivative<detail::SmoothedDifference<0, 1, false>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src, detail::DerivativeScale Scale = detail::Unscaled>
GPUPRIM_HD auto sobelXPtr(Src&& src, Scale scale = {}) {
  return detail::derivative<detail::SmoothedDifference<1, 2, true>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src, detail::DerivativeScale Scale = detail::Unscaled>
GPUPRIM_HD auto sobelYPtr(Src&& src, Scale scale = {}) {
  return detail::derivative<detail::SmoothedDifference<1, 2, false>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src, detail::DerivativeScale Scale = detail::Unscaled>
GPUPRIM_HD auto scharrXPtr(Src&& src, Scale scale = {}) {
  return detail::derivative<detail::SmoothedDifference<3, 10, true>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src, detail::DerivativeScale Scale = detail::Unscaled>
GPUPRIM_HD auto scharrYPtr(Src&& src, Scale scale = {}) {
  return detail::derivative<detail::SmoothedDifference<3, 10, false>>(GPUPRIM_FORWARD(src), scale);
}

template <Readable Src, detail::DerivativeScale Scale = detail::Unscaled>
GPUPRIM_HD auto laplacianPtr(Src&& src, Scale scale = {}) {
  return detail::derivative<detail::FivePointLaplacian>(GPUPRIM_FORWARD(src), scale);
}

}  // namespace gpuprim
