#include "support/primitives.hpp"

#include <gpuprim/gpuprim.hpp>

namespace test {
namespace {

using namespace gpuprim;

Size same(Size size) { return size; }
Size turned(Size size) { return {size.cols, size.rows}; }
Size halved(Size size) { return {(size.rows + 1) / 2, (size.cols + 1) / 2}; }
Size doubled(Size size) { return {2 * size.rows, 2 * size.cols}; }

/// Each result as an image of its own, where gridReduce wants one list of them.
PtrStepSz<float> asList(const Planes& results) {
  return {results.count * results.rows, results.cols, results.first.data, results.stride};
}

std::vector<Primitive> list() {
  using In = const Planes&;
  using On = const Exec&;
  static const std::vector<float> few{1, 2, 3};
  static const std::vector<float> many(65, 1);
  static constexpr Patches patches{{3, 1, 1}};
  static constexpr Affine shear{{{1, 0.25, -1}, {-0.5, 1, 2}}};
  return {
      {"copy", same, [](In src, In dst, On exec) { gridCopy(src, dst, exec); }},
      {"transpose", turned, [](In src, In dst, On exec) { gridTranspose(src, dst, exec); }},
      {"row filter", same, [](In src, In dst, On exec) { gridRowFilter(brdWrap(src), dst, few, exec); }},
      {"column filter", same, [](In src, In dst, On exec) { gridColumnFilter(brdWrap(src), dst, few, exec); }},
      {"2D filter", same, [](In src, In dst, On exec) { gridFilter2D(brdWrap(src), dst, Taps2D{few, 3, 1}, exec); }},
      {"separable filter", same,
       [](In src, In dst, On exec) { gridSeparableFilter(brdWrap(src), dst, few, few, exec); }},
      {"two-pass filter", same,
       [](In src, In dst, On exec) { gridSeparableFilter(brdWrap(src), dst, few, many, exec); }},
      {"neighbourhood", same, [](In src, In dst, On exec) { gridNeighborhood(brdWrap(src), dst, Median3x3{}, exec); }},
      {"reduce", [](Size) { return Size{1, 1}; }, [](In src, In dst, On exec) { gridCalcSum(src, asList(dst), exec); }},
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
      {"warp", same, [](In src, In dst, On exec) { gridWarpAffine(interLinear(brdWrap(src)), dst, shear, exec); }},
      {"pyrDown", halved, [](In src, In dst, On exec) { gridPyrDown(src, dst, exec); }},
      {"pyrUp", doubled, [](In src, In dst, On exec) { gridPyrUp(src, dst, exec); }},
      {"im2col", [](Size size) { return Size{9, size.rows * size.cols}; },
       [](In src, In dst, On exec) { gridIm2col(src, dst, Nchw{}, patches, exec); }},
      // The source is the matrix of an image of one row.
      {"col2im", [](Size size) { return Size{1, size.rows + size.cols - 1}; },
       [](In src, In dst, On exec) { gridCol2im(src, dst, Nchw{}, {{}, {src.rows}}, exec); }},
  };
}

}  // namespace

const std::vector<Primitive>& primitives() {
  static const std::vector<Primitive> all = list();
  return all;
}

}  // namespace test
