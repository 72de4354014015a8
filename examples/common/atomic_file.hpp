#pragma once

#include <filesystem>
#include <string_view>

namespace examples {

/// Writes to a temporary file beside `path` and renames it, so that a failure leaves `path` as it was.
/// A file that is replaced keeps its permissions and the symbolic links to it. Throws one line that names the file.
void writeFileAtomically(const std::filesystem::path& path, std::string_view contents);

}  // namespace examples
