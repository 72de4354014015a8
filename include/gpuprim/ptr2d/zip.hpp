#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <gpuprim/util/zipped.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {
namespace detail {

template <class Visit, Images... Ps>
void visitEachFootprint(const Zipped<Ps...>& images, Rect region, const Visit& visit) {
  // Not spreadOver, which under nvcc cannot call host code.
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (visitFootprints(images.template get<I>(), region, visit), ...);
  }(std::index_sequence_for<Ps...>{});
}

}  // namespace detail

template <Readable... Srcs>
struct ZipPtr : detail::Adaptor<Srcs...> {
  Zipped<Srcs...> inputs;

  GPUPRIM_HD explicit ZipPtr(detail::Extent extent, const Srcs&... sources)
      : detail::Adaptor<Srcs...>(extent), inputs(detail::zip(sources...)) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires(Source<Srcs> && ...)
  {
    return inputs.spreadOver([&](const Srcs&... src) { return detail::zip(src(y, x)...); });
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return inputs.spreadOver([](const Srcs&... src) { return (detail::packetsAligned<N>(src) && ...); });
  }

  template <int N>
  GPUPRIM_HD auto loadPacket(int y, int x) const {
    return inputs.spreadOver([&](const Srcs&... src) { return zipPackets(detail::loadPacket<N>(src, y, x)...); });
  }

  GPUPRIM_HD auto operator[](int index) const
    requires(Batch<Srcs> || ...)
  {
    return inputs.spreadOver([&](const Srcs&... src) { return zipItems(detail::itemOf(src, index)...); });
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitEachFootprint(inputs, region, visit);
  }

 private:
  template <int N, class... Values>
  GPUPRIM_HD static auto zipPackets(const Packet<Values, N>&... packets) {
    Packet<Zipped<Values...>, N> zipped{};
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) zipped.set(i, detail::zip(packets[i]...));
    return zipped;
  }

  template <Source First, Source... Rest>
  GPUPRIM_HD static auto zipItems(const First& first, const Rest&... rest) {
    return ZipPtr<First, Rest...>(detail::extentOf(first), first, rest...);
  }
};

/// A source of Zipped, one value from each input. Sizes must agree; a single image is shared by a batch's items.
template <Readable... Srcs>
auto zipPtr(const Srcs&... sources) {
  return ZipPtr<detail::ViewOf<const Srcs>...>(detail::commonExtent("zipPtr", sources...), detail::viewOf(sources)...);
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
