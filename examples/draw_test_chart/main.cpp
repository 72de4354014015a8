// Draws a picture to try the other examples on.
#include <string>

#include "common/command_line.hpp"
#include "common/image_file.hpp"
#include "common/test_chart.hpp"

int main(int argc, char** argv) {
  std::string output;
  return examples::runMain(
      argc, argv, "Draws a 4K test chart.", [&](CLI::App& app) { examples::addPngOutput(app, output); },
      [&] { examples::writePng(output, examples::drawTestChart(2160, 3840)); });
}
