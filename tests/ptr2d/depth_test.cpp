// Fusing changes no meaning: what takes pixels gets those that the separate calls would have stored.
#include <array>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/threshold.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/histogram.hpp>
#include <gpuprim/grid/neighborhood.hpp>
#include <gpuprim/grid/pyramid.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/grid/resize.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/grid/warp.hpp>
#include <gpuprim/ptr2d/broadcast.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/crops.hpp>
#include <gpuprim/ptr2d/derivative.hpp>
#include <gpuprim/ptr2d/flip.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <gpuprim/ptr2d/lut.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <gpuprim/ptr2d/math.hpp>
#include <gpuprim/ptr2d/window.hpp>

#include "support/image.hpp"

using namespace gpuprim;
using namespace test;

namespace {

struct Invert {
  GPUPRIM_HD uchar operator()(uchar level) const { return static_cast<uchar>(255 - level); }
};

struct InvertAny {
  GPUPRIM_HD uchar operator()(uchar level) const { return Invert{}(level); }
  GPUPRIM_HD uchar3 operator()(uchar3 pixel) const { return mapChannels(Invert{}, pixel); }
};

struct FirstAsByte {
  GPUPRIM_HD auto operator()(uchar first, auto second) const { return static_cast<float>(first) + second; }
};

struct HalfGray : BgrToGray {
  GPUPRIM_HD int operator()(uchar3 pixel) const { return BgrToGray::operator()(pixel) / 2; }
};

struct ByteSink {
  int rows, cols;
  PtrStepSz<float> target;
  GPUPRIM_HD void store(int y, int x, uchar level) const { target(y, x) = level; }
};

struct CenterByte {
  static constexpr int radius_y = 0, radius_x = 1;
  GPUPRIM_HD uchar operator()(const Neighborhood<uchar, 0, 1>& window) const { return window(0, 0); }
};

/// A source that needs no memory, so that the host can read what is made of it.
template <class T, int Cols>
struct Row {
  static constexpr int rows = 1;
  static constexpr int cols = Cols;
  detail::Array<T, Cols> values;
  GPUPRIM_HD T operator()(int /*y*/, int x) const { return values[x]; }
};

template <class T>
Values flat(int rows, int cols, T pixel) {
  const Image<T> image(rows, cols);
  gridFill(image.view(), pixel, executor());
  return image.read();
}

template <Pixel T>
auto channelsOf(T pixel) {
  return std::vector<double>{1. * pixel.x, 1. * pixel.y, 1. * pixel.z};
}

/// Runs `primitive(src, dst)` with `op` on store, and as two calls with an image of T between them.
template <Pixel T, Pixel Result>
void checkOnStore(int rows, int cols, const auto& op, const auto& primitive) {
  Random random(70);
  const Image<T> src(randomValues<T>(random, 12, 38));
  const Image<T> between(rows, cols);
  const Image<Result> separate(rows, cols);
  const Image<Result> fused(rows, cols, {1, 2});
  primitive(src.view(), between.view());
  gridTransform(between.view(), separate.view(), op, executor());
  primitive(src.view(), onStore(fused.view(), op));
  CHECK_VALUES(fused.read(), separate.read());
}

template <class Src>
constexpr bool stands_for_bytes = std::same_as<detail::DepthOf<Src>, detail::Levels<uchar>>;

constexpr std::array sharpen{-0.25F, 1.5F, -0.25F};

}  // namespace

TEST_CASE("colour conversions of resampled pixels see their depth") {
  const auto resized = resizePtr(constantPtr(uchar3{40, 120, 200}, 8, 8), 13, 11, Linear{});
  CHECK(channelsOf(transformPtr(resized, BgrToHsv{})(5, 5)) == std::vector<double>{15, 204, 200});
  CHECK(channelsOf(transformPtr(resized, BgrToLab{})(5, 5)) == std::vector<double>{148, 153, 182});
  CHECK(transformPtr(resized, AddAlpha{})(5, 5).w == 255);
  CHECK(transformPtr(resized, BgrToGray{})(5, 5) == 135.F);
  CHECK(transformPtr(resizePtr(constantPtr(ushort3{}, 2, 2), 3, 3, Cubic{}), AddAlpha{})(1, 1).w == 65535);
  CHECK(transformPtr(resized / 255, AddAlpha{})(5, 5).w == 1.F);
}

TEST_CASE("depth passes through what moves or picks values, and ends at arithmetic") {
  const PtrStepSz<uchar3> bytes;
  [[maybe_unused]] const auto sampler = interCubic(brdWrap(bytes));
  using Resized = decltype(resizePtr(bytes, 0, 0, Area{}));
  const auto through = [](const Resized& r) {
    const auto moved = windowPtr(brdConstant(rotatePtr<Turn::clockwise>(joinRows(broadcastPtr(r, 1), 1))), {});
    const auto grey = channelPtr<0>(transformPtr(moved, SwapRedBlue{}));
    return maskPtr(select(grey > 1, mergePtr(grey, grey, grey), max(moved, moved)), grey);
  };
  STATIC_CHECK(stands_for_bytes<decltype(through(std::declval<Resized>()))>);
  STATIC_CHECK(stands_for_bytes<decltype(cropsPtr(sampler, nullptr, 0, 0, 0))>);
  STATIC_CHECK(stands_for_bytes<decltype(warpPerspectivePtr(sampler, {}, 0, 0))>);
  STATIC_CHECK(stands_for_bytes<decltype(remapPtr(sampler, PtrStepSz<float2>()))>);
  STATIC_CHECK(!stands_for_bytes<decltype(std::declval<Resized>() * 1.2F)>);
  STATIC_CHECK(!stands_for_bytes<decltype(castPtr<float3>(std::declval<Resized>()))>);
  STATIC_CHECK(!stands_for_bytes<decltype(sobelXPtr(brdWrap(bytes)))>);
}

TEST_CASE("every primitive hands its depth to a functor on store") {
  const auto blur = gaussianTaps<5>(1.0);
  const Exec exec = executor();
  checkOnStore<uchar3, uchar3>(9, 50, BgrToHsv{}, [&](auto src, auto dst) { gridResize(src, dst, Cubic{}, exec); });
  checkOnStore<ushort3, ushort4>(6, 19, AddAlpha{}, [&](auto src, auto dst) { gridPyrDown(src, dst, exec); });
  checkOnStore<uchar, uchar>(12, 38, Threshold{101}, [&](auto src, auto dst) {
    gridSeparableFilter(brdReplicate(src), dst, blur, blur, exec);
  });
  checkOnStore<uchar, uchar>(12, 38, InRange{0, 100},
                             [&](auto src, auto dst) { gridRowFilter(brdReplicate(src), dst, sharpen, exec); });
  checkOnStore<uchar, float>(12, 38, ThresholdToZero{100}, [&](auto src, auto dst) {
    gridWarpAffine(interCubic(brdReplicate(src)), dst, rotationAbout(9, 9, 20), exec);
  });
  checkOnStore<uchar, uchar>(20, 7, ThresholdInverse{128},
                             [&](auto src, auto dst) { gridTranspose(resizePtr(src, 7, 20, Linear{}), dst, exec); });
  checkOnStore<uchar, uchar>(7, 20, Threshold{128}, [&](auto src, auto dst) {
    gridNeighborhood(brdReplicate(resizePtr(src, 7, 20, Linear{})), dst, Dilate<1, 3>{}, exec);
  });
}

TEST_CASE("depth reaches functors under masks and zips") {
  const Image<uchar3> src(flat(8, 8, uchar3{40, 120, 200}));
  const Image<uchar3> hsv(Values(13, 11, 3));
  const Image<uchar4> bgra(13, 11);
  const auto resized = resizePtr(src.view(), 13, 11, Linear{});
  const auto all = constantPtr(true, 13, 11);
  const auto both = zipPtr(maskPtr(onStore(hsv.view(), BgrToHsv{}), all), onStore(bgra.view(), AddAlpha{}));
  gridCopy(maskPtr(zipPtr(resized, resized), all), both, executor());
  CHECK_VALUES(hsv.read(), flat(13, 11, uchar3{15, 204, 200}));
  CHECK_VALUES(bgra.read(), flat(13, 11, uchar4{40, 120, 200, 255}));
}

TEST_CASE("a flat image is never above its own level, and fills one bin") {
  Values levels(256 * 8, 8);
  for (int i = 0; i < 256 * 64; ++i) levels.at(0, i) = std::floor(i / 64.0);
  const Image<uchar> src(levels);
  const auto images = splitRows(src.view(), 256);
  const auto blur = gaussianTaps<5>(1.0);
  const Image<uchar> above(levels);
  const Image<int> counts(256, 256);
  for (int level = 0; level < 256; ++level) {
    const auto dst = onStore(splitRows(above.view(), 256)[level], Threshold{level});
    gridSeparableFilter(brdReplicate(images[level]), dst, blur, blur, executor());
  }
  const auto resized = resizePtr(images, 13, 11, Linear{});
  gridHistogram(maskPtr(resized, constantPtr(1, 13, 11)), splitRows(counts.view(), 256), {}, executor());
  Values diagonal(256, 256);
  for (int level = 0; level < 256; ++level) diagonal.at(level, level) = 13 * 11;
  CHECK_VALUES(above.read(), Values(256 * 8, 8));
  CHECK_VALUES(counts.read(), diagonal);
}

TEST_CASE("comparisons, tables, masks and ties see rounded levels") {
  // Halving gives 2.5, 3.5 and 0.5, which round to 2, 4 and 0.
  const auto halves = resizePtr(Row<uchar, 6>{{{2, 3, 3, 4, 0, 1}}}, 1, 3, Area{});
  const auto valuesOf = [](const auto& src) {
    return std::vector<double>{1. * src(0, 0), 1. * src(0, 1), 1. * src(0, 2)};
  };
  CHECK(valuesOf(transformPtr(halves, Threshold{2})) == std::vector<double>{0, 255, 0});
  CHECK(valuesOf(transformPtr(halves, Threshold{3})) == std::vector<double>{0, 255, 0});
  CHECK(valuesOf(transformPtr(halves, Threshold{2.F})) == std::vector<double>{255, 255, 0});
  CHECK(valuesOf(halves == 4) == std::vector<double>{0, 1, 0});
  CHECK(valuesOf(halves > 2.F) == std::vector<double>{1, 1, 0});
  CHECK(valuesOf(halves & 6) == std::vector<double>{2, 4, 0});
  CHECK(valuesOf(select(halves, 1, 0)) == std::vector<double>{1, 1, 0});
  CHECK(valuesOf(lutPtr(halves, Row<int, 5>{{{10, 11, 12, 13, 14}}})) == std::vector<double>{12, 14, 10});
  CHECK(!maskPtr(halves, halves)(0, 2).selected);

  const Image<float> dst(1, 3);
  gridNeighborhood(brdReplicate(halves), dst.view(), CenterByte{}, executor());
  CHECK_VALUES(dst.read(), {{2, 4, 0}});
}

TEST_CASE("taps that do not sum to 1 give results beyond the depth") {
  const Image<uchar> src(Values{{0, 0, 200, 200, 0, 0}});
  const Image<uchar> dst(1, 6);
  gridRowFilter(brdReplicate(src.view()), onStore(dst.view(), InRange{0, 300}), std::array{-2.F, 0.F, 2.F}, executor());
  CHECK_VALUES(dst.read(), {{255, 0, 0, 0, 0, 255}});
  const auto converting = onStore(PtrStepSz<float3>(), BgrToLab{});
  CHECK_REFUSED("divide the source",
                detail::withDepth<float3>(converting, detail::filteredDepth(detail::Levels<uchar>{}, 1. / 255)));
}

TEST_CASE("the results of such taps are not cut to bytes in silence") {
  const auto sums = separablePtr(brdReplicate(Row<uchar, 1>{{{200}}}), std::array{1.F, 2.F, 1.F}, std::array{1.F});
  CHECK((castPtr<int>(sums) >> 2)(0, 0) == 200);
  CHECK_REFUSED("name their type", sums >> 2);
  CHECK_REFUSED("name their type", sums ^ sums);
  CHECK_REFUSED("name their type", lutPtr(sums, sums));
  const auto warped = warpAffinePtr(interLinear(brdWrap(sums)), rotationAbout(0, 0, 0), 1, 1);
  CHECK(transformPtr(warped, Threshold{300})(0, 0) == 255);
  CHECK(transformPtr(joinRows(sums, 1), Threshold{300})[0](0, 0) == 255);
}

TEST_CASE("a count is of rounded pixels") {
  const Image<int> count(1, 1);
  gridCountNonZero(resizePtr(Row<uchar, 6>{{{2, 3, 3, 4, 0, 1}}}, 1, 3, Area{}), count.view(), executor());
  CHECK_VALUES(count.read(), {{2}});
}

TEST_CASE("a functor derived from ours is called through its own operator") {
  CHECK(transformPtr(constantPtr(uchar3{90, 90, 90}, 1, 1), HalfGray{})(0, 0) == 45);
}

TEST_CASE("an integer parameter gets the saturated value") {
  const Image<uchar> edge(Values{{0, 0, 0, 0, 255, 255, 255, 255}});
  const Image<uchar> dst(1, 16);
  gridResize(edge.view(), onStore(dst.view(), Invert{}), Cubic{}, executor());
  CHECK_VALUES(dst.read().crop(0, 5, 1, 2), {{255, 255}});
  CHECK_VALUES(dst.read().crop(0, 9, 1, 2), {{0, 0}});

  const Row<uchar, 1> a{{{200}}};
  const Row<uchar, 1> b{{{100}}};
  CHECK(transformPtr(a + b, Invert{})(0, 0) == 0);
  CHECK(transformPtr(b - a, InvertAny{})(0, 0) == 255);
  CHECK(transformPtr(castPtr<__half>(a * 1.5F), Invert{})(0, 0) == 0);
  CHECK(transformPtr(mergePtr(a, b, b) * 2, InvertAny{})(0, 0).x == 0);
  CHECK(transformPtr(zipPtr(a * 1.5F, a * 1.5F), FirstAsByte{})(0, 0) == 555.F);

  const Image<float> sunk(1, 1);
  gridCopy(a + b, ByteSink{1, 1, sunk.view()}, executor());
  CHECK_VALUES(sunk.read(), {{255}});
}

TEST_CASE("the complement of a comparison is its negation") {
  const Row<uchar, 2> a{{{100, 200}}};
  CHECK(maskPtr(a, ~(a > 100))(0, 0).selected);
  CHECK(!maskPtr(a, ~(a > 100))(0, 1).selected);
  CHECK((~flipPtr<Flip::up_down>((a > 100) | (a < 50)))(0, 1) == 0);
  CHECK(!(~castPtr<bool>(a))(0, 0));
  CHECK((~castPtr<uchar>(a > 100))(0, 1) == 254);
  CHECK((((a > 100) << 1) | (a > 50))(0, 1) == 3);
  CHECK(((a > 100) + (a > 50))(0, 1) == 2);
}
