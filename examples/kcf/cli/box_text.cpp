#include "kcf/cli/box_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "kcf/cli/text.hpp"

namespace kcf::cli {
namespace {

using Fields = std::vector<std::string_view>;

constexpr std::string_view padding = " \t\"'";
constexpr const char* use_points = "write decimals with a point, and no thousands separator";

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string quote(std::string_view field) {
  constexpr std::size_t longest = 40;
  std::string shown(field.substr(0, longest));
  // Control characters would break the message's line, or steer the terminal.
  std::replace_if(shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, '?');
  return "'" + shown + (field.size() > longest ? "...'" : "'");
}

Fields splitAt(std::string_view line, std::string_view separators) {
  const bool runsCountOnce = contains(separators, " ");
  Fields fields;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i == line.size() || (!quoted && contains(separators, line.substr(i, 1)))) {
      if (i > start || !runsCountOnce) {
        fields.push_back(trim(line.substr(start, i - start), padding));
      }
      start = i + 1;
    } else if (line[i] == '"') {
      quoted = !quoted;
    }
  }
  while (!fields.empty() && fields.back().empty()) {
    fields.pop_back();
  }
  return fields;
}

// Commas separate only where nothing stronger does, since they may be decimal ones.
Fields splitFields(std::string_view line) {
  line = trim(line.substr(0, line.find_last_not_of(" \t,;") + 1));
  if (line.starts_with('"') && line.find('"', 1) == line.size() - 1) {  // A spreadsheet took the row for one cell.
    line = trim(line, padding);
  }
  if (contains(line, ";")) {
    return splitAt(line, ";");
  }
  const bool commas = contains(line, ",") && (!contains(line, "\t") || contains(line, ",\t"));
  return splitAt(line, commas ? "," : " \t");
}

std::optional<double> toNumber(std::string_view field) {
  std::string text = lowerCase(field.substr(field.starts_with('+') ? 1 : 0));
  if (text == "na" || text == "n/a" || text == "#n/a") {
    return std::numeric_limits<double>::quiet_NaN();
  }
  std::replace(text.begin(), text.end(), ',', '.');
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc{} && result.ptr == end ? std::optional(value) : std::nullopt;
}

double toCoordinate(std::string_view field) {
  const std::optional<double> value = toNumber(field);
  if (!value) {
    const bool mixed = field.find_first_of(", ") != std::string_view::npos;
    throw std::runtime_error(field.empty()
                                 ? "a value is missing"
                                 : quote(field) + " is not a number" +
                                       (mixed ? std::string("; use one kind of separator, ") + use_points : ""));
  }
  const std::string_view digits = trim(field, "+-");
  if (digits.size() == 5 && digits[0] != '0' && digits[1] == ',') {
    throw std::runtime_error(quote(field) + " may have a decimal comma or a thousands separator; " + use_points);
  }
  if (std::abs(*value) > max_coordinate) {
    throw std::runtime_error(quote(field) + " is past the limit of " + std::to_string(max_coordinate) + " pixels");
  }
  return *value;
}

Box toBox(double x, double y, double width, double height) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(width), static_cast<float>(height)};
}

Box enclose(const std::vector<double>& v) {
  const auto [left, right] = std::minmax({v[0], v[2], v[4], v[6]});
  const auto [top, bottom] = std::minmax({v[1], v[3], v[5], v[7]});
  // Four numbers with decimal commas look like eight whole ones, but their "diagonals" do not halve each other.
  const bool whole = std::all_of(v.begin(), v.end(), [](double value) { return value == std::floor(value); });
  const double skew = std::hypot(v[0] + v[4] - v[2] - v[6], v[1] + v[5] - v[3] - v[7]);
  if (whole && skew > 2 + 0.1 * std::hypot(right - left, bottom - top)) {
    throw std::runtime_error(
        std::string("8 numbers that are not a rectangle's corners; if these are decimal commas, ") + use_points);
  }
  if (std::max(right - left, bottom - top) > max_coordinate) {
    throw std::runtime_error("the box's size is past the limit of " + std::to_string(max_coordinate) + " pixels");
  }
  return toBox(left, top, right - left, bottom - top);
}

std::optional<Box> parseRow(const Fields& fields) {
  std::vector<double> v(fields.size());
  std::transform(fields.begin(), fields.end(), v.begin(), toCoordinate);
  const bool absent = std::any_of(v.begin(), v.end(), [](double value) { return std::isnan(value); });
  if (v.size() != 4 && v.size() != 8 && !(absent && v.size() == 1)) {
    throw std::runtime_error("expected 4 numbers (x,y,w,h) or 8 (corners), but found " + std::to_string(v.size()) +
                             (v.size() > 4 ? std::string("; remove other columns, ") + use_points : ""));
  }
  if (absent) {
    return std::nullopt;
  }
  const Box box = v.size() == 4 ? toBox(v[0], v[1], v[2], v[3]) : enclose(v);
  constexpr float thinnest = 0.001F;  // The least that formatBox can write.
  return box.width >= thinnest && box.height >= thinnest ? std::optional(box) : std::nullopt;
}

// A damaged first row must not pass for a title, or every box would be a frame early.
bool isTitle(const Fields& fields) {
  const auto numbers = std::count_if(fields.begin(), fields.end(), [](auto field) { return toNumber(field); });
  const bool startsWithWord = fields[0].find_first_of("0123456789+-.[(") != 0 && !toNumber(fields[0]);
  return numbers < 3 && startsWithWord;
}

void checkColumnOrder(const Fields& title) {
  std::string initials;
  for (const std::string_view field : title) {
    initials += lowerCase(field.substr(0, 1));
  }
  const bool namesColumns = initials.size() == 4 && initials.find_first_not_of("xywhltrb") == std::string::npos &&
                            initials.find_first_of("xl") != std::string::npos;
  if (namesColumns && initials != "xywh" && initials != "ltwh") {
    throw std::runtime_error("the columns must be x,y,w,h, in that order");
  }
}

}  // namespace

Truth parseTruth(std::string_view text, const std::string& name) {
  Truth truth;
  std::size_t number = 0;
  std::size_t firstBlank = 0;
  const auto failure = [&name](std::size_t line, const char* problem) {
    return std::runtime_error(name + ", line " + std::to_string(line) + ": " + problem);
  };
  for (const std::string_view line : splitLines(text, name)) {
    ++number;
    const Fields fields = splitFields(line);
    if (fields.empty()) {
      firstBlank = firstBlank == 0 && !truth.empty() ? number : firstBlank;
      continue;
    }
    if (firstBlank != 0) {
      throw failure(firstBlank, "a blank line may or may not stand for a frame; remove it, or write NaN,NaN,NaN,NaN");
    }
    try {
      if (truth.empty() && isTitle(fields)) {
        checkColumnOrder(fields);
        continue;
      }
      truth.push_back(parseRow(fields));
    } catch (const std::runtime_error& error) {
      throw failure(number, error.what());
    }
    if (!truth.front()) {
      throw failure(number, "the first box is NaN or empty, so there is no target to start from");
    }
  }
  if (truth.empty()) {
    throw std::runtime_error(name + " has no row of x,y,w,h numbers");
  }
  return truth;
}

Box parseBox(std::string_view text, const std::string& name) {
  try {
    if (text.size() > max_line_bytes) {
      throw std::runtime_error("past the limit of " + std::to_string(max_line_bytes) + " bytes");
    }
    if (const std::optional<Box> box = parseRow(splitFields(text))) {
      return *box;
    }
    throw std::runtime_error("the box is NaN or empty");
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(name + ": " + error.what());
  }
}

std::string formatBox(const Box& box) {
  std::string line;
  for (const float value : {box.x, box.y, box.width, box.height}) {
    std::array<char, 64> text{};
    const double rounded = std::round(value * 1000.0) / 1000 + 0.0;  // Adding zero turns -0 into 0.
    line.append(text.data(), std::to_chars(text.begin(), text.end(), rounded, std::chars_format::fixed).ptr) += ',';
  }
  line.pop_back();
  return line;
}

}  // namespace kcf::cli
