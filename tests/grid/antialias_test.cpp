// Antialiased against a float64 definition, Pillow and its lazy form.
#include <gpuprim/grid/resize.hpp>
#include <gpuprim/ptr2d/ragged.hpp>

#include "support/image.hpp"
#include "support/resampling.hpp"

using namespace gpuprim;
using namespace test;

namespace {

template <Pixel T, class Kernel, class Policy = DefaultResizePolicy>
Values resizedAs(const Values& values, int rows, int cols, Random& random) {
  const Image<T> src(values, random.layout(values.cols));
  const Image<T> dst(rows, cols, random.layout(cols));
  Runner{random.between(0, 1) ==
         0}([&](const Exec& exec) { gridResize<Policy>(src.view(), dst.view(), Antialiased<Kernel>{}, exec); });
  return dst.read();
}

/// Several tiles, strips and rounds of weights; then any.
void forEachShape(Random& random, const std::function<void(int, int, int, int)>& check) {
  check(23, 1100, 9, 391);
  check(5, 90, 13, 300);
  check(3, 3000, 2, 2);
  check(400, 5, 3, 5);
  check(1, 1, 3, 4);
  for (int i = 0; i < 12; ++i) check(random.side(30), random.side(200), random.side(20), random.side(200));
}

template <Pixel T, class Kernel, class Policy = DefaultResizePolicy>
void compareWithReference(Method method) {
  Random random(1);
  forEachShape(random, [&](int fromRows, int fromCols, int rows, int cols) {
    CAPTURE(sizeof(T), fromRows, fromCols, rows, cols);
    const Values values = randomValues<T>(random, fromRows, fromCols);
    REQUIRE_VALUES(resizedAs<T, Kernel, Policy>(values, rows, cols, random),
                   clampedTo<T>(antialiased(values, rows, cols, method)),
                   afterRoundingTo<T>(3e-6 * values.largestMagnitude()));
  });
}

}  // namespace

TEST_CASE("Antialiased matches its definition", "[resize]") {
  compareWithReference<uchar3, Linear>(Method::linear);
  compareWithReference<uchar, Cubic, ResizePolicy<7, 3>>(Method::cubic);
  compareWithReference<float, Lanczos>(Method::lanczos);
}

TEST_CASE("Antialiased is Pillow's", "[resize]") {
  Values image(2, 11);
  for (int x = 0; x < 11; ++x) {
    for (int y = 0; y < 2; ++y) image.at(y, x) = (37 * x * x + 91 * y + 53 * x * y) % 256;
  }
  // What Pillow 13.0 makes of it in mode F.
  const Values bilinear{{68.6857, 90.1707, 99.4286}, {92.2714, 99.5854, 142.9286}, {115.8571, 109.0, 186.4286}};
  const Values bicubic{{67.0078, 86.8374, 93.6446}, {90.3306, 99.2145, 144.4244}, {113.6534, 111.5916, 195.2042}};
  const Values lanczos{{67.308, 85.7741, 85.2726}, {90.0711, 98.0694, 145.4063}, {112.8342, 110.3646, 205.5401}};
  CHECK_VALUES(antialiased(image, 3, 3, Method::linear), bilinear, {1e-4});
  CHECK_VALUES(antialiased(image, 3, 3, Method::cubic), bicubic, {1e-4});
  Random random(1);
  CHECK_VALUES(resizedAs<float, Lanczos>(image, 3, 3, random), lanczos, {2e-4});
}

TEST_CASE("Antialiased gives the same bits lazily, and for the item of a ragged batch", "[resize]") {
  Random random(2);
  const auto list = allocate(2 * sizeof(PtrStepSz<float>));
  const auto* views = reinterpret_cast<const PtrStepSz<float>*>(list.get());
  forEachShape(random, [&](int fromRows, int fromCols, int rows, int cols) {
    CAPTURE(fromRows, fromCols, rows, cols);
    const Image<float> src(random.values(fromRows, fromCols, 1, -9999, 9999, 7));
    const PtrStepSz<float> items[2]{{}, src.view()};
    copyBytes(list.get(), items, sizeof(items));
    const auto ragged = raggedPtr(views, 2, 400, 3000);
    const Image<float> eager(2 * rows, cols);
    const Image<float> lazy(2 * rows, cols);
    gridResize(ragged, splitRows(eager.view(), 2), Antialiased<Lanczos>{}, executor());
    gridCopy<CopyPolicy<64, 1>>(resizePtr(ragged, rows, cols, Antialiased<Lanczos>{}), splitRows(lazy.view(), 2),
                                executor());
    REQUIRE_VALUES(eager.read(), lazy.read());
    REQUIRE_VALUES(eager.read().crop(0, 0, rows, cols), Values(rows, cols));
    REQUIRE_VALUES(eager.read().crop(rows, 0, rows, cols), resizedAs<float, Lanczos>(src.read(), rows, cols, random));
  });
}

TEST_CASE("Antialiased copies at the same size, and has a largest ratio", "[resize]") {
  Random random(3);
  Values values = random.values(7, 9, 1, -99, 99, 8);
  values.at(2, 3) = std::nan("");
  CHECK_VALUES(resizedAs<float, Lanczos>(values, 7, 9, random), values);
  const Values flat(1, max_antialiased_ratio, 3, 200);
  CHECK_VALUES(resizedAs<uchar3, Linear>(flat, 1, 1, random), Values(1, 1, 3, 200));
  const Image<float> wide(1, max_antialiased_ratio + 1);
  CHECK_REFUSED("shrinks by at most 65536", resizePtr(wide.view(), 1, 1, Antialiased<Linear>{}));
}
