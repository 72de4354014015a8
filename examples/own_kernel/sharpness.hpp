// How sharp each tile of an image is: the sum of its squared Laplacians. One body serves gridTiles and a kernel of
// your own.
#pragma once

#include <gpuprim/block/collect.hpp>
#include <gpuprim/block/tile.hpp>
#include <gpuprim/block/window.hpp>
#include <gpuprim/functional/arithmetic.hpp>

namespace own_kernel {

namespace gp = gpuprim;

struct Sharpness {
  static constexpr int threads = 256;
  static constexpr int rows = 32;
  static constexpr int cols = 128;
  using Shared = gp::CollectStorage<float, threads>;

  static constexpr gp::TileShape shape() { return {rows, cols, 1}; }

  template <class T, class Dst>
  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, const gp::Tile<T>& tile, const Dst& dst,
                             Shared& shared) const {
    gp::PerThread<float, threads> sums{};
    block.phase([&](int thread) {  // 4 x 4 pixels each
      const int y = thread / (cols / 4) * 4;
      const int x = thread % (cols / 4) * 4;
      const auto lineAt = [&](int row) { return gp::readLine<float, 4, 1>(tile, y + row - 1, x); };
      gp::walkDown<3, 4>(tile.rows - y, lineAt, [&](int /*row*/, const auto& lines) {
        for (int i = 0; i < 4; ++i) {
          const float laplacian = lines[0][i] + lines[2][i] + lines[1][i - 1] + lines[1][i + 1] - 4 * lines[1][i];
          sums[thread] += x + i < tile.cols ? laplacian * laplacian : 0;
        }
      });
    });
    gp::reduceBlock(block, shared, sums, gp::Plus{}, [&](int thread, float sum) {
      if (thread == 0) gp::writeValue(dst, block.y, block.x, sum);
    });
  }
};

#if defined(__CUDACC__)
/// Launch a block of Sharpness::threads for each element of `dst`.
template <gp::Bordered Src, gp::Sink<float> Dst>
__global__ void sharpness(Src src, Dst dst) {
  __shared__ gp::TileStorage<gp::ValueOf<Src>, Sharpness::rows, Sharpness::cols, 1> pixels;
  __shared__ Sharpness::Shared shared;
  const auto block = gp::thisBlock<Sharpness::threads>();
  Sharpness{}(block, gp::stageTile(block, pixels, src), dst, shared);
}
#endif

}  // namespace own_kernel
