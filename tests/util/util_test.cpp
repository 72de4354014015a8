#include <catch2/catch_template_test_macros.hpp>
#include <cmath>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/util/vec_math.hpp>

#include "support/image.hpp"

using namespace gpuprim;

namespace {

struct Backwards {
  float y, x;
};

struct Quaternion {
  float w, x, y, z;
};

struct Mixed {
  float x;
  int y;
};

/// Converts on the executor, once in packets and once element by element.
template <class From, class To>
void checkCast(const std::vector<double>& inputs, const std::vector<double>& expected) {
  test::Values from(1, 64);
  test::Values wanted(1, 64);
  for (std::size_t i = 0; i < from.data.size(); ++i) {
    from.data[i] = inputs[i % inputs.size()];
    wanted.data[i] = expected[i % inputs.size()];
  }
  for (const int offset : {0, 1}) {
    const test::Image<From> src(from, {offset});
    const test::Image<To> dst(1, 64, {offset});
    gridCopy(src.view(), dst.view(), test::executor());
    CHECK_VALUES(dst.read(), wanted);
  }
}

}  // namespace

TEST_CASE("saturate_cast rounds to nearest even, clamps, and turns NaN into 0") {
  const double inf = HUGE_VAL;
  const std::vector<double> inputs{0.5, 1.5, 2.5, -0.5, -1.5, 254.5, 255.5, -129, 7e4, 3e9, -3e9, inf, -inf, NAN};
  checkCast<float, uchar>(inputs, {0, 2, 2, 0, 0, 254, 255, 0, 255, 255, 0, 255, 0, 0});
  checkCast<float, schar>(inputs, {0, 2, 2, 0, -2, 127, 127, -128, 127, 127, -128, 127, -128, 0});
  checkCast<float, ushort>(inputs, {0, 2, 2, 0, 0, 254, 256, 0, 65535, 65535, 0, 65535, 0, 0});
  const double top = 2147483647;
  const std::vector<double> expected{0, 2, 2, 0, -2, 254, 256, -129, 7e4, top, -top - 1, top, -top - 1, 0};
  checkCast<float, int>(inputs, expected);
  checkCast<double, int>(inputs, expected);
  checkCast<float, uint>(inputs, {0, 2, 2, 0, 0, 254, 256, 0, 7e4, 3e9, 0, 2 * top + 1, 0, 0});
}

TEST_CASE("saturate_cast clamps integers, and rounds narrow floats once") {
  checkCast<int, uchar>({-1, 256, 7}, {0, 255, 7});
  checkCast<uint, short>({4e9, 32767}, {32767, 32767});
  checkCast<schar, uint>({-1, 127}, {0, 127});
  checkCast<short, float>({-32768, 32767}, {-32768, 32767});
  checkCast<__half, uchar>({2.5, 300, -1}, {2, 255, 0});
  // Through float, the first value would round to a tie and then down.
  checkCast<double, __half>({2049 + 1e-9, 2049, 1e6}, {2050, 2048, HUGE_VAL});
  checkCast<float, __nv_bfloat16>({257, 259}, {256, 260});
}

TEST_CASE("vector traits know CUDA's types, and make the ones that CUDA lacks") {
  STATIC_REQUIRE(std::same_as<MakeVec<uchar, 3>, uchar3>);
  STATIC_REQUIRE(std::same_as<MakeVec<float, 1>, float>);
  STATIC_REQUIRE(sizeof(MakeVec<__half, 3>) == 6);
  STATIC_REQUIRE(channel_count<__half2> == 2);
  STATIC_REQUIRE(std::same_as<ChannelOf<short4>, short>);
  STATIC_REQUIRE(!Pixel<Rect>);
  STATIC_REQUIRE(!Pixel<Backwards>);
  STATIC_REQUIRE(!Pixel<Quaternion>);
  STATIC_REQUIRE(!Pixel<Mixed>);
  STATIC_REQUIRE(!CastableTo<float3, uchar4>);
}

TEST_CASE("vector operators promote as scalars do, and assignments saturate") {
  using namespace vec_math;
  uchar3 pixel{200, 10, 0};
  CHECK((pixel + pixel == int3{400, 20, 0}));
  CHECK((0.5F * pixel - 1 == float3{99, 4, -1}));
  CHECK((-pixel / 3 == int3{-66, -3, 0}));
  CHECK((pixel != uchar3{200, 10, 1}));
  CHECK(dot(pixel, float3{1, 2, 3}) == 220);
  CHECK(((pixel += pixel) == uchar3{255, 20, 0}));
  CHECK(((pixel -= 30) == uchar3{225, 0, 0}));
  CHECK(((pixel *= 0.5) == uchar3{112, 0, 0}));
  CHECK(((pixel /= 2) == uchar3{56, 0, 0}));
  uint2 wide{1, 4'000'000'000};
  CHECK(((wide -= 2U) == uint2{0, 3'999'999'998}));
  CHECK(((wide *= 2U) == uint2{0, 4'294'967'295}));
}

TEST_CASE("messages give every digit that a number needs, and no more") {
  CHECK(detail::text(-1e-9) == "-1e-09");
  CHECK(detail::text(0.1F) == "0.1");
  CHECK(detail::text(1.000000001) == "1.000000001");
}

TEST_CASE("FastDivisor agrees with division over the whole range of int") {
  test::Random random(1);
  constexpr int most = std::numeric_limits<int>::max();
  int wrong = 0;
  for (int i = 0; i < 20000; ++i) {
    const int divisor = i < 300 ? i + 1 : random.between(1, most >> (i % 31));
    const detail::FastDivisor fast(divisor);
    for (const int value : {0, divisor - 1, divisor, most, most / divisor * divisor - 1, random.between(0, most)}) {
      const detail::Division result = fast.divide(value);
      wrong += result.quotient != value / divisor || result.remainder != value % divisor ? 1 : 0;
    }
  }
  CHECK(wrong == 0);
}
