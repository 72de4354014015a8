#include "layout.hpp"

#include <cstdint>
#include <stdexcept>
#include <string>

namespace icf {
namespace {

using std::to_string;

void checkRange(const char* name, int value, int most) {
  if (value < 1 || value > most) {
    throw std::invalid_argument(std::string(name) + " is " + to_string(value) + ", but must be from 1 to " +
                                to_string(most));
  }
}

template <gpuprim::Batch Batch>
void checkShape(const char* name, const Batch& batch, int count, int rows, int cols) {
  if (batch.count == count && batch.rows == rows && batch.cols == cols) return;
  const auto shape = [](int n, int height, int width) {
    return to_string(n) + " of " + to_string(height) + "x" + to_string(width);
  };
  throw std::invalid_argument(std::string("the ") + name + " are " + shape(batch.count, batch.rows, batch.cols) +
                              ", but must be " + shape(count, rows, cols));
}

}  // namespace

const Layout& Layout::checked() const {
  checkRange("bins", bins, max_bins);
  checkRange("shrink", shrink, max_shrink);
  if (rows < shrink || cols < shrink) {
    throw std::invalid_argument("the frame is " + to_string(cols) + " x " + to_string(rows) +
                                " pixels, which is smaller than one cell of " + to_string(shrink) + " x " +
                                to_string(shrink));
  }
  // The channels of all frames are stacked in one image.
  checkRange("frames", frames, static_cast<int>(gpuprim::max_image_side / (std::int64_t{rows} * channels())));
  return *this;
}

void Layout::check(const Frames& input, const Tables& output) const {
  checkShape("frames", input, frames, rows, cols);
  checkShape("tables", output, frames * channels(), cellRows() + 1, cellCols() + 1);
}

}  // namespace icf
