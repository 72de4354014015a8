#include "kcf/cli/text.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace kcf::cli {
namespace {

void checkSize(std::uintmax_t bytes, const std::string& name) {
  if (bytes > max_text_bytes) {
    throw std::runtime_error(name + " is past the limit of " + std::to_string(max_text_bytes >> 20) + " MiB");
  }
}

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// Removes the digits at the front, and returns them without leading zeros.
std::string_view takeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

}  // namespace

std::string readText(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error) {
    checkSize(size, path);
    std::string text(size, '\0');
    if (std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size))) {
      return text;
    }
    error.assign(errno, std::generic_category());
  }
  throw std::runtime_error("cannot read " + path.string() + ": " + error.message());
}

std::vector<std::string_view> splitLines(std::string_view text, const std::string& name) {
  checkSize(text.size(), name);
  if (text.find('\0') != std::string_view::npos) {
    throw std::runtime_error(name + " is UTF-16 or not text; save it as UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) {
    text.remove_prefix(byte_order_mark.size());
  }
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    if (lines.size() == max_lines) {
      throw std::runtime_error(name + " is past the limit of " + std::to_string(max_lines) + " lines");
    }
    lines.push_back(text.substr(0, text.substr(0, max_line_bytes + 1).find_first_of("\r\n")));
    if (lines.back().size() > max_line_bytes) {
      throw std::runtime_error(name + ", line " + std::to_string(lines.size()) + ": past the limit of " +
                               std::to_string(max_line_bytes) + " bytes");
    }
    text.remove_prefix(lines.back().size());
    // Python's csv module doubles the CR on Windows.
    const std::size_t ending = text.starts_with("\r\r\n") ? 3 : (text.starts_with("\r\n") ? 2 : 1);
    text.remove_prefix(std::min(ending, text.size()));
  }
  return lines;
}

std::string_view trim(std::string_view text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  // Control characters would break the message's line, or steer the terminal.
  std::replace_if(shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, '?');
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

std::string lowerCase(std::string_view text) {
  std::string result(text);
  std::transform(result.begin(), result.end(), result.begin(), lower);
  return result;
}

bool naturalLess(std::string_view a, std::string_view b) {
  const bool tieBreak = a < b;
  while (!a.empty() && !b.empty()) {
    if (isDigit(a.front()) && isDigit(b.front())) {
      const std::string_view first = takeDigits(a);
      const std::string_view second = takeDigits(b);
      if (first != second) {
        return first.size() != second.size() ? first.size() < second.size() : first < second;
      }
    } else if (lower(a.front()) != lower(b.front())) {
      return lower(a.front()) < lower(b.front());
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.empty() && b.empty() ? tieBreak : a.empty();
}

}  // namespace kcf::cli
