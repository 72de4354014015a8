// How bodies and adaptors use a source or a sink, whichever of the optional members it has.
#pragma once
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
// Not a system header, for the reason in functional/detail/call.hpp.
# 6 __FILE__
#endif

#include <gpuprim/core/footprint.hpp>
#include <gpuprim/functional/detail/depth.hpp>
#include <gpuprim/ptr2d/concepts.hpp>
#include <gpuprim/util/unaligned.hpp>

namespace gpuprim::detail {

/// A source whose values are those in memory, so that rows can be copied as bytes.
template <class P>
concept Pitched = !Altered<P> && requires(const P& p) {
  { p.pitchedMemory().data } -> std::convertible_to<const ValueOf<P>*>;
};

/// A Pitched source whose border repeats whole rows: `storedRow(y)` is the row in memory that stands for any y.
template <class P>
concept RepeatsRows = Pitched<P> && requires(const P& p, int y) {
  { p.storedRow(y) } -> std::same_as<int>;
};

template <Images P>
GPUPRIM_HD auto carriedDepth() {
  if constexpr (Ours<P> && requires { P::pixelDepth(); }) {
    return P::pixelDepth();
  } else {
    return NoDepth{};
  }
}

/// The depth of a source's values.
template <Readable P>
using DepthOf = decltype(depthFor<ValueOf<P>>(carriedDepth<ItemOf<P>>()));

template <class P>
concept HasRunTimeDepth = Ours<P> && requires(const P& src) { src.depth(); };

template <class P>
concept PassesDepth =
    Readable<decltype(P::inner)> && !Altered<P> && std::same_as<DepthOf<decltype(P::inner)>, DepthOf<P>>;

/// The same with what is known only at run time, such as the sum of a lazy filter's taps.
template <Readable P>
GPUPRIM_HD DepthOf<P> depthOf([[maybe_unused]] const P& src) {
  constexpr bool varies = !std::is_empty_v<DepthOf<P>> && !IntegerPixel<ValueOf<P>>;
  if constexpr (varies && HasRunTimeDepth<P>) {
    return depthFor<ValueOf<P>>(src.depth());
  } else if constexpr (varies && PassesDepth<P>) {
    return depthOf(src.inner);
  } else {
    return {};
  }
}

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

/// A last argument of our own `loadPacket` and `storePacket`. Users' take none, and move aligned packets only.
template <Aligned A>
struct Alignment {};

template <class P, int N>
concept LoadsPackets = !Altered<P> && requires(const P& src, int y, int x) { src.template loadPacket<N>(y, x); };

template <class P, int N>
concept LoadsUnaligned = Ours<P> && requires(const P& src, int y, int x, Alignment<Aligned::no> unaligned) {
  src.template loadPacket<N>(y, x, unaligned);
};

template <Source P>
GPUPRIM_HD ValueOf<P> load(const P& src, int y, int x) {
  return src(y, x);
}

/// N elements, loaded one by one.
template <int N, Source P>
GPUPRIM_HD Packet<ValueOf<P>, N> gather(const P& src, int y, int x) {
  return makePacket<N>([&](int i) { return detail::load(src, y, x + i); });
}

template <int N, Aligned A = Aligned::yes, Source P>
GPUPRIM_HD Packet<ValueOf<P>, N> loadPacket(const P& src, int y, int x) {
  if constexpr (A == Aligned::yes && LoadsPackets<P, N>) {
    return src.template loadPacket<N>(y, x);
  } else if constexpr (A == Aligned::no && LoadsUnaligned<P, N>) {
    return src.template loadPacket<N>(y, x, Alignment<A>{});
  } else {
    return gather<N>(src, y, x);
  }
}

/// As loadPacket, except that a run of one element needs no alignment and no margin.
template <int N, Aligned A = Aligned::yes, Source P>
GPUPRIM_HD Packet<ValueOf<P>, N> loadRun(const P& src, int y, int x) {
  if constexpr (N == 1) {
    return gather<1>(src, y, x);
  } else {
    return loadPacket<N, A>(src, y, x);
  }
}

/// As loadPacket, except that an unaligned one may lie at an edge or beyond it.
template <int N, Aligned A, Source P>
GPUPRIM_HD Packet<ValueOf<P>, N> loadAnywhere(const P& src, int y, int x) {
  const bool clear = inRange(y, src.rows) && x >= unaligned_margin && x <= src.cols - N - unaligned_margin;
  return A == Aligned::yes || clear ? loadPacket<N, A>(src, y, x) : gather<N>(src, y, x);
}

template <class Value, class T>
concept StorableAs =
    CastableTo<Value, T> || (!std::same_as<Value, Saturating<T>> && std::is_convertible_v<const Value&, T>);

/// What `store` does in memory: it saturates where an assignment would wrap around.
template <class T, StorableAs<T> Value>
GPUPRIM_HD void assign(T& place, const Value& value) {
  if constexpr (!std::same_as<Value, T> && CastableTo<Value, T>) {
    place = saturate_cast<T>(value);
  } else {
    place = value;
  }
}

/// An adaptor that takes the depth of what it stores, as a last argument.
template <class P>
concept TakesDepth = Ours<P> && P::takes_depth;

template <class P, class Value, class Depth>
concept SinkAtDepth =
    (TakesDepth<P> && requires(const P& dst, const Value& value, Depth depth) { dst.store(0, 0, value, depth); }) ||
    (!TakesDepth<P> && Sink<P, Value>);

template <class P>
concept StoresLevels =
    std::unsigned_integral<ChannelOf<typename P::value_type>> && sizeof(ChannelOf<typename P::value_type>) <= 2;

template <Images P, class Value, class Depth>
GPUPRIM_HD constexpr void checkDepthFits() {
  static_assert(!StoresLevels<P> || !std::same_as<decltype(depthFor<Value, Depth>()), UnitRange>,
                "gpuprim: a colour conversion takes floats to run from 0 to 1, but its result is stored as levels; "
                "round its input, as in castPtr<uchar3>(src * 1.2F) or SaturateCast<uchar3>{}, or scale its result");
}

/// A sink with no `value_type`, whose `store` takes a scalar type of its own.
template <class P, class Value>
concept StoresOwnType = Scalar<Value> && !requires(const P& dst, Value value) { dst.template store<>(0, 0, value); } &&
                        requires(const P& dst, Saturating<Value> value) { dst.store(0, 0, value); };

template <Images P, class Value, class Depth = NoDepth>
GPUPRIM_HD void store(const P& dst, int y, int x, const Value& value, [[maybe_unused]] const Depth& depth = {}) {
  if constexpr (is_masked<Value>) {
    if (value.selected) detail::store(dst, y, x, value.value, depth);
  } else if constexpr (TakesDepth<P>) {
    dst.store(y, x, value, depth);
  } else if constexpr (HasValueType<P>) {
    checkDepthFits<P, Value, Depth>();
    dst.store(y, x, saturate_cast<typename P::value_type>(value));
  } else if constexpr (StoresOwnType<P, Value>) {
    dst.store(y, x, Saturating<Value>(value));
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
    !Altered<P> && requires(const P& dst, int y, int x, const Packet<T, N>& packet) { dst.storePacket(y, x, packet); };

template <class P, class T, int N>
concept StoresUnaligned = Ours<P> && StoresPackets<P, T, N>;

template <Aligned A, Images P, class Value, int N, class Selects, class Depth>
GPUPRIM_HD void storeSelected(const P& dst, int y, int x, const Packet<Value, N>& packet, const Selects& selects,
                              const Depth& depth);

template <Aligned A = Aligned::yes, Images P, class Value, int N, class Depth = NoDepth>
GPUPRIM_HD void storePacket(const P& dst, int y, int x, const Packet<Value, N>& packet, const Depth& depth = {}) {
  using T = typename Stored<P, Value>::type;
  checkDepthFits<P, Value, Depth>();
  if constexpr (is_masked<Value>) {
    const auto values = makePacket<N>([&](int i) { return packet[i].value; });
    storeSelected<A>(dst, y, x, values, [&](int i) { return packet[i].selected; }, depth);
  } else if constexpr (TakesDepth<P>) {
    dst.storePacket(y, x, packet, Alignment<A>{}, depth);
  } else if constexpr (StoresUnaligned<P, T, N>) {
    dst.storePacket(y, x, castPacket<T>(packet), Alignment<A>{});
  } else if constexpr (A == Aligned::yes && StoresPackets<P, T, N>) {
    dst.storePacket(y, x, castPacket<T>(packet));
  } else {
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) detail::store(dst, y, x + i, packet[i], depth);
  }
}

/// Stores the elements for which `selects(i)` holds: as a packet if that is all of them.
template <Aligned A, Images P, class Value, int N, class Selects, class Depth>
GPUPRIM_HD void storeSelected(const P& dst, int y, int x, const Packet<Value, N>& packet, const Selects& selects,
                              const Depth& depth) {
  bool all = true;
  bool any = false;
  GPUPRIM_UNROLL
  for (int i = 0; i < N; ++i) {
    all &= selects(i);
    any |= selects(i);
  }
  if constexpr (Pitched<P> && N > 4) {
    // A sector that is written in part has to be read, which takes longest if the cache is left to find that out.
    if (any && (A == Aligned::no || !all)) prefetch(&dst.pitchedMemory()(y, x));
  }
  if (all) return detail::storePacket<A>(dst, y, x, packet, depth);
  if (!any) return;
  if constexpr (A == Aligned::yes && N > 4 && N % 4 == 0 && Pitched<P>) {
    // Fewer and wider stores, at the edge of a mask's region.
    GPUPRIM_UNROLL
    for (int first = 0; first < N; first += 4) {
      storeSelected<A>(
          dst, y, x + first, makePacket<4>([&](int i) { return packet[first + i]; }),
          [&](int i) { return selects(first + i); }, depth);
    }
  } else {
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) {
      if (selects(i)) detail::store(dst, y, x + i, packet[i], depth);
    }
  }
}

/// Hides a visitor's type. Under nvcc 12.9, a lambda that captures one of a type from an unnamed namespace, however
/// indirectly, draws a warning about visibility.
class FootprintVisitor {
 public:
  template <class Visit>
  explicit FootprintVisitor(const Visit* visit) : visit_(visit), call_(callAs<Visit>) {}

  void operator()(const Footprint& memory) const { call_(visit_, memory); }

 private:
  template <class Visit>
  static void callAs(const void* visit, const Footprint& memory) {
    (*static_cast<const Visit*>(visit))(memory);
  }

  const void* visit_;
  void (*call_)(const void*, const Footprint&);
};

template <Images P>
GPUPRIM_HD Rect wholeOf(const P& images) {
  return {0, 0, images.cols, images.rows};
}

/// Calls `visit(Footprint)` for all memory that reading or writing `region` may touch, as far as P reports it. With
/// `gathered`, any position may touch any of that.
template <Images P, class Visit>
void visitFootprints(const P& images, [[maybe_unused]] Rect region, [[maybe_unused]] const Visit& visit,
                     [[maybe_unused]] bool gathered = false) {
  if constexpr (requires { images.footprints(region, FootprintVisitor(&visit)); }) {
    const auto visitMarked = [&](Footprint footprint) {
      footprint.pointwise = footprint.pointwise && !gathered && !Altered<P>;
      visit(footprint);
    };
    images.footprints(Altered<P> && !isEmpty(region) ? wholeOf(images) : region, FootprintVisitor(&visitMarked));
  }
}

/// The same for an adaptor that gathers: any position in its `region` may touch any in `read` of its input.
template <Images P, class Visit>
void visitGathered(const P& input, Rect region, Rect read, const Visit& visit) {
  visitFootprints(input, isEmpty(region) ? Rect{} : read, visit, true);
}

/// The footprint of a list that has an entry for each item of a batch.
template <class Entry>
Footprint footprintOfList(const Entry* list, int count, Rect region) {
  const Rect entry = isEmpty(region) ? Rect{} : Rect{0, 0, 1, 1};
  return {list, sizeof(Entry), alignof(Entry), 1, 1, sizeof(Entry), entry, count, sizeof(Entry)};
}

template <class P>
GPUPRIM_HD constexpr std::size_t elementBytes() {
  if constexpr (requires { P::element_bytes; }) {
    return P::element_bytes;
  } else if constexpr (HasValueType<P>) {
    return sizeof(typename P::value_type);
  } else if constexpr (Source<P>) {
    return sizeof(ValueOf<P>);
  } else {
    return sizeof(float);
  }
}

/// The size of the largest element that P moves to or from memory. It sets the length of packets.
template <class P>
inline constexpr std::size_t element_bytes_of = elementBytes<P>();

template <Images... Ps>
inline constexpr std::size_t largest_element_bytes = greatest<std::size_t{1}, element_bytes_of<ItemOf<Ps>>...>;

}  // namespace gpuprim::detail
