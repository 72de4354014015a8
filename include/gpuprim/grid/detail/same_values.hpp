// Finds a source that an expression holds twice, as `hypot(sobelXPtr(b), sobelYPtr(b))` does, so that it is stored
// once. Whatever cannot be compared counts as different. Padding is never compared, so the answer is repeatable.
#pragma once

#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/detail/pointwise.hpp>
#include <gpuprim/ptr2d/stencil.hpp>

namespace gpuprim::detail {

template <class T>
concept WrapsFunctor = sizeof(T::op) == sizeof(T);

/// For functors, stages and constants.
template <class T>
bool sameState([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) {
  if constexpr (requires { a.sameAs(b); }) {
    return a.sameAs(b);
  } else if constexpr (WrapsFunctor<T>) {
    return sameState(a.op, b.op);
  } else if constexpr (requires { a.constant; }) {
    return sizeof(a.constant) == sizeof(T) && sameState(a.constant, b.constant);
  } else if constexpr (Pixel<T> || (std::has_unique_object_representations_v<T> && !std::is_empty_v<T>)) {
    return std::memcmp(&a, &b, sizeof(T)) == 0;  // NOLINT(bugprone-suspicious-memory-comparison): the same bits
  } else {
    return std::is_empty_v<T>;
  }
}

template <Images P>
bool sameValues([[maybe_unused]] const P& a, [[maybe_unused]] const P& b) {
  if constexpr (InMemory<P>) {
    return a.data == b.data && a.step == b.step && a.rows == b.rows && a.cols == b.cols;
  } else if constexpr (is_strided_batch<P>) {
    return a.count == b.count && a.stride == b.stride && sameValues(a.first, b.first);
  } else if constexpr (is_pointwise<P>) {
    const auto sameInputs = [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (sameValues(fieldOf<I>(a.inputs), fieldOf<I>(b.inputs)) && ...);
    };
    return sameState(a.operation, b.operation) && sameInputs(typename decltype(a.inputs)::Indices{});
  } else if constexpr (is_stencil<P>) {
    return sameState(a.stage, b.stage) && sameValues(a.inner, b.inner);
  } else if constexpr (is_constant_border<P>) {
    return sameState(a.outside, b.outside) && sameValues(a.inner, b.inner);
  } else if constexpr (Ours<P> && AddsBorder<P>) {
    return sameValues(a.inner, b.inner);
  } else {
    return false;
  }
}

}  // namespace gpuprim::detail
