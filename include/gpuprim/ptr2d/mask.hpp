#pragma once

#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {
namespace detail {

struct Masking {
  static constexpr bool reads = true;
  static constexpr bool masks = true;

  template <class Value, class Depth>
  GPUPRIM_HD static Masked<Value> read(const auto& flag, const Operand<Value, Depth>& in) {
    return {in.value, saturate_cast<bool>(flag.value)};
  }

  template <class... Values>
  GPUPRIM_HD static auto depthOf(const auto& /*flags*/, const auto& depth) {
    return depth;
  }

  template <class Value, class Depth, class Mask, class Dst>
  GPUPRIM_HD static constexpr bool writes() {
    return Source<Mask> && SinkAtDepth<Dst, Value, Depth>;
  }

  GPUPRIM_HD static void write(const auto& place, const auto& values, const auto& depth, const Source auto& mask,
                               const Images auto& dst) {
    place.storeWhere(mask, dst, values, depth);
  }
};

}  // namespace detail

/// Selects the positions where `mask` is not zero. As a destination it leaves the others as they are; as a source
/// it yields Masked values.
template <Images P, Readable Mask>
GPUPRIM_HD auto maskPtr(P&& images, Mask&& mask) {
  static_assert(Scalar<ValueOf<Mask>>, "gpuprim: use a mask with one channel");
  return PointwisePtr<detail::Masking, detail::PixelsOf<Mask>, detail::Held<P>>(
      detail::commonExtent("maskPtr", images, mask), {}, detail::pixelsOf(GPUPRIM_FORWARD(mask)),
      detail::viewOf(GPUPRIM_FORWARD(images)));
}

}  // namespace gpuprim
