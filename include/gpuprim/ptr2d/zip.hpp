// Several images side by side, as one source or one sink.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/util/zipped.hpp>
#include <utility>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {

template <Images... Ps>
class ZipPtr : public detail::Adaptor<Ps...> {
 public:
  GPUPRIM_HD explicit ZipPtr(detail::Extent extent, const Ps&... images)
      : detail::Adaptor<Ps...>(extent), parts_(makeZipped(images...)) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires(Source<Ps> && ...)
  {
    return parts_.spreadOver([&](const Ps&... src) { return makeZipped(src(y, x)...); });
  }

  template <class... Values>
    requires(sizeof...(Values) == sizeof...(Ps) && (Sink<Ps, Values> && ...))
  GPUPRIM_HD void store(int y, int x, const Zipped<Values...>& values) const {
    storeEach(y, x, values, Indices{});
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return parts_.spreadOver([](const Ps&... part) { return (detail::packetsAligned<N>(part) && ...); });
  }

  template <int N>
  GPUPRIM_HD auto loadPacket(int y, int x) const {
    return parts_.spreadOver([&](const Ps&... src) { return zipPackets(detail::loadPacket<N>(src, y, x)...); });
  }

  template <class... Values, int N>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<Zipped<Values...>, N>& packet) const {
    storeEachPacket(y, x, packet, Indices{});
  }

  GPUPRIM_HD auto operator[](int index) const
    requires(Batch<Ps> || ...)
  {
    return parts_.spreadOver([&](const Ps&... part) { return zipItems(detail::itemOf(part, index)...); });
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    // Not spreadOver, which under nvcc cannot call host code.
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (visitPart(parts_.template get<I>(), region, visit), ...);
    }(Indices{});
  }

 private:
  using Indices = std::index_sequence_for<Ps...>;

  template <int N, class... Values>
  GPUPRIM_HD static auto zipPackets(const Packet<Values, N>&... packets) {
    Packet<Zipped<Values...>, N> zipped{};
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) zipped.set(i, makeZipped(packets[i]...));
    return zipped;
  }

  template <std::size_t Index, class Values, int N>
  GPUPRIM_HD static auto unzipPacket(const Packet<Values, N>& packet) {
    return detail::makePacket<N>([&](int i) { return packet[i].template get<Index>(); });
  }

  template <Images First, Images... Rest>
  GPUPRIM_HD static auto zipItems(const First& first, const Rest&... rest) {
    return ZipPtr<First, Rest...>(detail::extentOf(first), first, rest...);
  }

  template <class Values, std::size_t... I>
  GPUPRIM_HD void storeEach(int y, int x, const Values& values, std::index_sequence<I...> /*indices*/) const {
    (detail::store(parts_.template get<I>(), y, x, values.template get<I>()), ...);
  }

  template <class Values, int N, std::size_t... I>
  GPUPRIM_HD void storeEachPacket(int y, int x, const Packet<Values, N>& packet,
                                  std::index_sequence<I...> /*indices*/) const {
    (detail::storePacket(parts_.template get<I>(), y, x, unzipPacket<I>(packet)), ...);
  }

  template <Images P, std::invocable<Footprint> Visit>
  void visitPart(const P& part, Rect region, const Visit& visit) const {
    detail::visitFootprints(part, region, [&](Footprint footprint) {
      // Every item touches a shared image, so a destination that has one overlaps itself.
      if (!Batch<P> && footprint.count == 1) footprint.count = this->count;
      visit(footprint);
    });
  }

  Zipped<Ps...> parts_;
};

namespace detail {

template <Images... Ps>
auto zipViews(const char* function, const Ps&... views) {
  return ZipPtr<Ps...>(commonExtent(function, views...), views...);
}

}  // namespace detail

/// A source of Zipped, one value from each image; or a sink that stores each value of a Zipped in its own image. Sizes
/// must agree. A single image is shared by a batch's items, and can then only be read.
template <Images... Ps>
auto zipPtr(Ps&&... images) {
  return detail::zipViews("zipPtr", detail::viewOf(images)...);
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
