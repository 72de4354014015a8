// Property tests of the filters: random sizes, layouts and taps against the references.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <gpuprim/grid/filter.hpp>

#include "support/borders.hpp"
#include "support/image.hpp"

namespace test {

inline std::vector<float> randomTaps(Random& random, int count) {
  return random.reals(count, -1.0 / count, 3.0 / count);
}

template <std::size_t N>
std::array<float, N> asArray(const std::vector<float>& taps) {
  std::array<float, N> fixed{};
  std::copy_n(taps.begin(), N, fixed.begin());
  return fixed;
}

/// The documented bound on the error of a sum of `taps` products, before the store.
template <gpuprim::Pixel In>
double sumError(const Values& image, int taps, double sumOfMagnitudes) {
  using Channel = gpuprim::ChannelOf<In>;
  const bool inDouble = sizeof(Channel) == 8 || (std::is_integral_v<Channel> && sizeof(Channel) == 4);
  const double largest = std::max(image.largestMagnitude(), border_value);
  return (taps + 1) * (inDouble ? 0x1p-52 : 0x1p-24) * sumOfMagnitudes * largest;
}

/// One random case: images in random layouts, and a runner for the calls.
template <gpuprim::Pixel In, gpuprim::Pixel Out>
struct FilterCase {
  Values values;
  Image<In> src;
  Image<Out> dst;
  Runner run;

  /// Round 0 is aligned and large enough for interior tiles; the others are random.
  FilterCase(Random& random, int round, int largestSide)
      : values(round == 0 ? randomValues<In>(random, largestSide, largestSide / 16 * 16)
                          : randomValues<In>(random, random.side(largestSide), random.side(largestSide))),
        src(values, round == 0 ? Layout{} : random.layout(values.cols)),
        dst(values.rows, values.cols, round == 0 ? Layout{} : random.layout(values.cols)),
        run{round % 2 == 0} {}

  void expect(const Kernel& kernel, Border border) const {
    const int taps = kernel.taps.rows * kernel.taps.cols;
    compare(correlate(values, kernel, border), kernel, sumError<In>(values, taps, kernel.sumOfMagnitudes()));
  }

  void expect(const Kernel& row, const Kernel& column, Border border) const {
    CAPTURE(column.taps.rows, column.anchorY);
    const double error =
        sumError<In>(values, row.taps.cols + column.taps.rows, row.sumOfMagnitudes() * column.sumOfMagnitudes());
    compare(correlateSeparably(values, row, column, border), row, error);
  }

 private:
  void compare(const Values& expected, const Kernel& kernel, double error) const {
    CAPTURE(values.rows, values.cols, kernel.taps.rows, kernel.taps.cols, kernel.anchorY, kernel.anchorX);
    REQUIRE_VALUES(dst.read(), clampedTo<Out>(expected), afterRoundingTo<Out>(error));
  }
};

/// Taps in the executor's memory.
class StoredTaps {
 public:
  explicit StoredTaps(const std::vector<float>& taps) : image_(rowKernel(taps, 0).taps) {}

  auto get() const { return gpuprim::deviceTaps(image_.view().data, image_.view().cols); }

 private:
  Image<float> image_;
};

}  // namespace test
