// The executor under test. Every test file builds twice: as C++ for the host executor, and as CUDA for the GPU.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstddef>
#include <functional>
#include <gpuprim/core/executor.hpp>
#include <gpuprim/core/graph.hpp>
#include <memory>
#include <string>

namespace test {

using gpuprim::Graph;
using gpuprim::Stream;

#if defined(__CUDACC__)
using Exec = gpuprim::Device;
#else
using Exec = gpuprim::Host;
#endif

Exec executor();

/// Waits for all that was queued on `executor()`.
void finish();

using Calls = std::function<void(const Exec&)>;

/// Makes calls and waits for them. In the second mode the GPU replays them from a graph, and the host runs each
/// block's threads in reverse, which exposes a missing barrier.
struct Runner {
  bool secondMode;
  void operator()(const Calls& calls) const;
};

/// Repeats the enclosing test for both modes.
#define EACH_RUNNER() \
  test::Runner { GENERATE(false, true) }

/// Memory that the executor can reach.
std::shared_ptr<std::byte> allocate(std::size_t bytes);

/// Copies between any two kinds of memory, after all queued work.
void copyBytes(void* to, const void* from, std::size_t bytes);

/// The message with which `calls` is refused, or "accepted".
std::string refusal(const Calls& calls);

}  // namespace test

/// Checks that a statement, which may use `exec`, throws InvalidArgument with `words` in its message.
#define CHECK_REFUSED(words, ...)                                                                             \
  {                                                                                                           \
    const std::string message = test::refusal([&]([[maybe_unused]] const test::Exec& exec) { __VA_ARGS__; }); \
    CAPTURE(message);                                                                                         \
    CHECK(message.find(words) != std::string::npos);                                                          \
  }
