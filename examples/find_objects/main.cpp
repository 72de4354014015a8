// Finds and measures the objects in a picture. This file is the command line and the files; search.cpp calls gpuprim.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>

#include "common/atomic_file.hpp"
#include "common/command_line.hpp"
#include "common/image_file.hpp"
#include "common/levels.hpp"
#include "common/output_paths.hpp"
#include "search.hpp"

namespace {

using examples::Image;

struct Arguments {
  std::string input;
  std::string csv;
  std::string drawing;
  bool dark = false;
  examples::Device device = examples::Device::automatic;
};

void addOptions(CLI::App& app, Arguments& arguments) {
  const std::string limit = std::to_string(examples::max_pixels);
  app.add_option("INPUT", arguments.input, "A JPEG or PNG file of at most " + limit + " pixels")
      ->required()
      ->type_name("FILE");
  app.add_option("--csv", arguments.csv, "Write a row for each object")->check(examples::checkNamed)->type_name("FILE");
  app.add_option("--draw", arguments.drawing, "Write the picture with a box around each object")
      ->check(examples::checkPngName)
      ->type_name("FILE.png");
  app.add_flag("--dark", arguments.dark, "Find dark objects on a bright ground");
  examples::addDeviceOption(app, arguments.device);
}

std::string tableOf(const Objects& objects) {
  std::ostringstream table;
  table << "label,area,x,y,width,height,centroid_x,centroid_y\n" << std::fixed << std::setprecision(3);
  int label = 0;
  for (const auto& [area, box, centroidX, centroidY] : objects.regions) {
    table << ++label << ',' << area << ',' << box.x << ',' << box.y << ',' << box.width << ',' << box.height << ','
          << centroidX << ',' << centroidY << '\n';
  }
  return table.str();
}

/// Paints what lies in the image of the pixels from (left, top) up to (right, bottom).
void fillGreen(Image& bgra, int left, int top, int right, int bottom) {
  constexpr std::array<std::uint8_t, 4> green{0, 255, 0, 255};
  for (int y = std::max(top, 0); y < std::min(bottom, bgra.rows); ++y) {
    for (int x = std::max(left, 0); x < std::min(right, bgra.cols); ++x) std::ranges::copy(green, bgra.pixel(y, x));
  }
}

/// The lines lie just outside the boxes, so that small objects stay visible, but never outside the image.
void drawBoxes(Image& bgra, const Objects& objects) {
  const int width = 1 + std::min(bgra.rows, bgra.cols) / 1000;
  for (const gpuprim::Region& region : objects.regions) {
    const auto [x, y, cols, rows] = region.box;
    for (const int top : {std::max(y - width, 0), std::min(y + rows, bgra.rows - width)})
      fillGreen(bgra, x - width, top, x + cols + width, top + width);
    for (const int left : {std::max(x - width, 0), std::min(x + cols, bgra.cols - width)})
      fillGreen(bgra, left, y, left + width, y + rows);
  }
}

void run(const Arguments& arguments) {
  examples::checkOutputs(arguments.input, {"--csv", arguments.csv}, {"--draw", arguments.drawing});
  const examples::Device device = examples::resolveDevice(arguments.device);
  Image image = examples::readImage(arguments.input);
  std::cout << "read " << arguments.input << ": " << examples::describe(image) << '\n';
  std::cout << "executor: " << (device == examples::Device::cuda ? "cuda, " + examples::gpuName() : "host") << '\n';
  const int drawnChannels = image.hasAlpha() ? 4 : 3;
  image = examples::stretchedTo8Bits(std::move(image), 4);

  const Objects objects = findObjects(image, arguments.dark, device);
  std::cout << "threshold: " << objects.threshold << "\nobjects: " << objects.regions.size() << '\n';
  if (!arguments.drawing.empty()) {
    drawBoxes(image, objects);
    examples::writePng(arguments.drawing, examples::converted(std::move(image), drawnChannels, 8));
    std::cout << "wrote " << arguments.drawing << '\n';
  }
  if (!arguments.csv.empty()) {
    examples::writeFileAtomically(arguments.csv, tableOf(objects));
    std::cout << "wrote " << arguments.csv << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  return examples::runMain(
      argc, argv, "Finds the bright objects in an image, and measures them.",
      [&](CLI::App& app) { addOptions(app, arguments); }, [&] { run(arguments); });
}
