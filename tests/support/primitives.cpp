#include "support/primitives.hpp"

#include <cmath>
#include <gpuprim/gpuprim.hpp>
#include <stdexcept>

namespace test {
namespace {

using namespace gpuprim;
using In = const Planes&;
using On = const Exec&;

Size same(Size size) { return size; }
Size single(Size /*size*/) { return {1, 1}; }
Size turned(Size size) { return {size.cols, size.rows}; }
Size halved(Size size) { return {(size.rows + 1) / 2, (size.cols + 1) / 2}; }
Size doubled(Size size) { return {2 * size.rows, 2 * size.cols}; }

/// Each result as an image of its own, where gridReduce wants one list of them.
PtrStepSz<float> asList(const Planes& results) {
  return {results.count * results.rows, results.cols, results.first.data, results.stride};
}

/// Makes one number of a result that has several.
struct Digest {
  GPUPRIM_HD double operator()(const MeanAndDeviation<>& moments) const { return moments.mean + moments.deviation; }

  GPUPRIM_HD float operator()(const Extremes<float>& found) const {
    return found.max.value - found.min.value + static_cast<float>(found.min.y + found.max.x);
  }
};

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

std::vector<Primitive> list() {
  static const std::vector<float> few{1, 2, 3};
  static const std::vector<float> many(65, 1);
  static constexpr Patches patches{{3, 1, 1}};
  static constexpr Affine shear{{{1, 0.25, -1}, {-0.5, 1, 2}}};
  return {
      {"copy", same, [](In src, In dst, On exec) { gridCopy(src, dst, exec); }},
      {"fill", same, [](In /*src*/, In dst, On exec) { gridFill(dst, 7.F, exec); }, 0, false},
      {"transform", same, [](In src, In dst, On exec) { gridTransform(src, dst, SquaredMagnitude{}, exec); }},
      {"transpose", turned, [](In src, In dst, On exec) { gridTranspose(src, dst, exec); }},
      {"row filter", same, [](In src, In dst, On exec) { gridRowFilter(brdWrap(src), dst, few, exec); }},
      {"column filter", same, [](In src, In dst, On exec) { gridColumnFilter(brdWrap(src), dst, few, exec); }},
      {"2D filter", same, [](In src, In dst, On exec) { gridFilter2D(brdWrap(src), dst, Taps2D{few, 3, 1}, exec); }},
      {"separable filter", same,
       [](In src, In dst, On exec) { gridSeparableFilter(brdWrap(src), dst, few, few, exec); }},
      {"two-pass filter", same,
       [](In src, In dst, On exec) { gridSeparableFilter(brdWrap(src), dst, few, many, exec); }},
      {"neighbourhood", same, [](In src, In dst, On exec) { gridNeighborhood(brdWrap(src), dst, Median3x3{}, exec); }},
      boxSums(Fault::none),
      {"reduce", single, [](In src, In dst, On exec) { gridReduce(src, asList(dst), Sum{}, exec); }},
      {"sum", single, [](In src, In dst, On exec) { gridCalcSum(src, asList(dst), exec); }},
      {"squared norm", single, [](In src, In dst, On exec) { gridSquaredNorm(src, asList(dst), exec); }},
      {"count", single, [](In src, In dst, On exec) { gridCountNonZero(src, asList(dst), exec); }},
      {"minimum", single, [](In src, In dst, On exec) { gridFindMinVal(src, asList(dst), exec); }, NAN},
      {"maximum", single, [](In src, In dst, On exec) { gridFindMaxVal(src, asList(dst), exec); }, NAN},
      {"moments", single, [](In src, In dst, On exec) { gridMeanStdDev(src, onStore(asList(dst), Digest{}), exec); },
       NAN},
      {"locations", single, [](In src, In dst, On exec) { gridMinMaxLoc(src, onStore(asList(dst), Digest{}), exec); },
       NAN},
      {"reduce to a column", [](Size size) { return Size{size.rows, 1}; },
       [](In src, In dst, On exec) { gridReduceToColumn(src, dst, Sum{}, exec); }},
      {"reduce to a row", [](Size size) { return Size{1, size.cols}; },
       [](In src, In dst, On exec) { gridReduceToRow(src, dst, Sum{}, exec); }},
      {"reduce planes", same, [](In src, In dst, On exec) { gridReducePlanes(src, dst, Sum{}, exec); }},
      {"histogram", [](Size) { return Size{1, 5}; },
       [](In src, In dst, On exec) { gridHistogram(src, dst, {0, 10}, exec); }},
      {"integral", [](Size size) { return Size{size.rows + 1, size.cols + 1}; },
       [](In src, In dst, On exec) { gridIntegral(src, dst, exec); }},
      {"resize", halved, [](In src, In dst, On exec) { gridResize(src, dst, Linear{}, exec); }},
      {"same-size resize", same, [](In src, In dst, On exec) { gridResize(src, dst, Linear{}, exec); }},
      {"warp", same, [](In src, In dst, On exec) { gridWarpAffine(interLinear(brdWrap(src)), dst, shear, exec); }},
      {"pyrDown", halved, [](In src, In dst, On exec) { gridPyrDown(src, dst, exec); }},
      {"pyrUp", doubled, [](In src, In dst, On exec) { gridPyrUp(src, dst, exec); }},
      {"im2col", [](Size size) { return Size{9, size.rows * size.cols}; },
       [](In src, In dst, On exec) { gridIm2col(src, dst, Nchw{}, patches, exec); }, std::nullopt},
      // The source is the matrix of an image of one row.
      {"col2im", [](Size size) { return Size{1, size.rows + size.cols - 1}; },
       [](In src, In dst, On exec) { gridCol2im(src, dst, Nchw{}, {{}, {src.rows}}, exec); }, std::nullopt},
  };
}

}  // namespace

const std::vector<Primitive>& primitives() {
  static const std::vector<Primitive> all = list();
  return all;
}

const Primitive& primitiveNamed(const std::string& name) {
  for (const Primitive& primitive : primitives()) {
    if (primitive.name == name) return primitive;
  }
  throw std::invalid_argument("no primitive is named " + name);
}

Primitive boxSums(Fault fault) {
  return {"tiles", same, [fault](In src, In dst, On exec) { gridTiles(brdWrap(src), dst, BoxSumBody{fault}, exec); }};
}

}  // namespace test
