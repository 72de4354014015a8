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
           "bb_left;bb_top;bb_width;bb_height\n-1;2.5;30;40\n5;6;7;8\n",
           "# format: X (px)  Y (px)  W (px)  H (px)\n-1,2.5,30,40\n5,6,7,8\n",
           "Ground truth for Crossing\ntopLeftX,topLeftY,Width,Height\n-1,2.5,30,40\n5,6,7,8\n",
           "x1,y1,x2,y2,x3,y3,x4,y4\n-1,2.5,29,2.5,29,42.5,-1,42.5\n5,6,7,8\n",
           "\"-1\",\"2,5\",\"30\",\"40\"\n\"5,6,7,8\"\n",
           "-1,2.5,29,2.5,29,42.5,-1,42.5\n8,6,12,10,9,14,5,10\n",
       }) {
    CAPTURE(text);
    CHECK(boxesIn(text) == "-1,2.5,30,40 5,6,7,8 ");
  }
}

TEST_CASE("a row of NaN or an empty box marks an absent target") {
  const std::string row =
      GENERATE("NaN,NaN,NaN,NaN", "nan", "0", "m0,0,0,0,0", "m3,3,2,2,4", "0,0,0,0", "-1,-1,-1,-1", "0,0,0,0,0,0,0,0");
  CHECK(boxesIn("1,2,3,4\n" + row + "\n5,6,7,8\n") == "1,2,3,4 absent 5,6,7,8 ");
  CHECK_THROWS_WITH(boxesIn(row + "\n5,6,7,8\n"), StartsWith("truth.txt, line 1: the first box is NaN or empty"));
}

TEST_CASE("masks and polygons become their upright boxes") {
  CHECK(boxesIn("m30,30,20,20,0,400") == "30,30,20,20 ");
  CHECK(boxesIn("m10,20,5,4,6,2,4,2,6") == "11,21,3,2 ");
  CHECK(boxesIn("m10,20,5,4,9,2,9") == "10,21,5,2 ");
  CHECK(boxesIn("m0,0,4000,4000,12000001,2,3999997") == "1,3000,2,1 ");
  CHECK(boxesIn("30,30,50,30,55,40,50,50,30,50") == "30,30,25,20 ");
  CHECK(boxesIn("0,0,10,0,12,5,10,10,0,10") == "0,0,12,10 ");
  CHECK(boxesIn("30,30,50,30,40,40,50,50,30,50") == "30,30,20,20 ");
  CHECK(boxesIn("30,30,50,30,40,55") == "30,30,20,25 ");
  std::string stripes = "m0,0,100,100,0";
  for (int run = 0; run < 10'000; ++run) stripes += ",1";
  CHECK(boxesIn(stripes) == "0,0,99,100 ");
}

TEST_CASE("a header that may name other columns is refused by name") {
  const std::string header = GENERATE("cx,cy,w,h", "row,col,h,w", "bb_left,bb_top,bb_right,bb_bottom",
                                      "x_center;y_center;width;height", "xc yc w h", "# xmin ymin xmax ymax", "y,x,h,w",
                                      "x_norm,y_norm,w,h", "a,b,c,d", "frame,x,y,w,h", "x1,x2,x3,x4,y1,y2,y3,y4");
  CHECK_THROWS_WITH(boxesIn(header + "\n1,2,3,4\n"), StartsWith("truth.txt, line 1: the header is '" + header + "'"));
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
  check("130,5;81;64;78\n1.131;82;65;79\n", ", line 2", "'1.131' mixes decimal points with decimal commas");
  check("x1,y1,x2,y2\n1,2,3,4\n", ", line 1", "must be x,y,w,h");
  check("0,1,2,3\n1,2,3,4\n", ", line 1", "may be a header");
  check("1,2,3,4\n1\n", ", line 2", "found 1");
  check("129,80,64,78,0,1\n", ", line 1", "remove other columns");
  check("1,1,399,182,121,229,1,-1,-1,-1\n", ", line 1", "remove other columns");
  check("1,3,30,30,50,30,50,50,30,50\n", ", line 1", "remove other columns");
  check("m30,30,20,20,0,401\n", ", line 1", "runs are longer");
  check("m30,30,20,20\n", ", line 1", "a mask is");
  check("x,y,w,h\n", " has no row", "");
  check(std::string("1\0,\0", 4), " is UTF-16", "UTF-8");
}

TEST_CASE("text files have limits") {
  CHECK_THROWS_WITH(splitLines(std::string(max_text_bytes + 1, '1'), "a"), "a is past the limit of 64 MiB");
  CHECK_THROWS_WITH(splitLines(std::string(max_lines + 1, '\n'), "a"), "a is past the limit of 1000000 lines");
  CHECK_THROWS_WITH(splitLines(std::string(max_line_bytes + 1, '1'), "a"),
                    "a, line 1: past the limit of 1048576 bytes");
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
