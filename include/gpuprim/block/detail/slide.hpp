// Sums or extremes of neighbouring windows, after van Herk, Gil and Werman. Nothing is ever taken out of a sum, so
// floats do not drift, and a NaN stays within its windows.
#pragma once

#include <gpuprim/util/array.hpp>

namespace gpuprim::detail {

/// What is known of a stretch of values. `a + b` is that of two stretches, and `none()` that of an empty one.
template <class F>
concept Fold = requires(const F& a) {
  { F::none() + a } -> std::same_as<F>;
};

/// N folds side by side.
template <Fold F, int N>
struct Folds : Array<F, N> {
  GPUPRIM_HD static Folds none() {
    return {makeArray<N>([](int) { return F::none(); })};
  }

  GPUPRIM_HD Folds operator+(const Folds& other) const {
    return {makeArray<N>([&](int i) { return (*this)[i] + other[i]; })};
  }
};

template <int N, class Make>
GPUPRIM_HD Folds<decltype(std::declval<Make>()(0)), N> makeFolds(const Make& make) {
  return {makeArray<N>(make)};
}

/// `a + b + c`, with each pair of additions side by side, so that the compiler makes one instruction of them.
template <Fold F>
GPUPRIM_HD F foldThree(const F& a, const F& b, const F& c) {
  return a + b + c;
}

template <Fold F, int N>
GPUPRIM_HD Folds<F, N> foldThree(const Folds<F, N>& a, const Folds<F, N>& b, const Folds<F, N>& c) {
  return makeFolds<N>([&](int i) { return foldThree(a[i], b[i], c[i]); });
}

/// Adds `at(i)` to `fold` for each i from `begin` up to `end`, Batch of them at a time: 1, or an even number.
template <int Batch, Fold F, class At>
GPUPRIM_HD F foldRange(F fold, int begin, int end, const At& at) {
  GPUPRIM_NO_UNROLL
  for (; begin <= end - Batch; begin += Batch) {
    const auto values = makeArray<Batch>([&](int i) { return at(begin + i); });
    GPUPRIM_UNROLL
    for (int i = 0; i < Batch; i += 2)
      fold = Batch == 1 ? fold + values[0] : foldThree(fold, values[i], values[(i + 1) % Batch]);
  }
  if constexpr (Batch > 1) return foldRange<(Batch > 2 ? 2 : 1)>(fold, begin, end, at);
  return fold;
}

/// Each Group of windows has a stretch in common, which is given: from `Group - 1` up to `size`. A window is that,
/// some values before it, and some after it.
template <int Group, Fold F, int Groups, class At>
GPUPRIM_HD Folds<F, Group * Groups> windowsAround(const Folds<F, Groups>& common, int size, const At& at) {
  Folds<F, Group * Groups> windows;
  GPUPRIM_UNROLL
  for (int first = 0; first < Group * Groups; first += Group) {
    const auto before = makeArray<Group - 1>([&](int i) { return at(first + i); });
    const auto after = makeArray<Group - 1>([&](int i) { return at(size + first + i); });
    windows[first + Group - 1] = common[first / Group];
    GPUPRIM_UNROLL
    for (int i = Group - 2; i >= 0; --i) windows[first + i] = windows[first + i + 1] + before[i];
    F tail = after[0];
    GPUPRIM_UNROLL
    for (int i = 1; i < Group; ++i) {
      windows[first + i] = windows[first + i] + tail;
      if (i < Group - 1) tail = tail + after[i];
    }
  }
  return windows;
}

/// As slide, for windows that are too short for all N to have a stretch in common.
template <int N, int Group, class At>
GPUPRIM_HD auto slideInGroups(int size, const At& at) {
  if constexpr (Group > 2) {
    if (size < Group - 1) return slideInGroups<N, 2>(size, at);
  }
  const auto ofEachGroup = [&](int i) {
    return makeFolds<N / Group>([&](int group) { return at(i + group * Group); });
  };
  return windowsAround<Group>(foldRange<1>(decltype(ofEachGroup(0))::none(), Group - 1, size, ofEachGroup), size, at);
}

/// For each i below N, which is 8 or 16, the fold of the `size` values from `at(i)` on. `addRest(fold)` adds those
/// from N up to `size`.
template <int N, class At, class AddRest>
GPUPRIM_HD auto slide(int size, const At& at, const AddRest& addRest) {
  using F = decltype(at(0));
  if (size < N - 1) return slideInGroups<N, (N > 8 ? 8 : 2)>(size, at);
  return windowsAround<N>(Folds<F, 1>{{{size >= N ? addRest(at(N - 1)) : F::none()}}}, size, at);
}

template <int N, class At>
GPUPRIM_HD auto slide(int size, const At& at) {
  return slide<N>(size, at, [&](const auto& fold) { return foldRange<8>(fold, N, size, at); });
}

}  // namespace gpuprim::detail
