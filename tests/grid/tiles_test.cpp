#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/tiles.hpp>

#include "support/borders.hpp"
#include "support/image.hpp"

using namespace gpuprim;
using namespace test;

namespace {

/// Adds the tile's four diagonal neighbours at the distance of its halo, so that all of the halo matters.
struct FarCorners {
  static constexpr int threads = 48;
  TileShape tiling;

  TileShape shape() const { return tiling; }

  template <class Block, class T, class Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<T>& tile, const Dst& dst) const {
    const int reach = tiling.halo;
    block.phase([&](int thread) {
      for (int i = thread; i < tile.rows * tile.cols; i += threads) {
        const int y = i / tile.cols;
        const int x = i % tile.cols;
        dst.store(tile.top + y, tile.left + x,
                  mapChannels([](auto a, auto b, auto c, auto d) { return a + b + c + d; }, tile(y - reach, x - reach),
                              tile(y - reach, x + reach), tile(y + reach, x - reach), tile(y + reach, x + reach)));
      }
    });
  }
};

/// One sum for each tile, which every thread tries to store around its place too.
struct TileSums {
  static constexpr int threads = 16;

  struct Shared {
    int sum;
  };

  static TileShape shape() { return {2, threads}; }

  template <class Block, class Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<uchar>& tile, const Dst& dst, Shared& shared) const {
    block.phase([&](int thread) {
      if (thread == 0) shared.sum = 0;
    });
    block.phase([&](int thread) {
      for (int y = 0; y < tile.rows && thread < tile.cols; ++y) block.atomicAdd(shared.sum, tile(y, thread));
    });
    block.phase([&](int thread) { dst.store(block.y - dst.rows * thread, block.x, shared.sum); });
  }
};

template <class In, class Out, Border Kind, class Adapt>
void checkFarCorners(const Adapt& adapt) {
  Random random(sizeof(In));
  for (int round = 0; round < 10; ++round) {
    const int rows = random.side(30);
    const int cols = random.side(120);
    const TileShape shape{random.between(1, 9), 16 * random.between(1, 3), random.between(1, 18)};
    CAPTURE(round, rows, cols, shape.rows, shape.cols, shape.halo);
    const Values values = randomValues<In>(random, 2 * rows, cols);
    const Image<In> src(values, random.layout(cols));
    const Image<Out> dst(2 * rows, cols, random.layout(cols));
    Runner{round % 2 == 0}([&](auto exec) {
      gridTiles(withBorder<Kind>(adapt(splitRows(src.view(), 2))), splitRows(dst.view(), 2), FarCorners{shape}, exec);
    });
    const int last = 2 * shape.halo;
    Kernel corners{Values(last + 1, last + 1), shape.halo, shape.halo};
    corners.taps.at(0, 0) = corners.taps.at(0, last) = corners.taps.at(last, 0) = corners.taps.at(last, last) = 1;
    for (const int top : {0, rows}) {
      REQUIRE_VALUES(dst.read().crop(top, 0, rows, cols),
                     clampedTo<Out>(correlate(values.crop(top, 0, rows, cols), corners, Kind)));
    }
  }
}

}  // namespace

TEST_CASE("a tile body sees its halo, with the border, in each image of a batch") {
  checkFarCorners<uchar3, uchar3, Border::reflect101>([](const auto& src) { return src; });
  checkFarCorners<short, float, Border::constant>([](const auto& src) { return castPtr<float>(src); });
}

TEST_CASE("a tile body has shared memory, and cannot store outside its destination") {
  const Image<uchar> src(Values(3, 20, 1, 2));
  const Image<int> dst(2, 2);
  EACH_RUNNER()([&](auto exec) { gridTiles(src.view(), dst.view(), TileSums{}, exec); });
  CHECK_VALUES(dst.read(), {{64, 16}, {32, 8}});
}

TEST_CASE("a tile shape that cannot work is refused") {
  const Image<uchar3> src(4, 4);
  const Image<uchar3> dst(4, 4);
  const auto run = [&](TileShape shape, const Image<uchar3>& to, const Exec& exec) {
    gridTiles(brdReflect101(splitRows(src.view(), 1)), splitRows(to.view(), 1), FarCorners{shape}, exec);
  };
  CHECK_REFUSED("a multiple of 16 columns", run({4, 20}, dst, exec));
  CHECK_REFUSED("bytes of shared memory", run({4, 16, 100}, dst, exec));
  CHECK_REFUSED("bytes of shared memory", run({2'000'000'000, 16, 2'000'000'000}, dst, exec));
  CHECK_REFUSED("overlaps src", run({4, 16}, src, exec));
}
