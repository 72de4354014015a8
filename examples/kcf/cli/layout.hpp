// Where OTB, VOT and the Prague trackers keep a sequence's files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kcf::cli {

struct Layout {
  /// In order, and never empty.
  std::vector<std::filesystem::path> frames;
  /// One a target.
  std::vector<std::filesystem::path> truths;
  /// Prague's images.txt and region.txt.
  std::optional<std::filesystem::path> frameList;
  std::optional<std::filesystem::path> region;
  /// The coordinate of the first pixel: 1 in OTB's truth files, otherwise 0.
  int origin = 0;
};

/// Throws one line that names the folder or file.
Layout findLayout(const std::filesystem::path& folder);

/// A path a line, as written. Has the limits of text.hpp. Throws one line that gives `name`.
std::vector<std::filesystem::path> parseFrameList(std::string_view text, const std::string& name);

}  // namespace kcf::cli
