// The shapes that go into and come out of the integral channel features of Dollár et al. (2009).
#pragma once

#include <gpuprim/ptr2d/batch.hpp>

namespace icf {

/// 8-bit BGR.
using Frames = gpuprim::BatchPtr<gpuprim::PtrStepSz<const uchar3>>;

/// The integral of channel c of frame f is item `f * channels() + c`.
using Tables = gpuprim::BatchPtr<gpuprim::PtrStepSz<int>>;

inline constexpr int max_bins = 32;
inline constexpr int max_shrink = 16;

struct Layout {
  int rows = 0;
  int cols = 0;
  int frames = 1;
  int bins = 6;
  /// A cell of `shrink` x `shrink` pixels becomes one value. Left-over rows and columns are dropped.
  int shrink = 4;

  /// One for each bin, then the magnitude, L, u and v.
  GPUPRIM_HD int channels() const { return bins + 4; }
  int cellRows() const { return rows / shrink; }
  int cellCols() const { return cols / shrink; }

  /// Returns itself, or throws std::invalid_argument for a number that is out of range.
  const Layout& checked() const;

  /// Throws std::invalid_argument unless the arguments have these shapes.
  void check(const Frames& input, const Tables& output) const;
};

}  // namespace icf
