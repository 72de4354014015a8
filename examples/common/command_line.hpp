#pragma once

#include <functional>
#include <string>

#include "common/device.hpp"

// CLI11 is slow to compile, so only the files that add options of their own include it.
namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace examples {

/// Adds `--device auto|cuda|host`.
void addDeviceOption(CLI::App& app, Device& device);

/// Transforms for every option that takes a number, which throw unless it is plain decimal. CLI11 alone reads 010 as 8,
/// and 1,5 as 15.
std::string wholeNumber(const std::string& text);
std::string realNumber(const std::string& text);

/// A check for an option: empty unless `name` is, as an unset variable of the shell makes it.
std::string checkNamed(const std::string& name);

/// A check for an option: empty if `name` ends in .png, and else the complaint.
std::string checkPngName(const std::string& name);

/// Adds the required argument `OUTPUT`, a name that ends in .png.
void addPngOutput(CLI::App& app, std::string& path);

/// The body of main(): has `addOptions` describe the command line, parses it, and calls `run`.
/// Any failure becomes one line on stderr, and the exit status: 2 for a usage error, otherwise 1.
int runMain(int argc, const char* const* argv, const std::string& description,
            const std::function<void(CLI::App&)>& addOptions, const std::function<void()>& run);

}  // namespace examples
