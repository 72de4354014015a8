#pragma once

#include <gpuprim/core/executor.hpp>
#include <memory>

#include "layout.hpp"

namespace icf {

template <gpuprim::Executor Exec>
class ShrunkChannels;

/// Frames to their integral channels in at most three launches. Exec is gpuprim::Device or gpuprim::Host. All memory
/// is allocated by the constructor, so calls that may run at once need an object each.
template <gpuprim::Executor Exec>
class Fused {
 public:
  explicit Fused(const Layout& layout);
  ~Fused();

  void operator()(const Frames& frames, const Tables& tables, Exec executor);

 private:
  Layout layout_;
  std::unique_ptr<ShrunkChannels<Exec>> shrunk_;
};

}  // namespace icf
