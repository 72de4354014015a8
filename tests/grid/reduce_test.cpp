#include <algorithm>
#include <cmath>
#include <gpuprim/functional/arithmetic.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/reduce.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <tuple>

#include "support/image.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// Small tiles, so that small images take every path: several teams, several tiles, and two passes.
using Tiny = ReducePolicy<64, 2>;
using TinyAcross = ReduceAcrossPolicy<8, 3, 2>;

struct BitwiseOr {
  GPUPRIM_HD int operator()(int a, int b) const { return a | b; }
};

/// The one result of `call(dst, executor)`.
template <class Result, class Call>
Result resultOf(const Call& call) {
  const auto memory = allocate(sizeof(Result));
  Result result{};
  copyBytes(memory.get(), &result, sizeof(Result));  // a store leaves out a struct's padding, which is copied below
  call(PtrStepSz(1, 1, reinterpret_cast<Result*>(memory.get())), executor());
  copyBytes(&result, memory.get(), sizeof(Result));
  return result;
}

template <class T, class Result, class R>
Result reduced(const Values& values, const R& reducer) {
  const Image<T> src(values);
  return resultOf<Result>([&](auto dst, auto exec) { gridReduce(src.view(), dst, reducer, exec); });
}

using Fold = std::function<double(double, double)>;
const Fold add = std::plus{};
const Fold smaller = [](double a, double b) { return std::fmin(a, b); };

/// Folds each block of `height` x `width` values into one.
Values folded(const Values& values, int height, int width, double start, const Fold& fold) {
  Values result(values.rows / height, values.cols / width, values.channels, start);
  for (int y = 0; y < values.rows; ++y) {
    for (int i = 0; i < values.cols * values.channels; ++i) {
      double& into = result.at(y / height, i / values.channels / width, i % values.channels);
      into = fold(into, values.at(y, 0, i));
    }
  }
  return result;
}

/// Every shape of reduction on random batches. The values are such that all sums are exact.
template <class T, class Policy, class AcrossPolicy, class R>
void checkShapes(const R& reducer, double start, const Fold& fold) {
  using Result = MakeVec<double, channel_count<T>>;
  Random random(sizeof(T));
  for (int round = 0; round < 16; ++round) {
    const int count = round % 3 == 0 ? 1 : random.between(2, 6);
    const int rows = random.side(round % 4 == 0 ? 700 : 40);
    const int cols = random.side(round % 4 == 1 ? 9000 / rows : 70);
    CAPTURE(round, count, rows, cols);
    const Values values = randomValues<T>(random, count * rows, cols);
    const Image<T> image(values, random.layout(cols));
    const Image<Result> each(count, 1, random.layout(1));
    const Image<Result> columns(count * rows, 1);
    const Image<Result> lines(count, cols, random.layout(cols));
    const Image<Result> plane(rows, cols, random.layout(cols));
    Runner{round % 2 == 0}([&](auto exec) {
      const auto src = splitRows(image.view(), count);
      gridReduce<Policy>(src, each.view(), reducer, exec);
      gridReduceToColumn<Policy>(src, splitRows(columns.view(), count), reducer, exec);
      gridReduceToRow<AcrossPolicy>(src, splitRows(lines.view(), count), reducer, exec);
      gridReducePlanes<AcrossPolicy>(src, plane.view(), reducer, exec);
    });
    REQUIRE_VALUES(each.read(), folded(values, rows, cols, start, fold));
    REQUIRE_VALUES(columns.read(), folded(values, 1, cols, start, fold));
    REQUIRE_VALUES(lines.read(), folded(values, rows, 1, start, fold));
    Values flat = values;
    flat.rows = count;
    flat.cols = rows * cols;
    REQUIRE((plane.read().data == folded(flat, count, 1, start, fold).data));
  }
}

}  // namespace

TEST_CASE("images, rows, columns and planes reduce as the reference does") {
  checkShapes<uchar, DefaultReducePolicy, DefaultReducePolicy>(Sum{}, 0, add);
  checkShapes<float, Tiny, TinyAcross>(Sum{}, 0, add);
  checkShapes<short3, Tiny, TinyAcross>(Min{}, HUGE_VAL, smaller);
}

TEST_CASE("thousands of short rows are reduced by a thread each") {
  for (const int cols : {1, 23, 256}) {
    Random random(20);
    const Values values = randomValues<uchar>(random, 1100, cols);
    for (const Layout layout : {Layout{0, (16 - cols % 16) % 16}, Layout{1, 2}}) {
      const Image<uchar> src(values, layout);
      const Image<double> sums(1100, 1);
      gridReduceToColumn(splitRows(src.view(), 2), splitRows(sums.view(), 2), Sum{}, executor());
      CHECK_VALUES(sums.read(), folded(values, 1, cols, 0, add));
    }
  }
}

TEST_CASE("each image of a batch of planes takes its own run, however long") {
  const auto run = EACH_RUNNER();
  for (const int planes : {3, 700}) {
    Random random(19);
    const Values values = randomValues<int>(random, 2 * planes, 5);
    const Image<int> src(values);
    const Image<double> dst(2, 5);
    run([&](auto exec) { gridReducePlanes(splitRows(src.view(), 2 * planes), splitRows(dst.view(), 2), Sum{}, exec); });
    CHECK_VALUES(dst.read(), folded(values, planes, 1, 0, add));
  }
}

TEST_CASE("masked statistics and locations match the reference") {
  Random random(20);
  for (int round = 0; round < 10; ++round) {
    const Values values = random.values(random.side(90), random.side(200), 1, -20, 20);
    Values flags = random.values(values.rows, values.cols, 1, 0, 2);
    flags.data.back() = 1;
    const Image<schar> image(values, random.layout(values.cols));
    const Image<uchar> mask(flags, random.layout(values.cols));
    const auto src = maskPtr(image.view(), mask.view());

    std::vector<double> kept;
    std::vector<int> positions;
    for (int i = 0; i < values.rows * values.cols; ++i) {
      if (flags.at(0, i) == 0) continue;
      kept.push_back(values.at(0, i));
      positions.push_back(i);
    }
    double sum = 0;
    double squares = 0;
    for (const double value : kept) sum += value;
    for (const double value : kept) squares += value * value;
    const auto count = static_cast<double>(kept.size());
    const auto positionOf = [&](auto found) { return positions[static_cast<std::size_t>(found - kept.begin())]; };

    const auto moments =
        resultOf<MeanAndDeviation<>>([&](auto dst, auto exec) { gridMeanStdDev<Tiny>(src, dst, exec); });
    CHECK_VALUES({{moments.mean, moments.deviation, static_cast<double>(moments.count)}},
                 {{sum / count, std::sqrt(squares / count - sum * sum / count / count), count}}, {1e-11});
    const auto extremes = resultOf<Extremes<schar>>([&](auto dst, auto exec) { gridMinMaxLoc<Tiny>(src, dst, exec); });
    CHECK(extremes.min.y * values.cols + extremes.min.x == positionOf(std::min_element(kept.begin(), kept.end())));
    CHECK(extremes.max.y * values.cols + extremes.max.x == positionOf(std::max_element(kept.begin(), kept.end())));
    CHECK(extremes.max.value == *std::max_element(kept.begin(), kept.end()));
  }
}

TEST_CASE("packed bytes give the statistics of the reference") {
  Random random(41);
  const Values values = random.values(5, 211, 3, 1, GENERATE(2, 255));
  const Image<uchar3> image(values, {0, 13});
  const auto moments =
      resultOf<MeanAndDeviation<3>>([&](auto dst, auto exec) { gridMeanStdDev(image.view(), dst, exec); });
  const auto most = resultOf<float3>([&](auto dst, auto exec) { gridFindMaxVal(image.view(), dst, exec); });
  Values expected(3, 3);
  for (int i = 0; i < 5 * 211 * 3; ++i) {
    expected.at(0, i % 3) += values.at(0, 0, i) / (5 * 211);
    expected.at(1, i % 3) += values.at(0, 0, i) * values.at(0, 0, i) / (5 * 211);
    expected.at(2, i % 3) = std::max(expected.at(2, i % 3), values.at(0, 0, i));
  }
  for (int c = 0; c < 3; ++c) expected.at(1, c) = std::sqrt(expected.at(1, c) - expected.at(0, c) * expected.at(0, c));
  const auto& [mean, deviation, count] = moments;
  CHECK(count == 5 * 211);
  CHECK_VALUES({{mean.x, mean.y, mean.z}, {deviation.x, deviation.y, deviation.z}, {most.x, most.y, most.z}}, expected,
               {1e-9});

  for (int place = 0; place < 16; ++place) {
    Values flat(2, 64, 1, 0);
    for (const int x : {32 + place, 47, 60}) flat.at(1, x) = 128 + place % 2;
    const Image<uchar> grey(flat);
    const auto extremes =
        resultOf<Extremes<uchar>>([&](auto dst, auto exec) { gridMinMaxLoc(grey.view(), dst, exec); });
    CHECK(std::tuple(extremes.max.value, extremes.max.y, extremes.max.x, extremes.min.x) ==
          std::tuple(128 + place % 2, 1, 32 + place, 0));
    const int set = place == 15 ? 2 : 3;
    CHECK(reduced<uchar, long long>(flat, CountNonZero{}) == set);
    CHECK(reduced<uchar, long long>(flat, SquaredNorm{}) == set * extremes.max.value * extremes.max.value);
  }
}

TEST_CASE("the short forms, and a user's operator, give their results") {
  const Image<uchar> image(Values{{0, 3, 4, 16}});
  const Image<float> results(5, 1);
  const auto result = [&](int index) { return results.view().roi({0, index, 1, 1}); };
  gridCalcSum(image.view(), result(0), executor());
  gridSquaredNorm(image.view(), result(1), executor());
  gridCountNonZero(image.view(), result(2), executor());
  gridFindMaxVal(image.view(), result(3), executor());
  gridReduce(image.view(), onStore(result(4), SaturateCast<uchar>{}), Reduction{0, BitwiseOr{}}, executor());
  CHECK_VALUES(results.read().transposed(), {{23, 281, 3, 16, 23}});
}

TEST_CASE("narrow types accumulate wide, and a large mean does not hide a small deviation") {
  CHECK(reduced<__half, float>(Values(1, 2049, 1, 1), Sum{}) == 2049);
  CHECK(reduced<__nv_bfloat16, float>(Values(1, 257, 1, 1), Sum{}) == 257);
  CHECK(reduced<ushort, double>(Values(3, 40, 1, 65535), SquaredNorm{}) == 120.0 * 65535 * 65535);
  Values offset(2, 500, 1, 1e12);
  std::fill_n(offset.data.begin(), 500, 1e12 + 1);
  CHECK(reduced<double, MeanAndDeviation<>>(offset, MeanStdDev{}).deviation == 0.5);
}

TEST_CASE("minima and maxima handle infinities, skip NaN, take the first tie, and say when there is none") {
  const auto extremes = [](const Values& values) { return reduced<float, Extremes<float>>(values, MinMaxLoc{}); };
  const auto minimum = [&](const Values& values) {
    const Extremum<float> found = extremes(values).min;
    const Image<float> src(values);
    const auto plain = resultOf<float>([&](auto dst, auto exec) { gridFindMinVal(src.view(), dst, exec); });
    return Values{{plain, found.value, static_cast<double>(found.x)}};
  };
  const double inf = HUGE_VAL;
  CHECK_VALUES(minimum(Values(1, 1, 1, inf)), {{inf, inf, 0}});
  CHECK_VALUES(minimum({{1, NAN, 5, 0.1F}}), {{0.1F, 0.1F, 3}});
  CHECK_VALUES(minimum({{5, 5}}), {{5, 5, 0}});
  CHECK_VALUES(minimum(Values(1, 1, 1, NAN)), {{NAN, NAN, -1}});
  CHECK_VALUES(minimum(Values(0, 7)), {{NAN, NAN, -1}});
  CHECK(!extremes(Values(1, 1, 1, NAN)).found());
  CHECK(extremes(Values(1, 1, 1, -inf)).max.value == -inf);
  CHECK(extremes(Values(1, 1, 1, -inf)).max.x == 0);
  CHECK(extremes({{-2, -1}}).max.value == -1);

  // The two zeros tie, also when different threads hold them.
  Values zeros(3, 64, 1, NAN);
  zeros.at(1, 50) = 0.0;
  zeros.at(2, 3) = -0.0;
  for (const Extremum<float> first : {extremes(zeros).min, extremes(zeros).max}) {
    CHECK((first.y == 1 && first.x == 50 && !std::signbit(first.value)));
  }

  const auto maximum = [](const Values& values) {
    const Image<float> src(values);
    const Image<float> dst(1, 1);
    gridFindMaxVal(src.view(), dst.view(), executor());
    return dst.read().at(0, 0);
  };
  CHECK(maximum(Values(1, 1, 1, -inf)) == -inf);
  CHECK(maximum({{-2, -1}}) == -1);
  CHECK(maximum({{NAN, -2, NAN}}) == -2);
}

TEST_CASE("reductions refuse what does not fit, and write nothing") {
  const Image<float> src(Values(6, 4, 1, 1));
  const Image<float> dst(Values(2, 4, 1, 9));
  const auto planes = splitRows(src.view(), 3);
  CHECK_REFUSED("gridCalcSum: dst is 2x4, but the result is 1x3", gridCalcSum(planes, dst.view(), exec));
  CHECK_REFUSED("overlaps src", gridCalcSum(planes, src.view().roi({0, 0, 3, 1}), exec));
  CHECK_REFUSED("do not split evenly",
                gridReducePlanes(batchPtr(src.view().roi({0, 0, 4, 1}), 3, 16), splitRows(dst.view(), 2), Sum{}, exec));
  CHECK_VALUES(dst.read(), Values(2, 4, 1, 9));
}

TEST_CASE("a float sum has the same bits every time, and is accurate", "[stress]") {
  Random random(21);
  Values values(300, 700);
  double exact = 0;
  for (double& value : values.data) exact += value = static_cast<float>(random.real(0, 1));
  const Image<float> src(values);
  const Image<float> noise(600, 1024);
  const Image<float> sums(100, 1);
  for (int i = 0; i < 100; ++i) {
#if defined(__CUDACC__)
    gridFill(noise.view(), 1.F, cudaStreamPerThread);
#endif
    gridCalcSum(src.view(), sums.view().roi({0, i, 1, 1}), executor());
  }
  const Values results = sums.read();
  CHECK_VALUES(results, Values(100, 1, 1, results.data[0]));
  CHECK(std::abs(results.data[0] - exact) < 1e-6 * exact);
}

TEST_CASE("a long float sum is as accurate as a short one", "[large]") {
  constexpr double value = 200.F / 255;
  const auto check = [&](const auto& reducer) {
    // So many images that each goes to one team of threads.
    constexpr int count = 600;
#if defined(__CUDACC__)
    using Policy = DefaultReducePolicy;
    const Image<float> frame(Values(2160, 3840, 1, value));
#else
    using Policy = Tiny;
    const Image<float> frame(Values(24, 1024, 1, value));
#endif
    const Image<float> sums(1, count);
    gridReduce<Policy>(batchPtr(frame.view(), count, 0), sums.view(), reducer, executor());
    CHECK_VALUES(sums.read(), Values(1, count, 1, value * frame.view().rows * frame.view().cols), {0, 1e-6});

    constexpr int rows = 2'000'000;
    const Image<float> sum(1, 1);
    gridReduceToRow<TinyAcross>(constantPtr(float{value}, rows, 1), sum.view(), reducer, executor());
    CHECK_VALUES(sum.read(), {{value * rows}}, {0, 1e-6});
  };
  check(Sum{});
  check(Reduction{0.F, Plus{}});
}

#if defined(__CUDACC__)
TEST_CASE("sums and counts pass 2^32", "[large]") {
  const auto ones = constantPtr(uchar{255}, 70'000, 70'000);
  CHECK(resultOf<long long>([&](auto dst, auto exec) { gridCalcSum(ones, dst, exec); }) == 255LL * 70'000 * 70'000);
}
#endif
