#include "support/backend.hpp"

#include <cstring>
#include <gpuprim/core/buffer.hpp>
#include <gpuprim/core/error.hpp>

namespace test {
namespace {

template <gpuprim::Reach Where>
std::shared_ptr<std::byte> allocateIn(std::size_t bytes) {
  const auto buffer = std::make_shared<gpuprim::detail::Buffer<Where>>(bytes);
  return {buffer, buffer->data()};
}

}  // namespace

#if defined(__CUDACC__)

Exec executor() {
  static const Stream stream;
  return {stream};
}

void finish() { gpuprim::checkCuda(cudaStreamSynchronize(executor().stream), "finish"); }

void Runner::operator()(const Calls& calls) const {
  if (secondMode) {
    Graph(executor().stream, [&] { calls(executor()); }).replay(executor().stream);
  } else {
    calls(executor());
  }
  finish();
}

std::shared_ptr<std::byte> allocate(std::size_t bytes) { return allocateIn<gpuprim::Reach::gpu>(bytes); }

void copyBytes(void* to, const void* from, std::size_t bytes) {
  gpuprim::checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, executor().stream), "copyBytes");
  finish();
}

#else

Exec executor() { return gpuprim::host; }

void finish() {}

void Runner::operator()(const Calls& calls) const {
  calls({.order = secondMode ? gpuprim::ThreadOrder::descending : gpuprim::ThreadOrder::ascending});
}

std::shared_ptr<std::byte> allocate(std::size_t bytes) { return allocateIn<gpuprim::Reach::cpu>(bytes); }

void copyBytes(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

#endif

std::string refusal(const Calls& calls) {
  try {
    calls(executor());
  } catch (const gpuprim::InvalidArgument& error) {
    return error.what();
  }
  finish();
  return "accepted";
}

}  // namespace test
