// Mathematical functions of sources. Like the operators, each gives a lazy source.
#pragma once

#if !defined(__CUDACC_RTC__)
// These two put the overloads for all scalars in the global namespace.
#include <math.h>    // NOLINT(modernize-deprecated-headers)
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers)
#endif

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

GPUPRIM_LAZY_UNARY(abs, Abs)
GPUPRIM_LAZY_UNARY(sqrt, Sqrt)
GPUPRIM_LAZY_UNARY(cbrt, Cbrt)
GPUPRIM_LAZY_UNARY(exp, Exp)
GPUPRIM_LAZY_UNARY(exp2, Exp2)
GPUPRIM_LAZY_UNARY(exp10, Exp10)
GPUPRIM_LAZY_UNARY(log, Log)
GPUPRIM_LAZY_UNARY(log2, Log2)
GPUPRIM_LAZY_UNARY(log10, Log10)
GPUPRIM_LAZY_UNARY(sin, Sin)
GPUPRIM_LAZY_UNARY(cos, Cos)
GPUPRIM_LAZY_UNARY(tan, Tan)
GPUPRIM_LAZY_UNARY(asin, Asin)
GPUPRIM_LAZY_UNARY(acos, Acos)
GPUPRIM_LAZY_UNARY(atan, Atan)
GPUPRIM_LAZY_UNARY(sinh, Sinh)
GPUPRIM_LAZY_UNARY(cosh, Cosh)
GPUPRIM_LAZY_UNARY(tanh, Tanh)
GPUPRIM_LAZY_UNARY(asinh, Asinh)
GPUPRIM_LAZY_UNARY(acosh, Acosh)
GPUPRIM_LAZY_UNARY(atanh, Atanh)

// The parentheses keep the macros of windows.h away.
GPUPRIM_LAZY_BINARY((min), Minimum)
GPUPRIM_LAZY_BINARY((max), Maximum)
GPUPRIM_LAZY_BINARY(absdiff, AbsDiff)
GPUPRIM_LAZY_BINARY(pow, Pow)
GPUPRIM_LAZY_BINARY(atan2, Atan2)
GPUPRIM_LAZY_BINARY(hypot, Hypot)

// For two sources of one type, these win against std::min and std::max where those are visible.
template <Readable Src>
GPUPRIM_HD auto(min)(const Src& a, const Src& b) {
  return detail::lazily<Minimum>(a, b);
}

template <Readable Src>
GPUPRIM_HD auto(max)(const Src& a, const Src& b) {
  return detail::lazily<Maximum>(a, b);
}

namespace detail {

template <class T>
concept SourceOrConstant = Readable<T> || ConstantOperand<T>;

template <SourceOrConstant T>
GPUPRIM_HD auto asSource(T&& operand, [[maybe_unused]] Extent extent) {
  if constexpr (ConstantOperand<T>) {
    return constantPtr(operand, extent.rows, extent.cols);
  } else {
    return sourceOf(GPUPRIM_FORWARD(operand));
  }
}

}  // namespace detail

/// `a` where `condition` is not zero, and else `b`. Each is a source or a constant, and both are evaluated.
template <Readable Condition, detail::SourceOrConstant A, detail::SourceOrConstant B>
GPUPRIM_HD auto select(Condition&& condition, A&& a, B&& b) {
  const detail::Extent extent = detail::extentOf(condition);
  return transformPtr(
      detail::pointwise("select", detail::Zip{}, detail::sourceOf(GPUPRIM_FORWARD(condition)),
                        detail::asSource(GPUPRIM_FORWARD(a), extent), detail::asSource(GPUPRIM_FORWARD(b), extent)),
      Select{});
}

}  // namespace gpuprim
