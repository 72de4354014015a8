#pragma once

#include <filesystem>

#include "kcf/cli/frame_source.hpp"

namespace kcf::cli {

/// Throws one line that names the file, as it always does in a build without OpenCV.
FrameSource openVideo(const std::filesystem::path& path);

}  // namespace kcf::cli
