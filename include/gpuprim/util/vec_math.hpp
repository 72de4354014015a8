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
        if constexpr (std::same_as<Common, float>) {
          return op(saturate_cast<float>(p), saturate_cast<float>(q));  // the GPU's faster conversion
        } else {
          return op(static_cast<Common>(arithmetic(p)), static_cast<Common>(arithmetic(q)));
        }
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

enum class Operation { sum, difference, product };

/// The narrowest type of 32 or 64 bits that holds every result of two integers, if one does.
template <Operation Op, std::integral A, std::integral B>
struct WideResult {
  static constexpr int a_bits = std::numeric_limits<A>::digits;
  static constexpr int b_bits = std::numeric_limits<B>::digits;
  static constexpr int bits = Op == Operation::product ? a_bits + b_bits : greater(a_bits, b_bits) + 1;
  static constexpr bool has_sign = Op == Operation::difference || std::is_signed_v<A> || std::is_signed_v<B>;

  using Signed = std::conditional_t<(bits < 32), int, long long>;
  using Unsigned = std::conditional_t<bits == 32, unsigned, unsigned long long>;
  using type = std::conditional_t<!has_sign && (bits == 32 || bits >= 64), Unsigned, Signed>;
};

/// Integers of up to 32 bits give the exact result. Those of 64 bits wrap.
template <Operation Op, class A, class B>
GPUPRIM_HD constexpr auto combineWidely(const A& a, const B& b) {
  const auto op = [](auto p, auto q) {
    return Op == Operation::sum ? p + q : Op == Operation::product ? p * q : p - q;
  };
  if constexpr (std::integral<ChannelOf<A>> && std::integral<ChannelOf<B>>) {
    using Result = typename WideResult<Op, ChannelOf<A>, ChannelOf<B>>::type;
    using Bits = std::make_unsigned_t<Result>;
    return mapChannels(
        [&](auto p, auto q) { return static_cast<Result>(op(static_cast<Bits>(p), static_cast<Bits>(q))); }, a, b);
  } else {
    return combineChannels(op, a, b);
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
  requires detail::VectorOperands<A, B>
GPUPRIM_HD A& operator+=(A& a, const B& b) {
  return a = saturate_cast<A>(detail::combineWidely<detail::Operation::sum>(a, b));
}

template <detail::VectorLike A, Pixel B>
  requires detail::VectorOperands<A, B>
GPUPRIM_HD A& operator-=(A& a, const B& b) {
  return a = saturate_cast<A>(detail::combineWidely<detail::Operation::difference>(a, b));
}

template <detail::VectorLike A, Pixel B>
  requires detail::VectorOperands<A, B>
GPUPRIM_HD A& operator*=(A& a, const B& b) {
  return a = saturate_cast<A>(detail::combineWidely<detail::Operation::product>(a, b));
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
