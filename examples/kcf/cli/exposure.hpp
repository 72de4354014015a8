#pragma once

#include <optional>
#include <vector>

#include "common/image.hpp"
#include "kcf/tracker.hpp"

namespace kcf::cli {

/// Turns frames into the tracker's 8-bit BGR. For 16 bits it picks the levels that show the targets and their
/// surroundings, and keeps them while they serve, so that the targets look the same from frame to frame.
class Exposure {
 public:
  /// `targets` are where they were last seen.
  examples::Image toBgr(examples::Image frame, const std::vector<Target>& targets);

 private:
  std::optional<examples::Levels> levels_;
};

}  // namespace kcf::cli
