// Where in a row a body can move packets, and what it does at the row's end.
#pragma once

#include <gpuprim/ptr2d/detail/access.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

/// Elements of less than a word are too small to keep memory busy one by one. Larger ones need no unaligned packets.
template <Images... Ps>
inline constexpr bool has_narrow_elements = ((element_bytes_of<ItemOf<Ps>> % 4 != 0) || ...);

/// Whether an unaligned packet of N may be loaded from column `x`.
template <int N, Images P>
GPUPRIM_HD bool clearOfEdges(const P& image, int x) {
  return x >= unaligned_margin && x <= image.cols - N - unaligned_margin;
}

/// Whether a packet, aligned if the image is, may be loaded from column `x`, which is a multiple of N.
template <int N, Source P>
GPUPRIM_HD bool hasPacketAt(const P& src, int x) {
  return N == 1 || packetsAligned<N>(src) ? x >= 0 && x <= src.cols - N : clearOfEdges<N>(src, x);
}

/// Stores what lies left of column `end`, at any alignment.
template <Images P, class Value, int N>
GPUPRIM_HD void storeClipped(const P& dst, int y, int x, const Packet<Value, N>& packet, int end) {
  // Others would be stored one by one anyway.
  if constexpr (N > 4 || (N > 1 && element_bytes_of<P> % 3 == 0)) {
    if (x <= end - N) return detail::storePacket<Aligned::no>(dst, y, x, packet);
  }
  GPUPRIM_UNROLL
  for (int i = 0; i < N; ++i) {
    if (x < end - i) detail::store(dst, y, x + i, packet[i]);
  }
}

/// The same for an `x` that is a multiple of N, so that the packet may be aligned.
template <Images P, class Value, int N>
GPUPRIM_HD void storeRun(const P& dst, int y, int x, const Packet<Value, N>& packet, int end) {
  if (x <= end - N && packetsAligned<N>(dst)) return detail::storePacket(dst, y, x, packet);
  storeClipped(dst, y, x, packet, end);
}

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
