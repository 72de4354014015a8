// What grid functions ask of their arguments. docs/views.md describes the optional members.
#pragma once

#include <concepts>
#include <gpuprim/util/macros.hpp>
#include <gpuprim/util/saturate_cast.hpp>
#include <type_traits>
#include <utility>

GPUPRIM_STRICT_CALLS_BEGIN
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

/// What a kernel gets in place of an argument: an owner's view, or else the argument.
template <Images P>
decltype(auto) viewOf(P& images) {
  if constexpr (Owner<P>) {
    return images.view();
  } else {
    return std::as_const(images);
  }
}

template <Images P>
using ViewOf = std::remove_cvref_t<decltype(viewOf(std::declval<P&>()))>;

/// Image `index` of a batch. A single image stands for every index.
template <Images P>
GPUPRIM_HD decltype(auto) itemOf(const P& images, [[maybe_unused]] int index) {
  if constexpr (Batch<P>) {
    return images[index];
  } else {
    return images;
  }
}

template <Images P>
using ItemOf = std::remove_cvref_t<decltype(itemOf(std::declval<const ViewOf<P>&>(), 0))>;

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

/// A source that can be read at any coordinates, as filters need: one with a border.
template <class P>
concept Bordered = Readable<P> && detail::ItemOf<P>::has_border;

/// What a masked source yields. Sinks and reductions skip it unless it is selected.
template <class T>
struct Masked {
  static constexpr bool stays_in_registers = true;

  T value;
  bool selected;
};

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
