#include "separable.hpp"

namespace tuner {

template <Pixel T>
Cases longSeparableCases() {
  if constexpr (Scalar<T> && !is_sample) {
    return {{"separable", 31, separable<T, 31>}, {"separable", dynamic_taps, separable<T, dynamic_taps>}};
  } else {
    return {};
  }
}

template Cases longSeparableCases<BuiltPixel>();

}  // namespace tuner
