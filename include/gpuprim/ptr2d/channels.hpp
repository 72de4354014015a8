// Between pixels of several channels and one image for each channel.
#pragma once

#include <gpuprim/ptr2d/transform.hpp>
#include <gpuprim/ptr2d/zip.hpp>

namespace gpuprim {
namespace detail {

template <int Index>
struct PickChannel {
  static constexpr auto depth_use = DepthUse::passes;

  template <Pixel T>
  GPUPRIM_HD ChannelOf<T> operator()(const T& pixel) const {
    static_assert(Index >= 0 && Index < channel_count<T>, "gpuprim: this pixel type has fewer channels");
    return channel<Index>(pixel);
  }
};

struct MergeChannels {
  static constexpr auto depth_use = DepthUse::passes;

  template <Scalar First, std::same_as<First>... Rest>
  GPUPRIM_HD MakeVec<First, 1 + sizeof...(Rest)> operator()(First first, Rest... rest) const {
    return {first, rest...};
  }
};

struct SplitChannels {
  static constexpr auto depth_use = DepthUse::passes;

  template <Pixel T>
  GPUPRIM_HD auto operator()(const T& pixel) const {
    return split(pixel, std::make_integer_sequence<int, channel_count<T>>{});
  }

  template <Pixel T, int... I>
  GPUPRIM_HD static auto split(const T& pixel, std::integer_sequence<int, I...> /*channels*/) {
    return makeZipped(channel<I>(pixel)...);
  }
};

}  // namespace detail

/// Channel `Index` of a source.
template <int Index, Readable Src>
GPUPRIM_HD auto channelPtr(Src&& src) {
  return transformPtr(GPUPRIM_FORWARD(src), detail::PickChannel<Index>{});
}

/// A source of pixels, from two to four sources of one scalar type.
template <Readable... Srcs>
  requires(sizeof...(Srcs) >= 2 && sizeof...(Srcs) <= 4)
GPUPRIM_HD auto mergePtr(Srcs&&... planes) {
  return transformPtr(detail::pointwise("mergePtr", detail::Zip{}, detail::sourceOf(GPUPRIM_FORWARD(planes))...),
                      detail::MergeChannels{});
}

/// A sink that stores each channel of a pixel in an image of its own. All are single images, or all are batches.
template <Images... Dsts>
  requires(sizeof...(Dsts) >= 2 && sizeof...(Dsts) <= 4)
GPUPRIM_HD auto splitPtr(Dsts&&... planes) {
  return onStore(detail::pointwise("splitPtr", detail::Zip{}, detail::viewOf(GPUPRIM_FORWARD(planes))...),
                 detail::SplitChannels{});
}

}  // namespace gpuprim
