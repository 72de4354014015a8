// Erode and Dilate as stages of a chain: along each row first, so that a window keeps no neighbours' columns.
#pragma once

#include <gpuprim/functional/rank.hpp>
#include <gpuprim/ptr2d/stencil.hpp>

namespace gpuprim::detail {

/// Base is the stage that calls the functor. Values are promoted once, since the GPU compares nothing narrower.
template <class Base, class Choose, int Rows, int Cols>
struct ExtremeStage : Base {
  using Value = typename Base::Value;
  using Channel = ChannelOf<Value>;
  using Input = MakeVec<decltype(+arithmetic(Channel{})), channel_count<Value>>;

  template <int N>
  GPUPRIM_HD static Array<Input, N> row(const auto& line) {
    Array<Input, N> extremes{};
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) extremes[i] = extremeOf<Cols>([&](int k) { return line[i + k]; });
    return extremes;
  }

  GPUPRIM_HD static Value at(const auto& rows, int i, Position /*position*/) {
    return mapChannelsTo<Value>([](auto wide) { return narrowed(wide); },
                                extremeOf<Rows>([&](int k) { return rows[k][i]; }));
  }

  GPUPRIM_HD static bool sameAs(const ExtremeStage& /*other*/) { return true; }

 private:
  template <int Count, class At>
  GPUPRIM_HD static Input extremeOf(const At& at) {
    Input extreme = at(0);
    GPUPRIM_UNROLL
    for (int k = 1; k < Count; ++k) {
      extreme = mapChannelsTo<Input>([](auto a, auto b) { return Choose::of(a, b); }, extreme, at(k));
    }
    return extreme;
  }

  GPUPRIM_HD static Channel narrowed(ChannelOf<Input> wide) {
    if constexpr (std::integral<Channel>) {
#if defined(__CUDA_ARCH__)
      __builtin_assume(static_cast<Channel>(wide) == wide);  // saves the next stage a mask
#endif
      return static_cast<Channel>(wide);
    } else {
      return saturate_cast<Channel>(wide);
    }
  }
};

/// The fastest stage for Op.
template <class Base, class Op>
struct BestStage : std::type_identity<Base> {};
template <class Base, int Rows, int Cols>
struct BestStage<Base, Erode<Rows, Cols>> : std::type_identity<ExtremeStage<Base, Minimum, Rows, Cols>> {};
template <class Base, int Rows, int Cols>
struct BestStage<Base, Dilate<Rows, Cols>> : std::type_identity<ExtremeStage<Base, Maximum, Rows, Cols>> {};

}  // namespace gpuprim::detail
