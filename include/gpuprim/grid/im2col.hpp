// From images to the matrices of their patches, and back.
#pragma once

#include <bit>
#include <cstdint>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/col2im_tile.hpp>
#include <gpuprim/grid/detail/im2col_tile.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/ptr2d/im2col.hpp>

namespace gpuprim {

/// A thread loads `taps_in_flight` taps before it stores them. For Nchw it takes `kernel_rows` rows of taps, of as many
/// neighbouring patches, up to four, as fill `store_bytes`.
template <int Threads, int TapsInFlight, int StoreBytes, int KernelRows>
struct Im2colPolicy {
  static_assert(Threads >= 1 && Threads <= detail::max_block_threads, "gpuprim: choose threads from 1 to 1024");
  static_assert(TapsInFlight >= 1 && TapsInFlight <= 16, "gpuprim: choose taps_in_flight from 1 to 16");
  static_assert(StoreBytes == 4 || StoreBytes == 8 || StoreBytes == 16, "gpuprim: choose 4, 8 or 16 for store_bytes");
  static_assert(KernelRows >= 1 && KernelRows <= 16, "gpuprim: choose kernel_rows from 1 to 16");

  static constexpr int threads = Threads;
  static constexpr int taps_in_flight = TapsInFlight;
  static constexpr int store_bytes = StoreBytes;
  static constexpr int kernel_rows = KernelRows;
};

/// A thread loads a square of `taps_in_flight` taps a side before it adds them.
template <int Threads, int TapsInFlight>
struct Col2imPolicy {
  static_assert(Threads >= 1 && Threads <= detail::max_block_threads, "gpuprim: choose threads from 1 to 1024");
  static_assert(TapsInFlight >= 1 && TapsInFlight <= 5, "gpuprim: choose taps_in_flight from 1 to 5");

  static constexpr int threads = Threads;
  static constexpr int taps_in_flight = TapsInFlight;
};

/// Stand for Im2colTuning and Col2imTuning of the source's value type.
struct DefaultIm2colPolicy {};
struct DefaultCol2imPolicy {};
GPUPRIM_POLICY_FAMILY(Im2colPolicy, DefaultIm2colPolicy, threads, taps_in_flight, store_bytes, kernel_rows);
GPUPRIM_POLICY_FAMILY(Col2imPolicy, DefaultCol2imPolicy, threads, taps_in_flight);

/// Short blocks keep the stores of wide values close together. Narrow values are bound by instructions instead.
template <class T>
struct Im2colTuning : std::conditional_t<sizeof(T) >= 4, Im2colPolicy<128, 4, 16, 1>, Im2colPolicy<128, 3, 16, 3>> {};

template <class T>
struct Col2imTuning : Col2imPolicy<128, 3> {};

namespace detail {

template <class Policy, Readable Src, Images Dst, TensorLayout Layout, Executor Exec>
void storeColumns(const Src& src, const Dst& dst, Layout layout, const Patches& patches, const Exec& executor) {
  constexpr const char* function = "gridIm2col";
  const auto columns = im2col(function, src, layout, patches);
  if constexpr (std::same_as<Layout, Nhwc>) {
    copy<CopyPolicy<Policy::threads, Policy::taps_in_flight>>(function, columns, dst, extentOf(columns), executor);
  } else {
    checkCall<Exec, ValueOf<Src>>(function, columns, dst, extentOf(columns));
    if (columns.count == 0) return;
    checkApart(function, {"src", columns}, {"dst", dst});
    launch(function, Im2colTile<Policy, decltype(columns.inner), Dst>(columns, dst), executor);
  }
}

template <class Policy, Readable Src, Images Dst, TensorLayout Layout, Executor Exec>
void col2im(const Src& src, const Dst& dst, Layout layout, const Patches& patches, const Exec& executor) {
  constexpr const char* function = "gridCol2im";
  static_assert(Pixel<ValueOf<Src>>, "gpuprim: col2im sums pixels of 1 to 4 channels; combine a zip with transformPtr");
  checkCall<Exec, RealPixel<ValueOf<Src>>>(function, src, dst, extentOf(dst));
  const TensorShape tensor = tensorShape(function, "dst", layout, countOf(dst), dst.rows, dst.cols);
  const ColumnShape shape = columnShape(function, layout, patches, tensor.rows, tensor.cols);
  if (src.rows != shape.rows || src.cols != shape.cols || countOf(src) != tensor.images) {
    refuse(function, "src is ", countOf(src), " of ", src.rows, "x", src.cols, ", but the patches of dst are ",
           tensor.images, " of ", shape.rows, "x", shape.cols);
  }
  if (std::same_as<Layout, Nchw> && tensor.rows > max_image_side / layout.channels) {
    refuse(function, layout.channels, " channels of ", tensor.rows, " rows exceed the limit of ", max_image_side);
  }
  if (tensor.images == 0) return;
  checkApart(function, {"src", src}, {"dst", dst});
  launch(function, Col2imTile<Policy, Src, Dst, Layout>(src, dst, layout, patches, shape), executor);
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Stores `im2colPtr(src, layout, patches)`: one matrix of the size that `im2colShape` gives for each image.
template <class Policy = DefaultIm2colPolicy, Readable Src, Images Dst, TensorLayout Layout, Executor Exec,
          class Resolved = detail::ResolvedPolicy<Im2colPolicy, Policy, Im2colTuning<ValueOf<Src>>>>
void gridIm2col(const Src& src, Dst&& dst, Layout layout, const Patches& patches, const Exec& executor) {
  const auto out = detail::withDepthOf<Src>(dst, detail::depthOf(src));
  detail::withShallow(
      "gridIm2col", detail::viewOf(src), {{"dst", out}}, detail::canonical(executor),
      [&](const auto& in, const auto& exec) { detail::storeColumns<Resolved>(in, out, layout, patches, exec); });
}

/// The adjoint of gridIm2col with zeros as padding: each element of `dst` is the sum of the taps that lie on it.
template <class Policy = DefaultCol2imPolicy, Readable Src, Images Dst, TensorLayout Layout, Executor Exec,
          class Resolved = detail::ResolvedPolicy<Col2imPolicy, Policy, Col2imTuning<ValueOf<Src>>>>
void gridCol2im(const Src& src, Dst&& dst, Layout layout, const Patches& patches, const Exec& executor) {
  detail::col2im<Resolved>(detail::viewOf(src), detail::viewOf(dst), layout, patches, detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
