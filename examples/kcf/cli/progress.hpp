#pragma once

#include <chrono>
#include <cstddef>
#include <ostream>

namespace kcf::cli {

/// On a terminal, one line that is rewritten and finally wiped. Elsewhere, a line every ten seconds.
class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  /// `total` is 0 if unknown.
  Progress(std::ostream& out, bool terminal, std::size_t total) : out_(out), terminal_(terminal), total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(std::size_t done, Clock::time_point now = Clock::now());

 private:
  std::ostream& out_;
  bool terminal_;
  std::size_t total_;
  Clock::time_point shownAt_ = Clock::now();
  std::size_t width_ = 0;
};

}  // namespace kcf::cli
