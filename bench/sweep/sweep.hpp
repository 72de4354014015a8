// The sweep: everyday calls on each common type of pixel and shape of image.
#pragma once

#include <string>
#include <vector>

#include "harness/workload.hpp"

namespace bench {

/// Rows have no padding, so those of `odd` start at any address.
struct Shape {
  const char* name;
  int rows;
  int cols;

  std::size_t pixels() const { return static_cast<std::size_t>(rows) * static_cast<std::size_t>(cols); }
};

inline constexpr Shape shapes[] = {{"720p", 720, 1280}, {"1080p", 1080, 1920}, {"4k", 2160, 3840}, {"odd", 2160, 3839}};

/// The calls on one type of pixel. Each id is the call's name.
struct PixelCases {
  std::string type;
  std::vector<Workload> (*make)(Shape);
};

/// cases.cpp adds an entry for each type that it is compiled for.
inline std::vector<PixelCases>& allCases() {
  static std::vector<PixelCases> cases;
  return cases;
}

}  // namespace bench
