// Views of pitched memory. They own nothing, and are cheap to copy.
#pragma once

#include <gpuprim/ptr2d/detail/access.hpp>

namespace gpuprim {

/// What an image in memory can hold; __half2 is a pixel that is not trivially copyable. A const element makes a view
/// read-only.
template <class T>
concept Element = (std::is_trivially_copyable_v<T> || Pixel<std::remove_const_t<T>>) && !std::is_array_v<T>;

namespace detail {

template <class T>
GPUPRIM_HD T* advanceBytes(T* pointer, std::ptrdiff_t bytes) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<T*>(reinterpret_cast<Byte*>(pointer) + bytes);
}

GPUPRIM_HD void checkInside(const char* function, Rect rect, int rows, int cols) {
  if (rect.x < 0 || rect.y < 0 || rect.width < 0 || rect.height < 0 || std::int64_t{rect.x} + rect.width > cols ||
      std::int64_t{rect.y} + rect.height > rows) {
    refuse(function, "rect ", rect, " is not inside the image of ", rows, " rows and ", cols, " columns");
  }
}

/// The second part finds an overload beside the inherited template, which takes no Saturating.
template <class P, class View, class T>
concept InheritsStore = std::same_as<decltype(&P::template store<T>), void (View::*)(int, int, const T&) const> &&
                        !requires(const P& dst, Saturating<T> value) { dst.store(0, 0, value); };

template <class P, class View, class T>
concept InheritsAccess =
    std::same_as<P, View> || (std::same_as<decltype(&P::operator()), T& (View::*)(int, int) const> &&
                              (std::is_const_v<T> || InheritsStore<P, View, T>));

/// A temporary that may be all that keeps its memory alive.
template <class P>
concept Keeper = !std::is_reference_v<P> && requires { P::keeps_memory; };

template <class P, class View>
concept KeeperOf = Keeper<P> && std::is_convertible_v<P&, View>;

/// `temporary` as a named object, if something else keeps its memory alive.
template <class P>
GPUPRIM_HD P& outlived(P& temporary) {
  static_assert(!P::keeps_memory, "gpuprim: a plain view would outlive this temporary image; name the image first");
  if constexpr (!P::keeps_memory) {
    if (temporary.alone) {
      refuse("fromOpenCv", "a plain view would outlive this temporary matrix; name the matrix first");
    }
  }
  return temporary;
}

// Each base of a view that keeps memory needs these, or it would be sliced off.
// NOLINTBEGIN(*-missing-std-forward, *-unconventional-assign-operator, *-macro-parentheses, *-forwarding-reference-*)
#define GPUPRIM_CHECK_TEMPORARIES(View)                                                    \
  template <detail::KeeperOf<View> P>                                                      \
  GPUPRIM_HD View(P&& temporary) : View(static_cast<View>(detail::outlived(temporary))) {} \
                                                                                           \
  template <detail::KeeperOf<View> P>                                                      \
  GPUPRIM_HD View& operator=(P&& temporary) {                                              \
    return *this = static_cast<View>(detail::outlived(temporary));                         \
  }

}  // namespace detail

/// A pointer and a step in bytes, for use inside kernels.
template <Element T>
struct GlobPtr {
  using value_type = std::remove_const_t<T>;

  T* data = nullptr;
  std::size_t step = 0;

  GlobPtr() = default;
  GPUPRIM_HD GlobPtr(T* first, std::size_t stepBytes) : data(first), step(stepBytes) {}
  GPUPRIM_CHECK_TEMPORARIES(GlobPtr)

  GPUPRIM_HD T* row(int y) const { return detail::advanceBytes(data, y * static_cast<std::ptrdiff_t>(step)); }
  GPUPRIM_HD T& operator()(int y, int x) const { return row(y)[x]; }

  template <std::same_as<const T> Const>
  GPUPRIM_HD operator GlobPtr<Const>() const {
    return {data, step};
  }
};

/// A GlobPtr with a size: a source, and a sink unless T is const.
template <Element T>
struct PtrStepSz : GlobPtr<T> {
  using value_type = std::remove_const_t<T>;

  /// Packets bypass `operator()` and `store`, so they serve only a derived type that inherits both.
  template <class P>
  static constexpr bool speaks_for = (detail::InheritsAccess<P, PtrStepSz, T>);

  int rows = 0;
  int cols = 0;

  PtrStepSz() = default;

  GPUPRIM_HD PtrStepSz(int rowCount, int colCount, T* first, std::size_t stepBytes)
      : GlobPtr<T>{first, stepBytes}, rows(rowCount), cols(colCount) {}

  /// Rows with no padding between them.
  GPUPRIM_HD PtrStepSz(int rowCount, int colCount, T* first)
      : PtrStepSz(rowCount, colCount, first, static_cast<std::size_t>(colCount) * sizeof(T)) {}

  template <std::same_as<value_type> Mutable>
  GPUPRIM_HD PtrStepSz(const PtrStepSz<Mutable>& other)
    requires std::is_const_v<T>
      : PtrStepSz(other.rows, other.cols, other.data, other.step) {}

  GPUPRIM_CHECK_TEMPORARIES(PtrStepSz)

  /// A sub-image. It knows nothing of its parent: a border around it starts at its own edge.
  GPUPRIM_HD PtrStepSz roi(Rect rect) const {
    detail::checkInside("roi", rect, rows, cols);
    // A part of a null view stays null, so that a call still refuses it.
    const bool hasPixels = this->data != nullptr && !detail::isEmpty(rect);
    return {rect.height, rect.width, hasPixels ? &(*this)(rect.y, rect.x) : this->data, this->step};
  }

  // The row is unsigned and added last, so that each further row of one column costs three instructions.
  GPUPRIM_HD T& operator()(int y, int x) const {
    return *detail::advanceBytes(this->data + x, static_cast<std::ptrdiff_t>(static_cast<unsigned>(y) * this->step));
  }

  template <detail::StorableAs<value_type> Value = value_type>
  GPUPRIM_HD void store(int y, int x, const Value& value) const
    requires(!std::is_const_v<T>)
  {
    detail::assign((*this)(y, x), value);
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    const std::size_t stepUsed = rows > 1 ? this->step : 0;
    return (reinterpret_cast<std::uintptr_t>(this->data) | stepUsed) % Packet<value_type, N>::alignment == 0;
  }

  template <int N, detail::Aligned A = detail::Aligned::yes>
  GPUPRIM_HD Packet<value_type, N> loadPacket(int y, int x, detail::Alignment<A> /*alignment*/ = {}) const {
    if constexpr (A == detail::Aligned::yes) {
      return Packet<value_type, N>::load(&(*this)(y, x));
    } else {
      return detail::loadUnaligned<N, value_type>(&(*this)(y, x));
    }
  }

  template <int N, detail::Aligned A = detail::Aligned::yes>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<value_type, N>& packet,
                              detail::Alignment<A> /*alignment*/ = {}) const
    requires(!std::is_const_v<T>)
  {
    if constexpr (A == detail::Aligned::yes) {
      packet.store(&(*this)(y, x));
    } else {
      detail::storeUnaligned(&(*this)(y, x), packet);
    }
  }

  GPUPRIM_HD GlobPtr<const value_type> pitchedMemory() const { return {this->data, this->step}; }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    visit(Footprint{this->data, sizeof(T), alignof(T), rows, cols, this->step, region});
  }
};

template <Element T>
using GlobPtrSz = PtrStepSz<T>;

template <Element T>
GPUPRIM_HD GlobPtr<T> globPtr(T* data, std::size_t stepBytes) {
  return {data, stepBytes};
}

template <Element T>
GPUPRIM_HD PtrStepSz<T> globPtr(T* data, std::size_t stepBytes, int rows, int cols) {
  return {rows, cols, data, stepBytes};
}

/// A PtrStepSz that remembers which executors can reach its memory. Owners hand these out.
template <Element T, Reach Where>
struct ResidentPtr : PtrStepSz<T> {
  static constexpr Reach reach = Where;

  GPUPRIM_HD explicit ResidentPtr(const PtrStepSz<T>& view) : PtrStepSz<T>(view) {}
  GPUPRIM_CHECK_TEMPORARIES(ResidentPtr)

  GPUPRIM_HD ResidentPtr roi(Rect rect) const { return ResidentPtr(PtrStepSz<T>::roi(rect)); }
};

#undef GPUPRIM_CHECK_TEMPORARIES
// NOLINTEND(*-missing-std-forward, *-unconventional-assign-operator, *-macro-parentheses, *-forwarding-reference-*)

}  // namespace gpuprim
