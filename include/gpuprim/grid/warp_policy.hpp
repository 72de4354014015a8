#pragma once

#include <gpuprim/grid/filter_policy.hpp>

namespace gpuprim {

namespace detail {

/// Larger values get smaller tiles, so that a turned one fits shared memory.
template <class T>
using SmallWarpPolicy = std::conditional_t<sizeof(T) <= 4, FilterPolicy<32, 32, 2>, FilterPolicy<32, 16, 1>>;

}  // namespace detail

/// T is the type of the source's values.
template <class T>
struct WarpTuning : std::conditional_t<sizeof(T) == 1, FilterPolicy<64, 32, 4>, detail::SmallWarpPolicy<T>> {};

}  // namespace gpuprim
