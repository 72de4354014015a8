// The checks of an argument's memory, with the exact test of whether two arguments share a byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <gpuprim/core/error.hpp>
#include <gpuprim/core/footprint.hpp>
#include <gpuprim/util/integer.hpp>
#include <utility>

namespace gpuprim::detail {

/// Larger than any address space, and small enough that a few such lengths add up within 64 bits.
inline constexpr std::size_t max_span_bytes = std::size_t{1} << 58;

/// Refuses memory whose description cannot be right.
inline void checkLayout(const char* function, const char* argument, const Footprint& memory) {
  checkSize(function, argument, memory.rows, memory.cols, memory.count);
  if (memory.rows == 0 || memory.cols == 0 || memory.count == 0) return;
  if (memory.data == nullptr)
    refuse(function, argument, " is ", memory.rows, "x", memory.cols, ", but its data is null");

  const std::size_t rowBytes = static_cast<std::size_t>(memory.cols) * memory.elementSize;
  if (memory.rows > 1 && memory.step < rowBytes) {
    refuse(function, argument, " has a step of ", memory.step, " bytes, but a row of ", memory.cols, " elements takes ",
           rowBytes, " (steps are in bytes)");
  }
  const auto address = reinterpret_cast<std::uintptr_t>(memory.data);
  if ((address | memory.step | memory.stride) % memory.elementAlignment != 0) {
    refuse(function, argument, " is not aligned to its element's ", memory.elementAlignment, " bytes: address ",
           address, ", step ", memory.step, ", stride ", memory.stride);
  }
  if (memory.step > max_span_bytes / static_cast<std::size_t>(memory.rows) ||
      memory.stride > max_span_bytes / static_cast<std::size_t>(memory.count)) {
    refuse(function, argument, " overflows the address space: ", memory.rows, " rows with a step of ", memory.step,
           " bytes, ", memory.count, " images with a stride of ", memory.stride);
  }
}

inline bool touchesNothing(const Footprint& memory) {
  return memory.region.width <= 0 || memory.region.height <= 0 || memory.count <= 0;
}

inline std::uintptr_t firstByte(const Footprint& memory) {
  return reinterpret_cast<std::uintptr_t>(memory.data) + static_cast<std::size_t>(memory.region.y) * memory.step +
         static_cast<std::size_t>(memory.region.x) * memory.elementSize;
}

/// The offsets 0, stride, ..., last * stride.
struct Progression {
  std::int64_t stride;
  std::int64_t last;
};

/// Whether one offset from each progression can add up to a value in [low, high]. Strides must descend.
// NOLINTNEXTLINE(misc-no-recursion): at most four deep
inline bool sumReaches(const Progression* first, const Progression* end, std::int64_t low, std::int64_t high) {
  if (first == end || first->stride == 0) return low <= 0 && 0 <= high;
  Progression outer = *first++;
  for (; first != end && first->stride == outer.stride; ++first) outer.last += first->last;
  std::int64_t innerSpan = 0;
  for (const Progression* inner = first; inner != end; ++inner) innerSpan += inner->stride * inner->last;
  for (std::int64_t i = divideUp(greater<std::int64_t>(low - innerSpan, 0), outer.stride);
       i <= outer.last && i * outer.stride <= high; ++i) {
    if (sumReaches(first, end, low - i * outer.stride, high - i * outer.stride)) return true;
  }
  return false;
}

/// Whether two footprints share a byte. The halves of one image, or its even and odd rows, do not.
inline bool overlap(const Footprint& a, const Footprint& b) {
  if (touchesNothing(a) || touchesNothing(b)) return false;
  const auto progression = [](std::size_t stride, int count) {
    return Progression{static_cast<std::int64_t>(stride), count - 1};
  };
  Progression terms[] = {progression(a.stride, a.count), progression(a.step, a.region.height),
                         progression(b.stride, b.count), progression(b.step, b.region.height)};
  // Counting b's rows from its last one makes the distance between two rows a sum with no negative term.
  const std::int64_t distance = static_cast<std::int64_t>(firstByte(b) - firstByte(a)) +
                                terms[2].stride * terms[2].last + terms[3].stride * terms[3].last;
  for (int i = 1; i < 4; ++i) {
    for (int j = i; j > 0 && terms[j - 1].stride < terms[j].stride; --j) std::swap(terms[j - 1], terms[j]);
  }
  const auto rowBytes = [](const Footprint& memory) {
    return memory.region.width * static_cast<std::int64_t>(memory.elementSize);
  };
  return sumReaches(terms, terms + 4, distance - rowBytes(a) + 1, distance + rowBytes(b) - 1);
}

/// Whether the images of one batch share a byte.
inline bool overlapsItself(const Footprint& batch) {
  if (batch.count < 2) return false;
  Footprint first = batch;
  Footprint rest = batch;
  first.count = 1;
  rest.count -= 1;
  rest.data = static_cast<const std::byte*>(batch.data) + batch.stride;
  return overlap(first, rest);
}

/// Whether every position maps to the same bytes in both, so that element-wise work can be done in place.
inline bool sameElements(const Footprint& a, const Footprint& b) {
  return a.pointwise && b.pointwise && firstByte(a) == firstByte(b) && a.elementSize == b.elementSize &&
         (a.step == b.step || a.region.height == 1) && a.count == b.count && (a.stride == b.stride || a.count == 1);
}

}  // namespace gpuprim::detail
