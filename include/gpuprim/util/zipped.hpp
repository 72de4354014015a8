#pragma once

#include <cstddef>
#include <gpuprim/util/macros.hpp>
#include <type_traits>
#include <utility>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {
namespace detail {

template <std::size_t Index, class T>
struct Field {
  T value;
};

template <class Indices, class... Ts>
struct Fields;

template <std::size_t... Indices, class... Ts>
struct Fields<std::index_sequence<Indices...>, Ts...> : Field<Indices, Ts>... {
  template <class Op>
  GPUPRIM_HD auto spreadOver(Op&& op) const -> decltype(op(std::declval<const Ts&>()...)) {
    return op(Field<Indices, Ts>::value...);
  }
};

template <std::size_t Index, class T>
GPUPRIM_HD const T& fieldOf(const Field<Index, T>& field) {
  return field.value;
}

}  // namespace detail

/// The values of a zip at one position. Read them with `get<I>()` or a structured binding.
// Not cuda::std::tuple: with g++, that of CUDA 13.0 cannot be made from two complex numbers.
template <class... Ts>
struct Zipped : detail::Fields<std::index_sequence_for<Ts...>, Ts...> {
  static constexpr bool stays_in_registers = true;

  template <std::size_t Index>
  GPUPRIM_HD auto get() const {
    return detail::fieldOf<Index>(*this);
  }
};

/// What a functor with several results returns.
template <class... Ts>
GPUPRIM_HD Zipped<Ts...> makeZipped(const Ts&... values) {
  return {{{values}...}};
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END

template <class... Ts>
struct std::tuple_size<gpuprim::Zipped<Ts...>> : std::integral_constant<std::size_t, sizeof...(Ts)> {};

template <std::size_t Index, class... Ts>
struct std::tuple_element<Index, gpuprim::Zipped<Ts...>> {
  using type = decltype(std::declval<gpuprim::Zipped<Ts...>>().template get<Index>());
};
