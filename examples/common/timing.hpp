#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <gpuprim/core/executor.hpp>

namespace examples {

/// The time of one call on the host.
double secondsPerCall(gpuprim::Host, const std::function<void()>& call);

/// The mean time of repeated calls on the GPU, after a few to warm up. Waits for them.
double secondsPerCall(cudaStream_t stream, const std::function<void()>& call);

/// Runs `step` once on the host, and prints its time.
void runTimed(const char* name, std::size_t imageBytes, gpuprim::Host, const std::function<void()>& step);

/// Runs `step` repeatedly on the GPU and waits for it. The step reads an image of `imageBytes` and writes another.
/// Prints its time, its bandwidth and how near it comes to the floor: a plain copy of that image, timed the same way.
void runTimed(const char* name, std::size_t imageBytes, cudaStream_t stream, const std::function<void()>& step);

}  // namespace examples
