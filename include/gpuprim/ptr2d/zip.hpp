// Several images side by side, as one source or one sink.
#pragma once

#include <gpuprim/ptr2d/detail/pointwise.hpp>

namespace gpuprim {
namespace detail {

template <class Value, class Depth, class... Dsts>
inline constexpr bool each_takes = false;
template <class... Values, class... Depths, class... Dsts>
  requires(sizeof...(Values) == sizeof...(Dsts))
inline constexpr bool each_takes<Zipped<Values...>, Zipped<Depths...>, Dsts...> =
    (SinkAtDepth<Dsts, Values, Depths> && ...);

struct Zip {
  static constexpr bool reads = true;

  GPUPRIM_HD static auto read(const auto&... in) { return makeZipped(in.value...); }

  template <class... Values>
  GPUPRIM_HD static auto depthOf(const auto&... depths) {
    return makeZipped(depths...);
  }

  template <class Value, class Depth, class... Dsts>
  GPUPRIM_HD static constexpr bool writes() {
    return each_takes<Value, decltype(depthFor<Value, Depth>()), Dsts...>;
  }

  template <Images... Dsts>
  GPUPRIM_HD static void write(const auto& place, const auto& values, const auto& depths, const Dsts&... dsts) {
    writeEach(std::index_sequence_for<Dsts...>{}, place, values, depths, dsts...);
  }

 private:
  template <std::size_t... I, Images... Dsts>
  GPUPRIM_HD static void writeEach(std::index_sequence<I...> /*parts*/, const auto& place, const auto& values,
                                   const auto& depths, const Dsts&... dsts) {
    (place.store(dsts, place.map(Part<I>{}, values), fieldOf<I>(depths)), ...);
  }

  template <std::size_t Index>
  struct Part {
    GPUPRIM_HD auto operator()(const auto& zipped) const { return fieldOf<Index>(zipped); }
  };
};

}  // namespace detail

/// A source of Zipped, one value from each image; or a sink that stores each value of a Zipped in its own image. Sizes
/// must agree. A single image is shared by a batch's items, and can then only be read.
template <Images... Ps>
GPUPRIM_HD auto zipPtr(Ps&&... images) {
  return detail::pointwise("zipPtr", detail::Zip{}, detail::viewOf(GPUPRIM_FORWARD(images))...);
}

}  // namespace gpuprim
