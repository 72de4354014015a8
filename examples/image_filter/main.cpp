// Blurs and transposes a photograph. This file is the command line; filter.cpp calls gpuprim.
#include <CLI/CLI.hpp>
#include <iostream>
#include <stdexcept>
#include <string>

#include "common/command_line.hpp"
#include "common/image_file.hpp"
#include "filter.hpp"

namespace {

constexpr int max_sigma = 250;  // 1,501 taps.

struct Arguments {
  std::string input;
  std::string output;
  FilterOptions filter;
  examples::Device device = examples::Device::automatic;
};

void addOptions(CLI::App& app, Arguments& arguments) {
  const std::string range = "above 0 and at most " + std::to_string(max_sigma);
  const auto setSigma = [&arguments, range](double sigma) {
    if (!(sigma > 0 && sigma <= max_sigma)) {  // Written so that NaN fails.
      throw CLI::ValidationError("--blur", "SIGMA must be " + range);
    }
    arguments.filter.sigma = sigma;
  };

  const std::string limit = std::to_string(examples::max_pixels);
  app.add_option("INPUT", arguments.input, "A JPEG or PNG file of at most " + limit + " pixels")
      ->required()
      ->type_name("FILE");
  examples::addPngOutput(app, arguments.output);
  app.add_option_function<double>("--blur", setSigma, "Gaussian blur of 2*ceil(3*SIGMA)+1 taps; SIGMA is " + range)
      ->transform(examples::realNumber)
      ->type_name("SIGMA");
  app.add_flag("--transpose", arguments.filter.transpose, "Swap rows and columns");
  examples::addDeviceOption(app, arguments.device);
}

void run(const Arguments& arguments) {
  const examples::Device device = examples::resolveDevice(arguments.device);
  const examples::Image input = examples::readImage(arguments.input);
  if (input.lostProfile) {
    throw std::runtime_error(arguments.input +
                             " is CMYK with a colour profile, which a PNG cannot hold; convert it to RGB first");
  }
  std::cout << "read " << arguments.input << ": " << examples::describe(input) << '\n';
  std::cout << "executor: " << (device == examples::Device::cuda ? "cuda, " + examples::gpuName() : "host") << '\n';

  const examples::Image output = filterImage(input, arguments.filter, device);
  examples::writePng(arguments.output, output);
  std::cout << "wrote " << arguments.output << ": " << examples::describe(output) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  return examples::runMain(
      argc, argv, "Blurs and transposes an image.", [&](CLI::App& app) { addOptions(app, arguments); },
      [&] { run(arguments); });
}
