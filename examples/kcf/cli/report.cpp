#include "kcf/cli/report.hpp"

#include <iomanip>
#include <sstream>

namespace kcf::cli {
namespace {

void reportTarget(std::ostream& out, const std::string& label, const TargetResult& target, std::size_t truthRows,
                  std::size_t frames) {
  if (truthRows > 0 && truthRows != frames) {
    out << label << "note: " << frames << " frames but " << truthRows
        << " rows of truth; they are paired from the first, and the rest are not scored\n";
  }
  if (target.score.frames() > 0) {
    out << label << "precision " << target.score.precision() << ", success AUC " << target.score.auc() << ", over "
        << target.score.frames() << " frames with truth\n";
  }
  if (!target.lost.empty()) {
    std::size_t count = 0;
    std::string ranges;
    for (const auto [first, last] : target.lost) {
      ranges += (count > 0 ? ", " : "") + std::to_string(first) + (last > first ? "-" + std::to_string(last) : "");
      count += last - first + 1;
    }
    out << label << "lost in " << count << " of " << frames << " frames: " << ranges << '\n';
  }
  out << label << "wrote " << target.file.string() << '\n';
}

}  // namespace

std::string report(const Sequence& sequence, const RunResult& result) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(3) << "frames: " << result.frames << '\n';
  if (result.frames < sequence.frames.count) {
    out << "note: the video claims " << sequence.frames.count << " frames; it may be cut off or damaged\n";
  }
  out << "setup: " << result.setup.count() << " ms\n";
  if (result.frames > 1) {
    out << "tracking: " << result.tracking.count() / static_cast<double>(result.frames - 1) << " ms a frame\n";
  }
  out << "decoding: " << result.decoding.count() / static_cast<double>(result.frames) << " ms a frame\n";
  for (std::size_t i = 0; i < result.targets.size(); ++i) {
    const std::string label = result.targets.size() > 1 ? "target " + std::to_string(i + 1) + ": " : "";
    reportTarget(out, label, result.targets[i], sequence.targets[i].truth.size(), result.frames);
  }
  return out.str();
}

}  // namespace kcf::cli
