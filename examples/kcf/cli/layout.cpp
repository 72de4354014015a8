#include "kcf/cli/layout.hpp"

#include <algorithm>
#include <stdexcept>

#include "kcf/cli/text.hpp"

namespace kcf::cli {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// In natural order, and without hidden files such as the ._ ones that macOS leaves in archives.
Paths listFolder(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) {
    throw std::runtime_error("cannot read " + folder.string() + ": " + error.message());
  }
  Paths paths;
  for (const fs::directory_entry& entry : entries) {
    if (!entry.path().filename().native().starts_with('.')) {
      paths.push_back(entry.path());
    }
  }
  std::sort(paths.begin(), paths.end(),
            [](const auto& a, const auto& b) { return naturalLess(a.native(), b.native()); });
  return paths;
}

std::optional<fs::path> findNamed(const Paths& entries, std::string_view name) {
  const auto found = std::find_if(entries.begin(), entries.end(),
                                  [name](const fs::path& path) { return lowerCase(path.filename().native()) == name; });
  return found == entries.end() ? std::nullopt : std::optional(*found);
}

Paths imagesAmong(Paths entries) {
  std::erase_if(entries, [](const fs::path& path) {
    const std::string extension = lowerCase(path.extension().native());
    return extension != ".jpg" && extension != ".jpeg" && extension != ".png";
  });
  return entries;
}

Paths findFrames(const fs::path& folder, const Paths& entries) {
  for (const char* name : {"img", "color"}) {
    if (const auto inner = findNamed(entries, name); inner && fs::is_directory(*inner)) {
      if (Paths frames = imagesAmong(listFolder(*inner)); !frames.empty()) {
        return frames;
      }
    }
  }
  Paths frames = imagesAmong(entries);
  if (frames.empty()) {
    throw std::runtime_error(folder.string() +
                             " has no JPEG or PNG frames, in itself, img/ or color/, and no images.txt");
  }
  return frames;
}

Paths findOtbTruths(const Paths& entries) {
  if (const auto single = findNamed(entries, "groundtruth_rect.txt")) {
    return {*single};
  }
  Paths truths;
  for (int number = 1; const auto path = findNamed(entries, "groundtruth_rect." + std::to_string(number) + ".txt");
       ++number) {
    if (!trim(readText(*path), " \t\r\n").empty()) {  // The first of OTB's Human4 is empty.
      truths.push_back(*path);
    }
  }
  return truths;
}

}  // namespace

Layout findLayout(const fs::path& folder) {
  const Paths entries = listFolder(folder);
  Layout layout;
  layout.frameList = findNamed(entries, "images.txt");
  if (layout.frameList) {
    for (const fs::path& path : parseFrameList(readText(*layout.frameList), *layout.frameList)) {
      layout.frames.push_back(folder / path);
    }
  } else {
    layout.frames = findFrames(folder, entries);
  }

  layout.truths = findOtbTruths(entries);
  if (!layout.truths.empty()) {
    layout.origin = 1;
    return layout;
  }
  if (const auto truth = findNamed(entries, "groundtruth.txt")) {
    layout.truths = {*truth};
  }
  layout.region = findNamed(entries, "region.txt");
  return layout;
}

Paths parseFrameList(std::string_view text, const std::string& name) {
  Paths paths;
  for (const std::string_view line : splitLines(text, name)) {
    std::string path(trim(line, " \t\""));
    std::replace(path.begin(), path.end(), '\\', '/');
    if (!path.empty()) {
      paths.emplace_back(path);
    }
  }
  if (paths.empty()) {
    throw std::runtime_error(name + " lists no frames");
  }
  return paths;
}

}  // namespace kcf::cli
