#include "common/command_line.hpp"

#include <strings.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <map>
#include <new>

namespace examples {
namespace {

void printFailure(const std::string& program, std::string message) {
  // File names may hold line breaks.
  const auto isControl = [](unsigned char character) { return character < ' '; };
  std::replace_if(message.begin(), message.end(), isControl, ' ');
  std::cout.flush();
  std::cerr << program << ": " << message << '\n';
}

template <class Number>
Number parse(const std::string& text, const char* expected) {
  const char* end = text.data() + text.size();
  const bool plus = text.starts_with('+') && !text.starts_with("+-");
  Number value{};
  const auto [stop, error] = std::from_chars(text.data() + (plus ? 1 : 0), end, value);
  if (error == std::errc::result_out_of_range) throw CLI::ValidationError("'" + text + "' is out of range");
  if (error != std::errc{} || stop != end) throw CLI::ValidationError("'" + text + "' is not " + expected);
  return value;
}

}  // namespace

std::string wholeNumber(const std::string& text) {
  return std::to_string(parse<long long>(text, "a whole number; write only its digits"));
}

std::string realNumber(const std::string& text) {
  parse<double>(text, "a number; write decimals with a point, and no thousands separator");
  return text;
}

std::string checkNamed(const std::string& name) { return name.empty() ? "the name is empty" : ""; }

void addDeviceOption(CLI::App& app, Device& device) {
  const std::map<std::string, Device> devices{
      {"auto", Device::automatic}, {"cuda", Device::cuda}, {"host", Device::host}};
  const auto choose = [&device, devices](const std::string& name) {
    if (!devices.contains(name)) {
      throw CLI::ValidationError("--device", "must be auto, cuda or host, not " + name);
    }
    device = devices.at(name);
  };
  app.add_option_function<std::string>("--device", choose, "Where to run; auto, the default, prefers the GPU")
      ->type_name("auto|cuda|host");
}

std::string checkPngName(const std::string& name) {
  const bool isPng = strcasecmp(std::filesystem::path(name).extension().c_str(), ".png") == 0;
  return isPng ? std::string() : name + " does not end in .png";
}

void addPngOutput(CLI::App& app, std::string& path) {
  app.add_option("OUTPUT", path, "The PNG file to write")->required()->type_name("FILE")->check(checkPngName);
}

int runMain(int argc, const char* const* argv, const std::string& description,
            const std::function<void(CLI::App&)>& addOptions, const std::function<void()>& run) {
  const std::string program = std::filesystem::path(argv[0]).filename();
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the limit then fails, and is cleared up.
  CLI::App app(description, program);
  try {
    addOptions(app);
    app.parse(argc, argv);
    run();
    return 0;
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    printFailure(program, std::string(error.what()) + " (see --help)");
    return 2;
  } catch (const std::bad_alloc&) {
    printFailure(program, "out of memory");
  } catch (const std::exception& error) {
    printFailure(program, error.what());
  }
  return 1;
}

}  // namespace examples
