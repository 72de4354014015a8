// One tile body takes a frame to its shrunk channels, and keeps all that has the frame's size on the chip.
#include "fused.hpp"

#include <algorithm>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/polar.hpp>
#include <gpuprim/grid/tiles.hpp>
#include <gpuprim/ptr2d/border.hpp>

#include "magnitude.hpp"
#include "shrunk_channels.hpp"

namespace gp = gpuprim;

namespace icf {
namespace {

/// OrientationBin(6) for whole numbers, whose squares are exact: the boundaries have the slopes 0 and +-sqrt(3).
GPUPRIM_HD int sextantOf(int dx, int dy) {
  const bool turned = dy < 0 || (dy == 0 && dx < 0);
  const int inHalf = dy * dy > 3 * dx * dx ? 1 : (dx < 0) != turned ? 2 : 0;
  return turned ? inHalf + 3 : inHalf;
}

/// What Sobel's two kernels make of three pixels side by side.
struct Triple {
  int smoothed;
  int difference;

  GPUPRIM_HD static Triple of(int left, int middle, int right) { return {left + 2 * middle + right, right - left}; }
};

/// A thread takes some rows of one cell, and adds their channels to that cell's sums. The Usual layout, of six bins
/// and cells of 4x4, gets straight-line code.
template <bool Usual>
class CellSums {
  static constexpr int cells_across = 32;
  static constexpr int max_cells_down = 2;
  static constexpr int usual_tile_rows = 8;
  static constexpr int cells = cells_across * max_cells_down;
  static constexpr int thread_rows = Usual ? 2 : 1;

 public:
  static constexpr int threads = 128;
  static constexpr bool needs_idle_gpu = true;

  struct Shared {
    int sums[((Usual ? 6 : max_bins) + 4) * cells];
  };

  explicit CellSums(const Layout& layout)
      : bins_(layout.bins),
        shrink_(layout.shrink),
        cellRows_(layout.cellRows()),
        cellsDown_(std::clamp(usual_tile_rows / layout.shrink, 1, int{max_cells_down})),
        binOf_(layout.bins) {}

  gp::TileShape shape() const { return {.rows = cellsDown_ * shrink(), .cols = cells_across * shrink(), .halo = 1}; }

  template <class Block, class Sink>
  GPUPRIM_HD void operator()(const Block& block, const gp::Tile<uchar3>& tile, const Sink& stacked,
                             Shared& shared) const {
    const int sumCount = (bins() + 4) * cells;
    block.phase([&](int thread) {
      for (int i = 0; i < sumCount; i += threads) {
        if (i + thread < sumCount) shared.sums[i + thread] = 0;
      }
    });
    block.phase([&](int thread) {
      const int x = thread % cells_across * shrink();
      if (x + shrink() > tile.cols) return;
      GPUPRIM_NO_UNROLL
      for (int y = thread / cells_across * thread_rows; y + thread_rows <= tile.rows;
           y += threads / cells_across * thread_rows) {
        addRows(block, tile, y, x, shared.sums + y / shrink() * cells_across + thread % cells_across);
      }
    });
    block.phase([&](int thread) {
      const int down = thread % cells / cells_across;
      const int y = block.y * cellsDown_ + down;
      const int x = block.x * cells_across + thread % cells_across;
      if (down >= cellsDown_ || y >= cellRows_) return;
      for (int first = 0; first < bins() + 4; first += threads / cells) {
        const int channel = first + thread / cells;
        if (channel >= bins() + 4) return;
        const auto sum = static_cast<float>(shared.sums[channel * cells + thread % cells]);
        stacked.store(channel * cellRows_ + y, x, sum / static_cast<float>(shrink() * shrink()));
      }
    });
  }

 private:
  GPUPRIM_HD int bins() const { return Usual ? 6 : bins_; }
  GPUPRIM_HD int shrink() const { return Usual ? 4 : shrink_; }

  /// Pixel `i`, from -1 to `shrink()`, of a cell's row. The compiler merges the loads of one packet.
  GPUPRIM_HD static uchar3 pixelOf(const gp::Tile<uchar3>& tile, int y, int left, int i) {
    if constexpr (Usual) {
      return tile.loadPacket<4>(y, left + (i & ~3))[i & 3];
    } else {
      return tile(y, left + i);
    }
  }

  /// `sums` is the cell's sum in channel 0.
  template <class Block>
  GPUPRIM_HD void addRows(const Block& block, const gp::Tile<uchar3>& tile, int top, int left, int* sums) const {
    // With the rows and columns around them, in a window that moves to the right.
    uchar3 colors[thread_rows + 2][2]{};
    int grays[thread_rows + 2][3]{};
    int4 totals{};
    GPUPRIM_UNROLL_BY((Usual ? 6 : 1))
    for (int i = -1; i <= shrink(); ++i) {
      Triple triples[thread_rows + 2];
      GPUPRIM_UNROLL
      for (int r = 0; r < thread_rows + 2; ++r) {
        colors[r][0] = colors[r][1];
        colors[r][1] = pixelOf(tile, top + r - 1, left, i);
        grays[r][0] = grays[r][1];
        grays[r][1] = grays[r][2];
        grays[r][2] = gp::BgrToGray{}(colors[r][1]);
        triples[r] = Triple::of(grays[r][0], grays[r][1], grays[r][2]);
      }
      if (i < 1) continue;
      GPUPRIM_UNROLL
      for (int r = 1; r <= thread_rows; ++r) {
        const int dx = triples[r - 1].difference + 2 * triples[r].difference + triples[r + 1].difference;
        const int dy = triples[r + 1].smoothed - triples[r - 1].smoothed;
        const int magnitude = Magnitude{}(sobel_scale * static_cast<float>(dx), sobel_scale * static_cast<float>(dy));
        const uchar3 luv = gp::BgrToLuv{}(colors[r][0]);
        totals = {totals.x + magnitude, totals.y + luv.x, totals.z + luv.y, totals.w + luv.z};
        const int bin = Usual ? sextantOf(dx, dy) : binOf_(static_cast<float>(dx), static_cast<float>(dy));
        block.atomicAdd(sums[bin * cells], magnitude);
      }
    }
    block.atomicAdd(sums[bins() * cells], totals.x);
    block.atomicAdd(sums[(bins() + 1) * cells], totals.y);
    block.atomicAdd(sums[(bins() + 2) * cells], totals.z);
    block.atomicAdd(sums[(bins() + 3) * cells], totals.w);
  }

  int bins_;
  int shrink_;
  int cellRows_;
  int cellsDown_;
  gp::OrientationBin binOf_;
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
    shrinkWith(CellSums<true>(layout_));
  } else {
    shrinkWith(CellSums<false>(layout_));
  }
  shrunk_->integrate(tables, executor);
}

template class Fused<gp::Host>;
#if defined(__CUDACC__)
template class Fused<gp::Device>;
#endif

}  // namespace icf
