#include "kcf/cli/outputs.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "common/image_file.hpp"
#include "kcf/cli/draw.hpp"

namespace kcf::cli {
namespace {

namespace fs = std::filesystem;

std::runtime_error writeFailure(const fs::path& path, std::error_code error = {errno, std::generic_category()}) {
  return std::runtime_error("cannot write " + path.string() + ": " + error.message());
}

/// Sees through links, and through folders that are yet to be made, as in new/../img.
bool sameFile(const fs::path& output, const fs::path& input) {
  std::error_code missing;
  return fs::equivalent(output, input, missing) || fs::equivalent(output.lexically_normal(), input, missing);
}

std::vector<fs::path> boxPaths(const Sequence& sequence, const fs::path& chosen) {
  const fs::path path = chosen.empty() ? fs::path(sequence.name + "_boxes.txt") : chosen;
  if (!path.has_filename() || fs::is_directory(path)) {
    throw std::runtime_error("--output needs the name of a file, but " + path.string() + " is a folder");
  }
  std::vector<fs::path> paths(sequence.targets.size(), path);
  for (std::size_t i = 0; i < paths.size() && paths.size() > 1; ++i) {
    paths[i].replace_extension(std::to_string(i + 1) + path.extension().string());
  }
  return paths;
}

void protectInputs(const Sequence& sequence, const std::vector<fs::path>& boxFiles, const fs::path& drawings) {
  for (const fs::path& input : sequence.files) {
    for (const fs::path& output : boxFiles) {
      if (sameFile(output, input)) {
        throw std::runtime_error(output.string() + " is part of the sequence; choose another --output");
      }
    }
    if (!drawings.empty() && !sequence.isVideo && sameFile(drawings, input.parent_path())) {
      throw std::runtime_error(drawings.string() + " holds the sequence's own files; choose another folder for --draw");
    }
  }
}

}  // namespace

Outputs::Outputs(const Sequence& sequence, const OutputOptions& options)
    : sequence_(sequence), drawings_(options.drawings), paths_(boxPaths(sequence, options.boxes)) {
  protectInputs(sequence, paths_, drawings_);
  for (const fs::path& folder : {drawings_, paths_.front().parent_path()}) {
    std::error_code error;
    if (!folder.empty() && !fs::create_directories(folder, error) && error) {
      throw writeFailure(folder, error);
    }
  }
  for (const fs::path& path : paths_) {
    if (!files_.emplace_back(path)) {
      throw writeFailure(path);
    }
  }
}

void Outputs::add(examples::Image frame, const std::vector<Target>& targets) {
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!(files_[i] << formatBox(shifted(targets[i].uprightBox(), sequence_.origin)) << std::endl)) {
      throw writeFailure(paths_[i]);
    }
  }
  if (!drawings_.empty()) {
    draw(std::move(frame), targets);
  }
  ++frames_;
}

void Outputs::draw(examples::Image frame, const std::vector<Target>& targets) const {
  for (const SequenceTarget& target : sequence_.targets) {
    if (const std::optional<Box> truth = target.truthAt(frames_)) {
      drawBox(frame, *truth, 0, truth_colour);
    }
  }
  for (const Target& target : targets) {
    drawBox(frame, target.box, target.angle, target.lost ? lost_colour : tracked_colour);
  }
  std::array<char, 32> name{};
  std::snprintf(name.data(), name.size(), "%06zu.png", frames_ + 1);
  examples::writePng(drawings_ / name.data(), frame);
}

}  // namespace kcf::cli
