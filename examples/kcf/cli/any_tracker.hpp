#pragma once

#include <functional>
#include <memory>

#include "common/image.hpp"
#include "kcf/tracker.hpp"

namespace kcf::cli {

/// A Tracker whose executor is chosen at run time.
class AnyTracker {
 public:
  virtual ~AnyTracker() = default;

  /// `frame` is BGR, and must last until the next call of add or track has returned.
  virtual void setFrame(const examples::Image& frame) = 0;
  virtual int add(Box box) = 0;
  virtual void track() = 0;
  virtual Target target(int id) const = 0;
};

using TrackerFactory = std::function<std::unique_ptr<AnyTracker>(int rows, int cols, int capacity)>;

}  // namespace kcf::cli
