#include "common/output_paths.hpp"

#include <filesystem>
#include <stdexcept>
#include <system_error>

namespace examples {
namespace {

namespace fs = std::filesystem;

/// The same for all spellings of a path, whether or not the file exists.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path result = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : result;
}

void checkOutput(const std::string& output, const std::string& input) {
  if (output.empty()) return;
  const auto refuse = [&](const char* reason) { throw std::runtime_error("cannot write " + output + ": " + reason); };
  const fs::path path = resolved(output);
  std::error_code ignored;
  if (!input.empty() && path == resolved(input)) refuse("it is the input");
  if (!fs::is_directory(fs::absolute(path).parent_path(), ignored)) refuse("there is no such folder");
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) refuse("it is not a regular file");
}

}  // namespace

void checkOutputs(const std::string& input, const OutputPath& first, const OutputPath& second) {
  checkOutput(first.path, input);
  checkOutput(second.path, input);
  if (!first.path.empty() && !second.path.empty() && resolved(first.path) == resolved(second.path)) {
    throw std::runtime_error(first.option + " and " + second.option + " are the same file, " + second.path);
  }
}

}  // namespace examples
