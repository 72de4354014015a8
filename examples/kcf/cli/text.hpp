// What the text files of a sequence have in common.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace kcf::cli {

/// The limits of a truth file or a list of frames.
inline constexpr std::size_t max_text_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_lines = 1'000'000;
inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

inline constexpr const char* use_points = "write decimals with a point, and no thousands separator";

/// Throws one line that names the file.
std::string readText(const std::filesystem::path& path);

/// Splits at LF, CRLF or CR, after any byte order mark. Throws past the limits, and for UTF-16 or binary data.
std::vector<std::string_view> splitLines(std::string_view text, const std::string& name);

std::string_view trim(std::string_view text, std::string_view characters = " \t");

/// The start of `text` in quotes, for a message.
std::string quote(std::string_view text);

/// Of ASCII letters only.
std::string lowerCase(std::string_view text);

/// Compares runs of digits as numbers, so that frame9 comes before frame10, and ignores the case of letters.
bool naturalLess(std::string_view a, std::string_view b);

}  // namespace kcf::cli
