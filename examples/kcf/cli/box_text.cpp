#include "kcf/cli/box_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "kcf/cli/columns.hpp"
#include "kcf/cli/regions.hpp"
#include "kcf/cli/text.hpp"

namespace kcf::cli {
namespace {

using Fields = std::vector<std::string_view>;

constexpr std::string_view padding = " \t\"'";

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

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

double toValue(std::string_view field) {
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
  return *value;
}

double toCoordinate(std::string_view field) {
  const double value = toValue(field);
  if (std::abs(value) > max_coordinate) {
    throw std::runtime_error(quote(field) + " is past the limit of " + std::to_string(max_coordinate) + " pixels");
  }
  return value;
}

Box toBox(double x, double y, double width, double height) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(width), static_cast<float>(height)};
}

Box toBox(const Bounds& bounds) {
  const double width = bounds.right - bounds.left;
  const double height = bounds.bottom - bounds.top;
  if (!(std::max({width, height, bounds.left, bounds.top}) <= max_coordinate)) {
    throw std::runtime_error("the box's size is past the limit of " + std::to_string(max_coordinate) + " pixels");
  }
  return toBox(bounds.left, bounds.top, width, height);
}

bool isMask(const Fields& fields) {
  return !fields.empty() && lowerCase(fields[0]).starts_with('m') && toNumber(fields[0].substr(1));
}

/// With no area if the target is absent.
Box boxOf(Fields fields) {
  const bool mask = isMask(fields);
  if (mask) fields[0].remove_prefix(1);
  std::vector<double> v(fields.size());
  for (std::size_t i = 0; i < v.size(); ++i) v[i] = mask && i >= 4 ? toValue(fields[i]) : toCoordinate(fields[i]);
  const bool absent = std::ranges::any_of(v, [](double value) { return std::isnan(value); });
  if (!mask && v.size() == 1 && (absent || v[0] == 0)) return {};
  if (!mask && (v.size() < 4 || v.size() % 2 != 0)) {
    throw std::runtime_error("expected 4 numbers (x,y,w,h) or pairs of them (corners), but found " +
                             std::to_string(v.size()) +
                             (v.size() > 4 ? std::string("; remove other columns, ") + use_points : ""));
  }
  if (absent) return {};
  if (mask) return toBox(maskBounds(v));
  return v.size() == 4 ? toBox(v[0], v[1], v[2], v[3]) : toBox(polygonBounds(v));
}

std::optional<Box> parseRow(const Fields& fields) {
  const Box box = boxOf(fields);
  constexpr float thinnest = 0.001F;  // The least that formatBox can write.
  return box.width >= thinnest && box.height >= thinnest ? std::optional(box) : std::nullopt;
}

/// As pandas writes above columns that have no names.
bool numbersColumns(const Fields& fields) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] != std::to_string(i)) return false;
  }
  return fields.size() >= 4;
}

/// Beside decimal commas, a point may be a thousands separator, and the other way round.
class DecimalMarks {
 public:
  void check(const Fields& fields) {
    for (const std::string_view field : fields) {
      commas_ = commas_ || contains(field, ",");
      points_ = points_ || contains(field, ".");
      if (commas_ && points_) {
        throw std::runtime_error(quote(field) + " mixes decimal points with decimal commas; " + use_points);
      }
    }
  }

 private:
  bool commas_ = false;
  bool points_ = false;
};

// A damaged first row must not pass for a title, or every box would be a frame early.
bool isTitle(const Fields& fields) {
  const auto numbers = std::count_if(fields.begin(), fields.end(), [](auto field) { return toNumber(field); });
  const bool startsWithWord = fields[0].find_first_of("0123456789+-.[(") != 0 && !toNumber(fields[0]);
  return numbers < 3 && startsWithWord;
}

}  // namespace

Truth parseTruth(std::string_view text, const std::string& name) {
  Truth truth;
  DecimalMarks marks;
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
        checkColumnNames(line, fields);
        continue;
      }
      if (truth.empty() && numbersColumns(fields)) {
        throw std::runtime_error(quote(line) + " may be a header or a box; remove it, or write its 0 as 0.0");
      }
      truth.push_back(parseRow(fields));
      marks.check(fields);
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
