// The patches of images as a lazy matrix.
#pragma once

#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/patches.hpp>

namespace gpuprim {
namespace detail {

/// Where the taps of the patches lie in an image.
struct PatchIndex {
  Patches patches;
  int channels;
  FastDivisor patchCols;
  FastDivisor kernelCols;
  /// The taps of one channel for Nchw, and the channels of one tap for Nhwc.
  FastDivisor run;

  GPUPRIM_HD Position cornerOf(int patch) const {
    const Division place = patchCols.divide(patch);
    return {place.quotient * patches.y.stride - patches.y.padBefore,
            place.remainder * patches.x.stride - patches.x.padBefore};
  }

  GPUPRIM_HD Position positionOf(int patch, int tap) const {
    const Position corner = cornerOf(patch);
    const Division place = kernelCols.divide(tap);
    return {corner.y + place.quotient * patches.y.dilation, corner.x + place.remainder * patches.x.dilation};
  }
};

// A border around interleaved rows would repeat channels. These apply its rule to whole pixels, and read N channels.
template <int N, Source Src, class Rule>
GPUPRIM_HD auto loadChannels(const BorderPtr<Src, Rule>& src, Position pixel, int cols, int channels, int first) {
  return loadRun<N>(src.inner, Rule::map(pixel.y, src.rows), Rule::map(pixel.x, cols) * channels + first);
}

template <int N, Source Src>
GPUPRIM_HD auto loadChannels(const ConstantBorderPtr<Src>& src, Position pixel, int cols, int channels, int first) {
  if (inRange(pixel.y, src.rows) && inRange(pixel.x, cols)) {
    return loadRun<N>(src.inner, pixel.y, pixel.x * channels + first);
  }
  return makePacket<N>([&](int /*i*/) { return src.outside; });
}

template <class Src>
concept BorderOutermost = requires(const ItemOf<Src>& src) { detail::loadChannels<1>(src, {}, 0, 0, 0); };

}  // namespace detail

/// The matrices of a batch of images.
template <Bordered Src, TensorLayout Layout>
struct Im2colPtr : detail::Adaptor<Src> {
  static constexpr bool has_border = false;
  static constexpr bool planar = std::same_as<Layout, Nchw>;

  Src inner;
  detail::PatchIndex index;
  int imageCols;

  /// The matrix of one image.
  struct Matrix {
    static constexpr detail::Stencils stencils = detail::stencils_of<Src>;
    template <class P>
    static constexpr bool speaks_for = (std::same_as<P, Matrix>);
    static constexpr Reach reach = detail::reach_of<Src>;
    // Along a row of planar patches, neighbouring threads should take neighbouring elements.
    static constexpr std::size_t element_bytes = planar ? detail::widest_access : Im2colPtr::element_bytes;

    int rows;
    int cols;
    int image;
    Src inner;
    detail::PatchIndex index;
    int imageCols;

    GPUPRIM_HD ValueOf<Src> operator()(int y, int x) const {
      if constexpr (planar) {
        const detail::Division tap = index.run.divide(y);
        const detail::Position at = index.positionOf(x, tap.remainder);
        return detail::load(detail::itemAt(inner, image * index.channels + tap.quotient), at.y, at.x);
      } else {
        return loadPacket<1>(y, x)[0];
      }
    }

    template <int N>
    GPUPRIM_HD bool packetsAligned() const {
      return planar || (index.channels % N == 0 && detail::packetsAligned<N>(detail::itemAt(inner, image)));
    }

    template <int N>
    GPUPRIM_HD auto loadPacket(int y, int x) const
      requires(!planar)
    {
      const detail::Division tap = index.run.divide(x);
      return detail::loadChannels<N>(detail::itemAt(inner, image), index.positionOf(y, tap.quotient), imageCols,
                                     index.channels, tap.remainder);
    }

    GPUPRIM_HD static detail::DepthOf<Src> pixelDepth() { return {}; }

    /// Those of all images.
    template <std::invocable<Footprint> Visit>
    void footprints(Rect region, const Visit& visit) const {
      const auto& [y, x] = index.patches;
      const Rect padded{-x.padBefore, -y.padBefore, inner.cols + x.padBefore + x.padAfter,
                        inner.rows + y.padBefore + y.padAfter};
      detail::visitGathered(inner, region, planar ? padded : detail::wholeOf(inner), visit);
    }
  };

  GPUPRIM_HD Matrix operator[](int image) const { return {this->rows, this->cols, image, inner, index, imageCols}; }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    (*this)[0].footprints(region, visit);
  }
};

namespace detail {

template <Readable Src, TensorLayout Layout>
GPUPRIM_HD auto im2col(const char* function, const Src& src, Layout layout, const Patches& patches) {
  if constexpr (Bordered<Src>) {
    checkUniform<Src>();
    constexpr bool planar = std::same_as<Layout, Nchw>;
    static_assert(planar || BorderOutermost<Src>,
                  "gpuprim: for Nhwc, put the border last, as in brdReplicate(transformPtr(src, op))");
    const TensorShape tensor = tensorShape(function, "src", layout, countOf(src), src.rows, src.cols);
    const ColumnShape shape = columnShape(function, layout, patches, tensor.rows, tensor.cols);
    const PatchIndex index{patches, layout.channels, FastDivisor(shape.patchCols), FastDivisor(patches.x.kernel),
                           FastDivisor(planar ? patches.y.kernel * patches.x.kernel : layout.channels)};
    return Im2colPtr<Src, Layout>{Adaptor<Src>({shape.rows, shape.cols, tensor.images}), src, index, tensor.cols};
  } else {
    return im2col(function, brdConstant(src), layout, patches);
  }
}

}  // namespace detail

/// A batch with the matrix of each image's patches, which needs no memory. The padding is the source's border, or
/// zeros if it has none.
template <Readable Src, TensorLayout Layout>
GPUPRIM_HD auto im2colPtr(Src&& src, Layout layout, const Patches& patches) {
  return detail::im2col("im2colPtr", detail::sourceOf(GPUPRIM_FORWARD(src)), layout, patches);
}

}  // namespace gpuprim
