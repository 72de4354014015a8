// The traits that default policies come from. A header named in GPUPRIM_TUNING_HEADER may specialise them; each
// primitive's own header defines the rest.
#pragma once

#include <gpuprim/util/vec_traits.hpp>
#include <type_traits>

namespace gpuprim {

/// In place of a tap count: taps whose number is known only at run time, passed by value or as `deviceTaps`.
inline constexpr int dynamic_taps = 0;
inline constexpr int device_taps = -1;

// T is the type of the source's values. A filter sums them in `Real`: float or double.
// clang-format off
template <class T> struct CopyTuning;
template <class T> struct TransposeTuning;
template <class T, int Taps, class Real = float> struct RowFilterTuning;
template <class T, int Taps, class Real = float> struct ColumnFilterTuning;
template <class T, int Taps, class Real = float> struct SeparableFilterTuning;
template <class T, int Taps, class Real = float> struct Filter2DTuning;
template <class T> struct ReduceTuning;
template <class T> struct ReduceToColumnTuning;
template <class T> struct ReduceToRowTuning;
template <class T> struct ReducePlanesTuning;
template <class Sum> struct IntegralTuning;
template <class T, class Method> struct ResizeTuning;
template <class T> struct Im2colTuning;
template <class T> struct Col2imTuning;
template <class T> struct WarpTuning;
template <class T> struct HistogramTuning;
template <class T> struct PyrDownTuning;
template <class T> struct PyrUpTuning;
template <class T, int Radius> struct NeighborhoodTuning;
// clang-format on

namespace detail {

/// The policy that a call names, or its tuning trait in place of the `Default` tag.
template <class Policy, class Default, class Tuning>
using ChosenPolicy = std::conditional_t<std::is_same_v<Policy, Default>, Tuning, Policy>;

}  // namespace detail
}  // namespace gpuprim

#if defined(GPUPRIM_TUNING_HEADER)
#include GPUPRIM_TUNING_HEADER
#endif
