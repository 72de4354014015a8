// Flips, tables, several outputs, and maths on sources.
#include <algorithm>
#include <climits>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/flip.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <gpuprim/ptr2d/lut.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/math.hpp>
#include <gpuprim/ptr2d/window.hpp>

#include "support/image.hpp"

using namespace gpuprim;
using namespace test;

namespace gpuprim {
namespace {

GPUPRIM_HD float scalarMaths(float value) { return sqrt(abs(value)) + pow(value, 2.F); }

}  // namespace
}  // namespace gpuprim

namespace {

/// It compiles faster than the default, and gives small images several blocks.
using OneWarp = CopyPolicy<32, 1>;

template <class At>
Values tabulate(int rows, int cols, int channels, const At& at) {
  Values values(rows, cols, channels);
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < cols; ++x) {
      for (int c = 0; c < channels; ++c) values.at(y, x, c) = at(y, x, c);
    }
  }
  return values;
}

/// Calls `check(random, rows, cols, layout)`: first for whole packets, then with a tail, then unaligned.
template <class Check>
void forEachLayout(const Check& check) {
  Random random(6);
  check(random, 5, 48, Layout{});
  check(random, 4, 37, Layout{0, 11});
  check(random, 3, 32, Layout{1, 2});
  check(random, 1, 1, Layout{});
}

/// A host image of one value. Reading an expression of these directly needs no kernel.
template <Pixel T>
HostMat<T> single(const T& value) {
  HostMat<T> image(1, 1);
  image(0, 0) = value;
  return image;
}

struct ItemIndex {
  GPUPRIM_HD int operator()(int item, int /*y*/, int /*x*/) const { return item; }
};

struct HalfAndSquare {
  GPUPRIM_HD auto operator()(uchar value) const {
    return makeZipped(static_cast<float>(value) / 2, int2{value * value, -value});
  }
};

}  // namespace

TEST_CASE("flips mirror each image of a batch, and a quarter turn is the transpose of a flip") {
  forEachLayout([](Random& random, int rows, int cols, Layout layout) {
    CAPTURE(rows, cols);
    const Values values = randomValues<uchar>(random, 2 * rows, cols);
    const Image<uchar> src(values, layout);
    const Image<uchar> upsideDown(2 * rows, cols, layout);
    const Image<uchar> clockwise(2 * cols, rows);
    const Image<uchar> transposedFlip(2 * cols, rows);
    const auto batch = splitRows(src.view(), 2);
    gridCopy<OneWarp>(rotatePtr<Turn::half>(batch), splitRows(upsideDown.view(), 2), executor());
    gridCopy<OneWarp>(rotatePtr<Turn::clockwise>(batch), splitRows(clockwise.view(), 2), executor());
    gridTranspose(flipPtr<Flip::up_down>(batch), splitRows(transposedFlip.view(), 2), executor());

    CHECK_VALUES(upsideDown.read(), tabulate(2 * rows, cols, 1, [&](int y, int x, int) {
                   return values.at(y / rows * rows + rows - 1 - y % rows, cols - 1 - x);
                 }));
    CHECK_VALUES(clockwise.read(), tabulate(2 * cols, rows, 1, [&](int y, int x, int) {
                   return values.at(y / cols * rows + rows - 1 - x, y % cols);
                 }));
    CHECK_VALUES(transposedFlip.read(), clockwise.read());
  });
  const uchar pixels[] = {1, 2, 3, 4, 5, 6};
  const auto turned = rotatePtr<Turn::counterclockwise>(PtrStepSz(2, 3, pixels));
  CHECK_VALUES(tabulate(turned.rows, turned.cols, 1, [&](int y, int x, int) { return turned(y, x); }),
               {{3, 6}, {2, 5}, {1, 4}});
}

TEST_CASE("a flip or a turn is refused where it would read what it writes") {
  const Image<uchar> image(4, 4);
  const auto all = splitRows(image.view(), 1);
  CHECK_REFUSED("overlaps src", gridCopy<OneWarp>(rotatePtr<Turn::half>(all), all, exec));
  CHECK_REFUSED("overlaps src", gridCopy<OneWarp>(rotatePtr<Turn::clockwise>(all), all, exec));
  // The top right quarter of this turn comes from the top left one.
  const auto quarter = windowPtr(rotatePtr<Turn::clockwise>(all), {2, 0, 2, 2});
  CHECK_REFUSED("overlaps src", gridCopy<OneWarp>(quarter, all.roi({0, 0, 2, 2}), exec));
  for (const Rect other : {Rect{2, 0, 2, 2}, Rect{0, 2, 2, 2}, Rect{2, 2, 2, 2}}) {
    CHECK_REFUSED("accepted", gridCopy<OneWarp>(quarter, all.roi(other), exec));
  }
}

TEST_CASE("a table serves all channels, each channel or each image, and no index leaves it") {
  forEachLayout([](Random& random, int rows, int cols, Layout layout) {
    CAPTURE(rows, cols);
    const Values pixels = randomValues<uchar3>(random, rows, cols);
    const Values each = randomValues<uchar3>(random, 1, 256);
    const Image<uchar3> image(pixels, layout);
    const Image<uchar3> table(each);
    gridCopy<OneWarp>(lutPtr(image.view(), table.view()), image.view(), executor());
    CHECK_VALUES(image.read(), tabulate(rows, cols, 3, [&](int y, int x, int c) {
                   return each.at(0, static_cast<int>(pixels.at(y, x, c)), c);
                 }));

    const Values indices = random.values(rows, cols, 2, -5, 15);
    const Values shared = randomValues<float>(random, 2, 10);
    const Image<short2> src(indices, layout);
    const Image<float> tables(shared);
    const Image<float2> dst(2 * rows, cols, layout);
    gridCopy<OneWarp>(lutPtr(src.view(), splitRows(tables.view(), 2)), splitRows(dst.view(), 2), executor());
    CHECK_VALUES(dst.read(), tabulate(2 * rows, cols, 2, [&](int y, int x, int c) {
                   return shared.at(y / rows, std::clamp(static_cast<int>(indices.at(y % rows, x, c)), 0, 9));
                 }));
  });
  const auto index = single(uchar{9});
  const auto palette = single(uchar3{1, 2, 3});
  CHECK(lutPtr(index, palette)(0, 0).z == 3);
}

TEST_CASE("a table of the wrong shape or count, or under the destination, is refused") {
  const Image<uchar3> image(6, 4);
  const auto row = image.view().roi({0, 0, 4, 1});
  CHECK_REFUSED("table is 6x4", lutPtr(row, image.view()));
  CHECK_REFUSED("table is 1x0", lutPtr(row, row.roi({0, 0, 0, 1})));
  CHECK_REFUSED("there are 6 tables", lutPtr(splitRows(image.view(), 2), splitRows(image.view(), 6)));
  CHECK_REFUSED("overlaps src", gridCopy<OneWarp>(lutPtr(row, row), row, exec));
}

TEST_CASE("a zip of sinks stores each result of a functor in its own type") {
  forEachLayout([](Random& random, int rows, int cols, Layout layout) {
    CAPTURE(rows, cols);
    const Values values = randomValues<uchar>(random, 2 * rows, cols);
    const Image<uchar> image(values, layout);
    const Image<float2> second(2 * rows, cols, layout);
    const auto batch = splitRows(image.view(), 2);
    gridTransform<OneWarp>(batch, zipPtr(batch, splitRows(second.view(), 2)), HalfAndSquare{}, executor());
    CHECK_VALUES(image.read(),
                 tabulate(2 * rows, cols, 1, [&](int y, int x, int) { return std::rint(values.at(y, x) / 2); }));
    CHECK_VALUES(second.read(), tabulate(2 * rows, cols, 2, [&](int y, int x, int c) {
                   return values.at(y, x) * (c == 0 ? values.at(y, x) : -1);
                 }));
  });
}

TEST_CASE("a zip of sinks that would write a byte twice is refused") {
  MatFor<Exec, float2> owner(2, 4);
  const Image<uchar> image(4, 4);
  const auto batch = splitRows(image.view(), 2);
  const auto sameBytes = batchPtr(PtrStepSz(2, 4, reinterpret_cast<uchar*>(owner.data())), 1, 0);
  const auto transform = [](const auto& src, const auto& dst, const Exec& exec) {
    gridTransform<OneWarp>(src, dst, HalfAndSquare{}, exec);
  };
  CHECK_REFUSED("images of dst overlap", transform(batch, zipPtr(batch, owner), exec));
  CHECK_REFUSED("overlaps another part of dst", transform(sameBytes, zipPtr(sameBytes, owner), exec));
  CHECK_REFUSED("differ in size", zipPtr(image.view(), owner));
}

TEST_CASE("expressions of sources run in one call") {
  forEachLayout([](Random& random, int rows, int cols, Layout layout) {
    CAPTURE(rows, cols);
    const Values p = randomValues<uchar>(random, rows, cols);
    const Values q = randomValues<uchar>(random, rows, cols);
    const Image<uchar> first(p, layout);
    const Image<uchar> second(q, layout);
    const Image<float> dst(rows, cols, layout);
    const auto a = first.view();
    const auto b = second.view();
    const auto check = [&](const auto& expression, const auto& expected, Tolerance tolerance) {
      gridCopy<OneWarp>(expression, dst.view(), executor());
      CHECK_VALUES(dst.read(),
                   tabulate(rows, cols, 1, [&](int y, int x, int) { return expected(p.at(y, x), q.at(y, x)); }),
                   tolerance);
    };
    check(abs(a - b) * 0.5F, [](double u, double v) { return std::abs(u - v) / 2; }, {});
    check(select(a > b && !(b < 20), max(~a, b) ^ 5, -absdiff(a, 100)),
          [](double u, double v) {
            return u > v && v >= 20 ? static_cast<int>(std::max(255 - u, v)) ^ 5 : -std::abs(u - 100);
          },
          {});
    check(hypot(a, b) + exp10(a / 256), [](double u, double v) { return std::hypot(u, v) + std::pow(10, u / 256); },
          {0, 1e-6});
  });
}

TEST_CASE("each function of a source is that of its values") {
  const auto x = single(0.5);
  const auto at = [](const auto& source) { return static_cast<double>(source(0, 0)); };
  const auto same = [](const Values& actual, const Values& expected) { CHECK_VALUES(actual, expected, {1e-12, 0}); };
  same({{at(sqrt(x)), at(cbrt(x)), at(exp(x)), at(exp2(x)), at(exp10(x)), at(log(x)), at(log2(x)), at(log10(x))}},
       {{sqrt(.5), cbrt(.5), exp(.5), sqrt(2.), sqrt(10.), log(.5), -1, log10(.5)}});
  same({{at(sin(x)), at(cos(x)), at(tan(x)), at(asin(x)), at(acos(x)), at(atan(x)), at(atan2(x, 2))}},
       {{sin(.5), cos(.5), tan(.5), asin(.5), acos(.5), atan(.5), atan(.25)}});
  same({{at(sinh(x)), at(cosh(x)), at(tanh(x)), at(asinh(x)), at(acosh(x + 1)), at(atanh(x))}},
       {{sinh(.5), cosh(.5), tanh(.5), asinh(.5), acosh(1.5), atanh(.5)}});
  same({{at(pow(x, 3)), at(pow(4, x)), at(hypot(x, 1.2)), at(min(x, NAN)), at(max(NAN, x)), at(absdiff(x, 2))}},
       {{.125, 2, 1.3, .5, .5, 1.5}});
  same({{at(x == .5), at(.5 != x), at(x < .5), at(x <= .5), at(1 > x), at(x >= 1), at(x || 0), at(x && 0)}},
       {{1, 0, 0, 1, 1, 0, 1, 0}});

  const auto n = single(-12);
  const auto lowest = single(INT_MIN);
  same({{at(n & 7), at(n | 3), at(n << 2), at(n >> 2), at(n % 5), at(n < 1U)}}, {{4, -9, -48, -3, -2, 1}});
  same({{at(n << 32), at(n >> 40), at(1 << n), at(n % 0), at(lowest % -1), at(abs(lowest)), at(absdiff(lowest, 5))}},
       {{0, -1, 0, 0, 0, INT_MAX, INT_MAX}});
}

TEST_CASE("integers of up to 32 bits never overflow, and narrow sums stay in 32 bits") {
  const auto u = single(ushort{2});
  const auto v = single(ushort{3});
  const auto one = single(1U);
  const auto lowest = single(INT_MIN);
  CHECK((u * u - v * v)(0, 0) == -5);
  CHECK((one * one - 4U)(0, 0) == -3);
  CHECK((one - 2U)(0, 0) == -1);
  CHECK((one + UINT_MAX)(0, 0) == 1LL << 32);
  CHECK((u + INT_MAX)(0, 0) == (1LL << 31) + 1);
  CHECK((-one)(0, 0) == -1);
  CHECK((-lowest)(0, 0) == 1LL << 31);
  CHECK((lowest * lowest)(0, 0) == 1LL << 62);
  CHECK(Multiplies{}(UINT_MAX, UINT_MAX) == 0xFFFF'FFFE'0000'0001);
  CHECK(Plus{}(LLONG_MAX, 1) == LLONG_MIN);
  CHECK(Negate{}(LLONG_MIN) == LLONG_MIN);
  CHECK(SquaredMagnitude{}(1LL << 32) == 0);
  CHECK((u - v - v + short{1} - u)(0, 0) == -5);
  static_assert(std::same_as<ValueOf<decltype(u - v - v + short{1} - u)>, int>);
  static_assert(std::same_as<decltype(Minus{}(ushort3{}, short3{})), int3>);
}

TEST_CASE("the type of a constant does not change an operation on bits") {
  const auto byte = single(uchar{0x35});
  const auto word = single(0x8000'0001U);
  CHECK((~(byte & 15))(0, 0) == 0xFA);
  CHECK((~(15 | byte))(0, 0) == 0xC0);
  CHECK((byte ^ -1)(0, 0) == 0xCA);
  CHECK((~(byte >> 4))(0, 0) == 0xFC);
  CHECK((byte << 8U)(0, 0) == 0x3500);
  CHECK((word << 1)(0, 0) == 2);
  CHECK((word << 32)(0, 0) == 0);
  CHECK((word >> (1LL << 32))(0, 0) == 0);
}

TEST_CASE("a function without a count is one image, which all items of a batch share") {
  const HostMat<int> images(2, 1);
  const auto shared = functionPtr(ItemIndex{}, 1, 1);
  CHECK(zipPtr(splitRows(images, 2), shared).count == 2);
  CHECK(shared(0, 0) == 0);
}

TEST_CASE("functions of sources work by channel, keep narrow types, and leave those of scalars visible") {
  const auto pixel = single(uchar3{1, 200, 30});
  const auto chosen = select(pixel > 20, pixel, 0.5F)(0, 0);
  CHECK((chosen.x == 0.5F && chosen.y == 200 && chosen.z == 30));
  using std::min;
  static_assert(std::same_as<ValueOf<decltype(min(pixel, pixel))>, uchar3>);
  static_assert(std::same_as<ValueOf<decltype(~pixel & pixel)>, uchar3>);
  static_assert(std::same_as<ValueOf<decltype(gpuprim::pow(pixel, 2))>, float3>);
  CHECK(scalarMaths(-0.25F) == 0.5625F);
  CHECK(abs(-1.5) == 1.5);
}
