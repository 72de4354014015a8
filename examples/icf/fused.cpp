// One tile body takes a frame to its shrunk channels, and keeps all that has the frame's size on the chip.
#include "fused.hpp"

#include <algorithm>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/polar.hpp>
#include <gpuprim/grid/tiles.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/transform.hpp>

#include "magnitude.hpp"
#include "shrunk_channels.hpp"

namespace gp = gpuprim;

namespace icf {
namespace {

/// Grey as a fourth channel, so that it is computed once and not by each of a pixel's neighbours.
struct AppendGray {
  GPUPRIM_HD uchar4 operator()(uchar3 bgr) const { return {bgr.x, bgr.y, bgr.z, gp::BgrToGray{}(bgr)}; }
};

/// A thread takes one row of pixels of one cell, and adds their channels to that cell's sums.
/// A Shrink of 0 stands for any; one that is known lets the compiler unroll.
template <int Shrink>
class CellSums {
  static constexpr int cells_across = 16;
  static constexpr int max_cells_down = 4;
  static constexpr int usual_tile_rows = 16;
  static constexpr int cells = cells_across * max_cells_down;

 public:
  static constexpr int threads = 128;
  static constexpr bool needs_idle_gpu = true;

  struct Shared {
    int sums[(max_bins + 4) * cells];
  };

  explicit CellSums(const Layout& layout)
      : bins_(layout.bins),
        shrink_(layout.shrink),
        cellRows_(layout.cellRows()),
        cellsDown_(std::clamp(usual_tile_rows / layout.shrink, 1, int{max_cells_down})),
        binOf_(layout.bins) {}

  gp::TileShape shape() const { return {.rows = cellsDown_ * shrink(), .cols = cells_across * shrink(), .halo = 1}; }

  template <class Block, class Sink>
  GPUPRIM_HD void operator()(const Block& block, const gp::Tile<uchar4>& tile, const Sink& stacked,
                             Shared& shared) const {
    const int sumCount = (bins_ + 4) * cells;
    block.phase([&](int thread) {
      for (int i = thread; i < sumCount; i += threads) shared.sums[i] = 0;
    });
    block.phase([&](int thread) {
      const int x = thread % cells_across * shrink();
      for (int y = thread / cells_across; y < tile.rows && x + shrink() <= tile.cols; y += threads / cells_across) {
        addRow(block, tile, y, x, shared.sums + y / shrink() * cells_across + thread % cells_across);
      }
    });
    block.phase([&](int thread) {
      const int down = thread % cells / cells_across;
      const int y = block.y * cellsDown_ + down;
      const int x = block.x * cells_across + thread % cells_across;
      if (down >= cellsDown_ || y >= cellRows_) return;
      for (int i = thread; i < sumCount; i += threads) {
        const float mean = static_cast<float>(shared.sums[i]) / static_cast<float>(shrink() * shrink());
        stacked.store(i / cells * cellRows_ + y, x, mean);
      }
    });
  }

 private:
  GPUPRIM_HD int shrink() const { return Shrink > 0 ? Shrink : shrink_; }

  /// What Sobel's two kernels make of three pixels above each other.
  struct Column {
    int smoothed;
    int difference;
  };

  /// `sums` is the cell's sum in channel 0.
  template <class Block>
  GPUPRIM_HD void addRow(const Block& block, const gp::Tile<uchar4>& tile, int y, int left, int* sums) const {
    const auto columnAt = [&](int x) {
      const int above = tile(y - 1, x).w;
      const int below = tile(y + 1, x).w;
      return Column{above + 2 * tile(y, x).w + below, below - above};
    };
    Column before = columnAt(left - 1);
    Column own = columnAt(left);
    int4 totals{};
    GPUPRIM_UNROLL_BY((Shrink > 0 ? Shrink : 1))
    for (int i = 0; i < shrink(); ++i) {
      const Column after = columnAt(left + i + 1);
      const float dx = sobel_scale * static_cast<float>(after.smoothed - before.smoothed);
      const float dy = sobel_scale * static_cast<float>(before.difference + 2 * own.difference + after.difference);
      const int magnitude = Magnitude{}(dx, dy);
      const uchar3 luv = gp::BgrToLuv{}(tile(y, left + i));
      totals = {totals.x + magnitude, totals.y + luv.x, totals.z + luv.y, totals.w + luv.z};
      block.atomicAdd(sums[binOf_(dx, dy) * cells], magnitude);
      before = own;
      own = after;
    }
    block.atomicAdd(sums[bins_ * cells], totals.x);
    block.atomicAdd(sums[(bins_ + 1) * cells], totals.y);
    block.atomicAdd(sums[(bins_ + 2) * cells], totals.z);
    block.atomicAdd(sums[(bins_ + 3) * cells], totals.w);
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
    gp::gridTiles(gp::brdReflect101(gp::transformPtr(frames, AppendGray{})),
                  gp::splitRows(shrunk_->stacked(), layout_.frames), body, executor);
  };
  if (layout_.shrink == 4) {
    shrinkWith(CellSums<4>(layout_));
  } else {
    shrinkWith(CellSums<0>(layout_));
  }
  shrunk_->integrate(tables, executor);
}

template class Fused<gp::Host>;
#if defined(__CUDACC__)
template class Fused<gp::Device>;
#endif

}  // namespace icf
