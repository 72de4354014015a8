#include <array>
#include <deque>
#include <gpuprim/functional/complex.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/histogram.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/grid/transpose.hpp>

#include "../../examples/preprocess/preprocess.hpp"
#include "support/image.hpp"
#include "support/reference.hpp"
#include "support/resampling.hpp"

using namespace gpuprim;
using namespace test;

namespace {

constexpr int count = 6;
constexpr int most = 150;

/// Images of their own sizes and alignments, and the list of their views in the executor's memory.
template <Pixel T>
class Pile {
 public:
  void add(const Values& values, Random& random) {
    const PtrStepSz<T> view = images_.emplace_back(values, random.layout(values.cols)).view();
    set(static_cast<int>(images_.size()) - 1, view);
  }

  void set(int index, const PtrStepSz<T>& view) { copyBytes(views<T>() + index, &view, sizeof(view)); }
  const Image<T>& operator[](int index) const { return images_[static_cast<std::size_t>(index)]; }

  template <std::convertible_to<T> U = T>
  RaggedPtr<U> batch() const {
    return raggedPtr(views<U>(), count, most, most);
  }

 private:
  template <std::convertible_to<T> U>
  PtrStepSz<U>* views() const {
    return reinterpret_cast<PtrStepSz<U>*>(list_.get());
  }

  std::deque<Image<T>> images_;
  std::shared_ptr<std::byte> list_ = allocate(count * sizeof(PtrStepSz<T>));
};

}  // namespace

TEST_CASE("each image of a ragged batch is treated as if it were alone") {
  Random random(GENERATE(60U, 61U));
  Pile<uchar> src;
  Pile<uchar> squared;
  Pile<uchar> transposed;
  Pile<float> filtered;
  for (int i = 0; i < count; ++i) {
    const Values values = random.values(random.side(70), random.side(most), 1, 0, 100);
    src.add(values, random);
    squared.add(values, random);
    transposed.add(Values(values.cols, values.rows), random);
    filtered.add(Values(values.rows, values.cols), random);
  }
  const Image<int> sums(1, count);
  const Image<int> histograms(count, 1);
  const std::array<float, 3> taps{1, 2, 3};
  EACH_RUNNER()([&](auto exec) {
    gridTransform<CopyPolicy<8, 1>>(squared.batch(), squared.batch(), SquaredMagnitude{}, exec);
    gridTranspose(src.batch(), transposed.batch(), exec);
    gridSeparableFilter(brdReflect101(src.batch()), filtered.batch(), taps, taps, exec);
    gridCalcSum(src.batch(), sums.view(), exec);
    gridHistogram<CopyPolicy<64, 2>>(src.batch(), splitRows(histograms.view(), count), {}, exec);
  });
  for (int i = 0; i < count; ++i) {
    Values values = src[i].read();
    CHECK_VALUES(transposed[i].read(), values.transposed());
    CHECK_VALUES(filtered[i].read(),
                 correlateSeparably(values, rowKernel({1, 2, 3}, 1), columnKernel({1, 2, 3}, 1), Border::reflect101));
    CHECK(histograms.read().at(i, 0) == values.rows * values.cols);
    double sum = 0;
    for (double& value : values.data) sum += std::exchange(value, std::fmin(value * value, 255));
    CHECK(sums.read().at(0, i) == sum);
    CHECK_VALUES(squared[i].read(), values);
  }
}

TEST_CASE("ragged items that do not match, or are empty, touch nothing outside their views") {
  Random random(62);
  Pile<uchar> src;
  Pile<uchar> dst;
  for (int i = 0; i < count; ++i) {
    src.add(Values(2, 40, 1, 1), random);
    dst.add(i == 0 ? Values(3, 20) : Values(2, 40), random);
  }
  for (int i = 1; i < count - 1; ++i) src.set(i, {i % 2 * 2, (i + 1) % 2 * 40, nullptr});
  const std::array<float, 3> taps{1, 1, 1};
  gridSeparableFilter(brdReflect101(src.batch()), dst.batch(), taps, taps, executor());
  gridTranspose(src.batch(), dst.batch(), executor());
  gridTransform<CopyPolicy<8, 1>>(src.batch(), dst.batch(), SquaredMagnitude{}, executor());
  CHECK_VALUES(dst[0].read().crop(0, 1, 3, 2), {{1, 1}, {1, 1}, {1, 9}});
  for (int i = 1; i < count; ++i) CHECK_VALUES(dst[i].read(), Values(2, 40, 1, i == 5 ? 1 : 0));
}

#if !defined(__CUDACC__)  // On the GPU these are failed assertions, which end the context.
TEST_CASE("a ragged item that is malformed or too large fails the call") {
  Random random(64);
  Pile<uchar> src;
  Pile<uchar> dst;
  for (int i = 0; i < count; ++i) {
    src.add(Values(2, 40, 1, 1), random);
    dst.add(Values(2, 40), random);
  }
  uchar* const data = src[0].view().data;
  for (const PtrStepSz<uchar>& bad :
       {PtrStepSz<uchar>{2, 40, nullptr}, {-1, 40, data}, {2, 40, data, 39}, {1, most + 1, data}}) {
    src.set(count - 1, bad);
    CHECK_REFUSED("raggedPtr", gridTranspose(src.batch(), dst.batch(), exec));
  }
  CHECK_VALUES(dst[0].read(), Values(2, 40));
  CHECK_REFUSED("overlaps", gridTranspose(dst.batch(), dst.batch(), exec));
}
#endif

TEST_CASE("a ragged item is resized as it is alone, whatever size the batch states") {
  Random random(65);
  Pile<uchar> src;
  src.add(Values(48, most + 200, 1, 99), random);
  src.add(Values{{0, 255}}, random);
  for (int i = 2; i < count; ++i) src.add(randomValues<uchar>(random, random.side(300), random.side(90)), random);
  constexpr int rows = 2;
  constexpr int cols = 41;
  const auto compare = [&](auto method, Method definition) {
    const Image<float> dst(count * rows, cols);
    gridResize(src.batch(), splitRows(dst.view(), count), method, executor());
    for (int i = 0; i < count; ++i) {
      CHECK_VALUES(dst.read().crop(i * rows, 0, rows, cols), resized(src[i].read(), rows, cols, definition), {0.01});
    }
  };
  compare(Nearest{}, Method::nearest);
  compare(Area{}, Method::area);
}

TEST_CASE("crops of any sizes become a normalised planar tensor") {
  constexpr int rows = 9;
  constexpr int cols = 14;
  Random random(63);
  Pile<uchar3> crops;
  for (int i = 0; i < count; ++i) crops.add(randomValues<uchar3>(random, random.side(30), random.side(30)), random);
  const Image<__half> tensor(1, count * 3 * rows * cols);
  EACH_RUNNER()(
      [&](auto exec) { preprocess::toTensor(crops.batch<const uchar3>(), tensor.view().data, rows, cols, exec); });

  Values expected(1, count * 3 * rows * cols);
  for (int i = 0; i < count; ++i) {
    const Values bgr = antialiased(crops[i].read(), rows, cols, Method::linear);
    for (int p = 0; p < rows * cols; ++p) {
      expected.at(0, (3 * i + 0) * rows * cols + p) = (bgr.at(0, p, 2) / 255 - 0.485) / 0.229;
      expected.at(0, (3 * i + 1) * rows * cols + p) = (bgr.at(0, p, 1) / 255 - 0.456) / 0.224;
      expected.at(0, (3 * i + 2) * rows * cols + p) = (bgr.at(0, p, 0) / 255 - 0.406) / 0.225;
    }
  }
  CHECK_VALUES(tensor.read(), expected, afterRoundingTo<__half>(2e-5));
}
