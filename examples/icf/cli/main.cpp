// The command line of icf_channels; run.cpp calls the example.
#include <CLI/CLI.hpp>
#include <iostream>
#include <string>
#include <utility>

#include "common/command_line.hpp"
#include "common/image_file.hpp"
#include "common/levels.hpp"
#include "outputs.hpp"
#include "run.hpp"
#include "sheet.hpp"

namespace {

struct Arguments {
  std::string input;
  icf::cli::Outputs outputs;
  examples::Device device = examples::Device::automatic;
};

void addOptions(CLI::App& app, Arguments& arguments) {
  const std::string limit = std::to_string(examples::max_pixels);
  const std::string gain = std::to_string(icf::cli::gradient_gain);
  app.add_option("INPUT", arguments.input, "A JPEG or PNG file of at least 4 x 4 and at most " + limit + " pixels")
      ->required()
      ->type_name("FILE");
  app.add_option("--npy", arguments.outputs.npy, "Write the integrals for NumPy: int32, (10, rows/4 + 1, cols/4 + 1)")
      ->type_name("FILE")
      ->check(examples::checkNamed);
  app.add_option("--sheet", arguments.outputs.sheet,
                 "Draw the ten channels, with gradients brightened " + gain + " times")
      ->type_name("FILE.png")
      ->check(examples::checkPngName);
  examples::addDeviceOption(app, arguments.device);
}

void run(const Arguments& arguments) {
  const examples::Device device = examples::resolveDevice(arguments.device);
  arguments.outputs.check(arguments.input);
  examples::Image input = examples::readImage(arguments.input);
  std::cout << "read " << arguments.input << ": " << examples::describe(input) << '\n';
  std::cout << "executor: " << (device == examples::Device::cuda ? "cuda, " + examples::gpuName() : "host") << '\n';

  const icf::cli::Integrals integrals = icf::cli::computeIntegrals(stretchedTo8Bits(std::move(input), 3), device);
  std::cout << "integrals: int32, shape " << integrals.shape() << '\n';
  arguments.outputs.write(integrals);
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  return examples::runMain(
      argc, argv, "Computes the integral channel features of an image.",
      [&](CLI::App& app) { addOptions(app, arguments); }, [&] { run(arguments); });
}
