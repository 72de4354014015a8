#pragma once

#include <gpuprim/core/executor.hpp>
#include <memory>

#include "layout.hpp"

namespace icf {

/// The definition of the channels: one call for each step, with an image for each result. It is used as Fused is, and
/// gives the same tables.
template <gpuprim::Executor Exec>
class Stepwise {
 public:
  explicit Stepwise(const Layout& layout);
  ~Stepwise();

  void operator()(const Frames& frames, const Tables& tables, Exec executor);

 private:
  struct Intermediates;

  Layout layout_;
  std::unique_ptr<Intermediates> intermediates_;
};

}  // namespace icf
