// How bodies and adaptors use a source or a sink, whichever of the optional members it has.
#pragma once

#include <cstddef>
#include <gpuprim/core/footprint.hpp>
#include <gpuprim/core/reach.hpp>
#include <gpuprim/ptr2d/concepts.hpp>
#include <gpuprim/util/packet.hpp>
#include <gpuprim/util/unaligned.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

template <class T>
inline constexpr bool is_masked = false;
template <class T>
inline constexpr bool is_masked<Masked<T>> = true;

/// A source whose values are those in memory, so that rows can be copied as bytes.
template <class P>
concept Pitched = requires(const P& p) {
  { p.pitchedMemory().data } -> std::convertible_to<const ValueOf<P>*>;
};

/// A Pitched source whose border repeats whole rows: `storedRow(y)` is the row in memory that stands for any y.
template <class P>
concept RepeatsRows = Pitched<P> && requires(const P& p, int y) {
  { p.storedRow(y) } -> std::same_as<int>;
};

/// Whether packets of N elements may be moved, inside the image, at columns that are multiples of N.
template <int N, Images P>
GPUPRIM_HD bool packetsAligned([[maybe_unused]] const P& image) {
  if constexpr (requires { image.template packetsAligned<N>(); }) {
    return image.template packetsAligned<N>();
  } else {
    return true;
  }
}

/// An unaligned packet may start at any column of any image, but a load must keep `unaligned_margin` from the edges.
enum class Aligned { no, yes };

template <class P, int N>
concept LoadsPackets = requires(const P& src, int y, int x) { src.template loadPacket<N>(y, x); };

template <class P, int N>
concept LoadsUnaligned = requires(const P& src, int y, int x) { src.template loadUnaligned<N>(y, x); };

template <int N, Aligned A = Aligned::yes, Source P>
GPUPRIM_HD Packet<ValueOf<P>, N> loadPacket(const P& src, int y, int x) {
  if constexpr (A == Aligned::yes && LoadsPackets<P, N>) {
    return src.template loadPacket<N>(y, x);
  } else if constexpr (A == Aligned::no && LoadsUnaligned<P, N>) {
    return src.template loadUnaligned<N>(y, x);
  } else {
    return makePacket<N>([&](int i) { return src(y, x + i); });
  }
}

/// As loadPacket, except that a run of one element needs no alignment and no margin.
template <int N, Aligned A = Aligned::yes, Source P>
GPUPRIM_HD Packet<ValueOf<P>, N> loadRun(const P& src, int y, int x) {
  if constexpr (N == 1) {
    return makePacket<1>([&](int /*i*/) { return src(y, x); });
  } else {
    return loadPacket<N, A>(src, y, x);
  }
}

template <Images P, class Value>
GPUPRIM_HD void store(const P& dst, int y, int x, const Value& value) {
  if constexpr (is_masked<Value>) {
    if (value.selected) detail::store(dst, y, x, value.value);
  } else if constexpr (HasValueType<P>) {
    dst.store(y, x, saturate_cast<typename P::value_type>(value));
  } else {
    dst.store(y, x, value);
  }
}

/// What P stores in place of a Value.
template <class P, class Value>
struct Stored : std::type_identity<Value> {};
template <HasValueType P, class Value>
struct Stored<P, Value> : std::type_identity<typename P::value_type> {};

template <class P, class T, int N>
concept StoresPackets =
    requires(const P& dst, int y, int x, const Packet<T, N>& packet) { dst.storePacket(y, x, packet); };

template <class P, class T, int N>
concept StoresUnaligned =
    requires(const P& dst, int y, int x, const Packet<T, N>& packet) { dst.storeUnaligned(y, x, packet); };

template <Aligned A = Aligned::yes, Images P, class Value, int N>
GPUPRIM_HD void storePacket(const P& dst, int y, int x, const Packet<Value, N>& packet) {
  using T = typename Stored<P, Value>::type;
  if constexpr (A == Aligned::yes && !is_masked<Value> && StoresPackets<P, T, N>) {
    dst.storePacket(y, x, castPacket<T>(packet));
  } else if constexpr (A == Aligned::no && !is_masked<Value> && StoresUnaligned<P, T, N>) {
    dst.storeUnaligned(y, x, castPacket<T>(packet));
  } else {
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) detail::store(dst, y, x + i, packet[i]);
  }
}

/// Hides a visitor's type. Under nvcc 12.9, a lambda that captures one of a type from an unnamed namespace, however
/// indirectly, draws a warning about visibility.
class FootprintVisitor {
 public:
  template <class Visit>
  explicit FootprintVisitor(const Visit* visit)
      : visit_(visit),
        call_([](const void* erased, const Footprint& memory) { (*static_cast<const Visit*>(erased))(memory); }) {}

  void operator()(const Footprint& memory) const { call_(visit_, memory); }

 private:
  const void* visit_;
  void (*call_)(const void*, const Footprint&);
};

/// Calls `visit(Footprint)` for all memory that reading or writing `region` may touch, as far as P reports it.
template <Images P, class Visit>
void visitFootprints(const P& images, [[maybe_unused]] Rect region, [[maybe_unused]] const Visit& visit) {
  if constexpr (requires { images.footprints(region, FootprintVisitor(&visit)); }) {
    images.footprints(region, FootprintVisitor(&visit));
  }
}

/// The same for an adaptor that gathers: any position in its `region` may touch any in `read` of its input.
template <Images P, class Visit>
void visitGathered(const P& input, Rect region, Rect read, const Visit& visit) {
  visitFootprints(input, region.width > 0 && region.height > 0 ? read : Rect{}, [&](Footprint footprint) {
    footprint.pointwise = false;
    visit(footprint);
  });
}

template <Images P>
Rect wholeOf(const P& images) {
  return {0, 0, images.cols, images.rows};
}

/// The size of the largest element that P moves to or from memory. It sets the length of packets.
template <class P>
inline constexpr std::size_t element_bytes_of = [] {
  if constexpr (requires { P::element_bytes; }) {
    return P::element_bytes;
  } else if constexpr (HasValueType<P>) {
    return sizeof(typename P::value_type);
  } else if constexpr (Source<P>) {
    return sizeof(ValueOf<P>);
  } else {
    return sizeof(float);
  }
}();

template <Images... Ps>
inline constexpr std::size_t largest_element_bytes = [] {
  std::size_t largest = 1;
  ((largest = greater(largest, element_bytes_of<ItemOf<Ps>>)), ...);
  return largest;
}();

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
