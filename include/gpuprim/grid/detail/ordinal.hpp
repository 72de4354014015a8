#pragma once

#include <gpuprim/util/real.hpp>
#include <gpuprim/util/saturate_cast.hpp>
#include <gpuprim/util/zipped.hpp>

namespace gpuprim::detail {

/// Values as unsigned numbers in the same order.
template <Scalar T>
struct Ordinal {
  using Number = decltype(arithmetic(T{}));
  static constexpr int bits = std::integral<T> ? 8 * int{sizeof(T)} : 32;
  static constexpr unsigned sign = 1U << 31;
  static constexpr Number least =
      std::integral<T> ? lowest<Number> : static_cast<Number>(-std::numeric_limits<Number>::infinity());

  /// False for NaN.
  GPUPRIM_HD static bool exists([[maybe_unused]] T value) {
    if constexpr (std::integral<T>) {
      return true;
    } else {
      return !MaybeReal<float>(arithmetic(value)).isNone();
    }
  }

  GPUPRIM_HD static unsigned of(Number value) {
    if constexpr (std::integral<T>) {
      return static_cast<unsigned>(value) - static_cast<unsigned>(lowest<T>);
    } else {
      unsigned word = 0;
      memcpy(&word, &value, sizeof(word));
      return word >= sign ? 0 - word : word + sign;  // which makes the two zeros equal
    }
  }

  GPUPRIM_HD static T valueOf(unsigned ordinal) {
    if constexpr (std::integral<T>) {
      return static_cast<T>(ordinal + static_cast<unsigned>(lowest<T>));
    } else {
      const unsigned word = ordinal >= sign ? ordinal - sign : 0 - ordinal;
      float value = 0;
      memcpy(&value, &word, sizeof(value));
      return saturate_cast<T>(value);
    }
  }
};

/// Calls `use(number)` unless a value is masked out or NaN.
template <class Value, class Use>
GPUPRIM_HD void ifOrdered(const Value& value, const Use& use) {
  if constexpr (is_masked<Value>) {
    if (value.selected) ifOrdered(value.value, use);
  } else if (Ordinal<Value>::exists(value)) {
    use(arithmetic(value));
  }
}

}  // namespace gpuprim::detail
