// Every primitive under the contracts of docs/contracts.md. Their own tests check the values; here a call must give
// what it gives for one packed image, wherever its views lie and whatever else is running.
#include <algorithm>
#include <catch2/generators/catch_generators_range.hpp>
#include <deque>
#include <thread>

#include "support/image.hpp"
#include "support/primitives.hpp"
#include "support/reference.hpp"

#if defined(__CUDACC__)
#include "support/graph.hpp"
#elif defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#endif

using namespace gpuprim;
using namespace test;

namespace {

/// Repeats the enclosing test for each `primitive`.
#define FOR_EACH_PRIMITIVE()                                                                       \
  const Primitive& primitive = primitives()[GENERATE(range(std::size_t{0}, primitives().size()))]; \
  CAPTURE(primitive.name)

#if defined(__CUDACC__)
constexpr bool on_gpu = true;
#else
constexpr bool on_gpu = false;
#endif

/// Large enough for the paths that take scratch memory and a second launch.
constexpr Size two_pass_size{300, 130};

Values inputOf(Size size, std::uint64_t seed) { return Random(seed).values(size.rows, size.cols, 1, 0, 9); }

/// Sevenths, whose sums depend on their order.
Values inexactInputOf(Size size, std::uint64_t seed) { return Random(seed).values(size.rows, size.cols, 1, 0, 60, 7); }

bool holdsPoison(const Values& values) {
  return std::ranges::any_of(values.data, [](double value) { return std::isnan(value); });
}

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
  REQUIRE(!holdsPoison(result));
  return result;
}

/// What is wrong with a batch of two images in the runner's second mode, or "none".
std::string faultInBatch(const Primitive& primitive, Size size, Layout from, Layout to) {
  const Values values = inputOf({2 * size.rows, size.cols}, 70);
  const Pair pair(primitive, values, 2, from, to);
  Runner{true}([&](auto exec) { pair.run(primitive, exec); });
  const Values both = pair.dst.read();
  if (holdsPoison(both)) return "poison in the result";
  for (int i = 0; i < 2; ++i) {
    const std::string fault = difference(both.crop(i * both.rows / 2, 0, both.rows / 2, both.cols),
                                         resultOf(primitive, values.crop(i * size.rows, 0, size.rows, size.cols)));
    if (fault != "none") return "image " + std::to_string(i) + " has " + fault;
  }
  return "none";
}

void checkOddLayouts(const Primitive& primitive, const std::string& expectedFault) {
  CHECK(faultInBatch(primitive, {1, 1}, {1, 1}, {3, 2}) == expectedFault);
  CHECK(faultInBatch(primitive, {19, 70}, {1, 1}, {0, 2}) == expectedFault);
  CHECK(faultInBatch(primitive, {35, 16}, {0, 4}, {3, 1}) == expectedFault);
}

}  // namespace

TEST_CASE("conformance: batches, odd pitches and offsets, amid poison") {
  FOR_EACH_PRIMITIVE();
  checkOddLayouts(primitive, "none");
}

#if !defined(__CUDACC__)
TEST_CASE("conformance: planted faults are caught without a GPU") {
  const Values values = inputOf({19, 70}, 75);
  const Values right = correlate(values, {Values(3, 3, 1, 1), 1, 1}, Border::wrap);
  const Primitive sound = boxSums(Fault::none);

  SECTION("no fault") {
    CHECK_VALUES(resultOf(sound, values), right);
    checkOddLayouts(sound, "none");
  }
  SECTION("a missing barrier, which only the reverse order of the threads shows") {
    CHECK_VALUES(resultOf(boxSums(Fault::missingBarrier), values), right);
    checkOddLayouts(boxSums(Fault::missingBarrier), "poison in the result");
  }
  SECTION("a halo that is one row short, which reads shared memory that no thread wrote") {
    checkOddLayouts(boxSums(Fault::shortHalo), "poison in the result");
  }
  SECTION("a halo that reaches one column past the view") {
    const auto overreach = [&](const Planes& src, const Planes& dst, const Exec& exec) {
      PtrStepSz<float> wider = src.first;
      ++wider.cols;
#if defined(__SANITIZE_ADDRESS__)
      // ASan would end the run at the read, so let it through to the NaN that lies there.
      CHECK(__asan_address_is_poisoned(&src[src.count - 1](src.rows - 1, 0) + src.cols) != 0);
      ASAN_UNPOISON_MEMORY_REGION(wider.data, static_cast<std::size_t>(src.count) * src.stride);
#endif
      sound.call(batchPtr(wider, src.count, src.stride), dst, exec);
    };
    checkOddLayouts({"overreach", sound.resultSize, overreach}, "poison in the result");
  }
}
#endif

TEST_CASE("conformance: very tall and very wide images", "[large]") {
  FOR_EACH_PRIMITIVE();
  constexpr int length = on_gpu ? 300'001 : 2'001;  // the host takes long over tiles that are nearly empty
  CHECK(faultInBatch(primitive, {length, 1}, {0, 3}, {1, 0}) == "none");
  CHECK(faultInBatch(primitive, {1, length}, {1, 0}, {0, 3}) == "none");
}

TEST_CASE("conformance: a very long batch is right to its last image", "[large]") {
  FOR_EACH_PRIMITIVE();
  constexpr int count = on_gpu ? 65'536 : 20;
  constexpr int period = 7;
  const Values kinds = inputOf({period, 3}, 76);
  std::vector<Values> results;
  results.reserve(period);
  for (int i = 0; i < period; ++i) results.push_back(resultOf(primitive, kinds.crop(i, 0, 1, 3)));

  Values values(count, 3);
  for (std::size_t i = 0; i < values.data.size(); ++i) values.data[i] = kinds.data[i % kinds.data.size()];
  Values expected(count * results[0].rows, results[0].cols);
  const std::size_t each = results[0].data.size();
  for (std::size_t i = 0; i < expected.data.size(); ++i) expected.data[i] = results[i / each % period].data[i % each];
  const Pair pair(primitive, values, count);
  pair.run(primitive, executor());
  CHECK_VALUES(pair.dst.read(), expected);
}

TEST_CASE("conformance: an empty batch is a no-op, and an empty image is one or is refused") {
  FOR_EACH_PRIMITIVE();
  const Pair pair(primitive, inputOf({4, 4}, 71));
  const Values poison = pair.dst.read();
  primitive.call(batchPtr(pair.src.view(), 0, 0), batchPtr(pair.dst.view(), 0, 0), executor());
  CHECK_VALUES(pair.dst.read(), poison);

  for (const Values& nothing : {Values(3, 0), Values(0, 3)}) {
    const Pair empty(primitive, nothing);
    const Values before(empty.dst.view().rows, empty.dst.view().cols, 1, 5);
    empty.dst.write(before);
    const std::string outcome = refusal([&](auto exec) { empty.run(primitive, exec); });
    CAPTURE(nothing.rows, outcome);
    CHECK((outcome == "accepted") == primitive.ofNothing.has_value());
    // What has a result for no values has written it.
    CHECK_VALUES(empty.dst.read(), Values(before.rows, before.cols, 1, primitive.ofNothing.value_or(5)));
  }
}

TEST_CASE("conformance: a refused call writes nothing") {
  FOR_EACH_PRIMITIVE();
  const Values values = inputOf({40, 40}, 72);
  const Image<float> image(values);
  const Size result = primitive.resultSize({4, 4});
  const auto part = [&](int x, int y, Size size) { return planesOf(image.view().roi({x, y, size.cols, size.rows})); };
  const Planes src = part(0, 0, {4, 4});
  const Planes dst = part(8, 8, result);
  if (primitive.readsSource) {
    CHECK_REFUSED("overlaps", primitive.call(src, part(0, 1, result), exec));
    CHECK_REFUSED("overlaps", primitive.call(src, part(3, 3, result), exec));
    Planes shortStep = src;
    shortStep.first.step = 8;
    CHECK_REFUSED("steps are in bytes", primitive.call(shortStep, dst, exec));
    CHECK(refusal([&](auto exec) { primitive.call(src, batchPtr(dst.first, 2, 10 * dst.first.step), exec); }) !=
          "accepted");
  }
  Planes null = dst;
  null.first.data = nullptr;
  CHECK_REFUSED("null", primitive.call(src, null, exec));
  Planes misaligned = dst;
  misaligned.first.data = reinterpret_cast<float*>(reinterpret_cast<std::byte*>(dst.first.data) + 2);
  CHECK_REFUSED("not aligned", primitive.call(src, misaligned, exec));
  CHECK_VALUES(image.read(), values);

  // The rest of the source's parent is no overlap.
  primitive.call(src, part(4, 0, result), executor());
  CHECK_VALUES(image.read().crop(0, 4, result.rows, result.cols), resultOf(primitive, values.crop(0, 0, 4, 4)));
}

TEST_CASE("conformance: a workspace that is too small is refused before the first launch") {
  FOR_EACH_PRIMITIVE();
  const Pair pair(primitive, inputOf(two_pass_size, 77));
  const auto memory = allocate(1);
  const std::string outcome = refusal([&](Exec exec) {
    exec.workspace = {memory.get(), 1};
    pair.run(primitive, exec);
  });
  CAPTURE(outcome);
  const Values result = pair.dst.read();
  if (outcome == "accepted") {
    // If one of these takes no scratch, `two_pass_size` has become too small.
    for (const char* name : {"two-pass filter", "reduce", "reduce to a row", "integral"}) CHECK(primitive.name != name);
    CHECK(!holdsPoison(result));
  } else {
    CHECK(outcome.find("the workspace has 1 bytes") != std::string::npos);
    CHECK_VALUES(result, Values(result.rows, result.cols, 1, NAN));
  }
}

TEST_CASE("conformance: images that lie more than 2^32 bytes apart", "[large]") {
  constexpr std::size_t far = (std::size_t{1} << 32) + 128;  // which 1, 2, 3 or 8 steps of whole floats can span
  constexpr std::size_t room = 4096;
  const auto memory = allocate(far + 2 * room);
  const auto at = [&](std::size_t offset) { return reinterpret_cast<float*>(memory.get() + offset); };
  const std::vector<float> pixels{3, 1, 4, 1, 5, 9, 2, 6};
  copyBytes(at(0), pixels.data(), 4 * sizeof(float));
  copyBytes(at(far), pixels.data() + 4, 4 * sizeof(float));
  for (const Primitive& primitive : primitives()) {
    CAPTURE(primitive.name);
    // First as the rows of one source, then as those of a destination, then as the images of both.
    const Size tall = primitive.resultSize({2, 4});
    const Image<float> near(tall.rows, tall.cols);
    primitive.call(planesOf({2, 4, at(0), far}), planesOf(near.view()), executor());
    CHECK_VALUES(near.read(), resultOf(primitive, {{3, 1, 4, 1}, {5, 9, 2, 6}}));

    const auto steps = static_cast<std::size_t>(std::max(tall.rows - 1, 1));
    const PtrStepSz spread(tall.rows, tall.cols, at(room), far / steps);
    primitive.call(planesOf({2, 4, at(0), far}), planesOf(spread), executor());
    std::vector<float> lastRow(static_cast<std::size_t>(tall.cols));
    copyBytes(lastRow.data(), &spread(tall.rows - 1, 0), lastRow.size() * sizeof(float));
    CHECK(std::ranges::equal(lastRow, near.read().crop(tall.rows - 1, 0, 1, tall.cols).data));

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
    const Values values = inexactInputOf(on_gpu ? two_pass_size : Size{20, 50}, static_cast<std::uint64_t>(i));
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

TEST_CASE("conformance: every run gives the same bits, in either mode and beside a busy stream", "[stress]") {
  FOR_EACH_PRIMITIVE();
  const Values values = inexactInputOf(two_pass_size, 78);
  const Values first = resultOf(primitive, values);
  const Pair pair(primitive, values);
  const Values poison = pair.dst.read();
#if defined(__CUDACC__)
  const Stream busy;
  const Primitive& noise = primitiveNamed("two-pass filter");
  const Pair noisy(noise, Values(2000, 2000));
#endif
  for (int round = 0; round < (on_gpu ? 100 : 1); ++round) {
    pair.dst.write(poison);
#if defined(__CUDACC__)
    for (int i = 0; i < 4; ++i) noisy.run(noise, {busy});
#endif
    Runner{round % 10 == 0}([&](auto exec) { pair.run(primitive, exec); });
    CHECK_VALUES(pair.dst.read(), first);
  }
#if defined(__CUDACC__)
  busy.finish();
#endif
}

#if defined(__CUDACC__)
TEST_CASE("conformance: a replayed graph reads the new input") {
  FOR_EACH_PRIMITIVE();
  const Pair pair(primitive, inputOf(two_pass_size, 72));
  const Graph graph(executor().stream, [&] { pair.run(primitive, executor()); });
  for (const std::uint64_t seed : {73U, 74U}) {
    const Values values = inputOf(two_pass_size, seed);
    pair.src.write(values);
    graph.replay();
    CHECK_VALUES(pair.dst.read(), resultOf(primitive, values));
  }
}

TEST_CASE("conformance: 100,000 calls leave no scratch allocated", "[stress]") {
  FOR_EACH_PRIMITIVE();
  cudaMemPool_t pool = nullptr;
  checkCuda(cudaDeviceGetDefaultMemPool(&pool, 0), "the pool");
  const auto bytesInUse = [&] {
    finish();
    std::uint64_t bytes = 0;
    checkCuda(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes), "the pool");
    return bytes;
  };
  const std::uint64_t before = bytesInUse();
  const Pair pair(primitive, inputOf(two_pass_size, 79));
  for (int call = 0; call < 100'000; ++call) pair.run(primitive, executor());
  CHECK(bytesInUse() == before);
}
#endif
