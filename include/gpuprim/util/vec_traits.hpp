// Pixels as 1 to 4 channels of a scalar: CUDA's vector types, complex numbers, and any struct of x, y, z, w.
#pragma once
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
// Not a system header, for the reason in functional/detail/call.hpp.
# 6 __FILE__
#endif

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector_types.h>

#include <gpuprim/util/integer.hpp>

namespace gpuprim {

using uchar = unsigned char;
using schar = signed char;
using ushort = unsigned short;
using uint = unsigned int;

template <class T>
concept NarrowFloat = std::same_as<T, __half> || std::same_as<T, __nv_bfloat16>;

template <class T>
concept Scalar = std::is_arithmetic_v<T> || NarrowFloat<T>;

/// The pixel type where CUDA has none, such as three halves.
template <Scalar T, int Channels>
struct Vec;

template <Scalar T>
struct Vec<T, 2> {
  T x, y;
};

template <Scalar T>
struct Vec<T, 3> {
  T x, y, z;
};

template <Scalar T>
struct Vec<T, 4> {
  T x, y, z, w;
};

namespace detail {

template <class T>
inline constexpr int named_members = requires { T::w; }   ? 4
                                     : requires { T::z; } ? 3
                                     : requires { T::y; } ? 2
                                                          : 1;

template <class T, class Member, std::size_t Offset, int Index>
concept ChannelAt = std::same_as<Member, decltype(T::x)> && (Offset == Index * sizeof(Member));

/// Only x, y, z, w or the first of them, of one type and in that order, since pixels are built by position.
template <class T>
concept VectorLike =
    Scalar<decltype(T::x)> && (sizeof(T) == named_members<T> * sizeof(T::x)) && std::is_standard_layout_v<T> &&
    (named_members<T> < 2 || ChannelAt<T, decltype(T::y), GPUPRIM_OFFSET_OF(T, y), 1>) &&
    (named_members<T> < 3 || ChannelAt<T, decltype(T::z), GPUPRIM_OFFSET_OF(T, z), 2>) &&
    (named_members<T> < 4 || ChannelAt<T, decltype(T::w), GPUPRIM_OFFSET_OF(T, w), 3>);

static_assert(VectorLike<float3>, "gpuprim: this compiler cannot tell where the members of a pixel lie");

template <class T>
concept ComplexLike = Scalar<typename T::value_type> && requires(const T& v) {
  v.real();
  v.imag();
};

template <class Two, class Three, class Four>
struct VectorsOf {
  template <class One, int Channels>
  using Pick =
      std::conditional_t<Channels == 1, One,
                         std::conditional_t<Channels == 2, Two, std::conditional_t<Channels == 3, Three, Four>>>;
};

// clang-format off
template <class T> struct Vectors : VectorsOf<Vec<T, 2>, Vec<T, 3>, Vec<T, 4>> {};
template <> struct Vectors<uchar> : VectorsOf<uchar2, uchar3, uchar4> {};
template <> struct Vectors<schar> : VectorsOf<char2, char3, char4> {};
template <> struct Vectors<ushort> : VectorsOf<ushort2, ushort3, ushort4> {};
template <> struct Vectors<short> : VectorsOf<short2, short3, short4> {};
template <> struct Vectors<uint> : VectorsOf<uint2, uint3, uint4> {};
template <> struct Vectors<int> : VectorsOf<int2, int3, int4> {};
template <> struct Vectors<float> : VectorsOf<float2, float3, float4> {};
// CUDA 13 deprecates double4, and CUDA 12 lacks its successors.
template <> struct Vectors<double> : VectorsOf<double2, double3, Vec<double, 4>> {};
// clang-format on

}  // namespace detail

/// The channel type (`elem_type`) and channel count (`cn`) of a pixel.
template <class T>
struct VecTraits {};

template <Scalar T>
struct VecTraits<T> {
  using elem_type = T;
  static constexpr int cn = 1;
};

template <detail::VectorLike T>
struct VecTraits<T> {
  using elem_type = decltype(T::x);
  static constexpr int cn = detail::named_members<T>;
};

template <detail::ComplexLike T>
struct VecTraits<T> {
  using elem_type = typename T::value_type;
  static constexpr int cn = 2;
};

template <class T>
concept Pixel = requires { typename VecTraits<T>::elem_type; };

template <Pixel T>
using ChannelOf = typename VecTraits<T>::elem_type;

template <Pixel T>
inline constexpr int channel_count = VecTraits<T>::cn;

/// The pixel of `Channels` channels of T: `MakeVec<float, 3>` is `float3`, and `MakeVec<float, 1>` is `float`.
template <Scalar T, int Channels>
using MakeVec = typename detail::Vectors<T>::template Pick<T, Channels>;

/// Channel `Index` of a pixel. A scalar stands for every channel.
template <int Index, Pixel T>
GPUPRIM_HD constexpr ChannelOf<T> channel(const T& pixel) {
  static_assert(Scalar<T> || Index < channel_count<T>, "gpuprim: this pixel type has fewer channels");
  if constexpr (Scalar<T>) {
    return pixel;
  } else if constexpr (detail::ComplexLike<T>) {
    return Index == 0 ? pixel.real() : pixel.imag();
  } else if constexpr (Index == 0) {
    return pixel.x;
  } else if constexpr (Index == 1) {
    return pixel.y;
  } else if constexpr (Index == 2) {
    return pixel.z;
  } else {
    return pixel.w;
  }
}

namespace detail {

template <Pixel Result, class Op, Pixel... Pixels>
GPUPRIM_HD constexpr Result mapChannelsTo(const Op& op, const Pixels&... pixels) {
  if constexpr (channel_count<Result> == 1) {
    return Result{op(channel<0>(pixels)...)};
  } else if constexpr (channel_count<Result> == 2) {
    return Result{op(channel<0>(pixels)...), op(channel<1>(pixels)...)};
  } else if constexpr (channel_count<Result> == 3) {
    return Result{op(channel<0>(pixels)...), op(channel<1>(pixels)...), op(channel<2>(pixels)...)};
  } else {
    return Result{op(channel<0>(pixels)...), op(channel<1>(pixels)...), op(channel<2>(pixels)...),
                  op(channel<3>(pixels)...)};
  }
}

template <Pixel... Pixels>
inline constexpr int most_channels = greatest<1, channel_count<Pixels>...>;

}  // namespace detail

/// Pixels that can be combined channel by channel: equal channel counts, or scalars.
template <class... Pixels>
concept MatchingPixels =
    (Pixel<Pixels> && ...) && ((Scalar<Pixels> || channel_count<Pixels> == detail::most_channels<Pixels...>) && ...);

/// Applies `op` to the first channel of each pixel, then to the second, and so on.
template <class Op, class... Pixels>
  requires MatchingPixels<Pixels...>
GPUPRIM_HD constexpr auto mapChannels(const Op& op, const Pixels&... pixels) {
  using Channel = std::remove_cvref_t<decltype(op(channel<0>(pixels)...))>;
  return detail::mapChannelsTo<MakeVec<Channel, detail::most_channels<Pixels...>>>(op, pixels...);
}

}  // namespace gpuprim
