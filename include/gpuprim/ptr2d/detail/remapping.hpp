// The bases of adaptors that read their input at other positions.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>

namespace gpuprim::detail {

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): the adaptors inherit these constructors

/// Gives Self batches, footprints and a depth. Self has `over(item)`, which is itself over another input, and
/// `readFor(region)`, the part of the input that a region may read.
template <class Self, Readable Src>
struct Gathering : Adaptor<Src> {
  template <class P>
  static constexpr bool speaks_for = (std::same_as<P, Self>);
  static constexpr bool has_border = false;

  Src inner;

  GPUPRIM_HD explicit Gathering(const Src& src) : Adaptor<Src>(extentOf(src)), inner(src) {}
  GPUPRIM_HD Gathering(const Src& src, int rowCount, int colCount)
      : Adaptor<Src>({rowCount, colCount, countOf(src)}), inner(src) {}

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return self().over(itemAt(inner, index));
  }

  GPUPRIM_HD static Lasting<DepthOf<Src>> pixelDepth() { return {}; }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    const Rect read = isEmpty(region) ? Rect{} : self().readFor(region);
    visitFootprints(inner, read, visit, !self().keepsOrder(region, read));
  }

  /// Whether each position of `region` reads only the same position of `read`.
  static bool keepsOrder(Rect /*region*/, Rect /*read*/) { return false; }

 protected:
  GPUPRIM_HD const Self& self() const { return static_cast<const Self&>(*this); }
};

/// How neighbours in a row of an adaptor lie in its input.
enum class RowOrder { forwards, backwards, apart };

/// Adds access by elements and by packets for a Self that only moves values. In place of `readFor` it has
/// `placeOf(y, x)`, the input's position for one inside the image, which takes rectangles to rectangles.
template <class Self, Readable Src, RowOrder Order = RowOrder::forwards>
struct Remapping : Gathering<Self, Src> {
  using Gathering<Self, Src>::Gathering;

  GPUPRIM_HD Unassignable<ValueOf<Src>> operator()(int y, int x) const
    requires Source<Src>
  {
    const Position at = this->self().placeOf(y, x);
    return load(this->inner, at.y, at.x);
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return Order == RowOrder::apart || (startOf<N>(0, 0).x % N == 0 && detail::packetsAligned<N>(this->inner));
  }

  template <int N, Aligned A = Aligned::yes>
  GPUPRIM_HD auto loadPacket(int y, int x, Alignment<A> /*alignment*/ = {}) const
    requires(Source<Src> && Order != RowOrder::apart)
  {
    const Position at = startOf<N>(y, x);
    const auto packet = detail::loadPacket<N, A>(this->inner, at.y, at.x);
    if constexpr (Order == RowOrder::forwards) {
      return packet;
    } else {
      return makePacket<N>([&](int i) { return packet[N - 1 - i]; });
    }
  }

  Rect readFor(Rect region) const {
    const Position a = this->self().placeOf(region.y, region.x);
    const Position b = this->self().placeOf(region.y + region.height - 1, region.x + region.width - 1);
    const Position first{lesser(a.y, b.y), lesser(a.x, b.x)};
    return {first.x, first.y, greater(a.x, b.x) - first.x + 1, greater(a.y, b.y) - first.y + 1};
  }

 private:
  template <int N>
  GPUPRIM_HD Position startOf(int y, int x) const {
    return this->self().placeOf(y, Order == RowOrder::backwards ? x + N - 1 : x);
  }
};

// NOLINTEND(bugprone-crtp-constructor-accessibility)

}  // namespace gpuprim::detail
