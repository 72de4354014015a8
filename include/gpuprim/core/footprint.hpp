// The limits of an image, and the memory that an argument touches.
#pragma once

#include <gpuprim/core/error.hpp>
#include <gpuprim/util/rect.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim {

/// The most rows or columns of an image, and the most taps of a filter. Their sum still fits an int.
inline constexpr int max_image_side = 2'000'000'000;
inline constexpr int max_taps = 100'000'000;

/// One strided piece of memory under a source or a sink, and the region of each of its images that a call touches.
struct Footprint {
  const void* data = nullptr;
  std::size_t elementSize = 1;
  std::size_t elementAlignment = 1;
  int rows = 0;
  int cols = 0;
  std::size_t step = 0;
  Rect region{};
  int count = 1;
  std::size_t stride = 0;
  /// Only read, even under a destination; a mask is.
  bool readOnly = false;
  /// Each position of the argument touches only the same position of the region.
  bool pointwise = true;
};

namespace detail {

GPUPRIM_HD void checkSize(const char* function, const char* argument, int rows, int cols, int count = 1) {
  if (rows < 0 || cols < 0 || rows > max_image_side || cols > max_image_side) {
    refuse(function, argument, " is ", rows, "x", cols, ", but a side must be between 0 and ", max_image_side);
  }
  if (count < 0) refuse(function, argument, " has a negative count, ", count);
}

}  // namespace detail
}  // namespace gpuprim
