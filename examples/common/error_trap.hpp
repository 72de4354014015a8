#pragma once

#include <array>
#include <csetjmp>
#include <cstdio>
#include <stdexcept>

namespace examples {

/// Turns the error callback of a C library, which must neither return nor throw, into an exception.
class ErrorTrap {
 public:
  /// Throws if `calls` ends in fail(). The jump skips destructors, so `calls` must hold nothing that has one.
  template <class Calls>
  void run(const Calls& calls) {
    if (setjmp(target_) != 0) {
      throw std::runtime_error(message_.data());
    }
    calls();
  }

  [[noreturn]] void fail(const char* problem, const char* detail = "") {
    std::snprintf(message_.data(), message_.size(), "%s%s", problem, detail);
    std::longjmp(target_, 1);
  }

 private:
  std::jmp_buf target_{};
  std::array<char, 256> message_{};
};

}  // namespace examples
