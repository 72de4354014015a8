// Batches of images that differ in size.
#pragma once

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
    // Without short circuits, so that the loads do not wait for each other.
    const auto all = [](auto... tests) { return (int{tests} & ...) != 0; };
    const bool filled = all(view.rows != 0, view.cols != 0);
    const std::size_t rowBytes = view.rows == 1 ? 0 : static_cast<std::size_t>(view.cols) * sizeof(T);
    const auto address = reinterpret_cast<std::uintptr_t>(view.data);
    if (all(filled, !all((view.rows | view.cols) >= 0, address != 0, (address | view.step) % alignof(T) == 0,
                         view.step >= rowBytes))) {
      detail::refuse("raggedPtr", "a view has a negative size, null or unaligned data, or too short a step");
    }
    return {{filled ? view.rows : 0, filled ? view.cols : 0, view.data, view.step}};
  }

  /// The list stands for the images, so that one list on both sides of a call counts as an overlap.
  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    visit(detail::footprintOfList(views, count, region));
  }
};

/// A batch of the `count` views in a list that the executor reads when the kernel runs. A view that is malformed, or
/// larger than `maxRows` x `maxCols` where that matters, fails the call.
template <Element T>
GPUPRIM_HD RaggedPtr<T> raggedPtr(const PtrStepSz<T>* views, int count, int maxRows, int maxCols) {
  detail::checkSize("raggedPtr", "the largest image", maxRows, maxCols, count);
  if (count > 0 && views == nullptr) detail::refuse("raggedPtr", "count is ", count, ", but views is null");
  return {maxRows, maxCols, count, views};
}

}  // namespace gpuprim
