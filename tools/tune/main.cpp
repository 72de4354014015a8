// The command line of gpuprim_tune.
#include <CLI/CLI.hpp>
#include <charconv>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/command_line.hpp"
#include "run.hpp"

namespace {

constexpr int max_side = 1 << 20;
constexpr int max_taps = 255;

#if defined(GPUPRIM_TUNE_HOST_ONLY)
constexpr bool checks_on_host = true;
#else
constexpr bool checks_on_host = false;
#endif

struct Arguments {
  std::string primitive;
  std::string type;
  bool check = false;
  tuner::Request request;
};

bool parseSide(std::string_view text, int& side) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), side);
  return error == std::errc{} && end == text.data() + text.size() && side >= 1 && side <= max_side;
}

void addOptions(CLI::App& app, Arguments& arguments) {
  const auto setSize = [&request = arguments.request](const std::string& size) {
    const std::size_t cross = size.find('x');
    if (cross == std::string::npos || !parseSide(size.substr(0, cross), request.rows) ||
        !parseSide(size.substr(cross + 1), request.cols)) {
      throw CLI::ValidationError("--size", "must be ROWSxCOLS, each from 1 to " + std::to_string(max_side));
    }
  };
  // Checked now rather than after the search.
  const auto checkFolder = [](const std::string& name) {
    const bool exists = !name.empty() && is_directory(std::filesystem::absolute(name).parent_path());
    return exists ? std::string() : "there is no folder for " + name;
  };

  app.add_option("PRIMITIVE", arguments.primitive, "all, or one of " + tuner::primitiveNames())->required();
  app.add_option("--type", arguments.type, "u8, u8x3 or f32; by default, each that the primitive has")->type_name("T");
  auto* size = app.add_option_function<std::string>("--size", setSize, "Of the image; by default 2160x3840")
                   ->type_name("ROWSxCOLS");
  app.add_option("--taps", arguments.request.taps, "Along each axis; by default, each count that is compiled in")
      ->type_name("N")
      ->transform(examples::wholeNumber)
      ->check(CLI::Range(1, max_taps));
  auto* emit = app.add_option("--emit", arguments.request.header, "Write a header for GPUPRIM_TUNING_HEADER")
                   ->type_name("FILE.hpp")
                   ->check(checkFolder);
  app.add_flag("--check", arguments.check, "Time nothing, but compare each candidate's results on small odd sizes")
      ->excludes(size, emit);
}

void run(const Arguments& arguments) {
  const tuner::Cases cases = tuner::selectCases(arguments.primitive, arguments.type, arguments.request.taps);
  const bool needsGpu = !(arguments.check && checks_on_host);
  if (needsGpu && examples::resolveDevice(examples::Device::automatic) != examples::Device::cuda) {
    throw std::runtime_error(checks_on_host
                                 ? "no GPU can be used, because this program was built without nvcc"
                                 : "no GPU can be used: it takes sm_75 or newer, and a driver as new as the toolkit");
  }
  if (arguments.check) {
    tuner::check(cases, arguments.request.taps);
  } else {
    tuner::tune(cases, arguments.request);
  }
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  return examples::runMain(
      argc, argv, "Ranks the policies of a primitive on this GPU.", [&](CLI::App& app) { addOptions(app, arguments); },
      [&] { run(arguments); });
}
