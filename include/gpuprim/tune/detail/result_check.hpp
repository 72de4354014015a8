// Compares what a policy wrote with what the default did.
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <functional>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/tune/detail/cold_call.hpp>
#include <gpuprim/util/saturate_cast.hpp>
#include <string>

namespace gpuprim::detail {

GPUPRIM_PER_BUILD_BEGIN

/// Copies to or from the executor's memory, and waits.
template <Element T, Executor Exec>
void copyImage(PtrStepSz<const T> from, PtrStepSz<T> to, const Exec& executor) {
  const std::size_t rowBytes = static_cast<std::size_t>(from.cols) * sizeof(T);
  if constexpr (std::same_as<Exec, Host>) {
    for (int y = 0; y < from.rows; ++y) std::memcpy(static_cast<void*>(to.row(y)), from.row(y), rowBytes);
  } else {
    // A single row may come with any step.
    checkCuda(cudaMemcpy2DAsync(to.data, greater(to.step, rowBytes), from.data, greater(from.step, rowBytes), rowBytes,
                                static_cast<std::size_t>(from.rows), cudaMemcpyDefault, executor.stream),
              tune_function);
    checkCuda(cudaStreamSynchronize(executor.stream), tune_function);
  }
}

/// What a call makes of `result`, if that holds `start`.
template <Element T, Executor Exec>
HostMat<T> resultOf(const std::function<void()>& call, PtrStepSz<T> result, const HostMat<T>& start,
                    const Exec& executor) {
  HostMat<T> copy(result.rows, result.cols);
  copyImage<T>(start, result, executor);
  call();
  copyImage<T>(result, copy, executor);
  return copy;
}

GPUPRIM_PER_BUILD_END

template <Pixel T>
double channelAt(const T& pixel, int index) {
  ChannelOf<T> channels[channel_count<T>];
  std::memcpy(static_cast<void*>(channels), &pixel, sizeof(channels));
  return saturate_cast<double>(channels[index]);
}

template <Element T>
double largestFinite(const HostMat<T>& image) {
  double largest = 0;
  if constexpr (Pixel<T>) {
    for (int y = 0; y < image.rows; ++y) {
      for (int x = 0; x < image.cols; ++x) {
        for (int c = 0; c < channel_count<T>; ++c) {
          const double size = std::abs(channelAt(image(y, x), c));
          if (std::isfinite(size) && size > largest) largest = size;
        }
      }
    }
  }
  return largest;
}

inline bool sameBytes(const void* a, const void* b, std::size_t bytes) { return std::memcmp(a, b, bytes) == 0; }

template <Element T>
bool agree(const T& found, const T& expected, double slack) {
  if (sameBytes(&found, &expected, sizeof(T))) return true;
  if constexpr (Pixel<T>) {
    for (int c = 0; slack > 0 && c < channel_count<T>; ++c) {
      const double a = channelAt(found, c);
      const double b = channelAt(expected, c);
      if (!(a == b || std::abs(a - b) <= slack || (std::isnan(a) && std::isnan(b)))) return false;
    }
    return slack > 0;
  } else if constexpr (std::equality_comparable<T>) {
    return found == expected;  // The bytes may differ in padding.
  } else {
    return false;
  }
}

/// Empty if all elements are within `slack` of each other, and else where the first is not.
template <Element T>
std::string firstDifference(const HostMat<T>& found, const HostMat<T>& expected, double slack) {
  for (int y = 0; y < found.rows; ++y) {
    if (sameBytes(&found(y, 0), &expected(y, 0), static_cast<std::size_t>(found.cols) * sizeof(T))) continue;
    for (int x = 0; x < found.cols; ++x) {
      if (agree(found(y, x), expected(y, x), slack)) continue;
      return "the result differs from the default's in row " + text(y) + ", column " + text(x);
    }
  }
  return {};
}

}  // namespace gpuprim::detail
