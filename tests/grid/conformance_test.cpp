// Every primitive under the contracts of docs/contracts.md. Their own tests check the values; here a call must give
// what it gives for one packed image, wherever its views lie and whatever else is running.
#include <algorithm>
#include <catch2/generators/catch_generators_range.hpp>
#include <deque>
#include <thread>

#include "catalog/catalog.hpp"
#include "support/primitives.hpp"
#include "support/reference.hpp"

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#endif

using namespace gpuprim;
using namespace test;

namespace {

/// On floats, bytes and three bytes. The stress tests take floats alone.
const std::vector<Primitive>& primitives() {
  static const std::vector<Primitive> all = [] {
    std::vector<Primitive> list = floatPrimitives();
    const auto add = [&](const auto& entry) { list.emplace_back(entry); };
    catalog::forEachEntry<uchar, catalog::Purpose::conformance>(add);
    catalog::forEachEntry<uchar3, catalog::Purpose::conformance>(add);
    return list;
  }();
  return all;
}

/// Repeats the enclosing test for each `primitive` of a list.
#define FOR_EACH_OF(list)                                                              \
  const Primitive& primitive = (list)[GENERATE(range(std::size_t{0}, (list).size()))]; \
  CAPTURE(primitive.name, primitive.taps, primitive.from.channels, primitive.from.channelBytes)
#define FOR_EACH_PRIMITIVE() FOR_EACH_OF(primitives())

#if defined(__CUDACC__)
constexpr bool on_gpu = true;
#else
constexpr bool on_gpu = false;
#endif

/// Large enough for the paths that take scratch memory and a second launch.
constexpr Size two_pass_size{300, 130};

Values inputOf(const Primitive& primitive, Size size, std::uint64_t seed) {
  return Random(seed).values(size.rows, size.cols, primitive.from.channels, 0, 9);
}

/// Sevenths, whose sums depend on their order.
Values inexactInputOf(Size size, std::uint64_t seed) { return Random(seed).values(size.rows, size.cols, 1, 0, 60, 7); }

bool holdsPoison(const Values& values) {
  return std::ranges::any_of(values.data, [](double value) { return std::isnan(value); });
}

/// The first image, wherever it lies.
Values valuesOf(const Planes& planes, const Format& format) {
  const std::size_t rowBytes = format.bytes(planes.size.cols);
  std::vector<std::byte> packed(static_cast<std::size_t>(planes.size.rows) * rowBytes);
  for (std::size_t y = 0; y * rowBytes < packed.size(); ++y) {
    copyBytes(&packed[y * rowBytes], planes.data + y * planes.step, rowBytes);
  }
  return format.decode(packed, planes.size);
}

/// A source, and a destination that holds poison.
struct Pair {
  AnyImage src;
  AnyImage dst;
  int count;

  Pair(const Primitive& primitive, const Values& values, int images = 1, Layout from = {}, Layout to = {})
      : src(primitive.from, {values.rows, values.cols}, from),
        dst(primitive.to, stacked(primitive.resultSize({values.rows / images, values.cols}), images), to),
        count(images) {
    src.write(values);
  }

  void run(const Primitive& primitive, const Exec& exec) const {
    primitive.call(src.planes(count), dst.planes(count), exec);
  }

 private:
  static Size stacked(Size size, int images) { return {images * size.rows, size.cols}; }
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
  const Values values = inputOf(primitive, {2 * size.rows, size.cols}, 70);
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

#if !defined(__CUDACC__)
enum class Fault { none, missingBarrier, shortHalo };

/// Each thread sums along one row of the tile and its halo, and then adds the sums of the two threads before it.
struct BoxSumBody {
  static constexpr int tile_rows = 14;
  static constexpr int tile_cols = 16;
  static constexpr int threads = tile_rows + 2;

  struct Shared {
    float sums[threads][tile_cols];
  };

  Fault fault;

  static TileShape shape() { return {tile_rows, tile_cols, 1}; }

  template <class Block, class Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<float>& tile, const Dst& dst, Shared& shared) const {
    auto& sums = shared.sums;
    const auto sumAlong = [&](int thread) {
      if (thread >= tile.rows + (fault == Fault::shortHalo ? 1 : 2)) return;
      const int y = thread - 1;
      for (int x = 0; x < tile.cols; ++x) sums[thread][x] = tile(y, x - 1) + tile(y, x) + tile(y, x + 1);
    };
    const auto sumDown = [&](int thread) {
      const int y = thread - 2;
      if (y < 0 || y >= tile.rows) return;
      for (int x = 0; x < tile.cols; ++x) {
        dst.store(tile.top + y, tile.left + x, sums[y][x] + sums[y + 1][x] + sums[y + 2][x]);
      }
    };
    block.phase([&](int thread) {
      sumAlong(thread);
      if (fault == Fault::missingBarrier) sumDown(thread);
    });
    if (fault != Fault::missingBarrier) block.phase(sumDown);
  }
};

/// Sums of 3x3 pixels with a wrapped border.
struct BoxSums : catalog::Entry<float> {
  static constexpr const char* name = "box sums";
  Fault fault;

  void call(const auto& src, auto& dst, const Exec& exec) const {
    gridTiles(brdWrap(src), dst, BoxSumBody{fault}, exec);
  }
};

Primitive boxSums(Fault fault) { return Primitive(BoxSums{{}, fault}); }
#endif

}  // namespace

TEST_CASE("conformance: batches, odd pitches and offsets, amid poison") {
  FOR_EACH_PRIMITIVE();
  checkOddLayouts(primitive, "none");
}

#if !defined(__CUDACC__)
TEST_CASE("conformance: planted faults are caught without a GPU") {
  const Primitive sound = boxSums(Fault::none);
  const Values values = inputOf(sound, {19, 70}, 75);
  const Values right = correlate(values, {Values(3, 3, 1, 1), 1, 1}, Border::wrap);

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
    Primitive overreaching = sound;
    overreaching.call = [&](const Planes& src, const Planes& dst, const Exec& exec) {
      Planes wider = src;
      ++wider.size.cols;
#if defined(__SANITIZE_ADDRESS__)
      // ASan would end the run at the read, so let it through to the NaN that lies there.
      CHECK(__asan_address_is_poisoned(&src.as<float>()[src.count - 1](src.size.rows - 1, 0) + src.size.cols) != 0);
      ASAN_UNPOISON_MEMORY_REGION(wider.data, static_cast<std::size_t>(src.count) * src.stride);
#endif
      sound.call(wider, dst, exec);
    };
    checkOddLayouts(overreaching, "poison in the result");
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
  const Values kinds = inputOf(primitive, {period, 3}, 76);
  std::vector<Values> results;
  results.reserve(period);
  for (int i = 0; i < period; ++i) results.push_back(resultOf(primitive, kinds.crop(i, 0, 1, 3)));

  Values values(count, 3, kinds.channels);
  for (std::size_t i = 0; i < values.data.size(); ++i) values.data[i] = kinds.data[i % kinds.data.size()];
  Values expected(count * results[0].rows, results[0].cols, results[0].channels);
  const std::size_t each = results[0].data.size();
  for (std::size_t i = 0; i < expected.data.size(); ++i) expected.data[i] = results[i / each % period].data[i % each];
  const Pair pair(primitive, values, count);
  pair.run(primitive, executor());
  CHECK_VALUES(pair.dst.read(), expected);
}

TEST_CASE("conformance: an empty batch is a no-op, and an empty image is one or is refused") {
  FOR_EACH_PRIMITIVE();
  const Pair pair(primitive, inputOf(primitive, {4, 4}, 71));
  const Values poison = pair.dst.read();
  const auto noneOf = [](Planes planes) { return Planes{planes.data, planes.size, planes.step, 0}; };
  primitive.call(noneOf(pair.src.planes()), noneOf(pair.dst.planes()), executor());
  CHECK_VALUES(pair.dst.read(), poison);

  for (const Values& nothing : {Values(3, 0), Values(0, 3)}) {
    const Pair empty(primitive, nothing);
    const Size size = empty.dst.planes().size;
    const Values before(size.rows, size.cols, primitive.to.channels, 5);
    empty.dst.write(before);
    const std::string outcome = refusal([&](auto exec) { empty.run(primitive, exec); });
    CAPTURE(nothing.rows, outcome);
    CHECK((outcome == "accepted") == primitive.ofNothing.has_value());
    // What has a result for no values has written it.
    CHECK_VALUES(empty.dst.read(), Values(size.rows, size.cols, before.channels, primitive.ofNothing.value_or(5)));
  }
}

TEST_CASE("conformance: a refused call writes nothing") {
  FOR_EACH_PRIMITIVE();
  const Values values = inputOf(primitive, {40, 96}, 72);
  const AnyImage image(primitive.from, {values.rows, values.cols});
  image.write(values);
  const Size result = primitive.resultSize({4, 4});
  // At the source's pixel (x, y), or as far before it as the destination's alignment asks.
  const auto part = [&](int x, std::size_t y, Size size) {
    const Planes whole = image.planes();
    const std::size_t left = primitive.from.bytes(x) / primitive.to.channelBytes * primitive.to.channelBytes;
    return Planes{whole.data + y * whole.step + left, size, whole.step};
  };
  const Planes src = part(0, 0, {4, 4});
  const Planes dst = part(8, 8, result);
  if (primitive.readsSource) {
    CHECK_REFUSED("overlaps", primitive.call(src, part(0, 1, result), exec));
    CHECK_REFUSED("overlaps", primitive.call(src, part(3, 3, result), exec));
    CHECK_REFUSED("steps are in bytes", primitive.call({src.data, src.size, primitive.from.bytes(2)}, dst, exec));
    const Planes two{dst.data, result, dst.step, 2, 10 * dst.step};
    CHECK(refusal([&](auto exec) { primitive.call(src, two, exec); }) != "accepted");
  }
  CHECK_REFUSED("null", primitive.call(src, {nullptr, result, dst.step}, exec));
  if (primitive.to.channelBytes > 1) {
    CHECK_REFUSED("not aligned", primitive.call(src, {dst.data + 1, result, dst.step}, exec));
  }
  CHECK_VALUES(image.read(), values);

  // The rest of the source's parent is no overlap.
  const Planes beside = part(4, 0, result);
  primitive.call(src, beside, executor());
  CHECK_VALUES(valuesOf(beside, primitive.to), resultOf(primitive, values.crop(0, 0, 4, 4)));
}

TEST_CASE("conformance: a workspace that is too small is refused before the first launch") {
  FOR_EACH_PRIMITIVE();
  const Pair pair(primitive, inputOf(primitive, two_pass_size, 77));
  const auto memory = allocate(1);
  const std::string outcome = refusal([&](Exec exec) {
    exec.workspace = {memory.get(), 1};
    pair.run(primitive, exec);
  });
  CAPTURE(outcome);
  const Values result = pair.dst.read();
  if (outcome == "accepted") {
    // If one of these takes no scratch, `two_pass_size` has become too small.
    for (const char* name : {"reduce-to-row", "integral"}) CHECK(primitive.name != name);
    CHECK((primitive.name != "reduce" || primitive.from.bytes() < sizeof(float)));
    CHECK(primitive.taps < 64);
    CHECK(!holdsPoison(result));
  } else {
    CHECK(outcome.find("the workspace has 1 bytes") != std::string::npos);
    CHECK_VALUES(result, Values(result.rows, result.cols, result.channels, NAN));
  }
}

TEST_CASE("conformance: images that lie more than 2^32 bytes apart", "[large]") {
  constexpr std::size_t far = (std::size_t{1} << 32) + 416;  // which 1, 2, 3, 7 or 8 steps of whole floats can span
  constexpr std::size_t room = 4096;
  const auto memory = allocate(far + 2 * room);
  std::byte* const source = memory.get();
  std::byte* const result = source + room;
  for (const Primitive& primitive : primitives()) {
    CAPTURE(primitive.name, primitive.from.bytes());
    const Values values = inputOf(primitive, {2, 4}, 80);
    const std::size_t rowBytes = primitive.from.bytes(4);
    const std::vector<std::byte> packed = primitive.from.encode(values);
    copyBytes(source, packed.data(), rowBytes);
    copyBytes(source + far, &packed[rowBytes], rowBytes);

    // First as the rows of a source and a destination, then as the images of both.
    const Size tall = primitive.resultSize({2, 4});
    const Planes spread{result, tall, far / static_cast<std::size_t>(std::max(tall.rows - 1, 1))};
    primitive.call({source, {2, 4}, far}, spread, executor());
    CHECK_VALUES(valuesOf(spread, primitive.to), resultOf(primitive, values));

    const Size flat = primitive.resultSize({1, 4});
    const std::size_t step = primitive.to.bytes(flat.cols);
    primitive.call({source, {1, 4}, rowBytes, 2, far}, {result, flat, step, 2, far}, executor());
    CHECK_VALUES(valuesOf({result + far, flat, step}, primitive.to), resultOf(primitive, values.crop(1, 0, 1, 4)));
  }
}

TEST_CASE("conformance: eight threads at once, with the same bits each time", "[stress]") {
  FOR_EACH_OF(floatPrimitives());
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
  FOR_EACH_OF(floatPrimitives());
  const Values values = inexactInputOf(two_pass_size, 78);
  const Values first = resultOf(primitive, values);
  const Pair pair(primitive, values);
  const Values poison = pair.dst.read();
#if defined(__CUDACC__)
  const Stream busy;
  const Primitive& noise = *std::ranges::max_element(floatPrimitives(), {}, &Primitive::taps);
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
  const Pair pair(primitive, inputOf(primitive, two_pass_size, 72));
  const Graph graph(executor().stream, [&] { pair.run(primitive, executor()); });
  for (const std::uint64_t seed : {73U, 74U}) {
    const Values values = inputOf(primitive, two_pass_size, seed);
    pair.src.write(values);
    graph.replay(executor().stream);
    CHECK_VALUES(pair.dst.read(), resultOf(primitive, values));
  }
}

TEST_CASE("conformance: 10,000 calls leave no scratch allocated", "[stress]") {
  FOR_EACH_OF(floatPrimitives());
  cudaMemPool_t pool = detail::scratchPool("the test", 0);
  const auto bytesInUse = [&] {
    finish();
    std::uint64_t bytes = 0;
    checkCuda(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes), "the pool");
    return bytes;
  };
  const std::uint64_t before = bytesInUse();
  const Pair pair(primitive, inputOf(primitive, two_pass_size, 79));
  for (int call = 0; call < 10'000; ++call) pair.run(primitive, executor());
  CHECK(bytesInUse() == before);
}
#endif
