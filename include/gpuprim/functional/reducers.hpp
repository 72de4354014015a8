// What a reduction computes. The same reducers serve images, rows, columns and planes.
#pragma once

#include <gpuprim/functional/detail/accumulators.hpp>
#include <gpuprim/functional/detail/extremes.hpp>

namespace gpuprim {

/// A reducer makes the accumulator for values of type T, as functional/detail/accumulators.hpp describes.
template <class R, class T>
concept Reducer = requires(const R& reducer) { reducer.template accumulatorFor<T>(); };

namespace detail {

template <template <class> class Accumulator>
struct StatelessReducer {
  template <Pixel T>
  GPUPRIM_HD Accumulator<T> accumulatorFor() const {
    return {};
  }
};

}  // namespace detail

/// Per channel. Integers are summed in 64 bits, and half and bfloat16 in float.
struct Sum : detail::StatelessReducer<detail::SumOf> {};

/// The sum of the squares of all channels: for complex numbers, of their squared magnitudes.
struct SquaredNorm : detail::StatelessReducer<detail::SquaredNormOf> {};

/// The number of pixels with a channel that is not zero, in 64 bits.
struct CountNonZero : detail::StatelessReducer<detail::NonZerosOf> {};

/// Per channel, in double. NaN if there are no values.
struct Mean : detail::StatelessReducer<detail::MeanOf> {};

/// Gives a MeanAndDeviation.
struct MeanStdDev : detail::StatelessReducer<detail::MomentsOf> {};

/// Per channel, skipping NaN. The result is floating-point, and is NaN if nothing was found.
struct Min : detail::StatelessReducer<detail::MinOf> {};
struct Max : detail::StatelessReducer<detail::MaxOf> {};

/// For one channel. Gives Extremes.
struct MinMaxLoc : detail::StatelessReducer<detail::ExtremesOf> {};

/// A user's operator: `op(Result, Result)` must be associative and commutative, and leave a value as it is when the
/// other is `identity`. Values reach it through `saturate_cast<Result>`.
template <class Result, class Op>
  requires std::is_trivially_copyable_v<Result>
struct Reduction {
  Result identity;
  Op op;

  template <CastableTo<Result> T>
  GPUPRIM_HD detail::UserAccumulator<Result, Op> accumulatorFor() const {
    if constexpr (Pixel<Result> && Pixel<T> && !std::same_as<Result, bool>) {
      static_assert(!std::integral<ChannelOf<Result>> || std::integral<ChannelOf<T>>,
                    "gpuprim: an integer identity would round each value; write it as 0.F or 0.0, or say so with "
                    "castPtr<int>(src)");
    }
    return {identity, op};
  }
};

template <class Result, class Op>
Reduction(Result, Op) -> Reduction<Result, Op>;

}  // namespace gpuprim
