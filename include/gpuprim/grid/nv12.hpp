// BGR pixels to the planes that video encoders take. Both functions take a CopyPolicy.
#pragma once

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/quads.hpp>
#include <gpuprim/ptr2d/nv12.hpp>
#include <gpuprim/ptr2d/zip.hpp>

namespace gpuprim {

/// T is the type of the source's pixels.
template <class T>
struct ToNv12Tuning : CopyPolicy<256, 1> {};

namespace detail {

template <class Bgr, class T>
concept ColorOf = std::same_as<ChannelOf<Bgr>, T> && channel_count<Bgr> >= 3;

template <class Policy, VideoChannel T, Readable Src, Images Luma, Images Chroma, Executor Exec>
void encodeVideo(const char* function, const Src& src, const Luma& luma, const Chroma& chroma, Yuv yuv,
                 const Exec& executor) {
  static_assert(ColorOf<ValueOf<Src>, T>,
                "gpuprim: gridToNv12 takes BGR or BGRA of 8 bits, and gridToP010 of 16; scale the source to that "
                "range, and round it, as in castPtr<uchar3>(src)");
  checkUniform<Src>();
  checkWritable<Luma, T>();
  checkWritable<Chroma, MakeVec<T, 2>>();
  if constexpr (HasValueType<ItemOf<Luma>> && HasValueType<ItemOf<Chroma>>) {
    static_assert(sizeof(typename ItemOf<Luma>::value_type) == sizeof(T) &&
                      sizeof(typename ItemOf<Chroma>::value_type) == 2 * sizeof(T),
                  "gpuprim: give gridToNv12 planes of uchar and uchar2, and gridToP010 planes of ushort and ushort2");
  }
  checkArgument(function, "src", src);
  checkDestination(function, {"luma", luma}, extentOf(src));
  checkPlanes(function, luma, chroma);
  const auto encoded = transformPtr(Quads<Src>(src), EncodeVideo<T>(function, yuv));
  copy<Policy>(function, encoded, zipPtr(Quads<Luma>(luma), chroma), extentOf(encoded), executor);
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// The inverse of nv12Ptr. `luma` has the size of `src`, and `chroma` gets U and V of the mean of each 2x2 block.
template <
    class Policy = DefaultCopyPolicy, Readable Src, Images Luma, Images Chroma, Executor Exec,
    class Resolved = detail::ResolvedPolicy<CopyPolicy, Policy, ToNv12Tuning<ValueOf<detail::PixelsOf<const Src&>>>>>
void gridToNv12(const Src& src, Luma&& luma, Chroma&& chroma, Yuv yuv, const Exec& executor) {
  const auto& y = detail::viewOf(luma);
  const auto& uv = detail::viewOf(chroma);
  detail::withShallow("gridToNv12", detail::pixelsOf(src), {{"luma", y}, {"chroma", uv}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) {
                        detail::encodeVideo<Resolved, uchar>("gridToNv12", in, y, uv, yuv, exec);
                      });
}

/// The same for p010Ptr, from BGR that spans 16 bits.
template <
    class Policy = DefaultCopyPolicy, Readable Src, Images Luma, Images Chroma, Executor Exec,
    class Resolved = detail::ResolvedPolicy<CopyPolicy, Policy, ToNv12Tuning<ValueOf<detail::PixelsOf<const Src&>>>>>
void gridToP010(const Src& src, Luma&& luma, Chroma&& chroma, Yuv yuv, const Exec& executor) {
  const auto& y = detail::viewOf(luma);
  const auto& uv = detail::viewOf(chroma);
  detail::withShallow("gridToP010", detail::pixelsOf(src), {{"luma", y}, {"chroma", uv}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) {
                        detail::encodeVideo<Resolved, ushort>("gridToP010", in, y, uv, yuv, exec);
                      });
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
