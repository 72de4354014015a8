#include <gpuprim/functional/complex.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/integral.hpp>
#include <gpuprim/ptr2d/function.hpp>

#include "support/image.hpp"

using namespace gpuprim;
using namespace test;

namespace {

Values integralOf(const Values& image) {
  Values table(image.rows + 1, image.cols + 1, image.channels);
  for (int y = 0; y < image.rows; ++y) {
    for (int i = 0; i < image.cols * image.channels; ++i) {
      table.at(y + 1, 1, i) = image.at(y, 0, i) + table.at(y, 1, i) + table.at(y + 1, 0, i) - table.at(y, 0, i);
    }
  }
  return table;
}

/// The values are such that all sums are exact.
template <class In, class Sum, class Policy = DefaultIntegralPolicy>
void checkRandomImages(int widest) {
  Random random(sizeof(Sum));
  for (int round = 0; round < 12; ++round) {
    const int count = round % 4 == 0 ? 2 : 1;
    const int rows = random.side(round % 3 == 0 ? 330 : 30);
    const int cols = random.side(round % 3 == 1 ? widest : 50);
    CAPTURE(round, rows, cols);
    const Values values = randomValues<In>(random, count * rows, cols);
    const Image<In> src(values, random.layout(cols));
    const Image<Sum> dst(count * (rows + 1), cols + 1, random.layout(cols + 1));
    Runner{round % 2 == 0}(
        [&](auto exec) { gridIntegral<Policy>(splitRows(src.view(), count), splitRows(dst.view(), count), exec); });
    for (int i = 0; i < count; ++i) {
      REQUIRE_VALUES(dst.read().crop(i * (rows + 1), 0, rows + 1, cols + 1),
                     integralOf(values.crop(i * rows, 0, rows, cols)));
    }
  }
}

template <class Sum>
struct SumOfBox {
  PtrStepSz<Sum> table;
  Rect box;

  GPUPRIM_HD Sum operator()(int /*item*/, int /*y*/, int /*x*/) const { return boxSum(table, box); }
};

template <class Sum>
double boxSumOnExecutor(PtrStepSz<Sum> table, Rect box) {
  const Image<double> result(1, 1);
  gridCopy(functionPtr(SumOfBox<Sum>{table, box}, 1, 1), result.view(), executor());
  return result.read().at(0, 0);
}

}  // namespace

TEST_CASE("integrals match the reference") {
  checkRandomImages<uchar, int>(2500);
  checkRandomImages<short, long long, IntegralPolicy<32, 3>>(400);
  checkRandomImages<__half, float, IntegralPolicy<64, 16>>(600);
  checkRandomImages<uchar3, double3>(100);
}

TEST_CASE("a tall image is summed in several rounds") {
  Random random(31);
  const Values values = randomValues<uchar>(random, 3000, 37);
  const Image<uchar> src(values);
  const Image<int> dst(3001, 38);
  EACH_RUNNER()([&](auto exec) { gridIntegral(src.view(), dst.view(), exec); });
  CHECK_VALUES(dst.read(), integralOf(values));
}

TEST_CASE("a long strip is summed in segments, along either axis") {
  Random random(32);
  for (const auto [rows, cols] : {std::array{4200, 5}, {1, 1300}, {12, 1300}, {20, 1100}, {50, 1030}, {70, 1200}}) {
    CAPTURE(rows, cols);
    const Values values = randomValues<short>(random, 2 * rows, cols);
    const Image<short> src(values);
    const Image<long long> dst(2 * (rows + 1), cols + 1);
    Runner{rows % 20 == 0}([&](auto exec) {
      gridIntegral<IntegralPolicy<32, 1>>(splitRows(src.view(), 2), splitRows(dst.view(), 2), exec);
    });
    for (int i = 0; i < 2; ++i) {
      REQUIRE_VALUES(dst.read().crop(i * (rows + 1), 0, rows + 1, cols + 1),
                     integralOf(values.crop(i * rows, 0, rows, cols)));
    }
  }
}

TEST_CASE("a NaN reaches only the sums that include it") {
  Values values(40, 1100, 1, 1);
  values.at(39, 1099) = NAN;
  const Image<float> src(values);
  const Image<float> dst(41, 1101);
  gridIntegral(src.view(), dst.view(), executor());
  CHECK_VALUES(dst.read(), integralOf(values));
}

TEST_CASE("an integral sums squares through an adaptor, and refuses a table of the wrong size") {
  const Image<uchar> src(Values{{1, 2}, {3, 255}});
  const Image<int> dst(3, 3);
  gridIntegral(transformPtr(src.view(), SquaredMagnitude{}), onStore(dst.view(), SaturateCast<short>{}), executor());
  CHECK_VALUES(dst.read(), {{0, 0, 0}, {0, 1, 5}, {0, 10, 32767}});
  CHECK(boxSumOnExecutor(dst.view(), {0, 1, 1, 1}) == 9);
  CHECK(boxSumOnExecutor(dst.view(), {-5, -5, detail::highest<int>, 6}) == 5);
  CHECK(boxSumOnExecutor(dst.view(), {1, 0, detail::highest<int>, 1}) == 4);
  CHECK(boxSumOnExecutor(dst.view(), {3, 0, 1, 1}) == 0);
  CHECK(boxSumOnExecutor(dst.view(), {1, 1, -1, -1}) == 0);
  CHECK_REFUSED("gridIntegral: dst is 2x2, but the result is 3x3",
                gridIntegral(src.view(), dst.view().roi({0, 0, 2, 2}), exec));

  gridIntegral(src.view().roi({0, 0, 2, 0}), dst.view().roi({0, 1, 3, 1}), executor());
  CHECK_VALUES(dst.read(), {{0, 0, 0}, {0, 0, 0}, {0, 10, 32767}});
}

TEST_CASE("an integral rounds each sum once") {
  const Image<float> src(Values(100, 100, 1, 0.4));
  const Image<int> table(101, 101);
  gridIntegral(src.view(), table.view(), executor());
  CHECK_VALUES(table.read(), integralOf(src.read()), {0.5, 0});
  CHECK(table.read().at(100, 100) == 4000);

  const Image<int> large(Values{{1'000'000'001, -1'000'000'000}});
  const Image<float> floats(2, 3);
  gridIntegral(large.view(), floats.view(), executor());
  CHECK_VALUES(floats.read(), {{0, 0, 0}, {0, 1e9, 1}});
}

TEST_CASE("a float integral keeps its digits along a long row or column", "[large]") {
  constexpr int length = 600'000;
#if defined(__CUDACC__)
  const bool tall = GENERATE(false, true);
#else
  constexpr bool tall = false;  // the host takes long over bands that are nearly empty
#endif
  const Image<float> src(Values(tall ? length : 1, tall ? 1 : length, 1, 200.0 / 255));
  const Image<float> table(src.view().rows + 1, src.view().cols + 1);
  gridIntegral(src.view(), table.view(), executor());
  CHECK_VALUES(table.read(), integralOf(src.read()), {0, 1e-6});
}

TEST_CASE("a 32-bit table wraps, and its box sums stay right", "[large]") {
  constexpr int side = 4105;
  const auto white = constantPtr(uchar{255}, side, side);
  const auto memory = allocate(std::size_t{side + 1} * (side + 1) * sizeof(long long));
  const PtrStepSz wide(side + 1, side + 1, reinterpret_cast<long long*>(memory.get()));
  gridIntegral(white, wide, executor());
  CHECK(boxSumOnExecutor(wide, {0, 0, side, side}) == 4'297'011'375);

  const PtrStepSz narrow(side + 1, side + 1, reinterpret_cast<int*>(memory.get()));
  gridIntegral(white, narrow, executor());
  CHECK(boxSumOnExecutor(narrow, {0, 0, side, side}) == 4'297'011'375 - 0x1p32);
  CHECK(boxSumOnExecutor(narrow, {side - 2000, side - 3000, 2000, 3000}) == 255 * 2000 * 3000);
}

TEST_CASE("a float integral has the same bits every time", "[stress]") {
  Random random(28);
  Values values(140, 70);
  for (double& value : values.data) value = static_cast<float>(random.real(0, 1));
  const Image<float> src(values);
  const Image<float> tables(100 * 141, 71);
  for (int i = 0; i < 100; ++i) gridIntegral(src.view(), splitRows(tables.view(), 100)[i], executor());
  const Values all = tables.read();
  CHECK_VALUES(all.crop(0, 0, 141, 71), integralOf(values), {0, 2e-6});
  CHECK_VALUES(all.crop(141, 0, 99 * 141, 71), all.crop(0, 0, 99 * 141, 71));
}
