// One tile body takes a frame to its shrunk channels, and keeps all that has the frame's size on the chip.
#include "fused.hpp"

#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/polar.hpp>
#include <gpuprim/grid/tiles.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/derivative.hpp>

#include "magnitude.hpp"
#include "shrunk_channels.hpp"

namespace gp = gpuprim;

namespace icf {

/// A tile whose halo serves as its border.
struct Colors : gp::Tile<uchar3> {
  static constexpr bool has_border = true;
};

namespace {

/// OrientationBin(6) for Sobel's results, whose squares are exact: the boundaries have the slopes 0 and +-sqrt(3).
GPUPRIM_HD int sextantOf(float dx, float dy) {
  const bool turned = dy < 0 || (dy == 0 && dx < 0);
  return (turned ? 3 : 0) + (dy * dy > 3 * dx * dx ? 1 : (dx < 0) != turned ? 2 : 0);
}

/// A block sums 2 x 32 cells. In the Usual layout, of six bins and cells of 4x4, a thread takes half a cell at a time.
template <bool Usual>
struct CellSums {
  static constexpr int threads = 128;
  static constexpr bool needs_idle_gpu = true;
  static constexpr int across = 32;
  static constexpr int patch_rows = Usual ? 2 : 1;
  static constexpr int patch_cols = Usual ? 4 : 1;

  struct Shared {
    int sums[(Usual ? 6 : max_bins) + 4][2 * across];
  };

  Layout layout;
  gp::OrientationBin binOf{layout.bins};

  GPUPRIM_HD int bins() const { return Usual ? 6 : layout.bins; }
  GPUPRIM_HD int shrink() const { return Usual ? 4 : layout.shrink; }
  gp::TileShape shape() const { return {.rows = 2 * shrink(), .cols = across * shrink(), .halo = 1}; }

  GPUPRIM_HD void operator()(const auto& block, const gp::Tile<uchar3>& tile, const auto& stacked,
                             Shared& shared) const {
    const auto eachSum = [&](const auto& work) {
      block.phase([&](int thread) {
        for (int c = 0; c < bins() + 4; c += 2) {
          if (c + thread / (2 * across) < bins() + 4) work(c + thread / (2 * across), thread % (2 * across));
        }
      });
    };
    eachSum([&](int channel, int cell) { shared.sums[channel][cell] = 0; });
    block.phase([&](int thread) {
      const int left = thread % across * shrink();
      if (left + shrink() > tile.cols) return;
      GPUPRIM_NO_UNROLL
      for (int y = thread / across * patch_rows; y + patch_rows <= tile.rows; y += threads / across * patch_rows) {
        const int cell = y / shrink() * across + thread % across;
        const auto add = [&](int channel, int value) { block.atomicAdd(shared.sums[channel][cell], value); };
        int totals[4]{};  // of the magnitude, L, u and v
        for (int x = 0; x < shrink(); x += patch_cols) addPatch({tile}, y, left + x, totals, add);
        for (int c = 0; c < 4; ++c) add(bins() + c, totals[c]);
      }
    });
    eachSum([&](int channel, int cell) {
      const int y = 2 * block.y + cell / across;
      const int cellRows = layout.rows / shrink();
      const float mean = static_cast<float>(shared.sums[channel][cell]) / static_cast<float>(shrink() * shrink());
      if (y < cellRows) stacked.store(channel * cellRows + y, block.x * across + cell % across, mean);
    });
  }

  GPUPRIM_HD void addPatch(const Colors& colors, int top, int left, int* totals, const auto& addToBin) const {
    // The pixels are read before any sum changes, so the compiler shares what neighbours have in common.
    const auto gray = gp::transformPtr(colors, gp::BgrToGray{});
    const auto pixels = gp::loadAll<patch_rows * patch_cols>([&](int i) {
      const int y = top + i / patch_cols;
      const int x = left + i % patch_cols;
      return gp::makeZipped(sobelXPtr(gray, sobel_scale)(y, x), sobelYPtr(gray, sobel_scale)(y, x), colors(y, x));
    });
    GPUPRIM_UNROLL
    for (int i = 0; i < patch_rows * patch_cols; ++i) {
      const auto [dx, dy, color] = pixels[i];
      const uchar3 luv = gp::BgrToLuv{}(color);
      const int values[]{Magnitude{}(dx, dy), luv.x, luv.y, luv.z};
      for (int c = 0; c < 4; ++c) totals[c] += values[c];
      addToBin(Usual ? sextantOf(dx, dy) : binOf(dx, dy), values[0]);
    }
  }
};

}  // namespace

template <gp::Executor Exec>
Fused<Exec>::Fused(const Layout& layout)
    : layout_(layout.checked()), shrunk_(std::make_unique<ShrunkChannels<Exec>>(layout)) {}

template <gp::Executor Exec>
Fused<Exec>::~Fused() = default;

template <gp::Executor Exec>
void Fused<Exec>::operator()(const Frames& frames, const Tables& tables, Exec executor) {
  layout_.check(frames, tables);
  const auto shrinkWith = [&](const auto& body) {
    gp::gridTiles(gp::brdReflect101(frames), gp::splitRows(shrunk_->stacked(), layout_.frames), body, executor);
  };
  if (layout_.bins == 6 && layout_.shrink == 4) {
    shrinkWith(CellSums<true>{layout_});
  } else {
    shrinkWith(CellSums<false>{layout_});
  }
  shrunk_->integrate(tables, executor);
}

template class Fused<gp::Host>;
#if defined(__CUDACC__)
template class Fused<gp::Device>;
#endif

}  // namespace icf
