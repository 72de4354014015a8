// Built with -ffast-math, under which the compiler assumes that no float is NaN or infinite. Data that has none must
// give the usual results.
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <iostream>

using namespace gpuprim;

namespace {

bool findsExtremes(int rows, int cols) {
  HostMat<float> image(rows, cols);
  for (int i = 0; i < rows * cols; ++i) image(i / cols, i % cols) = static_cast<float>(20 + i * 37 % 1900);
  image(rows / 3, cols / 2) = 10;
  image(rows - 1, cols - 2) = 1970;

  HostMat<float> low(1, 1);
  HostMat<float> highs(1, cols);
  HostMat<Extremes<float>> both(1, 1);
  gridFindMinVal(image, low, host);
  gridReduceToRow(image, highs, Max{}, host);
  gridMinMaxLoc(image, both, host);
  const auto [least, most] = both(0, 0);
  std::cout << low(0, 0) << ' ' << highs(0, cols - 2) << ' ' << least.value << ' ' << most.value << '\n';
  return low(0, 0) == 10 && highs(0, cols - 2) == 1970 && least.value == 10 && least.y == rows / 3 &&
         least.x == cols / 2 && most.value == 1970 && most.y == rows - 1 && most.x == cols - 2;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): which fails the test too
int main() { return findsExtremes(1, 7) && findsExtremes(37, 53) && findsExtremes(700, 1024) ? 0 : 1; }
