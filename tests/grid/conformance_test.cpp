// Every primitive under the contracts of docs/contracts.md. Their own tests check the values; here a call must give
// what it gives for one packed image, wherever its views lie and whatever else is running.
#include <algorithm>
#include <catch2/generators/catch_generators_range.hpp>
#include <deque>
#include <thread>

#include "support/image.hpp"
#include "support/primitives.hpp"

#if defined(__CUDACC__)
#include "support/graph.hpp"
#endif

using namespace gpuprim;
using namespace test;

namespace {

/// Repeats the enclosing test for each `primitive`.
#define FOR_EACH_PRIMITIVE()                                                                       \
  const Primitive& primitive = primitives()[GENERATE(range(std::size_t{0}, primitives().size()))]; \
  CAPTURE(primitive.name)

Values inputOf(Size size, std::uint64_t seed) { return Random(seed).values(size.rows, size.cols, 1, 0, 9); }

Planes planesOf(PtrStepSz<float> image) { return batchPtr(image, 1, 0); }

/// A source, and a destination that holds poison.
struct Pair {
  Image<float> src;
  Image<float> dst;
  int count;

  Pair(const Primitive& primitive, const Values& values, int images = 1, Layout from = {}, Layout to = {})
      : Pair(values, images, primitive.resultSize({values.rows / images, values.cols}), from, to) {}

  void run(const Primitive& primitive, const Exec& exec) const {
    primitive.call(splitRows(src.view(), count), splitRows(dst.view(), count), exec);
  }

 private:
  Pair(const Values& values, int images, Size result, Layout from, Layout to)
      : src(values, from), dst(images * result.rows, result.cols, to), count(images) {}
};

Values resultOf(const Primitive& primitive, const Values& values) {
  const Pair pair(primitive, values);
  pair.run(primitive, executor());
  Values result = pair.dst.read();
  REQUIRE(std::ranges::none_of(result.data, [](double value) { return std::isnan(value); }));
  return result;
}

void checkBatchOfTwo(const Primitive& primitive, Size size, Layout from, Layout to) {
  CAPTURE(size.rows, size.cols);
  const Values values = inputOf({2 * size.rows, size.cols}, 70);
  const Pair pair(primitive, values, 2, from, to);
  Runner{true}([&](auto exec) { pair.run(primitive, exec); });
  const Values both = pair.dst.read();
  for (int i = 0; i < 2; ++i) {
    CHECK_VALUES(both.crop(i * both.rows / 2, 0, both.rows / 2, both.cols),
                 resultOf(primitive, values.crop(i * size.rows, 0, size.rows, size.cols)));
  }
}

}  // namespace

TEST_CASE("conformance: batches, odd pitches and offsets, amid poison") {
  FOR_EACH_PRIMITIVE();
  checkBatchOfTwo(primitive, {1, 1}, {1, 1}, {3, 2});
  checkBatchOfTwo(primitive, {19, 70}, {1, 1}, {0, 2});
  checkBatchOfTwo(primitive, {35, 16}, {0, 4}, {3, 1});
}

TEST_CASE("conformance: very tall and very wide images", "[large]") {
  FOR_EACH_PRIMITIVE();
#if defined(__CUDACC__)
  constexpr int length = 300'001;
#else
  constexpr int length = 2'001;  // the host takes long over tiles that are nearly empty
#endif
  checkBatchOfTwo(primitive, {length, 1}, {0, 3}, {1, 0});
  checkBatchOfTwo(primitive, {1, length}, {1, 0}, {0, 3});
}

TEST_CASE("conformance: an empty batch is a no-op, and an empty image is one or is refused") {
  FOR_EACH_PRIMITIVE();
  const Pair pair(primitive, inputOf({4, 4}, 71));
  const Values poison = pair.dst.read();
  primitive.call(batchPtr(pair.src.view(), 0, 0), batchPtr(pair.dst.view(), 0, 0), executor());
  CHECK_VALUES(pair.dst.read(), poison);

  const Pair empty(primitive, Values(3, 0));
  const std::string outcome = refusal([&](auto exec) { empty.run(primitive, exec); });
  CAPTURE(outcome);
  const bool hasPatches = primitive.name == "col2im" || primitive.name == "im2col";
  CHECK((outcome == "accepted") == !hasPatches);
  // What has a result for no values has written it.
  const Values result = empty.dst.read();
  if (!hasPatches) CHECK_VALUES(result, Values(result.rows, result.cols));
}

TEST_CASE("conformance: a refused call writes nothing") {
  FOR_EACH_PRIMITIVE();
  const Values values = inputOf({40, 40}, 72);
  const Image<float> image(values);
  const Size result = primitive.resultSize({4, 4});
  const auto part = [&](int x, int y, Size size) { return planesOf(image.view().roi({x, y, size.cols, size.rows})); };
  CHECK_REFUSED("overlaps", primitive.call(part(0, 0, {4, 4}), part(1, 1, result), exec));

  Planes shortStep = part(0, 0, {4, 4});
  shortStep.first.step = 8;
  CHECK_REFUSED("steps are in bytes", primitive.call(shortStep, part(8, 8, result), exec));
  Planes null = part(8, 8, result);
  null.first.data = nullptr;
  CHECK_REFUSED("null", primitive.call(part(0, 0, {4, 4}), null, exec));
  CHECK_VALUES(image.read(), values);
}

TEST_CASE("conformance: images that lie more than 2^32 bytes apart", "[large]") {
  constexpr std::size_t far = (std::size_t{1} << 32) + 64;
  constexpr std::size_t room = 4096;
  const auto memory = allocate(far + 2 * room);
  const auto at = [&](std::size_t offset) { return reinterpret_cast<float*>(memory.get() + offset); };
  const std::vector<float> pixels{3, 1, 4, 1, 5, 9, 2, 6};
  copyBytes(at(0), pixels.data(), 4 * sizeof(float));
  copyBytes(at(far), pixels.data() + 4, 4 * sizeof(float));
  for (const Primitive& primitive : primitives()) {
    CAPTURE(primitive.name);
    // First as the rows of one source, then as the images of a source and of a destination.
    const Size tall = primitive.resultSize({2, 4});
    const Image<float> near(tall.rows, tall.cols);
    primitive.call(planesOf({2, 4, at(0), far}), planesOf(near.view()), executor());
    CHECK_VALUES(near.read(), resultOf(primitive, {{3, 1, 4, 1}, {5, 9, 2, 6}}));

    const Values expected = resultOf(primitive, {{5, 9}, {2, 6}});
    primitive.call(batchPtr(PtrStepSz(2, 2, at(0)), 2, far),
                   batchPtr(PtrStepSz(expected.rows, expected.cols, at(room)), 2, far), executor());
    std::vector<float> second(expected.data.size());
    copyBytes(second.data(), at(far + room), second.size() * sizeof(float));
    CHECK(std::ranges::equal(second, expected.data));
  }
}

TEST_CASE("conformance: eight threads at once, with the same bits each time", "[stress]") {
  FOR_EACH_PRIMITIVE();
  constexpr int threads = 8;
  std::deque<Pair> pairs;
  std::vector<Values> expected;
  for (int i = 0; i < threads; ++i) {
    // Sevenths, whose sums depend on their order.
    Values values = Random(static_cast<std::uint64_t>(i)).values(20, 50, 1, 0, 60, 7);
    expected.push_back(resultOf(primitive, values));
    pairs.emplace_back(primitive, values);
  }
  {
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (const Pair& pair : pairs) {
      workers.emplace_back([&] {
#if defined(__CUDACC__)
        const Stream stream;
        for (int round = 0; round < 100; ++round) pair.run(primitive, {stream});
        stream.finish();
#else
        pair.run(primitive, host);
#endif
      });
    }
  }
  for (std::size_t i = 0; i < threads; ++i) CHECK_VALUES(pairs[i].dst.read(), expected[i]);
}

#if defined(__CUDACC__)
TEST_CASE("conformance: a replayed graph reads the new input") {
  FOR_EACH_PRIMITIVE();
  const Pair pair(primitive, Values(130, 150));
  const Graph graph(executor().stream, [&] { pair.run(primitive, executor()); });
  for (const std::uint64_t seed : {73U, 74U}) {
    const Values values = inputOf({130, 150}, seed);
    pair.src.write(values);
    graph.replay();
    CHECK_VALUES(pair.dst.read(), resultOf(primitive, values));
  }
}

TEST_CASE("conformance: 100,000 calls leave no scratch allocated", "[stress]") {
  cudaMemPool_t pool = nullptr;
  checkCuda(cudaDeviceGetDefaultMemPool(&pool, 0), "the pool");
  const auto bytesInUse = [&] {
    finish();
    std::uint64_t bytes = 0;
    checkCuda(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes), "the pool");
    return bytes;
  };
  const std::uint64_t before = bytesInUse();
  for (const Primitive& primitive : primitives()) {
    const Pair pair(primitive, Values(300, 200));
    for (std::size_t call = 0; call < 100'000 / primitives().size(); ++call) pair.run(primitive, executor());
    finish();
  }
  CHECK(bytesInUse() == before);
}
#endif
