#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "kcf/cli/box_text.hpp"
#include "kcf/cli/layout.hpp"
#include "kcf/cli/text.hpp"

namespace kcf::cli {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

std::string boxesIn(const std::string& text) {
  std::string boxes;
  for (const std::optional<Box>& box : parseTruth(text, "truth.txt")) {
    boxes += (box ? formatBox(*box) : "absent") + ' ';
  }
  return boxes;
}

TEST_CASE("truth files give the same boxes in every spelling") {
  for (const char* text : {
           "-1,2.5,30,40\n5,6,7,8",
           "-1\t2.5\t30\t40\t\r\n5\t6\t7\t8\r\n\r\n\t\t\t\r\n",
           "  -1   2.5 30 40\r5 6 7 8\r",
           "-1, 2.5,\t30, 40,\r\r\n5,6,7,8;\r\r\n,,,\n",
           "\xEF\xBB\xBF-1.,2.50,3e1,+40\n5\t6\t7\t8\n",
           "-1;2,5;30;40\n5;6;7;8\n",
           "-1\t2,5\t30\t40\n5\t6\t7\t8\n",
           "# Truth for clip 7\n\nx,y,width,height\n-1,2.5,30,40\n5,6,7,8\n",
           "\"-1\",\"2,5\",\"30\",\"40\"\n\"5,6,7,8\"\n",
           "-1,2.5,29,2.5,29,42.5,-1,42.5\n8,6,12,10,9,14,5,10\n",
       }) {
    CAPTURE(text);
    CHECK(boxesIn(text) == "-1,2.5,30,40 5,6,7,8 ");
  }
}

TEST_CASE("a row of NaN or an empty box marks an absent target") {
  const std::string row = GENERATE("NaN,NaN,NaN,NaN", "nan", "0,0,0,0", "-1,-1,-1,-1", "0,0,0,0,0,0,0,0");
  CHECK(boxesIn("1,2,3,4\n" + row + "\n5,6,7,8\n") == "1,2,3,4 absent 5,6,7,8 ");
  CHECK_THROWS_WITH(boxesIn(row + "\n5,6,7,8\n"), StartsWith("truth.txt, line 1: the first box is NaN or empty"));
}

TEST_CASE("a malformed or ambiguous truth file is refused with its line and the cause") {
  const auto check = [](const std::string& text, const std::string& where, const std::string& cause) {
    CHECK_THROWS_WITH(boxesIn(text), StartsWith("truth.txt" + where) && ContainsSubstring(cause));
  };
  check("1,2,3,4\n1,2,3\n", ", line 2", "found 3");
  check("1,2,3,4\n\n1,2,3,4\n", ", line 2", "blank line");
  check("1,2,3,4\nx,y,w,h\n", ", line 2", "'x' is not a number");
  check("l29,80,64,78\n1,2,3,4\n", ", line 1", "'l29' is not a number");
  check("#REF!,80,64,78\n1,2,3,4\n", ", line 1", "'#REF!' is not a number");
  check("1,,2,3,4\n", ", line 1", "missing");
  check("1e10,2,3,4\n", ", line 1", "past the limit");
  check("-9e6,0,9e6,0,9e6,1,-9e6,1\n", ", line 1", "size is past the limit");
  check("inf,2,3,4\n", ", line 1", "past the limit");
  check("129,5,80,25,64,5,78,75\n", ", line 1", "decimal commas");
  check("129,5,80,64,78\n", ", line 1", "decimals with a point");
  check("129,5 80,25 64,5 78,75\n", ", line 1", "decimals with a point");
  check("1,234;80;64;78\n", ", line 1", "thousands separator");
  check("x1,y1,x2,y2\n1,2,3,4\n", ", line 1", "must be x,y,w,h");
  check("x,y,w,h\n", " has no row", "");
  check(std::string("1\0,\0", 4), " is UTF-16", "UTF-8");
}

TEST_CASE("text files have limits") {
  CHECK_THROWS_WITH(splitLines(std::string(max_text_bytes + 1, '1'), "a"), "a is past the limit of 64 MiB");
  CHECK_THROWS_WITH(splitLines(std::string(max_lines + 1, '\n'), "a"), "a is past the limit of 1000000 lines");
  CHECK_THROWS_WITH(splitLines(std::string(max_line_bytes + 1, '1'), "a"), "a, line 1: past the limit of 4096 bytes");
  CHECK(splitLines(std::string(max_line_bytes, '1') + "\n2", "a").size() == 2);
}

TEST_CASE("a single box is read and written") {
  CHECK(formatBox(parseBox("64.68,-0.0001,100000,32.6404", "box")) == "64.68,0,100000,32.64");
  CHECK_THROWS_WITH(parseBox("1,2,0,4", "box"), "box: the box is NaN or empty");
  CHECK_THROWS_WITH(parseBox("1,2,3,30e-9", "box"), "box: the box is NaN or empty");
  CHECK(formatBox(parseBox("1,2,3,0.001", "box")) == "1,2,3,0.001");
  CHECK_THROWS_WITH(parseBox("1,2,3,4\n5", "box"), "box: '4?5' is not a number");
  CHECK_THROWS_WITH(parseBox("", "box"), ContainsSubstring("found 0"));
}

TEST_CASE("a list of frames keeps its order and the spaces in its names") {
  CHECK(parseFrameList("b 2.jpg\r\n\r\n\"img\\a.jpg\" \r\n", "list") ==
        std::vector<std::filesystem::path>{"b 2.jpg", "img/a.jpg"});
  CHECK_THROWS_WITH(parseFrameList("\n", "list"), "list lists no frames");
}

TEST_CASE("names are sorted by the numbers in them") {
  const std::vector<std::string> sorted{"0.jpg",  "02.jpg",  "2.jpg",   "10.jpg", "99999999999999999999999.jpg",
                                        "a9.png", "A10.png", "a10.png1"};
  std::vector<std::string> names(sorted.rbegin(), sorted.rend());
  std::sort(names.begin(), names.end(), naturalLess);
  CHECK(names == sorted);
}

}  // namespace
}  // namespace kcf::cli
