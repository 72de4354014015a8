#pragma once

#include <gpuprim/util/macros.hpp>

namespace gpuprim::detail {

// cuda::std::array would do, but its header triples the compile time of a file with one filter.
template <class T, int N>
struct Array {
  T values[N];

  GPUPRIM_HD constexpr T& operator[](int i) { return values[i]; }
  GPUPRIM_HD constexpr const T& operator[](int i) const { return values[i]; }
};

}  // namespace gpuprim::detail
