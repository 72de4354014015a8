#pragma once

#include <cuda_runtime_api.h>

#include <gpuprim/core/error.hpp>
#include <memory>
#include <type_traits>

namespace kcf::detail {

/// Calls that are captured once, and can then be replayed on any stream.
class Graph {
 public:
  template <std::invocable<cudaStream_t> Calls>
  explicit Graph(const Calls& calls) {
    using gpuprim::checkCuda;
    // A stream of its own, because the caller's may be the default one, which cannot be captured.
    cudaStream_t stream = nullptr;
    checkCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), context);
    const Owned<cudaStream_t> streamOwner(stream, cudaStreamDestroy);

    cudaGraph_t graph = nullptr;
    checkCuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), context);
    try {
      calls(stream);
    } catch (...) {
      if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
      throw;
    }
    checkCuda(cudaStreamEndCapture(stream, &graph), context);
    const Owned<cudaGraph_t> graphOwner(graph, cudaGraphDestroy);

    cudaGraphExec_t executable = nullptr;
    checkCuda(cudaGraphInstantiate(&executable, graph), context);
    executable_.reset(executable);
  }

  void replay(cudaStream_t stream) const { gpuprim::checkCuda(cudaGraphLaunch(executable_.get(), stream), context); }

 private:
  static constexpr const char* context = "the tracker's graph";

  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

  Owned<cudaGraphExec_t> executable_{nullptr, cudaGraphExecDestroy};
};

}  // namespace kcf::detail
