// Owners of a CUDA stream and a CUDA graph.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <gpuprim/core/error.hpp>

namespace test {

/// A stream that does not wait for the default one, so that work sent to the wrong stream shows.
class Stream {
 public:
  Stream() { gpuprim::checkCuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "Stream"); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }

  operator cudaStream_t() const { return stream_; }
  void finish() const { gpuprim::checkCuda(cudaStreamSynchronize(stream_), "Stream::finish"); }

 private:
  cudaStream_t stream_ = nullptr;
};

/// Captures in the strictest mode, in which a synchronisation or a cudaMalloc is an error.
class Graph {
 public:
  Graph(cudaStream_t stream, const std::function<void()>& calls) : stream_(stream) {
    gpuprim::checkCuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "Graph");
    try {
      calls();
    } catch (...) {
      cudaStreamEndCapture(stream, &graph_);
      throw;
    }
    gpuprim::checkCuda(cudaStreamEndCapture(stream, &graph_), "Graph");
    gpuprim::checkCuda(cudaGraphInstantiate(&executable_, graph_), "Graph");
  }

  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  ~Graph() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  void replay() const { gpuprim::checkCuda(cudaGraphLaunch(executable_, stream_), "Graph::replay"); }

  std::size_t nodeCount() const {
    std::size_t count = 0;
    gpuprim::checkCuda(cudaGraphGetNodes(graph_, nullptr, &count), "Graph::nodeCount");
    return count;
  }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace test
