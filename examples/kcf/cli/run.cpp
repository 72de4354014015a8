#include "kcf/cli/run.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "kcf/cli/exposure.hpp"
#include "kcf/cli/progress.hpp"

namespace kcf::cli {
namespace {

using Clock = std::chrono::steady_clock;
using examples::Image;

std::optional<Frame> decodeNext(FrameSource& source, Exposure& exposure, const std::vector<Target>& targets,
                                Milliseconds& elapsed) {
  const auto start = Clock::now();
  std::optional<Frame> frame = source.next();
  if (frame) {
    frame->image = exposure.toBgr(std::move(frame->image), targets);
  }
  elapsed += Clock::now() - start;
  return frame;
}

std::string sizeOf(const Image& image) { return std::to_string(image.cols) + " x " + std::to_string(image.rows); }

std::vector<int> addTargets(AnyTracker& tracker, const Sequence& sequence, const Frame& frame) {
  tracker.setFrame(frame.image);
  std::vector<int> ids;
  for (const SequenceTarget& target : sequence.targets) {
    try {
      ids.push_back(tracker.add(target.first));
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error("cannot track " + formatBox(shifted(target.first, sequence.origin)) + " in " +
                               frame.name + " (" + sizeOf(frame.image) + "): " + error.what());
    }
  }
  return ids;
}

void record(RunResult& result, const Sequence& sequence, const std::vector<Target>& targets) {
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (const std::optional<Box> truth = sequence.targets[i].truthAt(result.frames)) {
      result.targets[i].score.add(targets[i].uprightBox(), *truth);
    }
    if (!targets[i].lost) continue;
    std::vector<FrameRange>& lost = result.targets[i].lost;
    if (lost.empty() || lost.back().last < result.frames) lost.push_back({result.frames + 1, 0});
    lost.back().last = result.frames + 1;
  }
  ++result.frames;
}

}  // namespace

RunResult runSequence(Sequence& sequence, const TrackerFactory& makeTracker, const OutputOptions& options,
                      std::ostream& out, bool terminal) {
  RunResult result;
  std::vector<Target> targets;
  targets.reserve(sequence.targets.size());
  for (const SequenceTarget& target : sequence.targets) targets.push_back({target.first});
  Exposure exposure;
  std::optional<Frame> frame = decodeNext(sequence.frames, exposure, targets, result.decoding);
  if (!frame) {
    throw std::runtime_error(sequence.name + " has no frame that can be decoded");
  }
  const std::string size = sizeOf(frame->image);

  auto start = Clock::now();
  const auto tracker = makeTracker(frame->image.rows, frame->image.cols, static_cast<int>(sequence.targets.size()));
  const std::vector<int> ids = addTargets(*tracker, sequence, *frame);
  result.setup = Clock::now() - start;

  Outputs outputs(sequence, options);
  for (const auto& file : outputs.boxFiles()) result.targets.push_back({file});
  record(result, sequence, targets);
  outputs.add(frame->image, targets);

  Progress progress(out, terminal, sequence.frames.count);
  while (std::optional<Frame> next = decodeNext(sequence.frames, exposure, targets, result.decoding)) {
    if (sizeOf(next->image) != size) {
      throw std::runtime_error(next->name + " is " + sizeOf(next->image) + ", but the frames before it are " + size);
    }
    start = Clock::now();
    tracker->setFrame(next->image);
    tracker->track();
    std::transform(ids.begin(), ids.end(), targets.begin(), [&](int id) { return tracker->target(id); });
    result.tracking += Clock::now() - start;

    record(result, sequence, targets);
    outputs.add(std::move(next->image), targets);
    progress.update(result.frames);
  }
  return result;
}

}  // namespace kcf::cli
