// A batch of small images takes other bodies than one image does. Each item must get the values that it gets alone.
#include <algorithm>
#include <array>
#include <gpuprim/grid/box_filter.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/median.hpp>
#include <gpuprim/grid/morphology.hpp>
#include <gpuprim/grid/resize.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/grid/warp.hpp>
#include <gpuprim/ptr2d/ragged.hpp>

#include "support/image.hpp"

using namespace gpuprim;
using namespace test;

namespace {

struct Sides {
  int rows;
  int cols;
};

/// On both sides of each size at which a call changes its body.
constexpr Sides sizes[] = {{1, 1}, {8, 8}, {7, 13}, {28, 28}, {32, 32}, {33, 64}, {15, 150}};

/// `call(src, dst, executor)` from images of each size to those of `resultOf(size)`.
template <Pixel T, class ResultOf, class Call>
void compareWithEachAlone(const ResultOf& resultOf, const Call& call) {
  constexpr int count = 5;
  Random random(61);
  for (const Sides size : sizes) {
    CAPTURE(size.rows, size.cols);
    const Sides result = resultOf(size);
    const bool packed = size.cols % 4 == 0;
    const Image<T> src(randomValues<T>(random, count * size.rows, size.cols),
                       packed ? Layout{} : random.layout(size.cols));
    const Image<T> together(count * result.rows, result.cols, packed ? Layout{} : random.layout(result.cols));
    const Image<T> alone(count * result.rows, result.cols);
    const auto items = splitRows(src.view(), count);
    Runner{size.rows % 2 == 0}([&](const Exec& exec) {
      call(items, splitRows(together.view(), count), exec);
      for (int i = 0; i < count; ++i) call(items[i], splitRows(alone.view(), count)[i], exec);
    });
    REQUIRE_VALUES(together.read(), alone.read());
  }
}

Sides same(Sides size) { return size; }
Sides turned(Sides size) { return {size.cols, size.rows}; }
Sides doubled(Sides size) { return {2 * size.rows, 2 * size.cols}; }
Sides shrunk(Sides size) { return {size.rows * 2 / 5 + 1, size.cols * 2 / 5 + 1}; }
Sides few(Sides /*size*/) { return {1, 2}; }

template <class Method>
constexpr auto resize = [](auto src, auto dst, const Exec& exec) { gridResize(src, dst, Method{}, exec); };

}  // namespace

TEST_CASE("Small images are copied and transposed as they are alone") {
  const auto flip = [](auto src, auto dst, const Exec& exec) { gridCopy(flipPtr<Flip::both>(src), dst, exec); };
  compareWithEachAlone<uchar>(same, flip);
  compareWithEachAlone<uchar3>(same, flip);
  compareWithEachAlone<uchar3>(turned, [](auto src, auto dst, const Exec& exec) { gridTranspose(src, dst, exec); });
}

TEST_CASE("Small images are resampled as they are alone") {
  compareWithEachAlone<float>(doubled, resize<Linear>);
  compareWithEachAlone<float>(shrunk, resize<Linear>);
  compareWithEachAlone<float>(shrunk, resize<Antialiased<Linear>>);
  compareWithEachAlone<float>(doubled, resize<Antialiased<Linear>>);
  compareWithEachAlone<float>(shrunk, resize<Area>);
  compareWithEachAlone<float>(few, resize<Area>);
  compareWithEachAlone<float>(same, [](auto src, auto dst, const Exec& exec) {
    gridWarpAffine(interLinear(brdReplicate(src)), dst, rotationAbout(4, 3, 20), exec);
  });
}

TEST_CASE("Small images are filtered as they are alone") {
  compareWithEachAlone<uchar>(same, [](auto src, auto dst, const Exec& exec) {
    const std::array taps{0.2F, 0.5F, 0.3F};
    gridSeparableFilter(brdReflect101(src), dst, taps, taps, exec);
  });
  compareWithEachAlone<uchar3>(
      same, [](auto src, auto dst, const Exec& exec) { gridBoxFilter(brdReflect101(src), dst, 5, 7, exec); });
  for (const StructuringElement& element : {rectElement(4, 9), crossElement(3, 3), ellipseElement(17, 17)}) {
    compareWithEachAlone<uchar>(
        same, [&](auto src, auto dst, const Exec& exec) { gridErode(brdReplicate(src), dst, element, exec); });
  }
  for (const int size : {3, 5}) {
    compareWithEachAlone<ushort>(
        same, [=](auto src, auto dst, const Exec& exec) { gridMedian(brdReplicate(src), dst, size, exec); });
  }
}

TEST_CASE("A median extends a small ragged item by its border") {
  constexpr int rows = 20;
  constexpr int cols = 63;
  const Values values = Random(62).values(7, 7, 1, 0, 65535);
  Values extended(rows, cols);
  for (int i = 0; i < rows * cols; ++i) {
    extended.at(i / cols, i % cols, 0) = values.at(std::min(i / cols, 6), std::min(i % cols, 6), 0);
  }
  const Image<ushort> small(values);
  const Image<ushort> large(extended);
  const PtrStepSz<ushort> view = small.view();
  const auto list = allocate(sizeof(view));
  copyBytes(list.get(), &view, sizeof(view));
  const auto ragged = raggedPtr(reinterpret_cast<const PtrStepSz<ushort>*>(list.get()), 1, rows, cols);
  for (const int size : {3, 5}) {
    const Image<ushort> dst(rows, cols);
    const Image<ushort> expected(rows, cols);
    gridMedian(brdReplicate(ragged), splitRows(dst.view(), 1), size, executor());
    gridMedian(brdReplicate(large.view()), expected.view(), size, executor());
    CHECK_VALUES(dst.read(), expected.read());
  }
}
