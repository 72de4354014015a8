#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {

template <Images P, Readable Mask>
struct MaskPtr : detail::Adaptor<P, Mask> {
  P inner;
  Mask mask;

  GPUPRIM_HD MaskPtr(detail::Extent extent, const P& images, const Mask& selection)
      : detail::Adaptor<P, Mask>(extent), inner(images), mask(selection) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<P> && Source<Mask>
  {
    return Masked<ValueOf<P>>{inner(y, x), selects(mask(y, x))};
  }

  template <class Value>
  GPUPRIM_HD void store(int y, int x, const Value& value) const
    requires Sink<P, Value> && Source<Mask>
  {
    if (selects(mask(y, x))) detail::store(inner, y, x, value);
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return detail::packetsAligned<N>(inner) && detail::packetsAligned<N>(mask);
  }

  template <int N>
  GPUPRIM_HD auto loadPacket(int y, int x) const {
    const auto values = detail::loadPacket<N>(inner, y, x);
    const auto flags = detail::loadPacket<N>(mask, y, x);
    return detail::makePacket<N>([&](int i) { return Masked<ValueOf<P>>{values[i], selects(flags[i])}; });
  }

  template <class Value, int N>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<Value, N>& packet) const {
    const auto flags = detail::loadPacket<N>(mask, y, x);
    bool all = true;
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) all = all && selects(flags[i]);
    if (all) return detail::storePacket(inner, y, x, packet);
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) {
      if (selects(flags[i])) detail::store(inner, y, x + i, packet[i]);
    }
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<P> || Batch<Mask>
  {
    const auto& item = detail::itemOf(inner, index);
    return MaskPtr<detail::ItemOf<P>, detail::ItemOf<Mask>>(detail::extentOf(item), item, detail::itemOf(mask, index));
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(inner, region, [&](Footprint footprint) {
      // Under a batch of masks, one image is written once for each.
      if constexpr (!Batch<P>) footprint.count = this->count;
      visit(footprint);
    });
    detail::visitFootprints(mask, region, [&](Footprint footprint) {
      footprint.readOnly = true;
      visit(footprint);
    });
  }

 private:
  GPUPRIM_HD static bool selects(ValueOf<Mask> flag) { return saturate_cast<bool>(flag); }
};

/// Selects the positions where `mask` is not zero. As a destination it leaves the others as they are; as a source
/// it yields Masked values.
template <Images P, Readable Mask>
auto maskPtr(P&& images, const Mask& mask) {
  static_assert(Scalar<ValueOf<Mask>>, "gpuprim: use a mask with one channel");
  return MaskPtr<detail::ViewOf<P>, detail::ViewOf<const Mask>>(detail::commonExtent("maskPtr", images, mask),
                                                                detail::viewOf(images), detail::viewOf(mask));
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
