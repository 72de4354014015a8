// Lists of frames, and the order of file names.
#include <cstdint>

#include "kcf/cli/layout.hpp"
#include "kcf/cli/text.hpp"
#include "require.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace kcf::cli;
  using fuzz::require;

  const auto paths = fuzz::tryParse(parseFrameList, {reinterpret_cast<const char*>(data), size});
  if (!paths) return 0;
  require(!paths->empty() && paths->size() <= max_lines, "a list has from one frame to the limit");
  for (const std::filesystem::path& path : *paths) {
    require(!path.empty() && path.native().size() <= max_line_bytes, "a path has from one byte to the limit");
    require(path.native().find_first_of(std::string_view("\0\r\n", 3)) == std::string::npos, "a path is one line");
  }

  // std::sort may leave its range if the order is not a strict one.
  if (paths->size() >= 3) {
    const std::string& a = (*paths)[0].native();
    const std::string& b = (*paths)[1].native();
    const std::string& c = (*paths)[2].native();
    require(a == b ? !naturalLess(a, b) : naturalLess(a, b) != naturalLess(b, a), "one of two names comes first");
    require(!naturalLess(a, b) || !naturalLess(b, c) || naturalLess(a, c), "the order is transitive");
  }
  return 0;
}
