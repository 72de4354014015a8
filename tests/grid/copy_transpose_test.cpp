#include <catch2/catch_template_test_macros.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/window.hpp>

#include "support/image.hpp"

using namespace gpuprim;
using test::Image;
using test::Values;

namespace {

struct CudevPolicy {
  enum { tile_dim = 16, block_dim_y = 16 };  // NOLINT(readability-identifier-naming)
};

struct Negate {
  GPUPRIM_HD int operator()(int value) const { return -value; }
};

/// No pixel, and not even default-constructible.
template <int Bytes>
struct Opaque {
  explicit Opaque(char fill) : bytes{fill} {}
  char bytes[Bytes];
};

/// Calls `apply(src, dst, executor)` on random images and batches, and compares with the source or its transpose.
template <class In, class Out, class Apply>
void checkRandomImages(bool transposes, int largestSide, const Apply& apply) {
  for (const bool secondMode : {false, true}) {
    test::Random random(secondMode ? 8 : 9);
    for (int round = 0; round < 12; ++round) {
      const int count = round % 4 == 0 ? 3 : 1;
      const int rows = random.side(largestSide);
      const int cols = random.side(largestSide);
      const int outRows = transposes ? cols : rows;
      const int outCols = transposes ? rows : cols;
      CAPTURE(secondMode, round, rows, cols);
      const Values values = test::randomValues<In>(random, count * rows, cols);
      const Image<In> src(values, random.layout(cols));
      const Image<Out> dst(count * outRows, outCols, random.layout(outCols));
      test::Runner{secondMode}(
          [&](auto exec) { apply(splitRows(src.view(), count), splitRows(dst.view(), count), exec); });
      const Values result = dst.read();
      for (int i = 0; i < count; ++i) {
        const Values item = test::clampedTo<Out>(values.crop(i * rows, 0, rows, cols));
        REQUIRE_VALUES(result.crop(i * outRows, 0, outRows, outCols), transposes ? item.transposed() : item);
      }
    }
  }
}

template <class In, class Out = In, class Policy = DefaultCopyPolicy>
void checkCopy() {
  checkRandomImages<In, Out>(false, 150, [](auto src, auto dst, auto exec) { gridCopy<Policy>(src, dst, exec); });
}

template <class In, class Out = In, class Policy = DefaultTransposePolicy>
void checkTranspose(int largestSide = 150) {
  checkRandomImages<In, Out>(true, largestSide,
                             [](auto src, auto dst, auto exec) { gridTranspose<Policy>(src, dst, exec); });
}

}  // namespace

TEST_CASE("gridCopy copies and converts any view") {
  checkCopy<uchar>();
  checkCopy<uchar3, float3>();
  checkCopy<int4, uchar4>();
  checkCopy<short, double, CopyPolicy<33, 3>>();
}

TEST_CASE("narrow pixels move between rows of every alignment") {
  // An odd step gives each row another alignment. 600 columns take more than a warp.
  for (const int cols : {64, 77, 600}) {
    test::Random random(10);
    const Values bytes = test::randomValues<uchar>(random, 17, cols);
    for (int offset = 0; offset < 4; ++offset) {
      const Image<uchar> src(bytes, {offset, (offset + cols + 1) % 2});
      const Image<uchar> dst(17, cols, {0, (cols + 1) % 2});
      gridCopy(splitRows(src.view(), 1), splitRows(dst.view(), 1), test::executor());
      CHECK_VALUES(dst.read(), bytes);
    }
  }
}

TEST_CASE("gridTranspose moves any pixel type, and converts on store") {
  checkTranspose<uchar>(300);
  checkTranspose<__half>();
  checkTranspose<uchar3>();
  checkTranspose<float>();
  checkTranspose<__half2>();
  checkTranspose<ushort3>();
  checkTranspose<float3>();
  checkTranspose<double2>(80);
  checkTranspose<uchar, float>(300);
  checkTranspose<int, uchar>();
}

TEST_CASE("gridTranspose gives the same result with any policy") {
  checkTranspose<uchar, uchar, CudevPolicy>();
  checkTranspose<float, float, TransposePolicy<32, 8>>();
  checkTranspose<short, short, TransposePolicy<24, 5>>();
  checkTranspose<uchar, uchar, TransposePolicy<7, 1>>(40);
}

TEST_CASE("gridTranspose reads a lazy source") {
  checkRandomImages<short, short>(true, 150, [](auto src, auto dst, auto exec) {
    gridTranspose(transformPtr(src, Negate{}), onStore(dst, Negate{}), exec);
  });
}

TEMPLATE_TEST_CASE("gridTranspose keeps the bytes of any element", "", Opaque<5>, Opaque<100>) {
  constexpr int rows = 21;
  constexpr int cols = 35;
  constexpr int size = sizeof(TestType);
  test::Random random(10);
  Values values = random.values(rows, cols, size, 0, 255);
  const Values expected = values.transposed();
  values.cols *= std::exchange(values.channels, 1);
  const Image<uchar> src(values);
  const Image<uchar> dst(cols, rows * size);
  gridTranspose(PtrStepSz(rows, cols, reinterpret_cast<const TestType*>(src.view().data)),
                PtrStepSz(cols, rows, reinterpret_cast<TestType*>(dst.view().data)), test::executor());
  CHECK((dst.read().data == expected.data));
}

TEST_CASE("byte views at any offset, and packed odd rows, act as aligned ones") {
  test::Random random(11);
  const Values values = test::randomValues<uchar>(random, 8, 17);
  for (int offsets = 0; offsets < 16; ++offsets) {
    const Image<uchar> src(values, {offsets % 4});
    const Image<uchar> copy(8, 17, {offsets / 4});
    const Image<uchar> turned(17, 8, {offsets / 4});
    gridCopy(src.view(), copy.view(), test::executor());
    gridTranspose(src.view(), turned.view(), test::executor());
    CHECK_VALUES(copy.read(), values);
    CHECK_VALUES(turned.read(), values.transposed());
  }
}

TEST_CASE("element-wise work in place touches each element once") {
  const auto run = EACH_RUNNER();
  test::Random random(12);
  for (int round = 0; round < 12; ++round) {
    Values values = random.values(random.side(90), random.side(90), 1, -100, 100);
    const Image<schar> image(values, random.layout(values.cols));
    run([&](auto exec) { gridTransform(image.view(), image.view(), Negate{}, exec); });
    for (double& value : values.data) value = -value;
    REQUIRE_VALUES(image.read(), values);
  }
}
