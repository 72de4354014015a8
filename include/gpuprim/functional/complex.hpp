// Functors on complex numbers, such as cuda::std::complex<float>. A real number counts as one with no imaginary part.
#pragma once

#include <gpuprim/util/saturate_cast.hpp>
#include <gpuprim/util/vec_math.hpp>

namespace gpuprim {

template <class T>
concept Number = Scalar<T> || detail::ComplexLike<T>;

namespace detail {

template <class A, class B>
concept ComplexOperands = Number<A> && Number<B> && (ComplexLike<A> || ComplexLike<B>);

/// The complex one of two types; the more precise, if both are.
template <Number A, Number B>
using ComplexResult = std::conditional_t<ComplexLike<A> && (!ComplexLike<B> || sizeof(A) >= sizeof(B)), A, B>;

template <ComplexLike C, Number T>
GPUPRIM_HD C asComplex(const T& value) {
  if constexpr (ComplexLike<T>) {
    return saturate_cast<C>(value);
  } else {
    return C{saturate_cast<ChannelOf<C>>(value), ChannelOf<C>{}};
  }
}

// The textbook product. The standard one spends a branch on telling infinite results from NaN.
template <Number A, Number B>
GPUPRIM_HD auto multiplyComplex(const A& a, const B& b) {
  using C = ComplexResult<A, B>;
  const C p = asComplex<C>(a);
  const C q = asComplex<C>(b);
  if constexpr (Scalar<A>) {
    return C{p.real() * q.real(), p.real() * q.imag()};
  } else if constexpr (Scalar<B>) {
    return C{p.real() * q.real(), p.imag() * q.real()};
  } else {
    return C{p.real() * q.real() - p.imag() * q.imag(), p.real() * q.imag() + p.imag() * q.real()};
  }
}

template <Number A, Number B>
GPUPRIM_HD auto divideComplex(const A& a, const B& b) {
  using C = ComplexResult<A, B>;
  const C p = asComplex<C>(a);
  const C q = asComplex<C>(b);
  if constexpr (Scalar<B>) {
    return C{p.real() / q.real(), p.imag() / q.real()};
  } else {
    // Scaled first, because the divisor's squared magnitude may not fit the type.
    const auto size = std::fmax(std::fabs(q.real()), std::fabs(q.imag()));
    const C conjugate{q.real() / size, -q.imag() / size};
    return divideComplex(multiplyComplex(p, conjugate), q.real() * conjugate.real() - q.imag() * conjugate.imag());
  }
}

}  // namespace detail

struct Conjugate {
  template <Number T>
  GPUPRIM_HD T operator()(const T& value) const {
    if constexpr (Scalar<T>) {
      return value;
    } else {
      return T{value.real(), -value.imag()};
    }
  }
};

struct SquaredMagnitude {
  template <Number T>
  GPUPRIM_HD auto operator()(const T& value) const {
    if constexpr (Scalar<T>) {
      return detail::combineWidely<detail::Operation::product>(value, value);
    } else {
      return value.real() * value.real() + value.imag() * value.imag();
    }
  }
};

struct RealPart {
  template <Number T>
  GPUPRIM_HD ChannelOf<T> operator()(const T& value) const {
    return channel<0>(value);
  }
};

}  // namespace gpuprim
