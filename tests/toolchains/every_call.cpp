// Every header, and every grid function with its default policy, for scripts/check-toolchains. nvcc compiles the calls
// for a stream. Other compilers make a program, whose launches refuse more shared memory than sm_75 has.
#include <array>
#include <cstdio>
#include <exception>
#include <gpuprim/fft/plan.hpp>
#include <gpuprim/gpuprim.hpp>
#include <gpuprim/interop/dlpack.hpp>
#include <gpuprim/interop/mdspan.hpp>
#include <gpuprim/interop/opencv.hpp>
#include <gpuprim/interop/pitched.hpp>
#include <gpuprim/interop/thrust.hpp>
#include <vector>

#if __has_include(<cufft.h>)
#include <gpuprim/fft/cufft.hpp>
#endif
#if __has_include(<fftw3.h>)
#include <gpuprim/fft/fftw.hpp>
#endif

using namespace gpuprim;

namespace {

#if defined(__CUDACC__)
constexpr Device exec{};
#else
constexpr Host exec{};
#endif

constexpr int side = 132;  // More than any default tile.

template <class T>
auto image(int rows = side, int cols = side) {
  MatFor<decltype(exec), T> zeros(rows, cols);
  gridFill(zeros, T{}, exec);
  return zeros;
}

struct FirstOfTile {
  static constexpr int threads = 32;

  static TileShape shape() { return {16, 16}; }

  template <class Block, class T, class Dst>
  GPUPRIM_HD void operator()(const Block& block, const Tile<T>& tile, const Dst& dst) const {
    block.phase([&](int thread) {
      if (thread == 0) dst.store(block.y, block.x, tile(0, 0));
    });
  }
};

struct FarthestNeighbor {
  static constexpr int radius_y = max_neighborhood_radius;
  static constexpr int radius_x = max_neighborhood_radius;

  template <class Window>
  GPUPRIM_HD auto operator()(const Window& window) const {
    return window(radius_y, radius_x);
  }
};

/// A functor in an unnamed namespace gives the adaptors around it a visibility that compilers may warn about.
struct Unchanged {
  GPUPRIM_HD uchar operator()(uchar value) const { return value; }
};

/// The functions whose shared memory grows with the element.
template <class T>
void callStaged() {
  const auto src = image<T>();
  auto dst = image<T>();
  auto half = image<T>(side / 2, side / 2);
  const auto bordered = brdReplicate(src);

  gridTranspose(src, dst, exec);
  gridTiles(src, dst, FirstOfTile{}, exec);
  gridNeighborhood(bordered, dst, FarthestNeighbor{}, exec);
  gridPyrDown(src, half, exec);
  gridPyrUp(half, dst, exec);
  gridResize(src, half, Area{}, exec);
  gridResize(half, dst, Cubic{}, exec);
  gridWarpAffine(interLinear(bordered), dst, rotationAbout(0, 0, 45, 1.5), exec);

  const std::vector<float> longest = boxTaps(max_taps_by_value);
  gridRowFilter(bordered, dst, longest, exec);
  gridColumnFilter(bordered, dst, longest, exec);
  gridFilter2D(bordered, dst, Taps2D{longest, 16, 16}, exec);
  gridSeparableFilter(bordered, dst, boxTaps(63), boxTaps(63), exec);  // The most that one launch takes.
  gridSeparableFilter(bordered, dst, longest, longest, exec);
  gridSeparableFilter(bordered, dst, boxTaps<5>(), boxTaps<5>(), exec);

  using Sums = MakeVec<double, channel_count<T>>;
  gridIntegral(src, image<Sums>(side + 1, side + 1).view(), exec);
  gridReduceToColumn(src, image<Sums>(side, 1).view(), Sum{}, exec);
  // This reducer has the largest state.
  using Moments = MeanAndDeviation<channel_count<T>>;
  gridMeanStdDev(src, MatFor<decltype(exec), Moments>(1, 1).view(), exec);
  gridReduceToRow(src, MatFor<decltype(exec), Moments>(1, side).view(), MeanStdDev{}, exec);
  gridReducePlanes(splitRows(src, side), MatFor<decltype(exec), Moments>(1, side).view(), MeanStdDev{}, exec);
}

void callTheRest() {
  const auto src = image<uchar>();
  auto dst = image<uchar>();
  gridCopy(splitRows(src, 2), onStore(splitRows(dst, 2), Unchanged{}), exec);
  gridTransform(zipPtr(src, src), dst, Maximum{}, exec);

  const Patches patches{{.kernel = 2}};
  const ColumnShape shape = im2colShape(Nchw{}, patches, side, side);
  auto columns = image<uchar>(shape.rows, shape.cols);
  gridIm2col(src, columns, Nchw{}, patches, exec);
  gridCol2im(columns, dst, Nchw{}, patches, exec);

  // Past the most bins that fit into shared memory.
  for (int bins = 1; bins <= 65536; bins *= 2) gridHistogram(src, image<int>(1, bins).view(), {}, exec);

  auto result = image<double>(1, 1);
  gridReduce(src, result, Sum{}, exec);
  gridCalcSum(src, result, exec);
  gridSquaredNorm(src, result, exec);
  gridCountNonZero(src, result, exec);
  gridFindMinVal(src, result, exec);
  gridFindMaxVal(src, result, exec);
  gridMinMaxLoc(src, MatFor<decltype(exec), Extremes<uchar>>(1, 1).view(), exec);
}

}  // namespace

int main() try {
  callTheRest();
  callStaged<uchar>();
#if !defined(__CUDACC__) || !defined(GPUPRIM_TEST_QUICK)
  callStaged<MakeVec<double, 4>>();
#endif
#if !defined(__CUDACC__) && !defined(GPUPRIM_TEST_QUICK)
  // Default tiles shrink in steps, and these are the widest elements before each.
  callStaged<float>();
  callStaged<float2>();
  callStaged<float3>();
  callStaged<float4>();
#endif
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
