#include "options.hpp"

#include <charconv>

namespace {

constexpr int max_count = 1'000'000'000;
constexpr int max_radius = 127;  // The taps then travel with the launch.

int parseCount(const std::string& name, const std::string& text, int highest) {
  int value = 0;
  const char* last = text.data() + text.size();
  if (std::from_chars(text.data(), last, value).ptr != last || value < 1 || value > highest) {
    throw UsageError(name + " must be from 1 to " + std::to_string(highest) + ", not " + text);
  }
  return value;
}

}  // namespace

Options parseOptions(std::span<char* const> arguments) {
  Options options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string name = *next++;
    const auto value = [&]() -> std::string {
      if (next == arguments.end() || **next == '\0') throw UsageError(name + " needs a value");
      return *next++;
    };
    if (name == "--rows") {
      options.rows = parseCount(name, value(), max_count);
    } else if (name == "--cols") {
      options.cols = parseCount(name, value(), max_count);
    } else if (name == "--radius") {
      options.radius = parseCount(name, value(), max_radius);
    } else if (name == "--passes") {
      options.passes = parseCount(name, value(), max_count);
    } else if (name == "--input") {
      options.input = value();
    } else if (name == "--output") {
      options.output = value();
    } else if (name == "--device") {
      const std::string device = value();
      if (device != "cuda" && device != "host") throw UsageError("--device must be cuda or host, not " + device);
      options.cuda = device == "cuda";
    } else if (name == "--help" || name == "-h") {
      options.help = true;
    } else {
      throw UsageError("unknown option " + name);
    }
  }
  return options;
}
