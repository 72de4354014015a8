// The geometry of im2col and col2im: which patches an image has, and the matrix that holds them.
#pragma once

#include <gpuprim/core/error.hpp>
#include <gpuprim/core/footprint.hpp>

namespace gpuprim {

/// Tap i of patch p lies at `p * stride + i * dilation - padBefore`.
struct PatchAxis {
  int kernel = 1;
  int stride = 1;
  int padBefore = 0;
  int padAfter = padBefore;
  int dilation = 1;
};

/// With one axis given, the patches are square.
struct Patches {
  PatchAxis y;
  PatchAxis x = y;
};

/// Images are runs of `channels` items of a batch. A column of the matrix is a patch, and its row
/// `(channel * y.kernel + i) * x.kernel + j` is a tap, as in Caffe, darknet and PyTorch's unfold.
struct Nchw {
  int channels = 1;
};

/// Each pixel is `channels` neighbouring elements of a row. A row of the matrix is a patch, and its column
/// `(i * x.kernel + j) * channels + channel` is a tap.
struct Nhwc {
  int channels = 1;
};

template <class L>
concept TensorLayout = std::same_as<L, Nchw> || std::same_as<L, Nhwc>;

struct ColumnShape {
  /// Of one image's matrix.
  int rows;
  int cols;
  /// The patches, which are numbered row by row. This is the size of a convolution's result.
  int patchRows;
  int patchCols;

  friend bool operator==(const ColumnShape&, const ColumnShape&) = default;
};

namespace detail {

GPUPRIM_HD int patchesAlong(const char* function, const char* name, const PatchAxis& axis, int size) {
  if (axis.kernel < 1 || axis.stride < 1 || axis.dilation < 1 || axis.padBefore < 0 || axis.padAfter < 0) {
    refuse(function, "along ", name, ", the kernel ", axis.kernel, ", stride ", axis.stride, " and dilation ",
           axis.dilation, " must be at least 1, and the paddings ", axis.padBefore, " and ", axis.padAfter,
           " at least 0");
  }
  const std::int64_t padded = std::int64_t{size} + axis.padBefore + axis.padAfter;
  const std::int64_t span = std::int64_t{axis.dilation} * (axis.kernel - 1) + 1;
  if (padded > max_image_side) {
    refuse(function, "along ", name, ", the padded size ", padded, " exceeds ", max_image_side);
  }
  if (span > padded) {
    refuse(function, "along ", name, ", a kernel of ", axis.kernel, " with dilation ", axis.dilation, " spans ", span,
           ", but the padded size is ", padded);
  }
  return static_cast<int>((padded - span) / axis.stride + 1);
}

template <TensorLayout Layout>
GPUPRIM_HD ColumnShape columnShape(const char* function, Layout layout, const Patches& patches, int rows, int cols) {
  if (rows < 1 || cols < 1 || layout.channels < 1) {
    refuse(function, "the image is ", rows, "x", cols, " with ", layout.channels, " channels, so it has no patches");
  }
  const auto product = [&](const char* what, int a, int b) {
    if (a > max_image_side / b) refuse(function, a, " x ", b, " ", what, " exceed the limit of ", max_image_side);
    return a * b;
  };
  const int patchRows = patchesAlong(function, "y", patches.y, rows);
  const int patchCols = patchesAlong(function, "x", patches.x, cols);
  const int count = product("patches", patchRows, patchCols);
  const int taps = product("taps", layout.channels, product("taps", patches.y.kernel, patches.x.kernel));
  if constexpr (std::same_as<Layout, Nchw>) {
    return {taps, count, patchRows, patchCols};
  } else {
    return {count, taps, patchRows, patchCols};
  }
}

/// A batch of planes or of interleaved rows, counted in images and pixels.
struct TensorShape {
  int images;
  int rows;
  int cols;
};

template <TensorLayout Layout>
GPUPRIM_HD TensorShape tensorShape(const char* function, const char* name, Layout layout, int count, int rows,
                                   int cols) {
  constexpr bool planar = std::same_as<Layout, Nchw>;
  checkSize(function, name, rows, cols, count);
  if (layout.channels < 1 || (planar ? count : cols) % layout.channels != 0) {
    refuse(function, name, " has ", planar ? count : cols, planar ? " planes" : " columns",
           ", which do not split into groups of ", layout.channels, " channels");
  }
  return planar ? TensorShape{count / layout.channels, rows, cols} : TensorShape{count, rows, cols / layout.channels};
}

}  // namespace detail

/// The matrix for an image of `rows` x `cols` pixels. Along each axis there are
/// `(size + padding - dilation * (kernel - 1) - 1) / stride + 1` patches. Refuses a geometry with none, or too many.
template <TensorLayout Layout>
GPUPRIM_HD ColumnShape im2colShape(Layout layout, const Patches& patches, int rows, int cols) {
  return detail::columnShape("im2colShape", layout, patches, rows, cols);
}

}  // namespace gpuprim
