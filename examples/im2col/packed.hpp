#pragma once

#include <cstddef>
#include <gpuprim/ptr2d/batch.hpp>

namespace conv {

/// `count` matrices or planes with no gaps, as a batch.
template <gpuprim::Element T>
auto packed(T* data, int count, int rows, int cols) {
  const gpuprim::PtrStepSz<T> first(rows, cols, data);
  return gpuprim::batchPtr(first, count, static_cast<std::size_t>(rows) * first.step);
}

}  // namespace conv
