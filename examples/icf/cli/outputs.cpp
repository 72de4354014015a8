#include "outputs.hpp"

#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <system_error>

#include "common/atomic_file.hpp"
#include "common/image_file.hpp"
#include "npy.hpp"
#include "sheet.hpp"

namespace icf::cli {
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

void Outputs::check(const std::string& input) const {
  checkOutput(npy, input);
  checkOutput(sheet, input);
  if (!npy.empty() && !sheet.empty() && resolved(npy) == resolved(sheet)) {
    throw std::runtime_error("--npy and --sheet are the same file, " + sheet);
  }
}

void Outputs::write(const Integrals& integrals) const {
  if (!sheet.empty()) {
    const examples::Image image = drawSheet(integrals);
    examples::writePng(sheet, image);
    std::cout << "wrote " << sheet << ": " << examples::describe(image) << ", gradients brightened " << gradient_gain
              << " times\n";
  }
  if (!npy.empty()) {
    examples::writeFileAtomically(npy, encodeNpy(integrals));
    std::cout << "wrote " << npy << '\n';
  }
}

}  // namespace icf::cli
