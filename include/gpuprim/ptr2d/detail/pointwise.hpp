// The adaptor whose value at a position depends only on its inputs at that position.
#pragma once

#include <gpuprim/ptr2d/detail/adaptor.hpp>

namespace gpuprim {
namespace detail {

// An operation that writes gets one of these two places, and so is written once for elements and packets.

template <class T>
struct AtElement : Position {
  using Value = T;

  GPUPRIM_HD static auto map(const auto& op, const auto& value) { return op(value); }

  GPUPRIM_HD void store(const Images auto& dst, const auto& value, const auto& depth) const {
    detail::store(dst, y, x, value, depth);
  }

  GPUPRIM_HD void storeWhere(const Source auto& mask, const Images auto& dst, const auto& value,
                             const auto& depth) const {
    if (saturate_cast<bool>(load(mask, y, x))) store(dst, value, depth);
  }
};

template <class T, int N, Aligned A>
struct AtPacket : Position {
  using Value = T;

  GPUPRIM_HD static auto map(const auto& op, const auto& packet) {
    return makePacket<N>([&](int i) { return op(packet[i]); });
  }

  GPUPRIM_HD void store(const Images auto& dst, const auto& packet, const auto& depth) const {
    storePacket<A>(dst, y, x, packet, depth);
  }

  GPUPRIM_HD void storeWhere(const Source auto& mask, const Images auto& dst, const auto& packet,
                             const auto& depth) const {
    const auto flags = loadAnywhere<N, A>(mask, y, x);
    storeSelected<A>(dst, y, x, packet, [&](int i) { return saturate_cast<bool>(flags[i]); }, depth);
  }
};

GPUPRIM_HD Span commonSpan(Span a, Span b) {
  const bool same = a.begin == b.begin && a.end == b.end && a.period == b.period;
  return {greater(a.begin, b.begin), lesser(a.end, b.end), same ? a.period : 0};
}

template <class Operation>
concept Reads = Operation::reads;

template <class Operation, class Value, class Depth, class... Inputs>
concept Writes = (Operation::template writes<Value, Depth, Inputs...>());

template <class Operation>
concept SaturatesLast = Operation::saturates_last;

template <class Operation>
concept Masks = Operation::masks;

template <class P>
concept ConvertsColor = P::converts_color;

}  // namespace detail

template <class Operation, class Indices, Images... Inputs>
struct Pointwise;

/// Gives an Operation access by elements and by packets, batches, footprints, an interior and a depth. It has:
/// - for a source, `reads = true`, `read(operands...)`, and `depthOf<Values...>(depths...)` for the result;
/// - for a sink, `write(place, value, depth, inputs...)`, and `writes<Value, Depth, Inputs...>()`, whether it can;
/// - optionally `saturates_last` and `readUnsaturated(operands...)`, since a whole packet converts more cheaply;
/// - optionally `masks`, if its first input is only ever read.
template <class Operation, Images... Inputs>
using PointwisePtr = Pointwise<Operation, std::index_sequence_for<Inputs...>, Inputs...>;

template <class Operation, std::size_t... I, Images... Inputs>
struct Pointwise<Operation, std::index_sequence<I...>, Inputs...> : detail::Adaptor<Inputs...> {
  template <class P>
  static constexpr bool speaks_for = (std::same_as<P, Pointwise>);
  static constexpr Reach reach = detail::commonReach(detail::reach_of<Operation>, detail::reach_of<Inputs>...);
  static constexpr bool takes_depth = true;
  static constexpr bool converts_color = detail::ConvertsColor<Operation> || (detail::ConvertsColor<Inputs> || ...);
  static constexpr bool is_source = (Source<Inputs> && ...) && detail::Reads<Operation>;

  Zipped<Inputs...> inputs;
  Operation operation;

  GPUPRIM_HD Pointwise(detail::Extent extent, const Operation& op, const Inputs&... images)
      : detail::Adaptor<Inputs...>(extent), inputs(makeZipped(images...)), operation(op) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires is_source
  {
    return combine(detail::load(input<I>(), y, x)...);
  }

  template <int N, detail::Aligned A = detail::Aligned::yes>
  GPUPRIM_HD auto loadPacket(int y, int x, detail::Alignment<A> /*alignment*/ = {}) const
    requires is_source
  {
    return combineEach<N>(detail::loadPacket<N, A>(input<I>(), y, x)...);
  }

  template <class Value, class Depth = detail::NoDepth>
  GPUPRIM_HD void store(int y, int x, const Value& value, const Depth& depth = {}) const
    requires detail::Writes<Operation, Value, Depth, Inputs...>
  {
    operation.write(detail::AtElement<Value>{{y, x}}, value, detail::depthFor<Value>(depth), input<I>()...);
  }

  template <class Value, int N, detail::Aligned A = detail::Aligned::yes, class Depth = detail::NoDepth>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<Value, N>& packet, detail::Alignment<A> /*alignment*/ = {},
                              const Depth& depth = {}) const {
    operation.write(detail::AtPacket<Value, N, A>{{y, x}}, packet, detail::depthFor<Value>(depth), input<I>()...);
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return (detail::packetsAligned<N>(input<I>()) && ...);
  }

  GPUPRIM_HD auto operator[](int index) const
    requires(Batch<Inputs> || ...)
  {
    return over(detail::itemAt(input<I>(), index)...);
  }

  GPUPRIM_HD static auto pixelDepth()
    requires is_source
  {
    return Operation::template depthOf<ValueOf<Inputs>...>(detail::DepthOf<Inputs>{}...);
  }

  GPUPRIM_HD auto depth() const
    requires(detail::Reads<Operation> && (Readable<Inputs> && ...))
  {
    return Operation::template depthOf<ValueOf<Inputs>...>(detail::depthOf(input<I>())...);
  }

  GPUPRIM_HD auto interior() const { return over(detail::interiorOf(input<I>())...); }

  GPUPRIM_HD detail::Core core() const {
    detail::Core common = detail::coreOf(input<0>());
    const auto join = [&](detail::Core next) {
      common = {detail::commonSpan(common.y, next.y), detail::commonSpan(common.x, next.x)};
    };
    (join(detail::coreOf(input<I>())), ...);
    return common;
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    (visitInput<I>(input<I>(), region, visit), ...);
  }

  /// The value where the inputs have these.
  template <class... Values>
  GPUPRIM_HD auto combine(const Values&... values) const {
    return operation.read(operand<I>(values)...);
  }

  template <int N, class... Packets>
  GPUPRIM_HD auto combineEach(const Packets&... packets) const {
    using Result = decltype(combine(packets[0]...));
    if constexpr (detail::SaturatesLast<Operation>) {
      return detail::castPacket<Result>(
          detail::makePacket<N>([&](int i) { return operation.readUnsaturated(operand<I>(packets[i])...); }));
    } else {
      Packet<Result, N> combined{};
      GPUPRIM_UNROLL
      for (int i = 0; i < N; ++i) combined.set(i, combine(packets[i]...));
      return combined;
    }
  }

 private:
  template <std::size_t Index>
  GPUPRIM_HD const auto& input() const {
    return detail::fieldOf<Index>(inputs);
  }

  template <std::size_t Index, class Value>
  GPUPRIM_HD auto operand(const Value& value) const {
    using Input = std::remove_cvref_t<decltype(input<Index>())>;
    return detail::Operand<Value, detail::DepthOf<Input>>{value, detail::depthOf(input<Index>())};
  }

  template <Images First, Images... Rest>
  GPUPRIM_HD auto over(const First& first, const Rest&... rest) const {
    return PointwisePtr<Operation, First, Rest...>(detail::extentOf(first), operation, first, rest...);
  }

  template <std::size_t Index, Images P, class Visit>
  void visitInput(const P& images, Rect region, const Visit& visit) const {
    detail::visitFootprints(images, region, [&](Footprint footprint) {
      // Every item touches a shared image, so a destination that has one overlaps itself.
      if (!Batch<P> && footprint.count == 1) footprint.count = this->count;
      if (detail::Masks<Operation> && Index == 0) footprint.readOnly = true;
      visit(footprint);
    });
  }
};

namespace detail {

template <class P>
inline constexpr bool is_pointwise = false;
template <class Operation, class Indices, class... Inputs>
inline constexpr bool is_pointwise<Pointwise<Operation, Indices, Inputs...>> = true;

/// For inputs whose sizes must agree.
template <class Operation, Images... Inputs>
GPUPRIM_HD auto pointwise(const char* function, const Operation& operation, const Inputs&... inputs) {
  if constexpr (sizeof...(Inputs) == 1) {
    return PointwisePtr<Operation, Inputs...>(extentOf(inputs...), operation, inputs...);
  } else {
    return PointwisePtr<Operation, Inputs...>(commonExtent(function, inputs...), operation, inputs...);
  }
}

}  // namespace detail
}  // namespace gpuprim
