#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kcf/cli/box_text.hpp"
#include "kcf/cli/frame_source.hpp"
#include "kcf/cli/generated_clip.hpp"

namespace kcf::cli {

/// In the tracker's coordinates, which start at 0.
struct SequenceTarget {
  std::optional<Box> truthAt(std::size_t frame) const { return frame < truth.size() ? truth[frame] : std::nullopt; }

  Box first;
  /// Empty if there is none.
  Truth truth{};
};

/// Frames, and what to follow through them.
struct Sequence {
  std::string name;
  FrameSource frames;
  std::vector<SequenceTarget> targets;
  /// What the sequence's own files add to the tracker's coordinates.
  int origin = 0;
  /// The files that it is made of, which must not be written over.
  std::vector<std::filesystem::path> files;
  bool isVideo = false;
  /// Choices that the user should hear of.
  std::vector<std::string> notes;
};

/// Opens a folder or a video. Any `boxes`, in the sequence's own origin, replace its targets; each keeps the truth of
/// the target that it lies on. Throws one line that names the file.
Sequence openSequence(const std::filesystem::path& path, const std::vector<Box>& boxes);

/// Likewise for a generated clip.
Sequence generateSequence(const ClipOptions& options, const std::vector<Box>& boxes);

inline Box shifted(Box box, int offset) {
  box.x += static_cast<float>(offset);
  box.y += static_cast<float>(offset);
  return box;
}

}  // namespace kcf::cli
