// Taps as kernels see them. Every form that users may pass becomes a Stencil, checked on the way.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <gpuprim/grid/taps.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/ptr2d/glob.hpp>
#include <gpuprim/util/array.hpp>
#include <type_traits>

namespace gpuprim::detail {

/// Up to these sizes, the loops over a std::array of taps are unrolled.
inline constexpr int max_unrolled_taps = 63;
inline constexpr int max_unrolled_side_2d = 11;

template <int Count>
struct FixedAxis {
  static constexpr int static_count = Count;
  static constexpr int count = Count;
  static constexpr int anchor = Count / 2;
};

struct Axis {
  static constexpr int static_count = dynamic_taps;
  int count;
  int anchor;
};

/// A vertical axis that only shifts the image.
struct OneTapAt {
  static constexpr int static_count = 1;
  static constexpr int count = 1;
  int anchor;
};

template <class A>
concept Fixed = A::static_count != dynamic_taps;

/// Values is an Array, which travels in the kernel's parameters and so in constant memory, or a pointer.
template <class AxisY, class AxisX, class Values, int Parts = 2>
struct Stencil {
  using Y = AxisY;
  using X = AxisX;
  /// How many halves stand for a float on the matrix units.
  static constexpr int parts = Parts;

  AxisY y;
  AxisX x;
  Values values;

  /// The pixels that results in `outputs` depend on.
  GPUPRIM_HD Rect inputsOf(Rect outputs) const {
    return {outputs.x - x.anchor, outputs.y - y.anchor, outputs.width + x.count - 1, outputs.height + y.count - 1};
  }

  /// The sum of the taps; 0 if only the executor can read them.
  double gain() const {
    double sum = 0;
    if constexpr (!std::is_pointer_v<Values>) {
      for (int i = 0; i < y.count * x.count; ++i) sum += values[i];
    }
    return sum;
  }

  /// The memory that the taps are read from; none if they travel by value.
  auto memory() const {
    if constexpr (std::is_pointer_v<Values>) {
      return PtrStepSz(y.count, x.count, values);
    } else {
      return PtrStepSz<const float>();
    }
  }
};

template <class A, class Values>
using RowStencil = Stencil<FixedAxis<1>, A, Values>;

template <class A, class Values, int Parts>
Stencil<A, FixedAxis<1>, Values, Parts> asColumn(const Stencil<FixedAxis<1>, A, Values, Parts>& row) {
  return {row.x, row.y, row.values};
}

template <class Y, class X, class Values>
Stencil<Y, X, Values, 1> inSingleHalves(const Stencil<Y, X, Values>& taps) {
  return {taps.y, taps.x, taps.values};
}

template <class T>
concept Halved = std::same_as<T, HalfTaps<decltype(T::unrounded)>>;

/// The number type of taps in any form.
template <class T>
constexpr auto tapNumber() {
  static_assert(!std::is_pointer_v<T>,
                "gpuprim: a pointer has no count; pass std::span(taps, count), or deviceTaps(taps, count)");
  if constexpr (std::is_arithmetic_v<T>) {
    return T{};
  } else if constexpr (Halved<T>) {
    return tapNumber<decltype(T::unrounded)>();
  } else if constexpr (requires(const T& taps) { taps.values; }) {
    return tapNumber<decltype(T::values)>();
  } else if constexpr (requires(const T& taps) { *std::data(taps); }) {
    return tapNumber<std::remove_cvref_t<decltype(*std::data(std::declval<const T&>()))>>();
  } else {
    return typename T::value_type{};
  }
}

/// The type that a filter sums in: float, unless that would round the pixels or the taps are double.
template <Pixel T, class... TapForms>
using RealOf =
    std::conditional_t<(std::same_as<decltype(tapNumber<TapForms>()), double> || ...), double, ExactReal<ChannelOf<T>>>;

template <class T>
inline constexpr int static_size = 0;
template <class T, std::size_t N>
inline constexpr int static_size<std::array<T, N>> = static_cast<int>(N);

template <class TapForm>
inline constexpr int run_time_kind = dynamic_taps;
template <class T>
inline constexpr int run_time_kind<DeviceTaps<T>> = device_taps;
template <class Values>
inline constexpr int run_time_kind<Taps<Values>> = run_time_kind<Values>;
template <class Values>
inline constexpr int run_time_kind<Taps2D<Values>> = run_time_kind<Values>;

/// What the tuning traits are told about taps: their count if the loops over them are unrolled, and else their kind.
template <class TapForm>
inline constexpr int static_taps =
    static_size<TapForm> > 0 && static_size<TapForm> <= max_unrolled_taps ? static_size<TapForm>
                                                                          : run_time_kind<TapForm>;
template <class TapForm>
inline constexpr int static_taps<HalfTaps<TapForm>> = static_taps<TapForm>;

template <class A, class B>
inline constexpr int static_taps_of_both = static_taps<A> > 0 && static_taps<B> > 0
                                               ? greater(static_taps<A>, static_taps<B>)
                                               : lesser(static_taps<A>, static_taps<B>);

template <TapValues Values>
std::int64_t tapCount(const Values& values) {
  if constexpr (HostTapValues<Values>) {
    return static_cast<std::int64_t>(std::size(values));
  } else {
    return values.count;
  }
}

template <TapValues Values>
std::int64_t tapCount(const Taps<Values>& taps) {
  return tapCount(taps.values);
}

template <class TapForm>
std::int64_t tapCount(const HalfTaps<TapForm>& taps) {
  return tapCount(taps.unrounded);
}

inline Axis checkedAxis(const char* function, const char* name, std::int64_t count, std::int64_t anchor) {
  if (count < 1 || count > max_taps) refuse(function, name, " has ", count, " taps, but needs from 1 to ", max_taps);
  if (anchor < 0 || anchor >= count) refuse(function, name, " has ", count, " taps, so its anchor cannot be ", anchor);
  return {static_cast<int>(count), static_cast<int>(anchor)};
}

template <std::floating_point Real, int Capacity, TapValues Values>
auto kernelValues(const char* function, const char* name, const Values& values) {
  static_assert(static_size<Values> <= max_taps_by_value,
                "gpuprim: pass more than 256 taps as deviceTaps(pointer, count)");
  if constexpr (HostTapValues<Values>) {
    const std::int64_t count = tapCount(values);
    if (count > Capacity) {
      refuse(function, name, " has ", count, " taps, but at most ", Capacity,
             " travel by value; pass them as deviceTaps");
    }
    Array<Real, Capacity> copy{};
    for (int i = 0; i < count; ++i) copy[i] = static_cast<Real>(std::data(values)[i]);
    return copy;
  } else {
    return values.data;
  }
}

template <class T>
concept AnchoredTaps = std::same_as<T, Taps<decltype(T::values)>>;

template <class T>
concept NestedArray = static_size<T> > 0 && static_size<typename T::value_type> > 0;

template <class T>
concept LineForm = TapValues<T> || AnchoredTaps<T>;

template <class T>
concept PlaneForm = NestedArray<T> || std::same_as<T, Taps2D<decltype(T::values)>>;

}  // namespace gpuprim::detail

namespace gpuprim {

/// What one-dimensional filters take: TapValues, Taps with an anchor, or `halfTaps` of either.
template <class T>
concept LineTaps = detail::LineForm<T> || (detail::Halved<T> && detail::LineForm<decltype(T::unrounded)>);

/// What gridFilter2D takes: a std::array of rows that are std::arrays, Taps2D, or `halfTaps` of either.
template <class T>
concept PlaneTaps = detail::PlaneForm<T> || (detail::Halved<T> && detail::PlaneForm<decltype(T::unrounded)>);

}  // namespace gpuprim

namespace gpuprim::detail {

template <std::floating_point Real, int Capacity, TapValues Values>
auto dynamicRowStencil(const char* function, const char* name, const Values& values, std::int64_t anchor) {
  const Axis axis = checkedAxis(function, name, tapCount(values), anchor);
  auto copy = kernelValues<Real, Capacity>(function, name, values);
  return RowStencil<Axis, decltype(copy)>{{}, axis, copy};
}

template <std::floating_point Real, int Capacity = max_taps_by_value, LineTaps TapForm>
auto rowStencil(const char* function, const char* name, const TapForm& taps) {
  constexpr int count = static_taps<TapForm>;
  if constexpr (Halved<TapForm>) {
    return inSingleHalves(rowStencil<Real, Capacity>(function, name, taps.unrounded));
  } else if constexpr (count > 0) {
    return RowStencil<FixedAxis<count>, Array<Real, count>>{{}, {}, kernelValues<Real, count>(function, name, taps)};
  } else if constexpr (AnchoredTaps<TapForm>) {
    return dynamicRowStencil<Real, Capacity>(function, name, taps.values, taps.anchor);
  } else {
    return dynamicRowStencil<Real, Capacity>(function, name, taps, tapCount(taps) / 2);
  }
}

/// As static_taps, for the longer side of two-dimensional taps.
template <class TapForm>
inline constexpr int static_side = run_time_kind<TapForm>;

template <class TapForm>
inline constexpr int static_side<HalfTaps<TapForm>> = static_side<TapForm>;

template <NestedArray TapForm>
inline constexpr int static_side<TapForm> = [] {
  const int side = greater(static_size<TapForm>, static_size<typename TapForm::value_type>);
  return side <= max_unrolled_side_2d ? side : dynamic_taps;
}();

template <std::floating_point Real, PlaneTaps TapForm>
auto planeStencil(const char* function, const TapForm& taps) {
  if constexpr (Halved<TapForm>) {
    return inSingleHalves(planeStencil<Real>(function, taps.unrounded));
  } else if constexpr (NestedArray<TapForm>) {
    constexpr int rows = static_size<TapForm>;
    constexpr int cols = static_size<typename TapForm::value_type>;
    std::array<Real, std::size_t{rows} * cols> flat{};
    for (std::size_t i = 0; i < flat.size(); ++i) flat[i] = static_cast<Real>(taps[i / cols][i % cols]);
    if constexpr (static_side<TapForm> > 0) {
      using Values = Array<Real, rows * cols>;
      return Stencil<FixedAxis<rows>, FixedAxis<cols>, Values>{
          {}, {}, kernelValues<Real, rows * cols>(function, "taps", flat)};
    } else {
      return planeStencil<Real>(function, Taps2D{flat, rows, cols});
    }
  } else {
    const Axis y = checkedAxis(function, "a column of taps", taps.rows, taps.anchorY);
    const Axis x = checkedAxis(function, "a row of taps", taps.cols, taps.anchorX);
    if (tapCount(taps.values) != std::int64_t{y.count} * x.count) {
      refuse(function, "taps has ", tapCount(taps.values), " values, but its size is ", y.count, "x", x.count);
    }
    const auto values = kernelValues<Real, max_taps_by_value>(function, "taps", taps.values);
    return Stencil<Axis, Axis, std::remove_const_t<decltype(values)>>{y, x, values};
  }
}

}  // namespace gpuprim::detail
