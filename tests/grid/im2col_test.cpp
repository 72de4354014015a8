#include <climits>
#include <gpuprim/grid/im2col.hpp>
#include <gpuprim/ptr2d/function.hpp>
#include <numeric>

#include "support/borders.hpp"
#include "support/image.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// A tensor of random geometry. Its planes or images, and its matrices, are stacked.
template <TensorLayout Format>
struct Case {
  static constexpr bool planar = std::same_as<Format, Nchw>;
  int images, channels, rows, cols;
  Patches patches;
  ColumnShape shape;

  Case(Random& random, int round)
      : images(random.between(1, 2)),
        channels(round % 3 == 0 ? 8 : random.between(1, 3)),
        rows(random.side(12)),
        cols(round == 4 || round == 9 ? random.between(256, 300) : random.side(20)),  // long rows load bytes in runs
        patches{axisFor(random, rows, round), axisFor(random, cols, round)},
        shape(im2colShape(Format{channels}, patches, rows, cols)) {}

  static PatchAxis axisFor(Random& random, int size, int round) {
    const int most = round % 4 == 0 ? 1 : 6;
    for (;;) {
      const PatchAxis axis{random.between(1, 5), random.between(1, most), random.between(0, 4), random.between(0, 4),
                           random.between(1, most)};
      if (axis.dilation * (axis.kernel - 1) < size + axis.padBefore + axis.padAfter) return axis;
    }
  }

  int items() const { return planar ? images * channels : images; }
  int stackedRows() const { return items() * rows; }
  int stackedCols() const { return planar ? cols : cols * channels; }

  Values plane(const Values& tensor, int n, int c) const {
    Values result(rows, cols);
    for (int i = 0; i < rows * cols; ++i) {
      result.at(0, i) = planar ? tensor.at((n * channels + c) * rows, i) : tensor.at(n * rows, i * channels + c);
    }
    return result;
  }

  Values columnsOf(const Values& tensor, Border border) const {
    const auto& [y, x] = patches;
    const int taps = y.kernel * x.kernel;
    Values columns(images * shape.rows, shape.cols);
    for (int item = 0; item < images * channels; ++item) {
      const int n = item / channels;
      const int c = item % channels;
      const Values pixels = plane(tensor, n, c);
      for (int patch = 0; patch < shape.patchRows * shape.patchCols; ++patch) {
        for (int tap = 0; tap < taps; ++tap) {
          (planar ? columns.at(n * shape.rows + c * taps + tap, patch)
                  : columns.at(n * shape.rows + patch, tap * channels + c)) =
              sampleWithBorder(pixels, patch / shape.patchCols * y.stride + tap / x.kernel * y.dilation - y.padBefore,
                               patch % shape.patchCols * x.stride + tap % x.kernel * x.dilation - x.padBefore, 0,
                               border);
        }
      }
    }
    return columns;
  }
};

template <class Format, class In, class Out, Border Kind, class Policy = DefaultIm2colPolicy>
void checkIm2col() {
  Random random(sizeof(In) + sizeof(Out));
  for (int round = 0; round < 24; ++round) {
    CAPTURE(round);
    const Case<Format> test(random, round);
    const Values values = randomValues<In>(random, test.stackedRows(), test.stackedCols());
    const Image<In> src(values, random.layout(values.cols));
    const Image<Out> dst(test.images * test.shape.rows, test.shape.cols, random.layout(test.shape.cols));
    const auto tensor = withBorder<Kind>(castPtr<Out>(splitRows(src.view(), test.items())));
    Runner{round % 2 == 0}([&](auto exec) {
      gridIm2col<Policy>(tensor, splitRows(dst.view(), test.images), Format{test.channels}, test.patches, exec);
    });
    REQUIRE_VALUES(dst.read(), test.columnsOf(values, Kind));
  }
}

double dot(const Values& a, const Values& b) {
  return std::inner_product(a.data.begin(), a.data.end(), b.data.begin(), 0.0);
}

/// The values are such that all sums are exact.
template <class Format, class T, class Policy = DefaultCol2imPolicy>
void checkAdjoint() {
  Random random(sizeof(T) + 40);
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    const Case<Format> test(random, round);
    const Values x = randomValues<float>(random, test.stackedRows(), test.stackedCols());
    const Values y = randomValues<T>(random, test.images * test.shape.rows, test.shape.cols);
    const Image<float> image(x, random.layout(x.cols));
    const Image<T> columns(y, random.layout(y.cols));
    const Image<float> unfolded(y.rows, y.cols);
    const Format format{test.channels};
    Runner{round % 2 == 0}([&](auto exec) {
      const auto tensor = splitRows(image.view(), test.items());
      gridCopy(im2colPtr(tensor, format, test.patches), splitRows(unfolded.view(), test.images), exec);
      gridCol2im<Policy>(splitRows(columns.view(), test.images), tensor, format, test.patches, exec);
    });
    REQUIRE(dot(unfolded.read(), y) == dot(x, image.read()));
  }
}

}  // namespace

TEST_CASE("im2col matches the reference") {
  checkIm2col<Nchw, float, float, Border::constant>();
  checkIm2col<Nchw, uchar, __half, Border::reflect101, Im2colPolicy<96, 3, 4, 1>>();
  checkIm2col<Nchw, schar, schar, Border::wrap>();
  checkIm2col<Nhwc, __nv_bfloat16, __nv_bfloat16, Border::reflect>();
  checkIm2col<Nhwc, double, double, Border::constant, Im2colPolicy<32, 1, 16, 1>>();
}

TEST_CASE("col2im is the adjoint of the lazy im2col") {
  checkAdjoint<Nchw, float>();
  checkAdjoint<Nhwc, __half, Col2imPolicy<64, 2>>();
}

TEST_CASE("dilated patches, and the count of taps on each pixel") {
  const Image<float> image(Values{{1, 2, 3, 4, 5}});
  const Image<float> columns(3, 5);
  const Patches patches{{}, {.kernel = 3, .padBefore = 2, .dilation = 2}};
  gridIm2col(image.view(), columns.view(), Nchw{}, patches, executor());
  CHECK_VALUES(columns.read(), {{0, 0, 1, 2, 3}, {1, 2, 3, 4, 5}, {3, 4, 5, 0, 0}});
  gridCol2im(constantPtr(1.F, 3, 5), image.view(), Nchw{}, patches, executor());
  CHECK_VALUES(image.read(), {{2, 2, 3, 2, 2}});

  const Patches once{{}, {.kernel = 1, .stride = INT_MAX, .dilation = INT_MAX - 1}};
  gridCol2im(constantPtr(1.F, 1, 1), image.view(), Nchw{}, once, executor());
  CHECK_VALUES(image.read(), {{1, 0, 0, 0, 0}});
}

TEST_CASE("impossible patches are refused") {
  CHECK(im2colShape(Nchw{3}, {{7, 2, 3}}, 224, 225) == ColumnShape{147, 112 * 113, 112, 113});
  CHECK(im2colShape(Nhwc{3}, {{2, 1, 0, 1}}, 4, 5) == ColumnShape{20, 12, 4, 5});
  CHECK_REFUSED("along x, a kernel of 3 with dilation 1 spans 3, but the padded size is 2",
                im2colShape(Nchw{}, {{}, {3, 2}}, 1, 2));
  CHECK_REFUSED("spans 2147483647", im2colShape(Nchw{}, {{INT_MAX}}, 9, 9));
  CHECK_REFUSED("spans 4294967295", im2colShape(Nchw{}, {{.kernel = 3, .dilation = INT_MAX}}, 9, 9));
  CHECK_REFUSED("the padded size 4294967303 exceeds", im2colShape(Nchw{}, {{3, 1, INT_MAX}}, 9, 9));
  CHECK_REFUSED("stride 0", im2colShape(Nchw{}, {{3, 0}}, 9, 9));
  CHECK_REFUSED("50000 x 50000 patches exceed", im2colShape(Nchw{}, {}, 50000, 50000));
  CHECK_REFUSED("taps exceed", im2colShape(Nchw{INT_MAX}, {{3}}, 9, 9));

  const Image<float> image(4, 4);
  const Image<float> columns(4, 4);
  CHECK_REFUSED("gridIm2col: dst is 4x4, but the result is 9x4",
                gridIm2col(image.view(), columns.view(), Nchw{}, {{3}}, exec));
  for (const Patches& patches :
       {Patches{{INT_MAX}}, Patches{{.kernel = 3, .dilation = INT_MAX}}, Patches{{}, {3, 2}}}) {
    const auto narrow = image.view().roi({0, 0, 2, 4});
    CHECK_REFUSED("spans", gridIm2col(narrow, columns.view(), Nchw{}, patches, exec));
    CHECK_REFUSED("spans", gridCol2im(columns.view(), narrow, Nchw{}, patches, exec));
  }
  CHECK_REFUSED("1 planes, which do not split", gridIm2col(image.view(), columns.view(), Nchw{3}, {}, exec));
  CHECK_REFUSED("overlaps src", gridIm2col(image.view(), image.view(), Nchw{}, {{2, 2}}, exec));
  CHECK_REFUSED("overlaps src", gridCopy(im2colPtr(image.view(), Nchw{}, {{2, 2}})[0], image.view(), exec));
  CHECK_REFUSED("overlaps src", gridCol2im(image.view(), image.view(), Nchw{}, {{2, 2}}, exec));
  CHECK_REFUSED("the patches of dst are 1 of 9x4", gridCol2im(columns.view(), image.view(), Nchw{}, {{3}}, exec));
}

#if defined(__CUDACC__)
namespace {

struct Hash {
  GPUPRIM_HD uchar operator()(int item, int y, int x) const {
    return static_cast<uchar>(1 + (item + 3 * y + 7 * x) % 13);
  }
};

}  // namespace

TEST_CASE("a matrix of more than 2^32 elements is right to its end", "[large]") {
  constexpr int side = 8200;
  constexpr int channels = 8;
  const Patches patches{{3, 1, 1}};
  const ColumnShape shape = im2colShape(Nchw{channels}, patches, side, side);
  const auto memory = allocate(std::size_t{1} * shape.rows * shape.cols);
  const PtrStepSz columns(shape.rows, shape.cols, reinterpret_cast<uchar*>(memory.get()));
  REQUIRE(std::size_t{1} * shape.rows * shape.cols > std::size_t{1} << 32);
  gridIm2col(functionPtr(Hash{}, side, side, channels), columns, Nchw{channels}, patches, executor());

  // The last rows of the first and the last channel, gathered again: each pixel times the taps that lie on it.
  const auto folded = allocate(std::size_t{channels} * side * side);
  const auto planes = splitRows(PtrStepSz(channels * side, side, reinterpret_cast<uchar*>(folded.get())), channels);
  gridCol2im(columns, planes, Nchw{channels}, patches, executor());
  for (const int channel : {0, channels - 1}) {
    const Image<uchar> tail(2, side);
    gridCopy(planes[channel].roi({0, side - 2, side, 2}), tail.view(), executor());
    Values expected(2, side);
    for (int i = 0; i < 2 * side; ++i) {
      const int x = i % side;
      expected.at(0, i) = Hash{}(channel, side - 2 + i / side, x) * (3 - i / side) * (x == 0 || x == side - 1 ? 2 : 3);
    }
    CHECK_VALUES(tail.read(), expected);
  }
  uchar last = 0;
  copyBytes(&last, &columns(shape.rows - 5, shape.cols - 1), 1);
  CHECK(last == Hash{}(channels - 1, side - 1, side - 1));
}
#endif
