// Truth files, and the argument of --box.
#include <cmath>
#include <cstdint>

#include "kcf/cli/box_text.hpp"
#include "kcf/cli/text.hpp"
#include "require.hpp"

namespace {

using namespace kcf::cli;
using fuzz::require;

void checkBox(const kcf::Box& box) {
  constexpr auto limit = static_cast<float>(max_coordinate);
  require(std::abs(box.x) <= limit && std::abs(box.y) <= limit, "a box starts within the limit");
  require(box.width > 0 && box.height > 0, "a box has an area");
  require(fuzz::tryParse(parseBox, formatBox(box)).has_value(), "a box that is written can be read");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (const auto truth = fuzz::tryParse(parseTruth, text)) {
    require(!truth->empty() && truth->front().has_value(), "the first box is present");
    require(truth->size() <= max_lines, "the rows are within the limit");
    for (const auto& box : *truth) {
      if (box) checkBox(*box);
    }
  }
  if (const auto box = fuzz::tryParse(parseBox, text)) checkBox(*box);
  return 0;
}
