#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>

namespace gpuprim::detail {

/// An image as a source or a sink of its 2x2 blocks, each a Zipped of four values in row-major order. At an odd edge,
/// the last row or column counts twice.
template <Images P>
struct Quads : Adaptor<P> {
  template <class Self>
  static constexpr bool speaks_for = (std::same_as<Self, Quads>);
  static constexpr bool has_border = false;
  static constexpr std::size_t element_bytes = 2 * largest_element_bytes<P>;

  P inner;

  GPUPRIM_HD explicit Quads(const P& images)
      : Adaptor<P>({images.rows - images.rows / 2, images.cols - images.cols / 2, countOf(images)}), inner(images) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<P>
  {
    return makeZipped(load(inner, 2 * y, 2 * x), load(inner, 2 * y, right(x)), load(inner, lower(y), 2 * x),
                      load(inner, lower(y), right(x)));
  }

  template <class T>
    requires Sink<P, T>
  GPUPRIM_HD void store(int y, int x, const Zipped<T, T, T, T>& quad) const {
    detail::store(inner, 2 * y, 2 * x, fieldOf<0>(quad));
    detail::store(inner, 2 * y, right(x), fieldOf<1>(quad));
    detail::store(inner, lower(y), 2 * x, fieldOf<2>(quad));
    detail::store(inner, lower(y), right(x), fieldOf<3>(quad));
  }

  /// With an odd width, the last aligned packet could reach past the image.
  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return (inner.cols % 2 == 0 || this->cols % N != 0) && detail::packetsAligned<2 * N>(inner);
  }

  template <int N, Aligned A = Aligned::yes>
  GPUPRIM_HD auto loadPacket(int y, int x, Alignment<A> /*alignment*/ = {}) const
    requires Source<P>
  {
    const auto top = detail::loadPacket<2 * N, A>(inner, 2 * y, 2 * x);
    const auto bottom = detail::loadPacket<2 * N, A>(inner, lower(y), 2 * x);
    return makePacket<N>(
        [&](int i) { return makeZipped(top[2 * i], top[2 * i + 1], bottom[2 * i], bottom[2 * i + 1]); });
  }

  template <class T, int N, Aligned A = Aligned::yes>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<Zipped<T, T, T, T>, N>& quads,
                              Alignment<A> /*alignment*/ = {}) const {
    if (A == Aligned::no && 2 * (x + N) > inner.cols) {
      GPUPRIM_UNROLL
      for (int i = 0; i < N; ++i) store(y, x + i, quads[i]);
      return;
    }
    const auto top = [&](int i) { return i % 2 == 0 ? fieldOf<0>(quads[i / 2]) : fieldOf<1>(quads[i / 2]); };
    const auto bottom = [&](int i) { return i % 2 == 0 ? fieldOf<2>(quads[i / 2]) : fieldOf<3>(quads[i / 2]); };
    detail::storePacket<A>(inner, 2 * y, 2 * x, makePacket<2 * N>(top));
    if (lower(y) > 2 * y) detail::storePacket<A>(inner, lower(y), 2 * x, makePacket<2 * N>(bottom));
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<P>
  {
    return Quads<ItemOf<P>>(inner[index]);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    visitGathered(inner, region, wholeOf(inner), visit);
  }

 private:
  GPUPRIM_HD int lower(int y) const { return lesser(2 * y + 1, inner.rows - 1); }
  GPUPRIM_HD int right(int x) const { return lesser(2 * x + 1, inner.cols - 1); }
};

}  // namespace gpuprim::detail
