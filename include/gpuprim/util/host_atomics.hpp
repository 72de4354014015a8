// Atomic changes of plain integers and pointers on the host. <atomic> would add a tenth to the time that a file with
// one call takes to compile, so only compilers without the built-in functions get it.
#pragma once

#if !defined(__CUDACC_RTC__)
#if !defined(__GNUC__)
#include <atomic>
#endif

namespace gpuprim::detail {

/// Returns what `sum` held before.
template <class T>
T hostAtomicAdd(T& sum, T addend) {
#if defined(__GNUC__)
  return __atomic_fetch_add(&sum, addend, __ATOMIC_SEQ_CST);
#else
  return std::atomic_ref(sum).fetch_add(addend);
#endif
}

/// Stores `desired` if `held` is `expected`, and returns what it held before.
template <class T>
T hostCompareSwap(T& held, T expected, T desired) {
#if defined(__GNUC__)
  __atomic_compare_exchange_n(&held, &expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
#else
  std::atomic_ref(held).compare_exchange_strong(expected, desired);
#endif
  return expected;
}

template <class T>
T hostAtomicLoad(T& held) {
  return hostCompareSwap(held, T{}, T{});
}

}  // namespace gpuprim::detail
#endif
