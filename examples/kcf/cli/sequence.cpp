#include "kcf/cli/sequence.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "common/image_file.hpp"
#include "kcf/cli/layout.hpp"
#include "kcf/cli/score.hpp"
#include "kcf/cli/text.hpp"
#include "kcf/cli/video.hpp"

namespace kcf::cli {
namespace {

namespace fs = std::filesystem;

SequenceTarget readTarget(const fs::path& path, int origin) {
  Truth truth = parseTruth(readText(path), path);
  for (std::optional<Box>& box : truth) {
    if (box) {
      box = shifted(*box, -origin);
    }
  }
  const Box first = *truth.front();
  return {first, truth.size() > 1 ? std::move(truth) : Truth{}};  // A lone box only says where to start.
}

FrameSource readFrames(const std::vector<fs::path>& paths) {
  const auto next = [paths, index = std::size_t{0}]() mutable -> std::optional<Frame> {
    if (index == paths.size()) {
      return std::nullopt;
    }
    const fs::path& path = paths[index++];
    return Frame{examples::readImage(path), path};
  };
  return {next, paths.size()};
}

void chooseTargets(Sequence& sequence, const std::vector<Box>& boxes) {
  if (boxes.empty()) {
    return;
  }
  const std::vector<SequenceTarget> known = std::exchange(sequence.targets, {});
  for (const Box& box : boxes) {
    SequenceTarget target{shifted(box, -sequence.origin)};
    const auto fit = [&target](const SequenceTarget& other) { return overlap(target.first, other.first); };
    const auto best =
        std::max_element(known.begin(), known.end(), [&](const auto& a, const auto& b) { return fit(a) < fit(b); });
    if (best != known.end() && fit(*best) >= 0.5) {
      target.truth = best->truth;
    } else if (best != known.end()) {
      sequence.notes.push_back("the box " + formatBox(box) + " is not on a target with truth, so it is not scored");
    }
    sequence.targets.push_back(std::move(target));
  }
}

/// The number at the end of a frame's name, or -1.
long long numberOf(const fs::path& frame) {
  const std::string stem = frame.stem();
  long long number = -1;
  std::from_chars(stem.data() + (stem.find_last_not_of("0123456789") + 1), stem.data() + stem.size(), number);
  return number;
}

/// After a frame that has gone missing, each one would be scored against the row of another.
void checkNoFrameIsMissing(const std::vector<fs::path>& frames, const Truth& truth) {
  if (truth.size() <= frames.size()) return;
  const auto gap =
      std::ranges::adjacent_find(frames, [](auto a, auto b) { return a >= 0 && b >= 0 && b - a > 1; }, numberOf);
  if (gap != frames.end()) {
    throw std::runtime_error("frames are missing after " + gap->string() + ", so the " + std::to_string(truth.size()) +
                             " rows of truth cannot be paired with the " + std::to_string(frames.size()) + " frames");
  }
}

Sequence openFolder(const fs::path& folder) {
  Layout layout = findLayout(folder);
  Sequence sequence;
  sequence.name = fs::canonical(folder).filename();
  sequence.origin = layout.origin;
  sequence.files = layout.frames;
  for (const fs::path& path : layout.truths) {
    sequence.targets.push_back(readTarget(path, layout.origin));
    checkNoFrameIsMissing(layout.frames, sequence.targets.back().truth);
    sequence.files.push_back(path);
  }
  if (layout.region) {
    sequence.targets.resize(1);
    sequence.targets[0].first = readTarget(*layout.region, layout.origin).first;
    sequence.files.push_back(*layout.region);
  }
  if (layout.frameList) {
    sequence.files.push_back(*layout.frameList);
  }
  // The one OTB sequence whose truth starts later than its frames. Nothing in its folder says so.
  if (lowerCase(sequence.name) == "david" && layout.frames.size() == 770 && !sequence.targets.empty() &&
      sequence.targets[0].truth.size() == 471) {
    layout.frames.erase(layout.frames.begin(), layout.frames.end() - 471);
    sequence.notes.emplace_back("starting at frame 300, where the truth of OTB's David does");
  }
  sequence.frames = readFrames(layout.frames);
  return sequence;
}

Sequence openFile(const fs::path& path) {
  if (lowerCase(path.extension().native()) == ".txt") {  // FFmpeg would play it as a video of a terminal.
    throw std::runtime_error(path.string() + " is a text file; give the folder that holds it");
  }
  Sequence sequence;
  sequence.name = path.stem();
  sequence.frames = openVideo(path);
  sequence.files = {path};
  sequence.isVideo = true;
  return sequence;
}

}  // namespace

Sequence openSequence(const fs::path& path, const std::vector<Box>& boxes) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) {
    throw std::runtime_error("cannot read " + path.string() + ": " + error.message());
  }
  Sequence sequence = fs::is_directory(status) ? openFolder(path) : openFile(path);
  chooseTargets(sequence, boxes);
  if (sequence.targets.empty()) {
    throw std::runtime_error(path.string() + " has no truth file to start from; give the target with --box x,y,w,h");
  }
  return sequence;
}

Sequence generateSequence(const ClipOptions& options, const std::vector<Box>& boxes) {
  const GeneratedClip clip(options);
  Sequence sequence;
  sequence.name = "generated";
  sequence.frames.count = static_cast<std::size_t>(options.frames);
  sequence.frames.next = [clip, index = 0]() mutable -> std::optional<Frame> {
    if (index == clip.options().frames) {
      return std::nullopt;
    }
    ++index;
    return Frame{clip.frame(index - 1), "frame " + std::to_string(index)};
  };
  for (int number = 0; number < options.targets; ++number) {
    SequenceTarget target{clip.truth(0, number).box};
    for (int index = 0; index < options.frames; ++index) {
      const Target truth = clip.truth(index, number);
      target.truth.push_back(truth.lost ? std::nullopt : std::optional(truth.box));
    }
    sequence.targets.push_back(std::move(target));
  }
  chooseTargets(sequence, boxes);
  return sequence;
}

}  // namespace kcf::cli
