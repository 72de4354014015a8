// Views of mdspans, and mdspans of views.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cuda/std/array>
#include <cuda/std/mdspan>
#include <gpuprim/interop/detail/strided.hpp>
#include <type_traits>

namespace gpuprim {

/// What toMdspan gives: rows x columns, or images x rows x columns.
template <Element T, std::size_t Rank>
using StridedMdspan = cuda::std::mdspan<T, cuda::std::dextents<std::int64_t, Rank>, cuda::std::layout_stride>;

namespace detail {

/// An mdspan with strides, whose accessor reads plain memory.
template <class Span, std::size_t Rank>
concept PlainMdspan = Span::rank() == Rank && Span::is_always_strided() &&
                      std::same_as<typename Span::data_handle_type, typename Span::element_type*> &&
                      std::same_as<typename Span::reference, typename Span::element_type&>;

template <class Span>
  requires PlainMdspan<Span, 2> || PlainMdspan<Span, 3>
auto mdspanBatch(const char* function, const Span& span) {
  const auto axis = [&](std::size_t index) {
    return StridedAxis{static_cast<std::int64_t>(span.extent(index)), static_cast<std::int64_t>(span.stride(index))};
  };
  constexpr std::size_t rank = Span::rank();
  // A layout may put its first element at an offset.
  auto* first = span.data_handle();
  if constexpr (rank == 2) {
    if (!span.empty()) first += span.mapping()(0, 0);
  } else {
    if (!span.empty()) first += span.mapping()(0, 0, 0);
  }
  return stridedBatch(function, "span", first,
                      {.unitBytes = sizeof(*first),
                       .items = rank == 3 ? axis(0) : StridedAxis{},
                       .rows = axis(rank - 2),
                       .cols = axis(rank - 1)});
}

/// A distance in elements. Where no element depends on it, it is `compact`, since an mdspan's strides are positive.
template <Element T>
std::int64_t mdspanStride(const char* name, std::size_t bytes, bool used, std::int64_t compact) {
  if (!used) return greater<std::int64_t>(compact, 1);
  if (bytes % sizeof(T) != 0) {
    refuse("toMdspan", "a ", name, " stride of ", bytes, " bytes is not a whole number of ", sizeof(T),
           "-byte elements; make the owner with Padding::none");
  }
  return static_cast<std::int64_t>(bytes / sizeof(T));
}

}  // namespace detail

/// A view of an mdspan of rows x columns. Like the mdspan, it does not know where its memory is.
template <detail::PlainMdspan<2> Span>
PtrStepSz<typename Span::element_type> fromMdspan(const Span& span) {
  return detail::mdspanBatch("fromMdspan", span).first;
}

/// The same for an mdspan of images x rows x columns, as a batch.
template <detail::PlainMdspan<3> Span>
BatchPtr<PtrStepSz<typename Span::element_type>> fromMdspanBatch(const Span& span) {
  return detail::mdspanBatch("fromMdspanBatch", span);
}

/// An mdspan of a view or an owner. Its step must be a whole number of elements.
template <InMemory P>
auto toMdspan(P&& image) {
  if constexpr (detail::Keeper<P>) detail::outlived(image);
  const auto view = detail::checkedView("toMdspan", "image", detail::viewOf(image));
  using T = std::remove_pointer_t<decltype(view.data)>;
  using Span = StridedMdspan<T, 2>;
  const cuda::std::array<std::int64_t, 2> strides{
      detail::mdspanStride<T>("row", view.step, view.rows > 1 && view.cols > 0, view.cols), 1};
  return Span(view.data, typename Span::mapping_type(typename Span::extents_type(view.rows, view.cols), strides));
}

/// An mdspan of a batch whose images do not overlap.
template <InMemory View>
auto toMdspan(const BatchPtr<View>& batch) {
  if constexpr (detail::Keeper<View>) detail::outlived(batch.first);
  detail::checkedView("toMdspan", "batch", batch).footprints(detail::wholeOf(batch), [](const Footprint& memory) {
    if (detail::overlapsItself(memory)) {
      detail::refuse("toMdspan", "the images of batch overlap: their stride is ", memory.stride, " bytes");
    }
  });
  using T = std::remove_pointer_t<decltype(batch.first.data)>;
  using Span = StridedMdspan<T, 3>;
  const bool empty = batch.count == 0 || batch.rows == 0 || batch.cols == 0;
  const std::int64_t step = detail::mdspanStride<T>("row", batch.first.step, batch.rows > 1 && !empty, batch.cols);
  const cuda::std::array<std::int64_t, 3> strides{
      detail::mdspanStride<T>("batch", batch.stride, batch.count > 1 && !empty, step * batch.rows), step, 1};
  const typename Span::extents_type extents(batch.count, batch.rows, batch.cols);
  return Span(batch.first.data, typename Span::mapping_type(extents, strides));
}

}  // namespace gpuprim
