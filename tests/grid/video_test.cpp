// NV12 and P010, read and written, against the formulas of the standards.
#include <array>
#include <cmath>
#include <gpuprim/grid/nv12.hpp>
#include <gpuprim/ptr2d/window.hpp>

#include "support/image.hpp"
#include "support/opencv.hpp"

using namespace gpuprim;
using namespace test;

namespace {

struct Standard {
  Yuv yuv;
  double red;
  double blue;
  bool full;
};

constexpr std::array<Standard, 6> standards{{{Yuv::bt601, 0.299, 0.114, false},
                                             {Yuv::bt709, 0.2126, 0.0722, false},
                                             {Yuv::bt2020, 0.2627, 0.0593, false},
                                             {Yuv::bt601_full, 0.299, 0.114, true},
                                             {Yuv::bt709_full, 0.2126, 0.0722, true},
                                             {Yuv::bt2020_full, 0.2627, 0.0593, true}}};

/// The codes of a standard at the bits of T, and their distance when stored.
template <class T>
struct Codes {
  static constexpr double step = sizeof(T) == 1 ? 1 : 64;
  static constexpr double unit = sizeof(T) == 1 ? 1 : 4;
  static constexpr double top = 256 * unit - 1;
  static constexpr double white = std::numeric_limits<T>::max();

  double black;
  double luma;
  double chroma;

  explicit Codes(const Standard& of)
      : black(of.full ? 0 : 16 * unit), luma(of.full ? top : 219 * unit), chroma(of.full ? top : 224 * unit) {}
};

template <class T>
Values decoded(const Values& luma, const Values& chroma, const Standard& standard) {
  const Codes<T> codes(standard);
  Values bgr(luma.rows, luma.cols, 3);
  for (int i = 0; i < luma.rows * luma.cols; ++i) {
    const auto difference = [&](int c) {
      return (chroma.at(i / luma.cols / 2, i % luma.cols / 2, c) / codes.step - 128 * codes.unit) / codes.chroma;
    };
    const double y = (luma.at(0, i) / codes.step - codes.black) / codes.luma;
    const double blue = y + 2 * (1 - standard.blue) * difference(0);
    const double red = y + 2 * (1 - standard.red) * difference(1);
    bgr.at(0, i, 0) = codes.white * blue;
    bgr.at(0, i, 1) =
        codes.white * (y - standard.red * red - standard.blue * blue) / (1 - standard.red - standard.blue);
    bgr.at(0, i, 2) = codes.white * red;
  }
  return clampedTo<T>(bgr);
}

template <class T>
std::array<Values, 2> encoded(const Values& bgr, const Standard& standard) {
  const Codes<T> codes(standard);
  Values luma(bgr.rows, bgr.cols);
  Values chroma((bgr.rows + 1) / 2, (bgr.cols + 1) / 2, 2, 128 * codes.unit * codes.step);
  for (int i = 0; i < 4 * chroma.rows * chroma.cols; ++i) {
    const int y = std::min(i / 4 / chroma.cols * 2 + i / 2 % 2, bgr.rows - 1);
    const int x = std::min(i / 4 % chroma.cols * 2 + i % 2, bgr.cols - 1);
    const auto at = [&](int c) { return bgr.at(y, x, c) / codes.white; };
    const double grey = standard.blue * at(0) + (1 - standard.red - standard.blue) * at(1) + standard.red * at(2);
    luma.at(y, x) = codes.step * (codes.black + codes.luma * grey);
    chroma.at(0, i / 4, 0) += codes.step * codes.chroma * (at(0) - grey) / (1 - standard.blue) / 8;
    chroma.at(0, i / 4, 1) += codes.step * codes.chroma * (at(2) - grey) / (1 - standard.red) / 8;
  }
  return {luma, chroma};
}

template <class T>
void checkBothWays(const Standard& standard, Random& random) {
  const int rows = random.side(9);
  const int cols = random.side(150);
  CAPTURE(sizeof(T), standard.yuv, rows, cols);
  const Values values = randomValues<MakeVec<T, 3>>(random, rows, cols);
  const Image<MakeVec<T, 3>> bgr(values, random.layout(cols));
  const Image<T> luma(rows, cols, random.layout(cols));
  const Image<MakeVec<T, 2>> chroma((rows + 1) / 2, (cols + 1) / 2, random.layout((cols + 1) / 2));
  if constexpr (sizeof(T) == 1) {
    gridToNv12(bgr.view(), luma.view(), chroma.view(), standard.yuv, executor());
    gridCopy(nv12Ptr(luma.view(), chroma.view(), standard.yuv), bgr.view(), executor());
  } else {
    gridToP010(bgr.view(), luma.view(), chroma.view(), standard.yuv, executor());
    gridCopy(p010Ptr(luma.view(), chroma.view(), standard.yuv), bgr.view(), executor());
  }
  const auto [lumas, chromas] = encoded<T>(values, standard);
  REQUIRE_VALUES(luma.read(), lumas, {0.501 * Codes<T>::step});
  REQUIRE_VALUES(chroma.read(), chromas, {0.501 * Codes<T>::step});
  const bool asOpenCv = sizeof(T) == 1 && standard.yuv == Yuv::bt601;
  REQUIRE_VALUES(bgr.read(), decoded<T>(luma.read(), chroma.read(), standard), {asOpenCv ? 0.75 : 0.52});
}

}  // namespace

TEST_CASE("video frames are written and read by their standard, at any size and layout") {
  Random random(26);
  for (int round = 0; round < 4; ++round) {
    for (const Standard& standard : standards) {
      checkBothWays<uchar>(standard, random);
      checkBothWays<ushort>(standard, random);
    }
  }
}

TEST_CASE("the matrix and the range of a frame change its colours") {
  const auto decode = [](uchar luma, uchar2 chroma, Yuv yuv) {
    const uchar3 bgr = nv12Ptr(constantPtr(luma, 1, 1), constantPtr(chroma, 1, 1), yuv)(0, 0);
    return std::array<int, 3>{bgr.x, bgr.y, bgr.z};
  };
  CHECK(decode(133, {63, 52}, Yuv::bt709) == std::array{0, 191, 0});
  CHECK(decode(133, {63, 52}, Yuv::bt601) == std::array{5, 223, 15});
  CHECK(decode(16, {128, 128}, Yuv::bt709_full) == std::array{16, 16, 16});
  CHECK(decode(235, {128, 128}, Yuv::bt601_full) == std::array{235, 235, 235});
}

TEST_CASE("BT.601 decodes any bytes as OpenCV does, in a window too") {
  Random random(27);
  const Values luma = randomValues<uchar>(random, 6, 256);
  const Values chroma = randomValues<uchar2>(random, 3, 128);
  const Image<uchar> y(luma);
  const Image<uchar2> uv(chroma);
  const Image<uchar3> whole(6, 256);
  const Image<uchar3> part(4, 200);
  const auto frame = nv12Ptr(splitRows(y.view(), 1), splitRows(uv.view(), 1), Yuv::bt601);
  gridCopy(frame, whole.view(), executor());
  gridCopy(windowPtr(frame, {3, 1, 200, 4}), part.view(), executor());
  CHECK_VALUES(part.read(), whole.read().crop(1, 3, 4, 200));
#if defined(GPUPRIM_TEST_OPENCV)
  CHECK_VALUES(whole.read(), opencv::decodeNv12(luma, chroma), {1});
#endif
  CHECK_REFUSED("must be half", nv12Ptr(y.view(), uv.view().roi({0, 0, 127, 3}), Yuv::bt709));
  CHECK_REFUSED("luma is 6x256", gridToNv12(part.view(), y.view(), uv.view(), Yuv::bt709, exec));
}
