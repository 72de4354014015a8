// What grid functions ask of their arguments. docs/adaptors.md describes the optional members.
#pragma once
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
// Not a system header, for the reason in functional/detail/call.hpp.
# 6 __FILE__
#endif

#include <gpuprim/core/error.hpp>
#include <gpuprim/util/saturate_cast.hpp>
#include <gpuprim/util/zipped.hpp>

namespace gpuprim {

/// Anything with a size: a view, an owner, an adaptor, a batch or a user's type.
template <class P>
concept Images = requires(const std::remove_cvref_t<P>& p) {
  { p.rows } -> std::convertible_to<int>;
  { p.cols } -> std::convertible_to<int>;
};

/// One image that can be read.
template <class P>
concept Source = Images<P> && requires(const P& p, int y, int x) { p(y, x); };

namespace detail {

template <class P>
concept HasValueType = requires { typename P::value_type; };

template <class P, class Value>
concept Stores = requires(const P& p, int y, int x, const Value& value) { p.store(y, x, value); };

}  // namespace detail

/// One image that can be written. If it names a `value_type`, values reach it through `saturate_cast`.
template <class P, class Value>
concept Sink = Images<P> && ((CastableTo<Value, typename P::value_type> && detail::Stores<P, typename P::value_type>) ||
                             (!detail::HasValueType<P> && detail::Stores<P, Value>));

/// `count` images of `rows` x `cols`; `batch[i]` is a source or a sink.
template <class P>
concept Batch = Images<P> && requires(const P& p, int index) {
  { p.count } -> std::convertible_to<int>;
  { p[index] } -> Images;
};

namespace detail {

template <class P>
concept Owner = std::remove_cvref_t<P>::owns_memory;

/// A batch whose items have sizes of their own, up to `rows` x `cols`; or one of those items, which may be empty.
template <class P>
concept Ragged = std::remove_cvref_t<P>::is_ragged;

/// What an adaptor holds in place of an argument: an owner's view, or else the argument. The view of a temporary
/// owner keeps its memory alive.
template <Images P>
GPUPRIM_HD decltype(auto) viewOf(P&& images) {
  if constexpr (Owner<P>) {
    return GPUPRIM_FORWARD(images).view();
  } else {
    return static_cast<const std::remove_reference_t<P>&>(images);
  }
}

template <class P>
using AsConst = std::conditional_t<std::is_lvalue_reference_v<P>, const std::remove_reference_t<P>&, const P>;

/// The same for an argument that is only read.
template <Images P>
GPUPRIM_HD decltype(auto) sourceOf(P&& images) {
  return viewOf(static_cast<AsConst<P>&&>(images));
}

/// What these two give for a named P, and for a forwarded one.
template <Images P>
using ViewOf = std::remove_cvref_t<decltype(viewOf(std::declval<P&>()))>;
template <Images P>
using Held = std::remove_cvref_t<decltype(viewOf(std::declval<P>()))>;
template <Images P>
using HeldSource = Held<AsConst<P>>;

/// Image `index` of a batch. A single image stands for every index.
template <Images P>
GPUPRIM_HD decltype(auto) itemAt(const P& images, [[maybe_unused]] int index) {
  if constexpr (Batch<P>) {
    return images[index];
  } else {
    return images;
  }
}

/// The same for a body, whose grid covers only the size that the batch states.
template <Images P>
GPUPRIM_HD decltype(auto) itemOf(const P& images, int index) {
  if constexpr (Batch<P> && Ragged<P>) {
    const auto item = images[index];
    if (item.rows > images.rows || item.cols > images.cols) {
      refuse("raggedPtr", "an image is larger than maxRows x maxCols");
    }
    return item;
  } else {
    return itemAt(images, index);
  }
}

template <Images P>
using ItemOf = std::remove_cvref_t<decltype(itemAt(std::declval<const ViewOf<P>&>(), 0))>;

template <Images P>
GPUPRIM_HD int countOf([[maybe_unused]] const P& images) {
  if constexpr (Batch<P>) {
    return images.count;
  } else {
    return 1;
  }
}

/// A cv::Mat_ looks like a source, but has operators of its own, and cannot go into a kernel. fromOpenCv gives its
/// view.
template <class P>
concept OpenCvMatrix = requires(const P& p) { p.dims + p.channels(); };

}  // namespace detail

/// A source, a batch of sources, or an owner.
template <class P>
concept Readable = Images<P> && !detail::OpenCvMatrix<P> && Source<detail::ItemOf<P>>;

/// A sink, a batch of sinks, or an owner.
template <class P, class Value>
concept Writable = Images<P> && Sink<detail::ItemOf<P>, Value>;

/// The type of the values that are read from P.
template <Readable P>
using ValueOf = std::remove_cvref_t<decltype(std::declval<const detail::ItemOf<P>&>()(0, 0))>;

/// An image, or a batch that is not ragged: `rows` and `cols` are those of each item.
template <class P>
concept OfOneSize = Images<P> && !detail::Ragged<P>;

/// A source that can be read at any coordinates, as filters need: one with a border.
template <class P>
concept Bordered = Readable<P> && detail::ItemOf<P>::has_border;

}  // namespace gpuprim
