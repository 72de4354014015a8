#include "kcf/cli/progress.hpp"

#include <algorithm>
#include <string>

namespace kcf::cli {

Progress::~Progress() {
  if (terminal_ && width_ > 0) {
    out_ << '\r' << std::string(width_, ' ') << '\r' << std::flush;
  }
}

void Progress::update(std::size_t done, Clock::time_point now) {
  if (now - shownAt_ < std::chrono::milliseconds(terminal_ ? 100 : 10'000)) {
    return;
  }
  shownAt_ = now;
  const std::string line = "frame " + std::to_string(done) + (done <= total_ ? " of " + std::to_string(total_) : "");
  width_ = std::max(width_, line.size());
  out_ << (terminal_ ? '\r' + line : line + '\n') << std::flush;
}

}  // namespace kcf::cli
