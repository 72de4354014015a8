// A functor as a batch, which lets gridCopy run any per-element step of your own on both executors.
#pragma once

#include <gpuprim/ptr2d/detail/access.hpp>

namespace gpuprim {

template <class Function>
struct FunctionPtr {
  static constexpr Reach reach = detail::reach_of<Function>;

  struct Image {
    static constexpr Reach reach = detail::reach_of<Function>;
    // Asks for one element per thread: the function's accesses coalesce only if neighbours take neighbouring ones.
    static constexpr std::size_t element_bytes = detail::widest_access;

    int rows;
    int cols;
    int item;
    Function function;

    // A template, or nvcc deduces its result even where the constraint fails.
    template <class Same = Function>
      requires detail::TakesAsIs<Same, int, int, int>
    GPUPRIM_HD auto operator()(int y, int x) const {
      return detail::call(function, item, y, x);
    }

    template <class Value>
      requires detail::Takes<Function, int, int, int, Value>
    GPUPRIM_HD void store(int y, int x, const Value& value) const {
      detail::call(function, item, y, x, value);
    }
  };

  int rows;
  int cols;
  int count;
  Function function;

  GPUPRIM_HD Image operator[](int item) const { return {rows, cols, item, function}; }
};

/// A source of `function(item, y, x)`, or a sink that calls `function(item, y, x, value)`. gpuprim cannot see which
/// memory it touches, so it checks no overlap.
template <class Function>
GPUPRIM_HD FunctionPtr<Function> functionPtr(const Function& function, int rows, int cols, int count) {
  detail::checkFunctor<Function>();
  return {rows, cols, count, function};
}

/// A single image, whose `item` is 0.
template <class Function>
GPUPRIM_HD auto functionPtr(const Function& function, int rows, int cols) {
  return functionPtr(function, rows, cols, 1)[0];
}

}  // namespace gpuprim
