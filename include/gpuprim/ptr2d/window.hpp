#pragma once

#include <gpuprim/ptr2d/detail/remapping.hpp>
#include <gpuprim/ptr2d/glob.hpp>

namespace gpuprim {

template <Readable Src>
struct WindowPtr : detail::Remapping<WindowPtr<Src>, Src> {
  static constexpr bool has_border = Bordered<Src>;

  int left;
  int top;

  GPUPRIM_HD WindowPtr(const Src& src, Rect rect)
      : WindowPtr::Remapping(src, rect.height, rect.width), left(rect.x), top(rect.y) {}

  GPUPRIM_HD detail::Position placeOf(int y, int x) const { return {top + y, left + x}; }

  template <Readable Item>
  GPUPRIM_HD WindowPtr<Item> over(const Item& item) const {
    return {item, {left, top, this->cols, this->rows}};
  }

  // The rest is for a window that may reach outside its parent, or read its halo there.

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return left >= 0 && top >= 0 && left + this->cols <= this->inner.cols && top + this->rows <= this->inner.rows &&
           WindowPtr::Remapping::template packetsAligned<N>();
  }

  template <int N, detail::Aligned A = detail::Aligned::yes>
  GPUPRIM_HD auto loadPacket(int y, int x, detail::Alignment<A> /*alignment*/ = {}) const
    requires Source<Src>
  {
    if constexpr (Bordered<Src>) {
      return detail::loadAnywhere<N, A>(this->inner, top + y, left + x);
    } else {
      return detail::loadPacket<N, A>(this->inner, top + y, left + x);
    }
  }

  GPUPRIM_HD auto interior() const { return over(detail::interiorOf(this->inner)); }

  GPUPRIM_HD detail::Core core() const {
    const auto shifted = [](detail::Span span, int by) {
      // Only what lies within an int is ever asked for.
      const int most = detail::highest<int> + detail::lesser(by, 0);
      return detail::Span{span.begin - by, detail::lesser(span.end, most) - by, span.period};
    };
    const detail::Core parent = detail::coreOf(this->inner);
    return {shifted(parent.y, top), shifted(parent.x, left)};
  }

  GPUPRIM_HD auto pitchedMemory() const
    requires detail::Pitched<Src>
  {
    const auto memory = this->inner.pitchedMemory();
    return globPtr(memory.row(top) + left, memory.step);
  }

  GPUPRIM_HD int storedRow(int y) const
    requires detail::RepeatsRows<Src>
  {
    return this->inner.storedRow(top + y) - top;
  }

  static bool keepsOrder(Rect /*region*/, Rect /*read*/) { return true; }
};

/// The part `rect` of a source. If the parent has a border, so has the window: a filter then reads its halo from the
/// parent, and `rect` may reach outside it.
template <Readable Src>
GPUPRIM_HD auto windowPtr(Src&& parent, Rect rect) {
  detail::checkUniform<Src>();
  if constexpr (Bordered<Src>) {
    const auto fits = [](std::int64_t start, std::int64_t length) {
      return length >= 0 && start >= -max_image_side && start + length <= max_image_side;
    };
    // The offsets of windows over each other add up.
    detail::Core under{};
    if constexpr (Source<detail::ViewOf<Src>>) under = detail::coreOf(parent);
    if (!fits(rect.x, rect.width) || !fits(std::int64_t{rect.x} - under.x.begin, rect.width) ||
        !fits(rect.y, rect.height) || !fits(std::int64_t{rect.y} - under.y.begin, rect.height)) {
      detail::refuse("windowPtr", "rect ", rect, " has a negative size, or reaches past +-", max_image_side);
    }
    if ((parent.rows <= 0 || parent.cols <= 0) && rect.width > 0 && rect.height > 0) {
      detail::refuse("windowPtr", "the parent is ", parent.rows, "x", parent.cols, ", so it has nothing to extend");
    }
  } else {
    detail::checkInside("windowPtr", rect, parent.rows, parent.cols);
  }
  return WindowPtr<detail::HeldSource<Src>>(detail::sourceOf(GPUPRIM_FORWARD(parent)), rect);
}

template <Source Src>
struct TilesPtr : detail::Adaptor<Src> {
  template <class P>
  static constexpr bool speaks_for = (std::same_as<P, TilesPtr>);

  Src inner;
  detail::FastDivisor across;

  template <Source Other>
  GPUPRIM_HD TilesPtr<Other> over(const Other& other) const {
    return {detail::Adaptor<Other>(detail::extentOf(*this)), other, across};
  }

  GPUPRIM_HD WindowPtr<Src> operator[](int index) const {
    const detail::Division place = across.divide(index);
    return {inner, {place.remainder * this->cols, place.quotient * this->rows, this->cols, this->rows}};
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    const int width = inner.cols - this->cols + region.width;
    detail::visitGathered(inner, region, {region.x, region.y, width, inner.rows - this->rows + region.height}, visit);
  }
};

/// Cuts a source into a batch of `down` x `across` equal windows, in raster order.
template <Readable Src>
  requires(!Batch<Src>)
GPUPRIM_HD auto splitTiles(Src&& src, int down, int across) {
  if (down < 1 || across < 1 || src.rows % down != 0 || src.cols % across != 0 || down > max_image_side / across) {
    detail::refuse("splitTiles", "an image of ", src.rows, "x", src.cols, " does not split into ", down, "x", across,
                   " equal tiles");
  }
  using View = detail::HeldSource<Src>;
  return TilesPtr<View>{detail::Adaptor<View>({src.rows / down, src.cols / across, down * across}),
                        detail::sourceOf(GPUPRIM_FORWARD(src)), detail::FastDivisor(across)};
}

}  // namespace gpuprim
