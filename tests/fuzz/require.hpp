// What the fuzz targets demand of a parser, beyond what the sanitizers see.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace fuzz {

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

/// What `parse(text, name)` returns, or nothing if it refuses the text as it should.
template <class Result>
std::optional<Result> tryParse(Result (*parse)(std::string_view, const std::string&), std::string_view text) {
  try {
    return parse(text, "input");
  } catch (const std::runtime_error& error) {
    const std::string_view message = error.what();
    require(message.starts_with("input"), "an error names its input");
    require(message.find_first_of("\r\n") == std::string_view::npos, "an error is one line");
    return std::nullopt;
  }
}

}  // namespace fuzz
