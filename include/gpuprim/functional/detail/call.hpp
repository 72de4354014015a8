// Calls a user's functor, and saturates an argument that C++ would wrap around or truncate.
#pragma once
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
// A line marker, after which this is no system header: in those, nvcc is silent about a call of host-only code.
# 6 __FILE__
#endif

#include <gpuprim/core/reach.hpp>
#include <gpuprim/util/saturate_cast.hpp>

namespace gpuprim::detail {

/// In host code, nvcc replaces a __device__ lambda by a stand-in whose call operator is not const.
template <class Op>
using Callable = std::conditional_t<is_device_lambda<Op>, Op&, const Op&>;

template <class Op>
GPUPRIM_HD constexpr void checkFunctor() {
#if defined(__CUDACC_EXTENDED_LAMBDA__)
  static_assert(!is_device_lambda<Op> || __nv_is_extended_device_lambda_with_preserved_return_type(Op),
                "gpuprim: mark the lambda __host__ __device__, or give it a trailing return type");
#endif
}

/// Becomes the type of the parameter that it is passed to.
template <class From>
struct Saturating {
  const From& value;

  GPUPRIM_HD explicit Saturating(const From& from) : value(from) {}

  template <class To>
    requires CastableTo<From, To> && (!Scalar<From> || std::same_as<From, To> || std::is_arithmetic_v<To>)
  GPUPRIM_HD operator To() const {
    return saturate_cast<To>(value);
  }
};

template <class... Ts>
struct Types {};

template <class Op, class... Args>
concept TakesAsIs = requires(Callable<Op> op, Args&&... args) { op(static_cast<Args&&>(args)...); };

template <bool Safe, class Op, class... Args>
concept TakesIf = Safe && TakesAsIs<Op, Args...>;

/// Whether the parameter for a scalar, between these others, has a type of its own. A braced argument deduces
/// nothing, so this instantiates no functor that takes `auto` with a type that it was not written for.
template <class Op, class Value, class... Before, class... After>
GPUPRIM_HD constexpr bool declaresType(Types<Before...> /*before*/, Types<After...> /*after*/) {
  if constexpr (!Scalar<Value>) {
    return false;
  } else if constexpr (requires(Callable<Op> op, Before... a, Value v, After... b) {
                         op.template operator()<>(a..., v, b...);
                       }) {
    return requires(Callable<Op> op, Before... a, After... b) { op.template operator()<>(a..., {0}, b...); };
  } else {
    return true;
  }
}

/// The types in which the arguments After are passed.
template <class Op, class... Before>
GPUPRIM_HD constexpr auto passedAs(Types<Before...> before, Types<> /*after*/) {
  return before;
}

template <class Op, class... Before, class Next, class... After>
GPUPRIM_HD constexpr auto passedAs(Types<Before...> /*before*/, Types<const Next&, After...> /*after*/) {
  constexpr bool declared = declaresType<Op, Next>(Types<Before...>{}, Types<After...>{});
  // Among overloads for several scalars, the value's own type chooses.
  using Passed =
      std::conditional_t<TakesIf<declared, Op, Before..., Saturating<Next>, After...>, Saturating<Next>, const Next&>;
  return passedAs<Op>(Types<Before..., Passed>{}, Types<After...>{});
}

template <class Op, class... Passed, class... Values>
GPUPRIM_HD auto callAs(Types<Passed...> /*types*/, const Op& op, const Values&... values) {
  return const_cast<Callable<Op>>(op)(static_cast<Passed>(values)...);
}

/// Vectors do not convert by themselves, so a functor with no deduced parameter gets them converted.
template <class Op, class... Values>
concept TakesConverted = requires(Callable<Op> op) { op({Pixel<Values>}...); } && TakesAsIs<Op, Saturating<Values>...>;

template <class Op, class... Values>
concept Takes = TakesAsIs<Op, const Values&...> || TakesConverted<Op, Values...>;

/// `op(values...)`, with `saturate_cast` to each parameter that has a type of its own.
template <class Op, class... Values>
  requires Takes<Op, Values...>
GPUPRIM_HD auto call(const Op& op, const Values&... values) {
  if constexpr (TakesAsIs<Op, const Values&...>) {
    return detail::callAs(passedAs<Op>(Types<>{}, Types<const Values&...>{}), op, values...);
  } else {
    return detail::callAs(Types<Saturating<Values>...>{}, op, values...);
  }
}

/// `op(arguments...)`, exactly as they are.
template <class Op, class... Arguments>
GPUPRIM_HD decltype(auto) invoke(const Op& op, Arguments&&... arguments) {
  return op(static_cast<Arguments&&>(arguments)...);
}

}  // namespace gpuprim::detail
