// The frame at six resolutions, so that a sample costs the same for a target of any size.
#pragma once

#include <gpuprim/functional/color.hpp>
#include <gpuprim/ptr2d/crops.hpp>

#include "planes.hpp"

namespace kcf::detail {

inline constexpr int pyramid_levels = 6;

/// Grey is kept unrounded, for the sake of dark targets.
struct alignas(8) Texel {
  float grey;
  uchar4 color;
};

/// One level, read at the frame's coordinates, with a replicated border.
struct Level {
  gp::PtrStepSz<Texel> texels;
  float scale;

  GPUPRIM_HD uchar4 nearestColor(float2 at) const {
    return texels(static_cast<int>(inside(at.y * scale, texels.rows)),
                  static_cast<int>(inside(at.x * scale, texels.cols)))
        .color;
  }

  /// Bilinear interpolation of `part(texel)`.
  template <class Part>
  GPUPRIM_HD auto interpolate(float2 at, const Part& part) const {
    using namespace gp::vec_math;
    const float x = inside(at.x * scale - 0.5F, texels.cols);
    const float y = inside(at.y * scale - 0.5F, texels.rows);
    const auto left = static_cast<int>(x);
    const auto top = static_cast<int>(y);
    const int right = left + 1 < texels.cols ? left + 1 : left;
    const int bottom = top + 1 < texels.rows ? top + 1 : top;
    const auto mix = [](auto from, auto to, float share) { return from * (1 - share) + to * share; };
    return mix(mix(part(texels(top, left)), part(texels(top, right)), x - real(left)),
               mix(part(texels(bottom, left)), part(texels(bottom, right)), x - real(left)), y - real(top));
  }

 private:
  GPUPRIM_HD static float inside(float at, int size) { return clamped(at, 0.F, real(size - 1)); }
};

struct Pyramid {
  Level levels[pyramid_levels];

  GPUPRIM_HD const Level& operator[](int level) const { return levels[clamped(level, 0, pyramid_levels - 1)]; }
  GPUPRIM_HD float width() const { return real(levels[0].texels.cols); }
  GPUPRIM_HD float height() const { return real(levels[0].texels.rows); }

  /// The level whose pixels are a little finer than `side` x `side` samples of a box. Negative if none is.
  GPUPRIM_HD static int levelFor(const gp::CropBox& box, int side) {
    return static_cast<int>(std::floor(std::log2(1.2F * box.width * box.height / real(side * side)) / 2));
  }
};

/// Where the `side` x `side` samples of a box lie in the frame.
struct Lattice {
  float2 corner;
  float2 across;
  float2 down;

  GPUPRIM_HD static Lattice over(const gp::CropBox& box, int side) {
    const Complex turn = phasor(box.angle / 180) / real(side);
    const float2 across{box.width * turn.real(), box.width * turn.imag()};
    const float2 down{-box.height * turn.imag(), box.height * turn.real()};
    const float middle = real(side - 1) / 2;
    return {Lattice{{box.centerX, box.centerY}, across, down}(-middle, -middle), across, down};
  }

  GPUPRIM_HD float2 operator()(float y, float x) const {
    return {corner.x + x * across.x + y * down.x, corner.y + x * across.y + y * down.y};
  }
};

/// A tile body that takes a square of the frame down to one pixel.
struct BuildPyramid {
  static constexpr int side = 1 << (pyramid_levels - 1);
  static constexpr int threads = side * side / 4;
  struct Shared {
    float3 means[2][side / 2][side / 2];
  };

  Pyramid pyramid;

  static constexpr gp::TileShape shape() { return {side, side}; }

  template <class Dst>
  GPUPRIM_HD void operator()(const gp::ThreadBlock<threads>& block, const gp::Tile<uchar3>& tile, const Dst& /*dst*/,
                             Shared& shared) const {
    const auto store = [&](int level, int y, int x, float3 bgr) {
      const gp::PtrStepSz<Texel>& texels = pyramid.levels[level].texels;
      const int row = (tile.top >> level) + y;
      const int col = (tile.left >> level) + x;
      if (row >= texels.rows || col >= texels.cols) return;
      texels(row, col) = {gp::BgrToGray{}(bgr) * (1.F / 255),
                          gp::saturate_cast<uchar4>(float4{bgr.x, bgr.y, bgr.z, 0})};
    };
    GPUPRIM_UNROLL
    for (int level = 1; level < pyramid_levels; ++level) {
      block.phase([&](int thread) {
        const int y = thread / (side >> level);
        const int x = thread % (side >> level);
        if (y >= side >> level) return;
        const auto finer = [&](int row, int col) {
          if (level > 1) return shared.means[(level - 1) % 2][row][col];
          const auto bgr =
              gp::saturate_cast<float3>(tile(clamped(row, 0, tile.rows - 1), clamped(col, 0, tile.cols - 1)));
          store(0, row, col, bgr);
          return bgr;
        };
        using namespace gp::vec_math;
        const float3 mean =
            (finer(2 * y, 2 * x) + finer(2 * y, 2 * x + 1) + finer(2 * y + 1, 2 * x) + finer(2 * y + 1, 2 * x + 1)) *
            0.25F;
        shared.means[level % 2][y][x] = mean;
        store(level, y, x, mean);
      });
    }
  }
};

/// Owns a pyramid. The smaller levels lie one below the other, to the right of the first.
template <gp::Executor Exec>
class PyramidMemory {
 public:
  PyramidMemory(int rows, int cols) : memory_(rows + pyramid_levels, cols + sideAt(cols, 1)) {
    int top = 0;
    for (int level = 0; level < pyramid_levels; ++level) {
      const gp::Rect place{level == 0 ? 0 : cols, top, sideAt(cols, level), sideAt(rows, level)};
      pyramid_.levels[level] = {gp::PtrStepSz<Texel>(memory_).roi(place), 1 / real(1 << level)};
      if (level > 0) top += place.height;
    }
  }

  const Pyramid& operator*() const { return pyramid_; }

  template <gp::Executor E>
  void build(Frame frame, const E& executor) const {
    gp::gridTiles(frame, gp::functionPtr(Nowhere{}, 1, 1), BuildPyramid{pyramid_}, executor);
  }

 private:
  static int sideAt(int side, int level) { return ((side - 1) >> level) + 1; }

  gp::MatFor<Exec, Texel> memory_;
  Pyramid pyramid_{};
};

}  // namespace kcf::detail
