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
template <class T> struct ToNv12Tuning;
template <class T> struct PyrDownTuning;
template <class T> struct PyrUpTuning;
template <class T, int Radius> struct NeighborhoodTuning;
template <class Real> struct FftTuning;
template <int Bytes, int Radius> struct ChainTuning;
template <class T> struct ListTuning;
template <class T> struct FindLargestTuning;
template <class T> struct LabelTuning;
template <class T> struct RegionTuning;
template <class T> struct DistanceTuning;
template <class T> struct CannyTuning;
template <class T> struct BoxFilterTuning;
template <class T> struct MorphologyTuning;
template <class T> struct MedianTuning;
template <class T> struct TemplateSumsTuning;
// clang-format on

namespace detail {

template <template <int...> class ReadyMade>
struct PolicyFamily;

/// The ready-made policy with the constants of `Policy`, or of `Tuning` if that is the default. As a template argument
/// of a grid function, it puts them into the function's name.
template <template <int...> class ReadyMade, class Policy, class Tuning>
using ResolvedPolicy =
    decltype(PolicyFamily<ReadyMade>::template read<
             std::conditional_t<std::is_same_v<Policy, typename PolicyFamily<ReadyMade>::Default>, Tuning, Policy>>());

}  // namespace detail
}  // namespace gpuprim

// Names a ready-made policy's tag for the default, and its 2 to 4 constants in order. C++ cannot list members itself.
#define GPUPRIM_POLICY_FAMILY(ReadyMade, Tag, ...)                                                                  \
  GPUPRIM_POLICY_PICK(__VA_ARGS__, GPUPRIM_POLICY_OF_4, GPUPRIM_POLICY_OF_3, GPUPRIM_POLICY_OF_2, )(ReadyMade, Tag, \
                                                                                                    __VA_ARGS__)
#define GPUPRIM_POLICY_PICK(a, b, c, d, picked, ...) picked
#define GPUPRIM_POLICY_OF_2(R, T, a, b) GPUPRIM_POLICY_OF(R, T, #a " and " #b, P::a, P::b)
#define GPUPRIM_POLICY_OF_3(R, T, a, b, c) GPUPRIM_POLICY_OF(R, T, #a ", " #b " and " #c, P::a, P::b, P::c)
#define GPUPRIM_POLICY_OF_4(R, T, a, b, c, d) \
  GPUPRIM_POLICY_OF(R, T, #a ", " #b ", " #c " and " #d, P::a, P::b, P::c, P::d)
#define GPUPRIM_POLICY_OF(ReadyMade, Tag, names, ...)                                                              \
  template <>                                                                                                      \
  struct detail::PolicyFamily<ReadyMade> {                                                                         \
    using Default = Tag;                                                                                           \
    template <class P>                                                                                             \
    static constexpr auto read() {                                                                                 \
      static_assert(                                                                                               \
          requires { typename ReadyMade<__VA_ARGS__>; }, "gpuprim: give this call's policy the constants " names); \
      return ReadyMade<__VA_ARGS__>{};                                                                             \
    }                                                                                                              \
  }

#if defined(GPUPRIM_TUNING_HEADER)
#include GPUPRIM_TUNING_HEADER
#endif
