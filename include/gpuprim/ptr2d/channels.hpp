// Between pixels of several channels and one image for each channel.
#pragma once

#include <gpuprim/ptr2d/transform.hpp>
#include <gpuprim/ptr2d/zip.hpp>
#include <utility>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {
namespace detail {

template <int Index>
struct PickChannel {
  template <Pixel T>
  GPUPRIM_HD ChannelOf<T> operator()(const T& pixel) const {
    static_assert(Index >= 0 && Index < channel_count<T>, "gpuprim: this pixel type has fewer channels");
    return channel<Index>(pixel);
  }
};

struct MergeChannels {
  template <Scalar First, std::same_as<First>... Rest>
  GPUPRIM_HD MakeVec<First, 1 + sizeof...(Rest)> operator()(First first, Rest... rest) const {
    return {first, rest...};
  }
};

}  // namespace detail

/// Channel `Index` of a source.
template <int Index, Readable Src>
auto channelPtr(const Src& src) {
  return transformPtr(src, detail::PickChannel<Index>{});
}

/// A source of pixels, from two to four sources of one scalar type.
template <Readable... Srcs>
  requires(sizeof...(Srcs) >= 2 && sizeof...(Srcs) <= 4)
auto mergePtr(const Srcs&... planes) {
  return transformPtr(zipPtr(planes...), detail::MergeChannels{});
}

template <Images... Dsts>
class SplitPtr : public detail::Adaptor<Dsts...> {
 public:
  GPUPRIM_HD explicit SplitPtr(detail::Extent extent, const Dsts&... planes)
      : detail::Adaptor<Dsts...>(extent), planes_(detail::zip(planes...)) {}

  template <Pixel T>
    requires(channel_count<T> == sizeof...(Dsts) && (Sink<Dsts, ChannelOf<T>> && ...))
  GPUPRIM_HD void store(int y, int x, const T& pixel) const {
    forEachPlane([&](const auto& plane, auto pick) { detail::store(plane, y, x, pick(pixel)); }, Indices{});
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return planes_.spreadOver([](const Dsts&... plane) { return (detail::packetsAligned<N>(plane) && ...); });
  }

  template <Pixel T, int N>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<T, N>& packet) const {
    forEachPlane(
        [&](const auto& plane, auto pick) { detail::storePacket(plane, y, x, detail::callOnPacket(pick, packet)); },
        Indices{});
  }

  GPUPRIM_HD auto operator[](int index) const
    requires(Batch<Dsts> && ...)
  {
    return planes_.spreadOver([&](const Dsts&... plane) {
      return SplitPtr<detail::ItemOf<Dsts>...>({this->rows, this->cols, 1}, plane[index]...);
    });
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitEachFootprint(planes_, region, visit);
  }

 private:
  using Indices = std::index_sequence_for<Dsts...>;

  template <class Work, std::size_t... I>
  GPUPRIM_HD void forEachPlane(const Work& work, std::index_sequence<I...> /*indices*/) const {
    (work(planes_.template get<I>(), detail::PickChannel<int{I}>{}), ...);
  }

  Zipped<Dsts...> planes_;
};

/// A sink that stores each channel of a pixel in an image of its own. All are single images, or all are batches.
template <Images... Dsts>
  requires(sizeof...(Dsts) >= 2 && sizeof...(Dsts) <= 4)
auto splitPtr(Dsts&&... planes) {
  return SplitPtr<detail::ViewOf<Dsts>...>(detail::commonExtent("splitPtr", detail::viewOf(planes)...),
                                           detail::viewOf(planes)...);
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
