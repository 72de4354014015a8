#include <catch2/catch_test_macros.hpp>
#include <gpuprim/core/overlap.hpp>
#include <vector>

#include "support/values.hpp"

using namespace gpuprim;

namespace {

Footprint randomFootprint(test::Random& random, const char* arena) {
  const auto size = [&](int low, int high) { return static_cast<std::size_t>(random.between(low, high)); };
  Footprint memory{arena + random.between(0, 120), size(1, 3)};
  memory.region = {random.between(0, 2), random.between(0, 2), random.between(0, 4), random.between(1, 4)};
  memory.step = random.between(0, 1) == 0 ? 24 : size(18, 40);
  memory.count = random.between(1, 4);
  memory.stride = random.between(0, 1) == 0 ? 48 : size(0, 130);
  return memory;
}

/// How often each byte of the arena is touched.
std::vector<int> touches(const Footprint& memory, const char* arena, std::size_t bytes) {
  std::vector<int> counts(bytes);
  const Rect& region = memory.region;
  const auto element = static_cast<int>(memory.elementSize);
  for (int item = 0; item < memory.count; ++item) {
    for (int y = region.y; y < region.y + region.height; ++y) {
      const auto row = static_cast<const char*>(memory.data) - arena + item * static_cast<int>(memory.stride) +
                       y * static_cast<int>(memory.step);
      for (int i = region.x * element; i < (region.x + region.width) * element; ++i)
        ++counts.at(static_cast<std::size_t>(row + i));
    }
  }
  return counts;
}

}  // namespace

TEST_CASE("the overlap test is exact for interleaved images and batches") {
  const std::vector<char> arena(1024);
  test::Random random(2);
  int overlapping = 0;
  constexpr int rounds = 4000;
  for (int round = 0; round < rounds; ++round) {
    const Footprint a = randomFootprint(random, arena.data());
    const Footprint b = randomFootprint(random, arena.data());
    const std::vector<int> inA = touches(a, arena.data(), arena.size());
    const std::vector<int> inB = touches(b, arena.data(), arena.size());
    bool shared = false;
    bool repeated = false;
    for (std::size_t i = 0; i < arena.size(); ++i) {
      shared = shared || (inA[i] > 0 && inB[i] > 0);
      repeated = repeated || inA[i] > 1;
    }
    CAPTURE(round);
    REQUIRE(detail::overlap(a, b) == shared);
    REQUIRE(detail::overlapsItself(a) == repeated);
    overlapping += shared ? 1 : 0;
  }
  CHECK(overlapping > rounds / 10);
  CHECK(overlapping < rounds * 9 / 10);
}
