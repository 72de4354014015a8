// Follows targets through a sequence of frames. This file is the command line; ../tracker.hpp is the tracker.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/command_line.hpp"
#include "kcf/cli/report.hpp"
#include "kcf/cli/run.hpp"
#include "kcf/cli/tracker_factory.hpp"

namespace kcf::cli {
namespace {

struct Arguments {
  std::optional<std::string> sequence;
  std::vector<Box> boxes;
  std::string output;
  std::string draw;
  examples::Device device = examples::Device::automatic;
  Settings settings;
};

template <class Choice>
void addChoice(CLI::App& app, const std::string& flag, Choice& choice, const std::map<std::string, Choice>& names,
               const std::string& description) {
  const auto choose = [&choice, names](const std::string& name) { choice = names.at(name); };
  CLI::Option* option = app.add_option_function<std::string>(flag, choose, description)->check(CLI::IsMember(names));
  for (const auto& [name, value] : names) {
    if (value == choice) {
      option->default_str(name);
    }
  }
}

void addOptions(CLI::App& app, Arguments& arguments) {
  const auto addBoxes = [&arguments](const std::vector<std::string>& texts) {
    try {
      for (const std::string& text : texts) {
        arguments.boxes.push_back(parseBox(text, "--box " + text));
      }
    } catch (const std::runtime_error& error) {
      throw CLI::ValidationError(error.what());
    }
  };
  app.add_option("SEQUENCE", arguments.sequence,
                 "An OTB, VOT or Prague folder, a folder of frames, or a video; without it, a generated clip")
      ->type_name("PATH")
      ->check(examples::checkNamed);
  app.add_option_function<std::vector<std::string>>(
         "--box", addBoxes, "A target in the first frame, instead of the truth's; 1-based for OTB; may be repeated")
      ->allow_extra_args(false)
      ->type_name("x,y,w,h");
  app.add_option("--output", arguments.output,
                 "Where to write the boxes, by default NAME_boxes.txt; several targets get .1.txt, .2.txt and so on")
      ->type_name("FILE")
      ->check(examples::checkNamed);
  app.add_option("--draw", arguments.draw, "Write the frames as PNG, with boxes: green tracked, red lost, blue truth")
      ->type_name("DIR")
      ->check(examples::checkNamed);
  examples::addDeviceOption(app, arguments.device);

  const auto addCount = [&app](const char* flag, int& count, const char* description) {
    app.add_option(flag, count, description)->transform(examples::wholeNumber)->capture_default_str();
  };
  Settings& settings = arguments.settings;
  addCount("--cells", settings.cells, "The side of the template, in cells of 4 pixels");
  addCount("--scales", settings.scales, "How many sizes to compare in each frame; odd, and 1 keeps the size");
  addCount("--angles", settings.angles, "How many angles to compare; odd, and 1 keeps the box upright");
  addCount("--aspects", settings.aspects, "How many ratios of width to height to compare; odd, and 1 keeps the ratio");
  addChoice(app, "--kernel", settings.kernel, {{"gaussian", Kernel::gaussian}, {"linear", Kernel::linear}},
            "How windows are compared");
  addChoice(app, "--features", settings.features, {{"hog", Features::hog}, {"hog+color", Features::hog_and_color}},
            "What describes a window");
}

void run(const Arguments& arguments) {
  Sequence sequence =
      arguments.sequence ? openSequence(*arguments.sequence, arguments.boxes) : generateSequence({}, arguments.boxes);
  const examples::Device device = examples::resolveDevice(arguments.device);
  const TrackerFactory makeTracker = trackerFactory(device, arguments.settings);

  std::cout << "sequence: " << arguments.sequence.value_or("a generated clip (see --help to track your own)") << '\n';
  for (const std::string& note : sequence.notes) {
    std::cout << "note: " << note << '\n';
  }
  std::cout << "executor: " << (device == examples::Device::cuda ? "cuda, " + examples::gpuName() : "host")
            << std::endl;

  const bool terminal = ::isatty(STDOUT_FILENO) != 0;
  const RunResult result = runSequence(sequence, makeTracker, {arguments.output, arguments.draw}, std::cout, terminal);
  std::cout << report(sequence, result);
  if (!arguments.draw.empty()) {
    std::cout << "drew the frames in " << arguments.draw << '\n';
  }
}

}  // namespace
}  // namespace kcf::cli

int main(int argc, char** argv) {
  kcf::cli::Arguments arguments;
  return examples::runMain(
      argc, argv, "Follows targets through a video with a correlation filter.",
      [&](CLI::App& app) { kcf::cli::addOptions(app, arguments); }, [&] { kcf::cli::run(arguments); });
}
