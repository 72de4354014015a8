// Borders: adaptors that give a source a value at any coordinates.
#pragma once

#include <gpuprim/ptr2d/detail/remapping.hpp>

namespace gpuprim {
namespace detail {

/// How far `index` lies from the mirror at `-offset / 2`, folded into one period. Unsigned, as a period can pass 2^31.
GPUPRIM_HD int reflectIndex(int index, unsigned period, unsigned offset) {
  const unsigned distance = index < 0 ? 0U - static_cast<unsigned>(index) - offset : static_cast<unsigned>(index);
  const unsigned phase = distance < period ? distance : distance % period;
  return static_cast<int>(lesser(phase, period - offset - phase));
}

// `distanceOf(k)` is how far inwards the k-th place outside an edge finds its value, once those before it have theirs.

struct Replicate {
  GPUPRIM_HD static constexpr int distanceOf(int /*k*/) { return 1; }
  GPUPRIM_HD static int periodOf(int /*size*/) { return 1; }
  GPUPRIM_HD static int map(int index, int size) { return clamp(index, 0, size - 1); }
};

struct Reflect {
  GPUPRIM_HD static constexpr int distanceOf(int k) { return 2 * k + 1; }
  GPUPRIM_HD static int periodOf(int size) { return size > highest<int> / 2 ? 0 : 2 * size; }
  GPUPRIM_HD static int map(int index, int size) {
    return inRange(index, size) ? index : reflectIndex(index, 2 * static_cast<unsigned>(size), 1);
  }
};

struct Reflect101 {
  GPUPRIM_HD static constexpr int distanceOf(int k) { return 2 * k + 2; }
  GPUPRIM_HD static int periodOf(int size) { return size > 1 ? Reflect::periodOf(size - 1) : 1; }
  GPUPRIM_HD static int map(int index, int size) {
    return inRange(index, size) ? index : reflectIndex(index, greater(2 * static_cast<unsigned>(size - 1), 1U), 0);
  }
};

struct Wrap {
  GPUPRIM_HD static int periodOf(int size) { return size; }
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
template <class Self, Readable Src, class Rule>
struct Border : Remapping<Self, Src> {  // NOLINT(bugprone-crtp-constructor-accessibility): inherited
  using Remapping<Self, Src>::Remapping;
  static constexpr bool has_border = true;
  static constexpr bool adds_border = true;
  static constexpr Stencils stencils = stencils_of<Src> == Stencils::derivatives ? Stencils::shallow : stencils_of<Src>;

  GPUPRIM_HD static Position placeOf(int y, int x) { return {y, x}; }
  GPUPRIM_HD const Src& interior() const { return this->inner; }

  GPUPRIM_HD Core core() const {
    return {{0, this->rows, Rule::periodOf(this->rows)}, {0, this->cols, Rule::periodOf(this->cols)}};
  }

  GPUPRIM_HD auto pitchedMemory() const
    requires Pitched<Src>
  {
    return this->inner.pitchedMemory();
  }

  Rect readFor(Rect region) const {
    foldRange<Rule>(region.x, region.width, this->cols);
    foldRange<Rule>(region.y, region.height, this->rows);
    return region;
  }

  static bool keepsOrder(Rect region, Rect read) { return region == read; }
};

template <class P>
concept AddsBorder = P::adds_border;

}  // namespace detail

/// A border that repeats the image's own pixels.
template <Readable Src, class Rule>
struct BorderPtr : detail::Border<BorderPtr<Src, Rule>, Src, Rule> {
  using detail::Border<BorderPtr, Src, Rule>::Border;

  GPUPRIM_HD detail::Unassignable<ValueOf<Src>> operator()(int y, int x) const
    requires Source<Src>
  {
    if constexpr (detail::Ragged<Src>) {
      if (this->rows == 0) return ValueOf<Src>{};
    }
    return detail::load(this->inner, Rule::map(y, this->rows), Rule::map(x, this->cols));
  }

  GPUPRIM_HD int storedRow(int y) const { return Rule::map(y, this->rows); }

  template <Readable Item>
  GPUPRIM_HD static auto over(const Item& item) {
    return BorderPtr<Item, Rule>(item);
  }
};

template <Readable Src>
struct ConstantBorderPtr : detail::Border<ConstantBorderPtr<Src>, Src, detail::Replicate> {
  ValueOf<Src> outside;

  GPUPRIM_HD ConstantBorderPtr(const Src& src, const ValueOf<Src>& value)
      : detail::Border<ConstantBorderPtr, Src, detail::Replicate>(src), outside(value) {}

  GPUPRIM_HD detail::Unassignable<ValueOf<Src>> operator()(int y, int x) const
    requires Source<Src>
  {
    if (detail::inRange(y, this->rows) && detail::inRange(x, this->cols)) return detail::load(this->inner, y, x);
    return outside;
  }

  template <Readable Item>
  GPUPRIM_HD ConstantBorderPtr<Item> over(const Item& item) const {
    return {item, outside};
  }
};

namespace detail {

template <class P>
inline constexpr bool is_constant_border = false;
template <class Src>
inline constexpr bool is_constant_border<ConstantBorderPtr<Src>> = true;

}  // namespace detail

/// `vvv|abcd|vvv`, where v is `value` saturated to the source's type. A scalar stands for every channel.
template <Readable Src, class Value = ValueOf<Src>>
  requires CastableTo<Value, ValueOf<Src>> || (Scalar<Value> && detail::VectorLike<ValueOf<Src>>)
GPUPRIM_HD ConstantBorderPtr<detail::HeldSource<Src>> brdConstant(Src&& src, const Value& value = {}) {
  using T = ValueOf<Src>;
  if constexpr (CastableTo<Value, T>) {
    return {detail::sourceOf(GPUPRIM_FORWARD(src)), saturate_cast<T>(value)};
  } else {
    return {detail::sourceOf(GPUPRIM_FORWARD(src)),
            detail::mapChannelsTo<T>(detail::SaturateChannel<ChannelOf<T>>{}, value)};
  }
}

/// `aaa|abcd|ddd`
template <Readable Src>
GPUPRIM_HD auto brdReplicate(Src&& src) {
  return BorderPtr<detail::HeldSource<Src>, detail::Replicate>(detail::sourceOf(GPUPRIM_FORWARD(src)));
}

/// `cba|abcd|dcb`
template <Readable Src>
GPUPRIM_HD auto brdReflect(Src&& src) {
  return BorderPtr<detail::HeldSource<Src>, detail::Reflect>(detail::sourceOf(GPUPRIM_FORWARD(src)));
}

/// `dcb|abcd|cba`, OpenCV's default.
template <Readable Src>
GPUPRIM_HD auto brdReflect101(Src&& src) {
  return BorderPtr<detail::HeldSource<Src>, detail::Reflect101>(detail::sourceOf(GPUPRIM_FORWARD(src)));
}

/// `bcd|abcd|abc`
template <Readable Src>
GPUPRIM_HD auto brdWrap(Src&& src) {
  return BorderPtr<detail::HeldSource<Src>, detail::Wrap>(detail::sourceOf(GPUPRIM_FORWARD(src)));
}

}  // namespace gpuprim
