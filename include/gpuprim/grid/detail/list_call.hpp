// The host's side of the calls that number pixels.
#pragma once

#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/list_tile.hpp>
#include <gpuprim/grid/detail/scratch.hpp>

namespace gpuprim {

/// The most pixels of an image whose pixels or regions are numbered.
inline constexpr int max_numbered_pixels = detail::highest<int>;

template <class T>
struct ListTuning : CopyPolicy<128, 8> {};

namespace detail {

inline std::int64_t pixelCount(Extent extent) { return std::int64_t{extent.rows} * extent.cols; }

inline void checkPixelCount(const char* function, Extent src) {
  if (pixelCount(src) > max_numbered_pixels) {
    refuse(function, "src is ", src.rows, "x", src.cols, ", but may have at most ", max_numbered_pixels, " pixels");
  }
}

/// A destination under a mask names no type, but shows it when it is read.
template <Images Dst>
constexpr int digitsHeld() {
  if constexpr (Readable<Dst> && !HasValueType<ItemOf<Dst>>) {
    using Held = typename Unmasked<ValueOf<Dst>>::type;
    return std::numeric_limits<std::conditional_t<std::is_arithmetic_v<Held>, Held, int>>::digits;
  } else {
    return std::numeric_limits<typename Stored<ItemOf<Dst>, int>::type>::digits;
  }
}

/// Refuses a destination whose type might saturate or round a number of pixels.
template <Images Dst>
void checkHoldsNumbers(const char* function, const char* name, Extent src) {
  if (pixelCount(src) >> lesser(digitsHeld<Dst>(), 31) > 0) {
    refuse(function, "src is ", src.rows, "x", src.cols, ", which is more pixels than the type of ", name,
           " can number; use int");
  }
}

template <Readable Src>
constexpr void checkMask() {
  static_assert(Scalar<typename Unmasked<ValueOf<Src>>::type>,
                "gpuprim: use a mask with one channel; pick it with channelPtr, or combine them with transformPtr");
}

/// All checks of a call that writes Values to `dst` and a count for each image of `src`.
template <Executor Exec, class Value, Readable Src, Images Dst, Images Counts>
void checkCountedCall(const char* function, const Src& src, const Dst& dst, Extent result, const Counts& counts) {
  const int images = countOf(src);
  checkUniform<Counts>();
  checkReach<Exec, Counts>();
  checkWritable<Counts, int>();
  checkCall<Exec, Value>(function, src, dst, result);
  checkPixelCount(function, extentOf(src));
  checkHoldsNumbers<Counts>(function, "count", extentOf(src));
  const Extent listed = counts.rows == 1 ? Extent{1, images, 1} : Extent{images, 1, 1};
  checkDestination(function, {"count", counts}, Batch<Counts> ? Extent{1, 1, images} : listed);
  checkMemory<Exec>(function, {{"src", src}, {"count", counts}});
  checkApart(function, {"src", src}, {"dst", dst});
  checkApart(function, {"src", src}, {"count", counts});
  checkApart(function, {"dst", dst}, {"count", counts});
}

/// Scratch with a row of `length` elements for each image.
template <Element T, Executor Exec>
PtrStepSz<T> scratchRows(const char* function, int images, int length, const Exec& executor) {
  return scratchImages<T>(function, {images, length, 1}, executor).first;
}

template <Executor Exec>
BitImages scratchBits(const char* function, Extent extent, const Exec& executor) {
  const Words words(extent.rows, extent.cols);
  return {words, scratchRows<unsigned>(function, extent.count, words.count, executor)};
}

template <Executor Exec>
Census scratchCensus(const char* function, const BitImages& packed, int unit, const Exec& executor) {
  const Chunks chunks(packed.count, unit);
  return {chunks, scratchRows<int>(function, packed.bits.rows, chunks.count, executor)};
}

/// Fills `packed` with the pixels of `mask` that are set, and gives their numbers.
template <class Policy, Readable Mask, Executor Exec>
Census pack(const char* function, const Mask& mask, const BitImages& packed, const Exec& executor) {
  using Body = PackTile<Policy, Mask>;
  const Census census = scratchCensus(function, packed, Body::chunk_unit, executor);
  launch(function, Body{mask, packed, census}, executor);
  return census;
}

}  // namespace detail
}  // namespace gpuprim
