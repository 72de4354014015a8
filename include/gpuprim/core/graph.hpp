// Owners of a CUDA stream and a CUDA graph. Opt-in: no primitive needs them.
#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <gpuprim/core/bound.hpp>
#include <gpuprim/core/error.hpp>
#include <memory>

namespace gpuprim {

/// A stream that does not wait for the default one.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    checkCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "gpuprim::Stream");
    stream_.reset(stream);
  }

  operator cudaStream_t() const { return stream_.get(); }
  void finish() const { checkCuda(cudaStreamSynchronize(*this), "gpuprim::Stream::finish"); }

 private:
  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream_{nullptr, cudaStreamDestroy};
};

/// The work that `calls()` queues on `stream`, which cannot be the default one, captured instead of run.
class Graph {
 public:
  Graph(cudaStream_t stream, const std::invocable auto& calls,
        cudaStreamCaptureMode mode = cudaStreamCaptureModeThreadLocal) {
    checkCuda(cudaStreamBeginCapture(stream, mode), context);
    try {
      calls();
    } catch (...) {
      if (endCapture(stream) != cudaSuccess) static_cast<void>(cudaGetLastError());
      throw;
    }
    checkCuda(endCapture(stream), context);
    cudaGraphExec_t executable = nullptr;
    checkCuda(cudaGraphInstantiate(&executable, graph_.get()), context);
    executable_.reset(executable);
  }

  /// Queues the work, on any stream.
  template <class = detail::ThisBuild>
  GPUPRIM_BUILD_VISIBILITY void replay(cudaStream_t stream) const {
    checkCuda(cudaGraphLaunch(executable_.get(), detail::namedStream(stream)), context);
  }

  std::size_t nodeCount() const {
    std::size_t count = 0;
    checkCuda(cudaGraphGetNodes(graph_.get(), nullptr, &count), context);
    return count;
  }

 private:
  static constexpr const char* context = "gpuprim::Graph";

  cudaError_t endCapture(cudaStream_t stream) {
    cudaGraph_t graph = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream, &graph);
    graph_.reset(graph);
    return status;
  }

  std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> graph_{nullptr, cudaGraphDestroy};
  std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)> executable_{nullptr, cudaGraphExecDestroy};
};

}  // namespace gpuprim
