// Borders: adaptors that give a source a value at any coordinates.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/util/integer.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {
namespace detail {

/// How far `index` lies from the mirror at `-offset / 2`, folded into one period. Unsigned, as a period can pass 2^31.
GPUPRIM_HD int reflectIndex(int index, unsigned period, unsigned offset) {
  const unsigned distance = index < 0 ? 0U - static_cast<unsigned>(index) - offset : static_cast<unsigned>(index);
  const unsigned phase = distance < period ? distance : distance % period;
  return static_cast<int>(lesser(phase, period - offset - phase));
}

struct Replicate {
  GPUPRIM_HD static int map(int index, int size) { return clamp(index, 0, size - 1); }
};

struct Reflect {
  GPUPRIM_HD static int map(int index, int size) {
    return inRange(index, size) ? index : reflectIndex(index, 2 * static_cast<unsigned>(size), 1);
  }
};

struct Reflect101 {
  GPUPRIM_HD static int map(int index, int size) {
    return inRange(index, size) ? index : reflectIndex(index, greater(2 * static_cast<unsigned>(size - 1), 1U), 0);
  }
};

struct Wrap {
  GPUPRIM_HD static int map(int index, int size) {
    if (inRange(index, size)) return index;
    const int remainder = index % size;
    return remainder < 0 ? remainder + size : remainder;
  }
};

/// Replaces the `length` indices from `start` by a run inside the image that holds all that Rule maps them to.
template <class Rule>
void foldRange(int& start, int& length, int size) {
  const int last = start + length - 1;
  if (length <= 0 || size <= 0 || (start >= 0 && last < size)) return;
  // A run that crosses one edge, and is shorter than the image, turns once: at that edge.
  const bool turnsOnce = !std::same_as<Rule, Wrap> && length < size && last >= 0 && start < size;
  int low = 0;
  int high = size - 1;
  if (turnsOnce && start < 0) high = greater(Rule::map(start, size), last);
  if (turnsOnce && start >= 0) low = lesser(start, Rule::map(last, size));
  start = low;
  length = high - low + 1;
}

/// What all borders share. Packets lie inside the image, so they need no border logic.
template <Readable Src, class Rule>
struct Border : Adaptor<Src> {
  static constexpr bool has_border = true;

  Src inner;

  GPUPRIM_HD explicit Border(const Src& src) : Adaptor<Src>(extentOf(src)), inner(src) {}

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return detail::packetsAligned<N>(inner);
  }

  template <int N>
  GPUPRIM_HD auto loadPacket(int y, int x) const {
    return detail::loadPacket<N>(inner, y, x);
  }

  template <int N>
  GPUPRIM_HD auto loadUnaligned(int y, int x) const {
    return detail::loadPacket<N, Aligned::no>(inner, y, x);
  }

  GPUPRIM_HD auto pitchedMemory() const
    requires Pitched<Src>
  {
    return inner.pitchedMemory();
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    Rect folded = region;
    foldRange<Rule>(folded.x, folded.width, this->cols);
    foldRange<Rule>(folded.y, folded.height, this->rows);
    visitFootprints(inner, folded, [&](Footprint footprint) {
      footprint.pointwise = footprint.pointwise && folded == region;
      visit(footprint);
    });
  }
};

}  // namespace detail

/// A border that repeats the image's own pixels.
template <Readable Src, class Rule>
struct BorderPtr : detail::Border<Src, Rule> {
  using detail::Border<Src, Rule>::Border;

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src>
  {
    if constexpr (detail::Ragged<Src>) {
      if (this->rows == 0) return ValueOf<Src>{};
    }
    return this->inner(Rule::map(y, this->rows), Rule::map(x, this->cols));
  }

  GPUPRIM_HD int storedRow(int y) const { return Rule::map(y, this->rows); }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return BorderPtr<detail::ItemOf<Src>, Rule>(this->inner[index]);
  }
};

template <Readable Src>
struct ConstantBorderPtr : detail::Border<Src, detail::Replicate> {
  ValueOf<Src> outside;

  GPUPRIM_HD ConstantBorderPtr(const Src& src, const ValueOf<Src>& value)
      : detail::Border<Src, detail::Replicate>(src), outside(value) {}

  GPUPRIM_HD ValueOf<Src> operator()(int y, int x) const
    requires Source<Src>
  {
    if (detail::inRange(y, this->rows) && detail::inRange(x, this->cols)) return this->inner(y, x);
    return outside;
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return ConstantBorderPtr<detail::ItemOf<Src>>(this->inner[index], outside);
  }
};

/// `000|abcd|000`
template <Readable Src>
auto brdConstant(const Src& src) {
  return ConstantBorderPtr<detail::ViewOf<const Src>>(detail::viewOf(src), ValueOf<Src>{});
}

/// `vvv|abcd|vvv`, where v is `value` saturated to the source's type.
template <Readable Src, CastableTo<ValueOf<Src>> Value>
auto brdConstant(const Src& src, const Value& value) {
  return ConstantBorderPtr<detail::ViewOf<const Src>>(detail::viewOf(src), saturate_cast<ValueOf<Src>>(value));
}

/// `aaa|abcd|ddd`
template <Readable Src>
auto brdReplicate(const Src& src) {
  return BorderPtr<detail::ViewOf<const Src>, detail::Replicate>(detail::viewOf(src));
}

/// `cba|abcd|dcb`
template <Readable Src>
auto brdReflect(const Src& src) {
  return BorderPtr<detail::ViewOf<const Src>, detail::Reflect>(detail::viewOf(src));
}

/// `dcb|abcd|cba`, OpenCV's default.
template <Readable Src>
auto brdReflect101(const Src& src) {
  return BorderPtr<detail::ViewOf<const Src>, detail::Reflect101>(detail::viewOf(src));
}

/// `bcd|abcd|abc`
template <Readable Src>
auto brdWrap(const Src& src) {
  return BorderPtr<detail::ViewOf<const Src>, detail::Wrap>(detail::viewOf(src));
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
