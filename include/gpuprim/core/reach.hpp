#pragma once

#include <gpuprim/util/macros.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim {

/// Which executors can reach a piece of memory, or run a functor.
enum class Reach { none = 0, cpu = 1, gpu = 2, both = 3 };

namespace detail {

template <std::same_as<Reach>... Reaches>
GPUPRIM_HD constexpr Reach commonReach(Reaches... reaches) {
  return static_cast<Reach>((static_cast<int>(Reach::both) & ... & static_cast<int>(reaches)));
}

#if defined(__CUDACC_EXTENDED_LAMBDA__)
template <class T>
inline constexpr bool is_device_lambda = __nv_is_extended_device_lambda_closure_type(T);
#else
template <class T>
inline constexpr bool is_device_lambda = false;
#endif

/// Which executors can use a source, a sink or a functor.
template <class T>
inline constexpr Reach reach_of = is_device_lambda<T> ? Reach::gpu : Reach::both;
template <class T>
  requires requires { Reach{T::reach}; }
inline constexpr Reach reach_of<T> = T::reach;

}  // namespace detail
}  // namespace gpuprim
