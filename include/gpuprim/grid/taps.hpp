// The forms in which filters take their taps, and makers of common ones.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <gpuprim/core/error.hpp>
#include <gpuprim/core/footprint.hpp>
#include <span>
#include <type_traits>
#include <vector>

namespace gpuprim {

/// The most taps that can travel in a kernel's parameters. Pass longer ones as `deviceTaps`.
inline constexpr int max_taps_by_value = 256;

/// Taps in memory that the executor can read. They are read when the filter runs, not when it is queued.
template <std::floating_point T>
struct DeviceTaps {
  using value_type = T;

  const T* data;
  int count;
};

template <std::floating_point T>
DeviceTaps<T> deviceTaps(const T* data, int count) {
  return {data, count};
}

namespace detail {

template <class Values>
concept HostTapValues = requires(const Values& values) {
  requires std::is_arithmetic_v<std::remove_cvref_t<decltype(*std::data(values))>>;
  std::size(values);
};

}  // namespace detail

/// A std::array, span, vector or other run of numbers on the host, or DeviceTaps.
template <class Values>
concept TapValues = detail::HostTapValues<Values> || std::same_as<Values, DeviceTaps<typename Values::value_type>>;

/// Taps with an anchor: the index of the tap that lies over the output pixel. Bare values are anchored at count / 2.
template <TapValues Values>
struct Taps {
  Values values;
  int anchor;
};

/// `rows` x `cols` taps, row by row, anchored at the centre unless told otherwise.
template <TapValues Values>
struct Taps2D {
  Values values;
  int rows;
  int cols;
  int anchorY = rows / 2;
  int anchorX = cols / 2;
};

// clang-format off
template <TapValues Values> Taps(Values, int) -> Taps<Values>;
template <class T, std::size_t N> Taps(T (&)[N], int) -> Taps<std::span<T, N>>;
template <TapValues Values, class... Ints> Taps2D(Values, int, int, Ints...) -> Taps2D<Values>;
template <class T, std::size_t N, class... Ints> Taps2D(T (&)[N], int, int, Ints...) -> Taps2D<std::span<T, N>>;
// clang-format on

/// Taps in any form, which a filter of 8-bit pixels may round to halves, as it may its sums between two passes.
template <class TapForm>
struct HalfTaps {
  TapForm unrounded;
};

template <class TapForm>
HalfTaps<TapForm> halfTaps(const TapForm& taps) {
  return {taps};
}

template <class T, std::size_t N>
HalfTaps<std::span<const T, N>> halfTaps(const T (&taps)[N]) {
  return {taps};
}

namespace detail {

inline std::size_t checkedTapCount(const char* function, int count) {
  if (count < 1 || count > max_taps) refuse(function, "count is ", count, ", but must be from 1 to ", max_taps);
  return static_cast<std::size_t>(count);
}

template <std::floating_point T>
void fillGaussian(T* taps, int count, double sigma) {
  if (!(sigma > 0) || std::isinf(sigma))
    refuse("gaussianTaps", "sigma is ", sigma, ", but must be finite and positive");
  // Relative to the middle taps, which keeps the sum from underflowing however small sigma is.
  const double nearest = count % 2 == 0 ? 0.5 : 0;
  const auto weight = [&](int i) {
    const double distance = i - (count - 1) / 2.0;
    return std::exp((nearest * nearest - distance * distance) / sigma / sigma / 2);
  };
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += weight(i);
  for (int i = 0; i < count; ++i) taps[i] = static_cast<T>(weight(i) / sum);
}

template <std::floating_point T>
void fillUsualGaussian(T* taps, int count) {
  if (count % 2 == 0 || count > 9) return fillGaussian(taps, count, 0.15 * count + 0.35);
  // Short ones are whole 256ths. From the middle outwards:
  constexpr int parts[5][5]{{256}, {128, 64}, {96, 64, 16}, {72, 56, 28, 8}, {60, 51, 30, 13, 4}};
  const int radius = count / 2;
  for (int i = 0; i < count; ++i) taps[i] = static_cast<T>(parts[radius][std::abs(i - radius)]) / 256;
}

}  // namespace detail

/// A sampled Gaussian that sums to 1. For an odd count, it equals cv::getGaussianKernel.
template <std::floating_point T = float>
std::vector<T> gaussianTaps(int count, double sigma) {
  std::vector<T> taps(detail::checkedTapCount("gaussianTaps", count));
  detail::fillGaussian(taps.data(), count, sigma);
  return taps;
}

template <int Count, std::floating_point T = float>
std::array<T, Count> gaussianTaps(double sigma) {
  detail::checkedTapCount("gaussianTaps", Count);
  std::array<T, Count> taps{};
  detail::fillGaussian(taps.data(), Count, sigma);
  return taps;
}

/// What cv::getGaussianKernel gives for a sigma of 0: a width that suits the count.
template <std::floating_point T = float>
std::vector<T> gaussianTaps(int count) {
  std::vector<T> taps(detail::checkedTapCount("gaussianTaps", count));
  detail::fillUsualGaussian(taps.data(), count);
  return taps;
}

template <int Count, std::floating_point T = float>
std::array<T, Count> gaussianTaps() {
  detail::checkedTapCount("gaussianTaps", Count);
  std::array<T, Count> taps{};
  detail::fillUsualGaussian(taps.data(), Count);
  return taps;
}

/// `count` equal taps that sum to 1.
template <std::floating_point T = float>
std::vector<T> boxTaps(int count) {
  return std::vector<T>(detail::checkedTapCount("boxTaps", count), T{1} / static_cast<T>(count));
}

template <int Count, std::floating_point T = float>
std::array<T, Count> boxTaps() {
  detail::checkedTapCount("boxTaps", Count);
  std::array<T, Count> taps{};
  taps.fill(T{1} / static_cast<T>(Count));
  return taps;
}

/// One axis of a Sobel operator, unscaled: order 0 smooths with {1, 2, 1}, and order 1 is {-1, 0, 1}.
template <int Count = 3, std::floating_point T = float>
std::array<T, Count> sobelTaps(int order) {
  static_assert(Count >= 3 && Count <= 31 && Count % 2 == 1, "gpuprim: choose an odd count of Sobel taps from 3 to 31");
  if (order < 0 || order >= Count)
    detail::refuse("sobelTaps", "order is ", order, ", but must be from 0 to ", Count - 1);
  // The coefficients of (z - 1)^order (z + 1)^(Count - 1 - order).
  std::array<double, Count> product{1};
  for (int factor = 0; factor < Count - 1; ++factor) {
    const double constant = factor < order ? -1 : 1;
    for (std::size_t i = Count - 1; i > 0; --i) product[i] = product[i - 1] + constant * product[i];
    product[0] *= constant;
  }
  std::array<T, Count> taps{};
  for (std::size_t i = 0; i < taps.size(); ++i) taps[i] = static_cast<T>(product[i]);
  return taps;
}

/// One axis of the Scharr operator, unscaled: order 0 smooths with {3, 10, 3}, and order 1 is {-1, 0, 1}.
template <std::floating_point T = float>
std::array<T, 3> scharrTaps(int order) {
  if (order != 0 && order != 1) detail::refuse("scharrTaps", "order is ", order, ", but must be 0 or 1");
  return order == 0 ? std::array<T, 3>{3, 10, 3} : std::array<T, 3>{-1, 0, 1};
}

}  // namespace gpuprim
