// Channel-wise operators on CUDA's vector types. Opt in with `using namespace gpuprim::vec_math;`.
#pragma once

#include <gpuprim/util/saturate_cast.hpp>
#include <gpuprim/util/vec_traits.hpp>

namespace gpuprim {
namespace detail {

template <class A, class B>
concept VectorOperands = MatchingPixels<A, B> && (VectorLike<A> || VectorLike<B>) && !ComplexLike<A> && !ComplexLike<B>;

// Channels promote as C++ scalars do, so uchar3 + uchar3 is an int3.
template <class Op, class A, class B>
GPUPRIM_HD constexpr auto combineChannels(const Op& op, const A& a, const B& b) {
  return mapChannels(
      [&](auto p, auto q) {
        using Common = decltype(arithmetic(p) + arithmetic(q));
        return op(static_cast<Common>(arithmetic(p)), static_cast<Common>(arithmetic(q)));
      },
      a, b);
}

// The product of two 16-bit unsigned channels does not fit the int that they promote to.
template <class A, class B>
GPUPRIM_HD constexpr auto multiplyChannels(const A& a, const B& b) {
  if constexpr (std::same_as<ChannelOf<A>, ushort> && std::same_as<ChannelOf<B>, ushort>) {
    return mapChannels([](unsigned p, unsigned q) { return p * q; }, a, b);
  } else {
    return combineChannels([](auto p, auto q) { return p * q; }, a, b);
  }
}

template <Pixel T>
GPUPRIM_HD constexpr auto sumOfChannels(const T& pixel) {
  auto sum = +channel<0>(pixel);
  if constexpr (channel_count<T> >= 2) sum += channel<1>(pixel);
  if constexpr (channel_count<T> >= 3) sum += channel<2>(pixel);
  if constexpr (channel_count<T> >= 4) sum += channel<3>(pixel);
  return sum;
}

}  // namespace detail

namespace vec_math {

template <class A, class B>
  requires detail::VectorOperands<A, B>
GPUPRIM_HD constexpr auto operator+(const A& a, const B& b) {
  return detail::combineChannels([](auto p, auto q) { return p + q; }, a, b);
}

template <class A, class B>
  requires detail::VectorOperands<A, B>
GPUPRIM_HD constexpr auto operator-(const A& a, const B& b) {
  return detail::combineChannels([](auto p, auto q) { return p - q; }, a, b);
}

template <class A, class B>
  requires detail::VectorOperands<A, B>
GPUPRIM_HD constexpr auto operator*(const A& a, const B& b) {
  return detail::multiplyChannels(a, b);
}

template <class A, class B>
  requires detail::VectorOperands<A, B>
GPUPRIM_HD constexpr auto operator/(const A& a, const B& b) {
  return detail::combineChannels([](auto p, auto q) { return p / q; }, a, b);
}

/// Whether all channels are equal.
template <class A, class B>
  requires detail::VectorOperands<A, B>
GPUPRIM_HD constexpr bool operator==(const A& a, const B& b) {
  return detail::sumOfChannels(detail::combineChannels([](auto p, auto q) { return int{p != q}; }, a, b)) == 0;
}

template <detail::VectorLike A>
GPUPRIM_HD constexpr auto operator-(const A& a) {
  return mapChannels([](auto p) { return -detail::arithmetic(p); }, a);
}

// Compound assignments saturate to the type on the left.
template <detail::VectorLike A, Pixel B>
GPUPRIM_HD A& operator+=(A& a, const B& b) {
  return a = saturate_cast<A>(vec_math::operator+(a, b));
}

template <detail::VectorLike A, Pixel B>
GPUPRIM_HD A& operator-=(A& a, const B& b) {
  return a = saturate_cast<A>(vec_math::operator-(a, b));
}

template <detail::VectorLike A, Pixel B>
GPUPRIM_HD A& operator*=(A& a, const B& b) {
  return a = saturate_cast<A>(vec_math::operator*(a, b));
}

template <detail::VectorLike A, Pixel B>
GPUPRIM_HD A& operator/=(A& a, const B& b) {
  return a = saturate_cast<A>(vec_math::operator/(a, b));
}

template <detail::VectorLike A, detail::VectorLike B>
GPUPRIM_HD constexpr auto dot(const A& a, const B& b) {
  return detail::sumOfChannels(vec_math::operator*(a, b));
}

}  // namespace vec_math
}  // namespace gpuprim
