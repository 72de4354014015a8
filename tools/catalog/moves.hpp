// The primitives that mostly move elements.
#pragma once

#include <gpuprim/functional/math.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/im2col.hpp>
#include <gpuprim/grid/nv12.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/zip.hpp>

#include "catalog/entry.hpp"

namespace catalog {

template <Pixel T>
struct Copy : Entry<T> {
  static constexpr const char* name = "copy";
  using Trait = CopyTuning<T>;
  using Candidates = PolicyGrid<CopyPolicy, Choices<128, 512>, Choices<1, 2, 4>>;

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridCopy<Policy...>(src, dst, exec);
  }
};

template <Scalar T>
struct Fill : Entry<T> {
  static constexpr const char* name = "fill";
  static constexpr bool reads_source = false;

  void call(const auto& /*src*/, auto& dst, const auto& exec) const { gridFill(dst, T{7}, exec); }
};

template <Scalar T>
struct Transform : Entry<T> {
  static constexpr const char* name = "transform";

  void call(const auto& src, auto& dst, const auto& exec) const {
    gridTransform(zipPtr(src, src), dst, Maximum{}, exec);
  }
};

template <Pixel T>
struct Transpose : Entry<T> {
  static constexpr const char* name = "transpose";
  static constexpr int side = sizeof(T) == 1 ? 64 : 32;
  using Trait = TransposeTuning<T>;
  using Candidates = PolicyGrid<TransposePolicy, Choices<side, 2 * side>, Choices<2, 4, 8>>;

  static Size resultSize(Size src) { return {src.cols, src.rows}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridTranspose<Policy...>(src, dst, exec);
  }
};

/// The even part of the source, as luma above U and V side by side.
struct ToNv12 : Entry<uchar3> {
  static constexpr const char* name = "to-nv12";
  using Result = uchar;
  using Trait = ToNv12Tuning<uchar3>;
  using Candidates = PolicyGrid<CopyPolicy, Choices<128, 512>, Choices<1, 2>>;

  static Size resultSize(Size src) { return {src.rows / 2 * 3, src.cols / 2 * 2}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    const Rect luma{0, 0, src.cols / 2 * 2, src.rows / 2 * 2};
    const auto chroma = [&](int i) { return dst.roi({i * (src.cols / 2), luma.height, src.cols / 2, src.rows / 2}); };
    gridToNv12<Policy...>(src.roi(luma), dst.roi(luma), splitPtr(chroma(0), chroma(1)), Yuv::bt709, exec);
  }
};

inline constexpr Patches padded_3x3{{.kernel = 3, .padBefore = 1}};

template <Scalar T>
struct Im2col : Entry<T> {
  static constexpr const char* name = "im2col";
  using Trait = Im2colTuning<T>;
  using Candidates = PolicyGrid<Im2colPolicy, Choices<64, 256>, Choices<3>, Choices<16>, Choices<1, 3>>;

  static std::optional<double> ofNothing() { return std::nullopt; }
  static Size resultSize(Size src) { return {9, src.rows * src.cols}; }

  static Sizes jobSizes(Size image) {
    const ColumnShape shape = im2colShape(Nchw{}, padded_3x3, image.rows, image.cols);
    return {image, {shape.rows, shape.cols}};
  }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridIm2col<Policy...>(src, dst, Nchw{}, padded_3x3, exec);
  }
};

template <Scalar T>
struct Col2im : Entry<T> {
  static constexpr const char* name = "col2im";
  using Trait = Col2imTuning<T>;
  using Candidates = PolicyGrid<Col2imPolicy, Choices<64, 256>, Choices<2, 3>>;

  static Sizes jobSizes(Size image) { return {Im2col<T>::jobSizes(image).dst, image}; }

  template <class... Policy>
  void call(const auto& src, auto& dst, const auto& exec) const {
    gridCol2im<Policy...>(src, dst, Nchw{}, padded_3x3, exec);
  }
};

/// A source of any size is the matrix of an image of one row.
template <Scalar T>
struct Col2imOfRow : Entry<T> {
  static constexpr const char* name = "col2im";
  using Result = float;

  static std::optional<double> ofNothing() { return std::nullopt; }
  static Size resultSize(Size src) { return {1, src.rows + src.cols - 1}; }

  void call(const auto& src, auto& dst, const auto& exec) const {
    gridCol2im(src, dst, Nchw{}, {{}, {src.rows}}, exec);
  }
};

template <Pixel T, Purpose For>
void moves(const auto& visit) {
  visit(Copy<T>{});
  visit(Transpose<T>{});
  if constexpr (once<T, For>) {
    visit(Fill<T>{});
    visit(Transform<T>{});
  }
  if constexpr (std::same_as<T, uchar3>) visit(ToNv12{});
  if constexpr (Scalar<T>) {
    visit(Im2col<T>{});
    visit(std::conditional_t<For == Purpose::conformance, Col2imOfRow<T>, Col2im<T>>{});
  }
}

}  // namespace catalog
