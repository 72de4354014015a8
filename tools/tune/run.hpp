// Runs cases, and prints what they find.
#pragma once

#include <string>

#include "cases.hpp"

namespace tuner {

struct Request {
  int rows = 2160;
  int cols = 3840;
  /// 0 for each case's own count.
  int taps = 0;
  /// Empty for no header.
  std::string header;
};

/// Prints a table for each case, and writes the header. Throws instead of writing it if any policy is wrong.
void tune(const Cases& cases, const Request& request);

/// Compares every candidate with the default on small odd sizes. Throws if any is wrong or cannot be launched.
void check(const Cases& cases, int taps);

}  // namespace tuner
