#pragma once

#include <gpuprim/util/macros.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim {

template <std::copy_constructible T>
struct ConstantPtr {
  static constexpr bool has_border = true;
  static constexpr std::size_t element_bytes = 1;  // it reads no memory, so the other arguments set the packet length

  int rows;
  int cols;
  T value;

  GPUPRIM_HD T operator()(int /*y*/, int /*x*/) const { return value; }
};

/// A source that is `value` everywhere.
template <std::copy_constructible T>
GPUPRIM_HD ConstantPtr<T> constantPtr(const T& value, int rows, int cols) {
  return {rows, cols, value};
}

}  // namespace gpuprim
