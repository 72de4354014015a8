#include "kcf/cli/columns.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <stdexcept>
#include <string>

#include "kcf/cli/text.hpp"

namespace kcf::cli {
namespace {

using Words = std::vector<std::string>;

bool isAmong(const std::string& word, std::string_view list) {
  return list.find(' ' + word + ' ') != std::string::npos;
}

/// In lower case, and without those that say nothing of the column: "bbTopLeft_x (px)" gives top, left and x.
Words wordsOf(std::string_view name) {
  Words words;
  unsigned char previous = ' ';
  const auto inWord = [](unsigned char c) { return std::isalnum(c) != 0 || c >= 128; };
  for (const char letter : name.substr(name.rfind(':') + 1)) {
    const auto c = static_cast<unsigned char>(letter);
    const bool splits = (std::islower(previous) != 0 && std::isupper(c) != 0) ||
                        (std::isdigit(previous) != 0) != (std::isdigit(c) != 0);
    if (inWord(c) && (!inWord(previous) || splits)) words.emplace_back();
    if (inWord(c)) words.back() += static_cast<char>(std::tolower(c));
    previous = c;
  }
  std::erase_if(words, [](const std::string& word) {
    return isAmong(word,
                   " bb bbox box gt rect roi target obj object in px pixel pixels pos position coord coordinate ");
  });
  return words;
}

bool mentionsGeometry(const Words& name) {
  return std::ranges::any_of(name, [](const std::string& word) {
    return isAmong(
        word, " x y w h l t r b c cx cy xc yc xmin ymin xmax ymax row col column left top right bottom width height ");
  });
}

bool namesBox(const std::vector<Words>& names) {
  constexpr std::array<std::string_view, 4> spellings{
      " x x0 x1 xmin minx xpos l left leftx xleft topleftx xtopleft upperleftx tlx xtl col column ",
      " y y0 y1 ymin miny ypos t top topy ytop toplefty ytopleft upperlefty tly ytl row ", " w width ", " h height "};
  return std::ranges::equal(names, spellings, [](const Words& name, std::string_view known) {
    std::string joined;
    for (const std::string& word : name) joined += word;
    return isAmong(joined, known);
  });
}

bool namesCorners(const std::vector<Words>& names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    const char axis = i % 2 == 0 ? 'x' : 'y';
    const auto hasAxis = [axis](const std::string& word) { return word.front() == axis || word.back() == axis; };
    if (std::ranges::none_of(names[i], hasAxis)) return false;
  }
  return names.size() >= 6 && names.size() % 2 == 0;
}

}  // namespace

void checkColumnNames(std::string_view line, const std::vector<std::string_view>& fields) {
  std::vector<Words> names;
  for (const std::string_view field : fields) {
    if (Words words = wordsOf(field); !words.empty() && !field.ends_with(':')) names.push_back(std::move(words));
  }
  // Words between spaces are a title, unless they speak of geometry.
  const bool inCells = line.find_first_of(",;\t") != std::string_view::npos && names.size() >= 4;
  const bool isHeader = inCells || std::ranges::count_if(names, mentionsGeometry) >= 3;
  if (isHeader && !namesBox(names) && !namesCorners(names)) {
    throw std::runtime_error("the header is " + quote(trim(line)) +
                             ", but the columns must be x,y,w,h: left, top, width and height, in pixels");
  }
}

}  // namespace kcf::cli
