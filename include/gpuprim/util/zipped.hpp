// The values that zips and masks yield.
#pragma once

#include <gpuprim/util/macros.hpp>
#include <gpuprim/util/std.hpp>

namespace gpuprim {
namespace detail {

template <std::size_t Index, class T>
struct Field {
  T value;
};

template <class Indices, class... Ts>
struct Fields;

template <std::size_t... Indices, class... Ts>
struct Fields<std::index_sequence<Indices...>, Ts...> : Field<Indices, Ts>... {};

template <std::size_t Index, class T>
GPUPRIM_HD const T& fieldOf(const Field<Index, T>& field) {
  return field.value;
}

}  // namespace detail

/// The values of a zip at one position. Read them with `get<I>()` or a structured binding.
// Not cuda::std::tuple: with g++, that of CUDA 13.0 cannot be made from two complex numbers.
template <class... Ts>
struct Zipped : detail::Fields<std::index_sequence_for<Ts...>, Ts...> {
  using Indices = std::index_sequence_for<Ts...>;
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

/// What a masked source yields. Sinks and reductions skip it unless it is selected.
template <class T>
struct Masked {
  static constexpr bool stays_in_registers = true;

  T value;
  bool selected;
};

namespace detail {

template <std::size_t Index, class... Ts>
GPUPRIM_HD auto typeOfField() -> decltype(std::declval<Zipped<Ts...>>().template get<Index>());

template <class T>
inline constexpr bool is_masked = false;
template <class T>
inline constexpr bool is_masked<Masked<T>> = true;

template <class T>
inline constexpr bool is_zipped = false;
template <class... Ts>
inline constexpr bool is_zipped<Zipped<Ts...>> = true;

}  // namespace detail
}  // namespace gpuprim

template <class... Ts>
struct std::tuple_size<gpuprim::Zipped<Ts...>> {
  static constexpr auto value = sizeof...(Ts);
};

template <decltype(sizeof(0)) Index, class... Ts>
struct std::tuple_element<Index, gpuprim::Zipped<Ts...>> {
  using type = decltype(gpuprim::detail::typeOfField<Index, Ts...>());
};

#if defined(__CUDACC_RTC__)  // which lacks the standard library's forms for const
template <class... Ts>
struct std::tuple_size<const gpuprim::Zipped<Ts...>> : tuple_size<gpuprim::Zipped<Ts...>> {};

template <decltype(sizeof(0)) Index, class... Ts>
struct std::tuple_element<Index, const gpuprim::Zipped<Ts...>> {
  using type = const decltype(gpuprim::detail::typeOfField<Index, Ts...>());
};
#endif
