#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "icf/layout.hpp"

namespace icf::cli {

/// The tables of one frame, packed in host memory.
struct Integrals {
  explicit Integrals(const Layout& frame)
      : layout(frame.checked()),
        rows(layout.cellRows() + 1),
        cols(layout.cellCols() + 1),
        sums(index(layout.channels(), 0, 0)) {}

  /// The shrunk channel's value. Unsigned differences are right even where the sums have wrapped.
  int cell(int channel, int y, int x) const {
    const auto at = [&](int row, int col) { return static_cast<std::uint32_t>(sums[index(channel, row, col)]); };
    return static_cast<int>(at(y + 1, x + 1) - at(y + 1, x) - at(y, x + 1) + at(y, x));
  }

  std::size_t index(int channel, int y, int x) const {
    return static_cast<std::size_t>((std::int64_t{channel} * rows + y) * cols + x);
  }

  /// As Python writes it: "(10, 121, 161)".
  std::string shape() const {
    return "(" + std::to_string(layout.channels()) + ", " + std::to_string(rows) + ", " + std::to_string(cols) + ")";
  }

  Layout layout;
  int rows;
  int cols;
  std::vector<std::int32_t> sums;
};

}  // namespace icf::cli
