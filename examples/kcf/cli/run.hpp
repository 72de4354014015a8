#pragma once

#include <chrono>
#include <ostream>
#include <vector>

#include "kcf/cli/any_tracker.hpp"
#include "kcf/cli/outputs.hpp"
#include "kcf/cli/score.hpp"
#include "kcf/cli/sequence.hpp"

namespace kcf::cli {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// Frames count from 1, as the drawn ones do.
struct FrameRange {
  std::size_t first;
  std::size_t last;
};

struct TargetResult {
  std::filesystem::path file;
  Score score{};
  std::vector<FrameRange> lost{};
};

struct RunResult {
  std::size_t frames = 0;
  std::vector<TargetResult> targets;
  /// Making the tracker and learning the first frame.
  Milliseconds setup{};
  /// Of the frames after the first, with their upload.
  Milliseconds tracking{};
  Milliseconds decoding{};
};

/// Tracks to the last frame, writing the outputs, and progress to `out`. Writes no file if the first frame or a box is
/// refused. Throws one line that names the file.
RunResult runSequence(Sequence& sequence, const TrackerFactory& makeTracker, const OutputOptions& options,
                      std::ostream& out, bool terminal);

}  // namespace kcf::cli
