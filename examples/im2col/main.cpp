// Runs convolution layers through im2col and GEMM. This file is the command line; layer.hpp calls gpuprim.
#include <CLI/CLI.hpp>
#include <limits>
#include <string>

#include "common/command_line.hpp"
#include "im2col/report.hpp"

namespace {

struct Arguments {
  conv::Geometry geometry{.batch = 2, .channels = 16, .filters = 16};
  int size = 32;
  gpuprim::PatchAxis axis{.kernel = 3};
  std::optional<int> padding;
  bool oneLayer = false;
  std::size_t workspaceBytes = std::size_t{256} << 20;
  examples::Device device = examples::Device::automatic;
};

std::string wholeBeforeUnit(const std::string& text) {
  const std::size_t unit = text.find_last_of("0123456789") + 1;
  return unit == 0 ? examples::wholeNumber(text) : examples::wholeNumber(text.substr(0, unit)) + text.substr(unit);
}

void addOptions(CLI::App& app, Arguments& arguments) {
  const auto addNumber = [&](const std::string& name, auto& value, int least, const std::string& help) {
    return app.add_option(name, value, help)
        ->transform(examples::wholeNumber)
        ->check(CLI::Range(least, std::numeric_limits<int>::max()).description(""))
        ->each([&arguments](const std::string& /*text*/) { arguments.oneLayer = true; })
        ->group("One layer in place of the network");
  };
  const auto addCount = [&](const std::string& name, int& value, const std::string& help) {
    addNumber(name, value, 1, help)->capture_default_str();
  };
  addCount("--batch", arguments.geometry.batch, "Images");
  addCount("--channels", arguments.geometry.channels, "Channels of the input");
  addCount("--filters", arguments.geometry.filters, "Channels of the output");
  addCount("--size", arguments.size, "Height and width of the input");
  addCount("--kernel", arguments.axis.kernel, "Height and width of a filter");
  addCount("--stride", arguments.axis.stride, "Distance between patches");
  addNumber("--padding", arguments.padding, 0, "Zeros on each side; by default dilation * (kernel / 2)");
  addCount("--dilation", arguments.axis.dilation, "Distance between taps");
  addCount("--groups", arguments.geometry.groups, "Groups, into which channels and filters split");
  app.add_option("--workspace", arguments.workspaceBytes, "Memory for the patches, up to 4GiB; by default 256MiB")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->transform(wholeBeforeUnit)  // The last transform runs first.
      ->check(CLI::Range(std::size_t{0}, conv::max_workspace_bytes).description(""))
      ->type_name("BYTES[KiB|MiB|GiB]");
  examples::addDeviceOption(app, arguments.device);
}

conv::Geometry layerOf(const Arguments& arguments) {
  gpuprim::PatchAxis axis = arguments.axis;
  // What does not fit an int is too large in any case, and is refused later.
  const std::int64_t half = std::int64_t{axis.dilation} * (axis.kernel / 2);
  axis.padBefore =
      arguments.padding.value_or(static_cast<int>(std::min<std::int64_t>(half, std::numeric_limits<int>::max())));
  axis.padAfter = axis.padBefore;
  conv::Geometry geometry = arguments.geometry;
  geometry.rows = geometry.cols = arguments.size;
  geometry.patches = {axis, axis};
  return geometry;
}

void run(const Arguments& arguments) {
  const auto layer = arguments.oneLayer ? std::optional(layerOf(arguments)) : std::nullopt;
  conv::report(layer, arguments.workspaceBytes, arguments.device);
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  return examples::runMain(
      argc, argv, "Runs, checks and times the convolution layers of a small darknet-style network, or one layer.",
      [&](CLI::App& app) { addOptions(app, arguments); }, [&] { run(arguments); });
}
