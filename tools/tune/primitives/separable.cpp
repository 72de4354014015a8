#include "separable.hpp"

namespace tuner {

template <Pixel T>
Cases separableCases() {
  Cases cases{{"separable", 5, separable<T, 5>}};
  if constexpr (!is_sample) cases.push_back({"separable", 9, separable<T, 9>});
  if constexpr (Scalar<T> && !is_sample) cases.push_back({"separable", 15, separable<T, 15>});
  return cases;
}

template Cases separableCases<BuiltPixel>();

}  // namespace tuner
