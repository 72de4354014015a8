#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "common/image.hpp"

namespace kcf::cli {

struct Frame {
  examples::Image image;
  /// For messages.
  std::string name;
};

struct FrameSource {
  /// Gives nothing after the last frame. Throws one line that names the file.
  std::function<std::optional<Frame>()> next;
  /// For a video, only what its header claims: 0 if it does not say.
  std::size_t count = 0;
};

}  // namespace kcf::cli
