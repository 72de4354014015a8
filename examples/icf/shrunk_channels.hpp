// The last step, which both versions share, with the memory that it needs.
#pragma once

#include <gpuprim/grid/integral.hpp>
#include <gpuprim/ptr2d/mat.hpp>

#include "layout.hpp"

namespace icf {

/// The 8-bit channels of all frames at the size of the cells, one below the other.
template <gpuprim::Executor Exec>
class ShrunkChannels {
 public:
  explicit ShrunkChannels(const Layout& layout)
      : count_(layout.frames * layout.channels()), stacked_(count_ * layout.cellRows(), layout.cellCols()) {
    const NoTables tables{layout.cellRows() + 1, layout.cellCols() + 1, count_};
    const std::size_t bytes =
        gpuprim::scratchBytes([&](auto query) { gpuprim::gridIntegral<Policy>(planes(), tables, query); });
    workspace_ = {static_cast<int>(bytes / workspace_row + 1), workspace_row};
  }

  auto stacked() { return stacked_.view(); }
  auto planes() { return splitRows(stacked_, count_); }

  void integrate(const Tables& tables, Exec executor) {
    executor.workspace = {workspace_.data(), static_cast<std::size_t>(workspace_.rows) * workspace_row};
    gpuprim::gridIntegral<Policy>(planes(), tables, executor);
  }

 private:
  /// The tables are small, so many short bands finish soonest.
  using Policy = gpuprim::IntegralPolicy<64, 3>;
  static constexpr int workspace_row = 1024;

  /// The shape of the tables, to ask how much scratch they need before there are any.
  struct NoTables {
    using value_type = int;
    int rows, cols, count;
    GPUPRIM_HD NoTables operator[](int /*index*/) const { return *this; }
    GPUPRIM_HD void store(int /*y*/, int /*x*/, int /*value*/) const {}
  };

  int count_;
  gpuprim::MatFor<Exec, gpuprim::uchar> stacked_;
  gpuprim::MatFor<Exec, std::byte> workspace_;
};

}  // namespace icf
