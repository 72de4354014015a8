// Batches of images that differ in size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/ptr2d/glob.hpp>

namespace gpuprim {

/// `rows` and `cols` are those of the largest image.
template <Element T>
struct RaggedPtr {
  static constexpr bool is_ragged = true;

  struct Image : PtrStepSz<T> {
    static constexpr bool is_ragged = true;
  };

  int rows;
  int cols;
  int count;
  const PtrStepSz<T>* views;

  GPUPRIM_HD Image operator[](int index) const {
    const PtrStepSz<T> view = views[index];
    const bool fits = detail::inRange(view.rows - 1, rows) && detail::inRange(view.cols - 1, cols);
    const bool laidOut = view.data != nullptr &&
                         (reinterpret_cast<std::uintptr_t>(view.data) | view.step) % alignof(T) == 0 &&
                         (view.rows == 1 || view.step >= static_cast<std::size_t>(view.cols) * sizeof(T));
    return {fits && laidOut ? view : PtrStepSz<T>(0, 0, nullptr)};
  }
};

/// A batch of the `count` views in a list that the executor reads when the kernel runs. A view that is larger than
/// `maxRows` x `maxCols`, or malformed, counts as empty. Overlap is not checked.
template <Element T>
RaggedPtr<T> raggedPtr(const PtrStepSz<T>* views, int count, int maxRows, int maxCols) {
  detail::checkSize("raggedPtr", "the largest image", maxRows, maxCols, count);
  if (count > 0 && views == nullptr) detail::refuse("raggedPtr", "count is ", count, ", but views is null");
  return {maxRows, maxCols, count, views};
}

}  // namespace gpuprim
