#pragma once

#include <gpuprim/util/macros.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim::detail {

// cuda::std::array would do, but its header triples the compile time of a file with one filter.
template <class T, int N>
struct Array {
  T values[N];

  GPUPRIM_HD constexpr T& operator[](int i) { return values[i]; }
  GPUPRIM_HD constexpr const T& operator[](int i) const { return values[i]; }
};

/// The array of `make(0)` to `make(N - 1)`.
template <int N, class Make>
GPUPRIM_HD auto makeArray(const Make& make) {
  Array<std::remove_cvref_t<decltype(make(0))>, N> array;
  GPUPRIM_UNROLL
  for (int i = 0; i < N; ++i) array[i] = make(i);
  return array;
}

}  // namespace gpuprim::detail
