#include <algorithm>
#include <gpuprim/grid/tiles.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/constant.hpp>
#include <gpuprim/ptr2d/transform.hpp>
#include <gpuprim/ptr2d/zip.hpp>
#include <numeric>

#include "own_kernel/sharpness.hpp"
#include "support/image.hpp"
#include "support/reference.hpp"

using namespace gpuprim;
using namespace test;

namespace {

constexpr int two_warps = 2 * warp_size;

/// Runs `work(block, storage)` in each of `blocks` blocks.
template <class Work>
struct Bare {
  static constexpr int threads = two_warps;
  using Shared = CollectStorage<int, threads>;
  Work work;

  static TileShape shape() { return {1, 16}; }

  template <class Dst>
  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, const Tile<uchar>& /*tile*/, const Dst& /*dst*/,
                             Shared& shared) const {
    work(block, shared);
  }
};

template <class Work>
void runBlocks(int blocks, const Work& work, const Exec& exec) {
  const auto unused = constantPtr(uchar{0}, blocks, 1);
  gridTiles(unused, unused, Bare<Work>{work}, exec);
}

using Pair = ThreadBlock<two_warps>;
using Room = CollectStorage<int, two_warps>;

struct Atomics {
  /// The next ticket, the least, the most, a lock, and how many took it.
  PtrStepSz<int> cells;
  PtrStepSz<int> tickets;

  GPUPRIM_HD void operator()(const Pair& block, Room& /*room*/) const {
    block.phase([&](int thread) {
      tickets(block.y, thread) = Pair::atomicAdd(cells(0, 0), 1);
      Pair::atomicMin(cells(0, 1), thread - block.y);
      Pair::atomicMax(cells(0, 2), thread - block.y - 100);
      if (Pair::atomicCompareSwap(cells(0, 3), 5, 7) == 5) Pair::atomicAdd(cells(0, 4), 1);
    });
  }
};

struct Exchange {
  PtrStepSz<int> out;

  GPUPRIM_HD void operator()(const Pair& block, Room& room) const {
    eachWarp(block, [&](const Warp& warp) {
      const int first = warp.index * warp_size;
      PerLane<Packet<uchar, 2>> runs{};
      warp.eachLane([&](int lane) {
        for (int i = 0; i < 2; ++i) runs[lane].set(i, static_cast<uchar>(2 * (first + lane) + i));
      });
      const auto shifted = warp.shift(runs, 3);
      const auto lines = joinRuns<2>(warp, runs);
      const unsigned thirds = warp.ballot([&](int lane) { return (first + lane) % 3 == 0; });
      warp.eachLane([&](int lane) {
        out(first + lane, 0) = shifted[lane][1];
        out(first + lane, 1) = lines[lane][-2];
        out(first + lane, 2) = lines[lane][3];
        out(first + lane, 3) = static_cast<int>(thirds >> (31 - lane) & 1);
      });
    });
    PerThread<int, two_warps> values;
    block.phase([&](int thread) { values[thread] = thread; });
    scanBlock(block, room, values, 0, Plus{}, [&](int thread, int before, int all) { out(thread, 4) = before + all; });
    block.phase([&](int thread) { values[thread] = thread * thread; });
    reduceBlock(block, room, values, Plus{}, [&](int thread, int sum) { out(thread, 5) = sum; });
    block.phase([&](int thread) { values[thread] = 1; });
    scanWarps(block, values, 0, Plus{},
              [&](int thread, int before, int with) { out(thread, 6) = 100 * before + with; });
  }
};

/// Copies `rect` value by value, and the whole image run by run.
struct Copies {
  PtrStepSz<uchar> src;
  Rect rect;
  PtrStepSz<int> added;
  PtrStepSz<uchar> copy;

  GPUPRIM_HD void operator()(const Pair& block, Room& /*room*/) const {
    block.phase([&](int thread) {
      forEachValue(src, rect, thread, two_warps,
                   [&](int y, int x, uchar value) { Pair::atomicAdd(added(y, x), value); });
      for (int y = 0; y < src.rows && 8 * thread < src.cols; ++y) {
        writeRun(copy, y, 8 * thread, readRun<8>(src, y, 8 * thread));
      }
    });
  }
};

/// Moves runs through a tile whose rows are not aligned.
struct OddTile {
  PtrStepSz<float> image;

  GPUPRIM_HD void operator()(const Pair& block, Room& room) const {
    const SharedTile<float> tile(2, 4, room.bytes, {5 * sizeof(float)});
    block.phase([&](int y) {
      if (y < 2) writeRun(tile, y, 0, readRun<4>(image, y, 0));
    });
    block.phase([&](int y) {
      if (y < 2) writeRun(image, 1 - y, 0, readRun<4>(tile, y, 0));
    });
  }
};

/// The first image one row up, times the second one column to the right.
struct ZipProducts {
  static constexpr int threads = 32;

  static constexpr TileShape shape() { return {4, threads, 1}; }

  template <class Block, class Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<Zipped<uchar, float>>& tile, const Dst& dst) const {
    block.phase([&](int x) {
      for (int y = 0; y < tile.rows && x < tile.cols; ++y) {
        dst.store(tile.top + y, tile.left + x, saturate_cast<float>(tile(y - 1, x).get<0>()) * tile(y, x + 1).get<1>());
      }
    });
  }
};

struct Halved {
  GPUPRIM_HD float operator()(float value) const { return value / 2; }
};

}  // namespace

TEST_CASE("atomics return what was there before") {
  constexpr int blocks = 1024;
  const Image<int> cells(Values{{0, 0, -5000, 5, 0}});
  const Image<int> tickets(blocks, two_warps);
  const Runner runner = EACH_RUNNER();
  runner([&](auto exec) { runBlocks(blocks, Atomics{cells.view(), tickets.view()}, exec); });
  CHECK_VALUES(cells.read(), {{blocks * two_warps, 1 - blocks, two_warps - 101, 7, 1}});
  Values taken = tickets.read();
#if !defined(__CUDACC__)
  // The host's second mode reverses both the threads and the blocks.
  CHECK((taken.at(0, 0) > taken.at(0, 1)) == runner.secondMode);
  CHECK((taken.at(0, 0) > taken.at(1, 0)) == runner.secondMode);
#endif
  Values all(blocks, two_warps);
  std::iota(all.data.begin(), all.data.end(), 0);
  std::ranges::sort(taken.data);
  CHECK_VALUES(taken, all);
}

TEST_CASE("lanes trade values, and a block scans and reduces them") {
  const Image<int> out(two_warps, 7);
  EACH_RUNNER()([&](auto exec) { runBlocks(1, Exchange{out.view()}, exec); });
  Values expected(two_warps, 7);
  for (int thread = 0; thread < two_warps; ++thread) {
    const auto inWarp = [&](int lane) { return thread / 32 * 32 + (lane & 31); };
    const int row[] = {2 * inWarp(thread - 3) + 1,
                       2 * inWarp(thread - 1),
                       2 * inWarp(thread + 1) + 1,
                       inWarp(31 - thread) % 3 == 0 ? 1 : 0,
                       thread * (thread - 1) / 2 + 2016,
                       85344,
                       thread % 32 * 101 + 1};
    std::ranges::copy(row, &expected.at(thread, 0));
  }
  CHECK_VALUES(out.read(), expected);
}

TEST_CASE("runs reach each value once, at any alignment") {
  Random random(3);
  for (int round = 0; round < 40; ++round) {
    const int rows = random.side(9);
    const int cols = random.side(150);
    const int left = random.between(0, cols - 1);
    const Rect rect{left, rows / 2, random.between(0, cols - left), rows - rows / 2};
    CAPTURE(round, rows, cols, rect.x, rect.width);
    const Values values = randomValues<uchar>(random, rows, cols);
    const Image<uchar> src(values, random.layout(cols));
    Values expected(rows, cols);
    const Image<int> added(expected);
    const Image<uchar> copy(rows, cols, random.layout(cols));
    Runner{round % 2 == 0}([&](auto exec) { runBlocks(1, Copies{src.view(), rect, added.view(), copy.view()}, exec); });
    for (int y = rect.y; y < rows; ++y) {
      for (int x = left; x < left + rect.width; ++x) expected.at(y, x) = values.at(y, x);
    }
    REQUIRE_VALUES(added.read(), expected);
    REQUIRE_VALUES(copy.read(), values);
  }
}

TEST_CASE("a shared tile is a source and a sink at any pitch") {
  const Image<float> image(Values{{1, 2, 3, 4}, {5, 6, 7, 8}});
  EACH_RUNNER()([&](auto exec) { runBlocks(1, OddTile{image.view()}, exec); });
  CHECK_VALUES(image.read(), {{5, 6, 7, 8}, {1, 2, 3, 4}});
}

TEST_CASE("a tile body takes a zip") {
  Random random(4);
  for (int round = 0; round < 8; ++round) {
    const int rows = random.side(14);
    const int cols = random.side(120);
    const Values a = randomValues<uchar>(random, rows, cols);
    const Values b = randomValues<float>(random, rows, cols);
    const Image<uchar> first(a, random.layout(cols));
    const Image<float> second(b, random.layout(cols));
    const Image<float> dst(rows, cols);
    Runner{round % 2 == 0}(
        [&](auto exec) { gridTiles(brdWrap(zipPtr(first.view(), second.view())), dst.view(), ZipProducts{}, exec); });
    Values expected(rows, cols);
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < cols; ++x) expected.at(y, x) = a.at((y + rows - 1) % rows, x) * b.at(y, (x + 1) % cols);
    }
    REQUIRE_VALUES(dst.read(), expected);
  }
}

TEST_CASE("a user's kernel stages a fused source, reduces it and stores through a sink") {
  using own_kernel::Sharpness;
  Random random(5);
  const Values values = random.values(70, 400, 1, 0, 15);
  const Values laplacians = correlate(values, {{{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}, 1, 1}, Border::replicate);
  Values expected(3, 4);
  for (int y = 0; y < values.rows; ++y) {
    for (int x = 0; x < values.cols; ++x) {
      expected.at(y / Sharpness::rows, x / Sharpness::cols) += laplacians.at(y, x) * laplacians.at(y, x) / 8;
    }
  }
  const Image<uchar> image(values, GENERATE(Layout{}, Layout{1, 2}));
  const auto src = brdReplicate(transformPtr(image.view(), Halved{}));
  const Image<float> sums(3, 4);
  const auto dst = onStore(sums.view(), Halved{});
  EACH_RUNNER()([&](auto exec) { gridTiles(src, dst, Sharpness{}, exec); });
  CHECK_VALUES(sums.read(), expected);
#if defined(__CUDACC__)
  sums.write(Values(3, 4));
  own_kernel::sharpness<<<dim3(4, 3), GENERATE(dim3(256), dim3(32, 8)), 0, executor().stream>>>(src, dst);
  CHECK_VALUES(sums.read(), expected);
#endif
}
