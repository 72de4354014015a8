// The executor as the inside of a call sees it.
#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <gpuprim/core/build.hpp>
#include <gpuprim/core/executor.hpp>

namespace gpuprim::detail {

/// Hands out the scratch of a call, and of the calls inside it, like a stack. The call first rehearses: it checks its
/// arguments and counts its scratch, but launches nothing.
struct Arena {
  /// No memory lies this high, so what a rehearsal gets overlaps nothing.
  static constexpr std::uintptr_t rehearsal_address = std::uintptr_t{1} << 61;

  static bool isRehearsed(std::uintptr_t byte) { return byte - rehearsal_address < rehearsal_address; }

  std::uintptr_t address = rehearsal_address;
  std::size_t used = 0;
  std::size_t peak = 0;
};

GPUPRIM_PER_BUILD_BEGIN

/// A member function cannot stand between the GPUPRIM_PER_BUILD macros. It takes this as a default template argument,
/// and is marked GPUPRIM_BUILD_VISIBILITY.
struct ThisBuild {};

/// A Device, Host or ScratchQuery, bound to this build and to the call under way. Launches take only these, so every
/// template that hands one on has the build in its name.
template <Executor Plain>
struct Bound : Plain {
  mutable Arena* arena = nullptr;

  bool rehearses() const {
    return std::same_as<Plain, ScratchQuery> || (arena != nullptr && Arena::isRehearsed(arena->address));
  }
};

/// What a null stream means in this file. Libraries such as cuFFT cannot know.
inline cudaStream_t namedStream(cudaStream_t stream) {
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
  return stream == nullptr ? cudaStreamPerThread : stream;
#else
  return stream == nullptr ? cudaStreamLegacy : stream;
#endif
}

/// One spelling per executor. Call it in the public function, between the GPUPRIM_PER_BUILD macros.
template <Executor E>
auto canonical(const E& executor) {
  if constexpr (std::convertible_to<E, cudaStream_t>) {
    return Bound<Device>{{namedStream(executor)}};
  } else if constexpr (DeviceExecutor<E>) {
    return Bound<Device>{{namedStream(executor.stream), executor.workspace}};
  } else {
    return Bound<E>{executor};
  }
}

/// A call inside another one shares its arena.
template <Executor Plain>
const Bound<Plain>& canonical(const Bound<Plain>& executor) {
  return executor;
}

GPUPRIM_PER_BUILD_END

}  // namespace gpuprim::detail
