// Functors fused into a primitive's loads or stores.
#pragma once

#include <gpuprim/functional/cast.hpp>
#include <gpuprim/ptr2d/detail/pointwise.hpp>

namespace gpuprim {
namespace detail {

template <class Op>
struct OnLoad {
  static constexpr bool reads = true;
  static constexpr Reach reach = reach_of<Op>;

  Op op;

  template <class Value, class Depth>
  GPUPRIM_HD auto read(const Operand<Value, Depth>& in) const {
    return Apply<Op, Value, Depth>::result(op, in.value, in.depth);
  }

  template <class Value, class Depth>
  GPUPRIM_HD static auto depthOf(const Depth& depth) {
    return Apply<Op, Value, Depth>::depthOfResult(depth);
  }
};

template <class Op, class Value, class Depth>
using AppliedTo = decltype(Apply<Op, Value, Depth>::result(std::declval<Op>(), std::declval<Value>(), {}));

template <class Op>
struct OnStore {
  static constexpr Reach reach = reach_of<Op>;
  static constexpr bool converts_color = depth_use_of<Op> == DepthUse::converts;

  Op op;

  template <class Value, class Depth, class Dst>
  GPUPRIM_HD static constexpr bool writes() {
    using Applied = Apply<Op, Value, Depth>;
    if constexpr (Applied::possible) {
      return SinkAtDepth<Dst, AppliedTo<Op, Value, Depth>, decltype(Applied::depthOfResult({}))>;
    } else {
      return false;
    }
  }

  template <class Place, class Depth>
  GPUPRIM_HD void write(const Place& place, const auto& values, const Depth& depth, const Images auto& dst) const {
    using Value = typename Place::Value;
    using Applied = Apply<Op, Value, Depth>;
    const auto results = place.map([&](const Value& value) { return Applied::result(op, value, depth); }, values);
    place.store(dst, results, Applied::depthOfResult(depth));
  }
};

/// Tells a sink the depth of what a primitive stores.
template <class Depth>
struct AtDepth {
  Depth depth;

  template <class Value, class Unknown, class Dst>
  GPUPRIM_HD static constexpr bool writes() {
    return SinkAtDepth<Dst, Value, Depth>;
  }

  GPUPRIM_HD void write(const auto& place, const auto& values, const auto& /*unknown*/, const Images auto& dst) const {
    place.store(dst, values, depth);
  }
};

template <class Depth>
GPUPRIM_HD void checkConvertible([[maybe_unused]] const Depth& depth) {
  if constexpr (HasLevels<Depth>) {
    if (!depth.faint) return;
    refuse("a colour conversion",
           "the taps sum to nearly 0, but colours are converted as levels of the source; to scale those to [0, 1], "
           "divide the source in place of the taps");
  }
}

/// For what has no type of its own to saturate to, such as a histogram or a shift.
template <class Depth>
GPUPRIM_HD void checkBounded([[maybe_unused]] const Depth& depth) {
  if constexpr (is_zipped<Depth>) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (checkBounded(fieldOf<I>(depth)), ...);
    }(typename Depth::Indices{});
  } else if constexpr (HasLevels<Depth>) {
    if (depth.bounded) return;
    refuse("separablePtr or filter2DPtr",
           "its taps are not known to sum to 1, so its results may not fit the type of its source; name their type, as "
           "in castPtr<int>(filtered) or castPtr<uchar>(filtered)");
  }
}

/// A sink that knows the depth of its values already.
template <class Dst>
concept EndsDepth = decltype(Dst::operation)::ends_depth;

/// The view through which a primitive stores Values of a depth.
template <class Value, Images Dst, class Depth>
GPUPRIM_HD decltype(auto) withDepth(Dst& dst, [[maybe_unused]] const Depth& depth) {
  if constexpr (ConvertsColor<std::remove_const_t<Dst>> && !EndsDepth<Dst>) checkConvertible(depth);
  if constexpr (TakesDepth<ItemOf<Dst>> && !EndsDepth<Dst> &&
                !std::same_as<decltype(depthFor<Value>(depth)), decltype(depthFor<Value>())>) {
    return pointwise("", AtDepth<Depth>{depth}, dst);
  } else {
    checkDepthFits<ItemOf<Dst>, Value, Depth>();
    return viewOf(dst);
  }
}

/// The same for a primitive that stores the values of Src, or with `Blends` their weighted sums.
template <Readable Src, bool Blends = false, Images Dst>
GPUPRIM_HD decltype(auto) withDepthOf(Dst& dst, const DepthOf<Src>& depth = {}) {
  if constexpr (Blends) {
    return withDepth<RealPixel<ValueOf<Src>>>(dst, depth);
  } else {
    return withDepth<ValueOf<Src>>(dst, depth);
  }
}

struct ToPixel {
  static constexpr bool reads = true;

  template <class Value, class Depth>
  GPUPRIM_HD static auto read(const Operand<Value, Depth>& in) {
    if constexpr (is_masked<Value>) {
      const auto pixel = read(operandOf(in.value.value, in.depth));
      return Masked<std::remove_const_t<decltype(pixel)>>{pixel, in.value.selected};
    } else {
      return in.pixel();
    }
  }

  template <class Value>
  GPUPRIM_HD static auto depthOf(const auto& depth) {
    return depth;
  }
};

/// A source of the pixels that the values of `src` stand for. `Named` says that the user has asked for their type.
template <bool Named = false, Readable Src>
GPUPRIM_HD decltype(auto) pixelsOf(Src&& src) {
  if constexpr (std::same_as<DepthOf<Src>, decltype(depthFor<ValueOf<Src>>())> || !HasLevels<DepthOf<Src>>) {
    return sourceOf(GPUPRIM_FORWARD(src));
  } else {
    if constexpr (!Named) checkBounded(depthOf(src));
    return pointwise("", ToPixel{}, src);
  }
}

template <Readable Src>
using PixelsOf = std::remove_cvref_t<decltype(pixelsOf(std::declval<Src>()))>;

}  // namespace detail

/// The type that the values of `Src` stand for: `uchar` for resized bytes, whose ValueOf is `float`.
template <Readable Src>
using PixelOf = ValueOf<detail::PixelsOf<const std::remove_cvref_t<Src>&>>;

/// A source of `op(src(y, x))`. Over a zip, `op` takes one parameter per input, or one Zipped.
template <Readable Src, class Op>
GPUPRIM_HD auto transformPtr(Src&& src, const Op& op) {
  detail::checkFunctor<Op>();
  static_assert(detail::Apply<Op, ValueOf<Src>, detail::DepthOf<Src>>::possible,
                "gpuprim: give the functor a const operator() that takes the source's values");
  static_assert(!std::is_void_v<detail::AppliedTo<Op, ValueOf<Src>, detail::DepthOf<Src>>>,
                "gpuprim: let the functor return its result");
  if constexpr (detail::depth_use_of<Op> == detail::DepthUse::converts) {
    detail::checkConvertible(detail::depthOf(detail::viewOf(src)));
  } else if constexpr (detail::TakesIntegers<Op>) {
    detail::checkBounded(detail::depthOf(detail::viewOf(src)));
  }
  return detail::pointwise("transformPtr", detail::OnLoad<Op>{op}, detail::sourceOf(GPUPRIM_FORWARD(src)));
}

/// A source of `saturate_cast<T>(src(y, x))`: an explicit rounding point in a fused expression.
template <class T, Readable Src>
GPUPRIM_HD auto castPtr(Src&& src) {
  return transformPtr(GPUPRIM_FORWARD(src), SaturateCast<T>{});
}

/// A sink that stores `op(value)` in `dst`.
template <Images Dst, class Op>
GPUPRIM_HD auto onStore(Dst&& dst, const Op& op) {
  detail::checkFunctor<Op>();
  return detail::pointwise("onStore", detail::OnStore<Op>{op}, detail::viewOf(GPUPRIM_FORWARD(dst)));
}

}  // namespace gpuprim
