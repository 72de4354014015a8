// Mathematical functions of sources. Like the operators, each gives a lazy source.
#pragma once

// These two put the overloads for all scalars in the global namespace.
#include <math.h>    // NOLINT(modernize-deprecated-headers)
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers)

#include <gpuprim/functional/math.hpp>
#include <gpuprim/ptr2d/constant.hpp>
#include <gpuprim/ptr2d/expression.hpp>

namespace gpuprim {

// Inside this namespace, our functions would otherwise hide those for scalars.
using ::abs, ::sqrt, ::cbrt, ::exp, ::exp2, ::log, ::log2, ::log10, ::sin, ::cos, ::tan, ::asin, ::acos, ::atan, ::sinh,
    ::cosh, ::tanh, ::asinh, ::acosh, ::atanh, ::pow, ::hypot, ::atan2;
#if defined(__CUDACC__) || defined(__GLIBC__)
using ::exp10;
#endif
#if defined(__CUDACC__)
using ::min, ::max;
#endif

// clang-format off
template <Readable Src> auto abs(const Src& src) { return transformPtr(src, Abs{}); }
template <Readable Src> auto sqrt(const Src& src) { return transformPtr(src, Sqrt{}); }
template <Readable Src> auto cbrt(const Src& src) { return transformPtr(src, Cbrt{}); }
template <Readable Src> auto exp(const Src& src) { return transformPtr(src, Exp{}); }
template <Readable Src> auto exp2(const Src& src) { return transformPtr(src, Exp2{}); }
template <Readable Src> auto exp10(const Src& src) { return transformPtr(src, Exp10{}); }
template <Readable Src> auto log(const Src& src) { return transformPtr(src, Log{}); }
template <Readable Src> auto log2(const Src& src) { return transformPtr(src, Log2{}); }
template <Readable Src> auto log10(const Src& src) { return transformPtr(src, Log10{}); }
template <Readable Src> auto sin(const Src& src) { return transformPtr(src, Sin{}); }
template <Readable Src> auto cos(const Src& src) { return transformPtr(src, Cos{}); }
template <Readable Src> auto tan(const Src& src) { return transformPtr(src, Tan{}); }
template <Readable Src> auto asin(const Src& src) { return transformPtr(src, Asin{}); }
template <Readable Src> auto acos(const Src& src) { return transformPtr(src, Acos{}); }
template <Readable Src> auto atan(const Src& src) { return transformPtr(src, Atan{}); }
template <Readable Src> auto sinh(const Src& src) { return transformPtr(src, Sinh{}); }
template <Readable Src> auto cosh(const Src& src) { return transformPtr(src, Cosh{}); }
template <Readable Src> auto tanh(const Src& src) { return transformPtr(src, Tanh{}); }
template <Readable Src> auto asinh(const Src& src) { return transformPtr(src, Asinh{}); }
template <Readable Src> auto acosh(const Src& src) { return transformPtr(src, Acosh{}); }
template <Readable Src> auto atanh(const Src& src) { return transformPtr(src, Atanh{}); }
// clang-format on

// The parentheses keep the macros of windows.h away.
template <class A, detail::SourceOperands<A> B>
auto(min)(const A& a, const B& b) {
  return detail::lazily<Minimum>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto(max)(const A& a, const B& b) {
  return detail::lazily<Maximum>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto absdiff(const A& a, const B& b) {
  return detail::lazily<AbsDiff>(a, b);
}

template <class A, detail::SourceOperands<A> B>
auto pow(const A& base, const B& exponent) {
  return detail::lazily<Pow>(base, exponent);
}

template <class A, detail::SourceOperands<A> B>
auto atan2(const A& y, const B& x) {
  return detail::lazily<Atan2>(y, x);
}

template <class A, detail::SourceOperands<A> B>
auto hypot(const A& x, const B& y) {
  return detail::lazily<Hypot>(x, y);
}

// For two sources of one type, these win against std::min and std::max where those are visible.
template <Readable Src>
auto(min)(const Src& a, const Src& b) {
  return detail::lazily<Minimum>(a, b);
}

template <Readable Src>
auto(max)(const Src& a, const Src& b) {
  return detail::lazily<Maximum>(a, b);
}

namespace detail {

template <class T>
concept SourceOrConstant = Readable<T> || Pixel<T>;

template <SourceOrConstant T>
auto asSource(const T& operand, [[maybe_unused]] Extent extent) {
  if constexpr (Pixel<T>) {
    return constantPtr(operand, extent.rows, extent.cols);
  } else {
    return viewOf(operand);
  }
}

}  // namespace detail

/// `a` where `condition` is not zero, and else `b`. Each is a source or a constant, and both are evaluated.
template <Readable Condition, detail::SourceOrConstant A, detail::SourceOrConstant B>
auto select(const Condition& condition, const A& a, const B& b) {
  const detail::Extent extent = detail::extentOf(condition);
  return transformPtr(
      detail::zipViews("select", detail::viewOf(condition), detail::asSource(a, extent), detail::asSource(b, extent)),
      Select{});
}

}  // namespace gpuprim
