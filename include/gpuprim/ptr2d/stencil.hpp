// The lazy source whose value depends on the neighbours of a position: what derivatives, separablePtr, filter2DPtr and
// neighborhoodPtr give.
#pragma once

#include <gpuprim/ptr2d/detail/remapping.hpp>

namespace gpuprim {
namespace detail {

/// The base of a stage whose window has a size that is known when compiling, and can stay in registers. The stage has:
/// - `Input`, the type in which it takes values, and `Value`;
/// - optionally `row<N>(line)`, which keeps what N results side by side need of one row of their inputs;
/// - `at(rows, i, position)`, the i-th of those results, from the kept rows of its window;
/// - `depthAfter(depth)`.
/// Any other stage has `inputsOf(rect)` and `valueAt(src, y, x)` in place of `row` and `at`.
template <int RadiusY, int RadiusX>
struct FixedWindow {
  static constexpr int radius_y = RadiusY;
  static constexpr int radius_x = RadiusX;
  static constexpr bool unrolled = true;

  GPUPRIM_HD static Rect inputsOf(Rect rect) {
    return {rect.x - RadiusX, rect.y - RadiusY, rect.width + 2 * RadiusX, rect.height + 2 * RadiusY};
  }

  template <int N, class Inputs>
  GPUPRIM_HD static Inputs row(const Inputs& line) {
    return line;
  }
};

template <class Stage>
concept Unrolled = Stage::unrolled;

template <class Stage>
concept Within3x3 = Unrolled<Stage> && Stage::radius_y <= 1 && Stage::radius_x <= 1;

/// A stage that has values outside the image too, from the border of its source.
template <class Stage>
concept Extends = Stage::extends;

template <class P>
concept RepeatsOwnRows = Ours<P> && P::adds_border && requires(const P& src) { src.storedRow(0); };

/// One row of the inputs of N results, and what the stage keeps of it.
template <Unrolled Stage, int N>
using InputLine = Array<typename Stage::Input, N + 2 * Stage::radius_x>;
template <Unrolled Stage, int N>
using KeptRow = decltype(std::declval<const Stage&>().template row<N>(std::declval<InputLine<Stage, N>>()));

}  // namespace detail

template <Readable Src, class Stage>
struct StencilPtr : detail::Gathering<StencilPtr<Src, Stage>, Src> {
  using Value = typename Stage::Value;

  static constexpr bool has_border = detail::Extends<Stage>;
  static constexpr Reach reach = detail::commonReach(detail::reach_of<Src>, detail::reach_of<Stage>);
  static constexpr detail::Stencils stencils =
      has_border && detail::stencils_of<Src> <= detail::Stencils::derivatives          ? detail::Stencils::derivatives
      : detail::Within3x3<Stage> && detail::stencils_of<Src> == detail::Stencils::none ? detail::Stencils::shallow
                                                                                       : detail::Stencils::deep;

  Stage stage;

  GPUPRIM_HD StencilPtr(const Src& src, const Stage& step) : StencilPtr::Gathering(src), stage(step) {}

  GPUPRIM_HD Value operator()(int y, int x) const
    requires Source<Src>
  {
    if constexpr (detail::Unrolled<Stage>) {
      return stage.at(keptRows<1>(y, x, [&](int row) { return detail::Array<Input, 1>{{inputAt(row, x)}}; }), 0,
                      {y, x});
    } else {
      return stage.valueAt(this->inner, y, x);
    }
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return detail::packetsAligned<N>(this->inner);
  }

  template <int N, detail::Aligned A = detail::Aligned::yes>
  GPUPRIM_HD Packet<Value, N> loadPacket(int y, int x, detail::Alignment<A> /*alignment*/ = {}) const
    requires(Source<Src> && detail::Unrolled<Stage>)
  {
    // With no branch, the loads of several packets can be in flight together.
    constexpr bool repeats_rows = detail::RepeatsOwnRows<Src>;
    if constexpr (!repeats_rows) {
      if (y < Stage::radius_y || y >= this->rows - Stage::radius_y) return detail::gather<N>(*this, y, x);
    }
    const auto kept = keptRows<N>(y, x, [&](int row) {
      if constexpr (repeats_rows) row = this->inner.storedRow(row);
      return detail::castPacket<Input>(detail::loadPacket<N, A>(this->inner, row, x));
    });
    return detail::makePacket<N>([&](int i) { return stage.at(kept, i, {y, x + i}); });
  }

  template <Readable Item>
  GPUPRIM_HD StencilPtr<Item, Stage> over(const Item& item) const {
    return {item, stage};
  }

  using Depth = decltype(std::declval<const Stage&>().depthAfter(detail::DepthOf<Src>{}));
  GPUPRIM_HD static Depth pixelDepth() { return {}; }
  GPUPRIM_HD Depth depth() const { return stage.depthAfter(detail::depthOf(this->inner)); }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitGathered(this->inner, region, detail::isEmpty(region) ? region : stage.inputsOf(region), visit);
    if constexpr (requires { stage.footprints(region, visit); }) stage.footprints(region, visit);
  }

 private:
  using Input = typename Stage::Input;

  GPUPRIM_HD Input inputAt(int y, int x) const { return saturate_cast<Input>(detail::load(this->inner, y, x)); }

  /// The window of N results. `runAt(row)` gives the N inputs over or under them.
  template <int N, class RunAt>
  GPUPRIM_HD auto keptRows(int y, int x, const RunAt& runAt) const {
    detail::Array<detail::KeptRow<Stage, N>, 2 * Stage::radius_y + 1> kept{};
    GPUPRIM_UNROLL
    for (int dy = -Stage::radius_y; dy <= Stage::radius_y; ++dy) {
      const auto run = runAt(y + dy);
      detail::InputLine<Stage, N> line{};
      GPUPRIM_UNROLL
      for (int i = -Stage::radius_x; i < N + Stage::radius_x; ++i) {
        line[Stage::radius_x + i] = detail::inRange(i, N) ? run[i] : inputAt(y + dy, x + i);
      }
      kept[Stage::radius_y + dy] = stage.template row<N>(line);
    }
    return kept;
  }
};

namespace detail {

template <class P>
inline constexpr bool is_stencil = false;
template <class Src, class Stage>
inline constexpr bool is_stencil<StencilPtr<Src, Stage>> = true;

}  // namespace detail
}  // namespace gpuprim
