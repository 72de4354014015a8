// From another library's sizes and strides to a checked view.
#pragma once

#include <cstddef>
#include <cstdint>
#include <gpuprim/core/overlap.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/glob.hpp>

namespace gpuprim::detail {

/// Checks at the conversion, where a mistake is made, and not only at the view's first use.
template <Images View>
View checkedView(const char* function, const char* argument, const View& view) {
  view.footprints({}, [&](const Footprint& memory) { checkLayout(function, argument, memory); });
  return view;
}

struct StridedAxis {
  std::int64_t size = 1;
  std::int64_t stride = 0;
};

/// An array of up to four dimensions, whose strides count units of `unitBytes`.
struct StridedShape {
  std::size_t unitBytes;
  StridedAxis items{};
  StridedAxis rows{};
  StridedAxis cols{};
  StridedAxis channels{};
};

/// The array as a batch. Strides that no element depends on are ignored, as producers leave anything in them.
template <Element T>
BatchPtr<PtrStepSz<T>> stridedBatch(const char* function, const char* argument, T* data, const StridedShape& shape) {
  const auto sizeOf = [&](StridedAxis axis, const char* name) {
    if (axis.size < 0 || axis.size > max_image_side) {
      refuse(function, argument, " has ", axis.size, " ", name, ", but a size must be between 0 and ", max_image_side);
    }
    return static_cast<int>(axis.size);
  };
  const int count = sizeOf(shape.items, "images");
  PtrStepSz<T> first(sizeOf(shape.rows, "rows"), sizeOf(shape.cols, "columns"), data);
  if (count == 0 || first.rows == 0 || first.cols == 0) return {first, count, 0};

  const auto checkAdjacent = [&](StridedAxis axis, const char* name, std::int64_t stride) {
    if (axis.size > 1 && axis.stride != stride) {
      refuse(function, argument, " has a ", name, " stride of ", axis.stride, ", but it must be ", stride,
             ": a row can have no gaps");
    }
  };
  checkAdjacent(shape.channels, "channel", 1);
  checkAdjacent(shape.cols, "column", shape.channels.size);

  const auto bytesOf = [&](StridedAxis axis, const char* name) {
    const auto most = static_cast<std::int64_t>(max_span_bytes / shape.unitBytes);
    if (axis.stride < 0 || axis.stride > most) {
      refuse(function, argument, " has a ", name, " stride of ", axis.stride, ", but it must be between 0 and ", most);
    }
    return static_cast<std::size_t>(axis.stride) * shape.unitBytes;
  };
  if (first.rows > 1) first.step = bytesOf(shape.rows, "row");
  const std::size_t stride = count > 1 ? bytesOf(shape.items, "batch") : 0;
  return checkedView(function, argument, BatchPtr(first, count, stride));
}

}  // namespace gpuprim::detail
