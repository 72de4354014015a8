#pragma once

#include <cstdint>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/ptr2d/glob.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {

template <Readable Src>
struct WindowPtr : detail::Adaptor<Src> {
  Src parent;
  int left;
  int top;

  GPUPRIM_HD WindowPtr(const Src& src, Rect rect)
      : detail::Adaptor<Src>({rect.height, rect.width, detail::countOf(src)}), parent(src), left(rect.x), top(rect.y) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src>
  {
    return parent(top + y, left + x);
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return insideParent() && left % N == 0 && detail::packetsAligned<N>(parent);
  }

  template <int N>
  GPUPRIM_HD auto loadPacket(int y, int x) const {
    return detail::loadPacket<N>(parent, top + y, left + x);
  }

  template <int N>
  GPUPRIM_HD auto loadUnaligned(int y, int x) const {
    if (insideParent()) return detail::loadPacket<N, detail::Aligned::no>(parent, top + y, left + x);
    return detail::makePacket<N>([&](int i) { return (*this)(y, x + i); });
  }

  GPUPRIM_HD auto pitchedMemory() const
    requires detail::Pitched<Src>
  {
    const auto memory = parent.pitchedMemory();
    return globPtr(memory.row(top) + left, memory.step);
  }

  GPUPRIM_HD int storedRow(int y) const
    requires detail::RepeatsRows<Src>
  {
    return parent.storedRow(top + y) - top;
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return WindowPtr<detail::ItemOf<Src>>(parent[index], {left, top, this->cols, this->rows});
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(parent, {left + region.x, top + region.y, region.width, region.height}, visit);
  }

 private:
  GPUPRIM_HD bool insideParent() const {
    return left >= 0 && top >= 0 && left + this->cols <= parent.cols && top + this->rows <= parent.rows;
  }
};

/// The part `rect` of a source. If the parent has a border, so has the window: a filter then reads its halo from the
/// parent, and `rect` may reach outside it.
template <Readable Src>
auto windowPtr(const Src& parent, Rect rect) {
  detail::checkUniform<Src>();
  if constexpr (Bordered<Src>) {
    const auto fits = [](std::int64_t start, std::int64_t length) {
      return length >= 0 && start >= -max_image_side && start + length <= max_image_side;
    };
    if (!fits(rect.x, rect.width) || !fits(rect.y, rect.height)) {
      detail::refuse("windowPtr", "rect ", rect, " has a negative size, or reaches past +-", max_image_side);
    }
    if ((parent.rows <= 0 || parent.cols <= 0) && rect.width > 0 && rect.height > 0) {
      detail::refuse("windowPtr", "the parent is ", parent.rows, "x", parent.cols, ", so it has nothing to extend");
    }
  } else {
    detail::checkInside("windowPtr", rect, parent.rows, parent.cols);
  }
  return WindowPtr<detail::ViewOf<const Src>>(detail::viewOf(parent), rect);
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
