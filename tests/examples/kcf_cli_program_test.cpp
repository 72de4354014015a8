// Runs kcf_track as a user does.
#include <sys/wait.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <iostream>
#include <set>

#include "common/device.hpp"
#include "common/image_file.hpp"
#include "examples/files.hpp"
#include "kcf/cli/box_text.hpp"
#include "kcf/cli/generated_clip.hpp"

namespace kcf::cli {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using examples::test::Folder;

#ifdef KCF_WITH_CUDA
constexpr bool with_cuda = true;
#else
constexpr bool with_cuda = false;
#endif
#ifdef KCF_WITH_VIDEO
constexpr bool with_video = true;
#else
constexpr bool with_video = false;
#endif

constexpr ClipOptions short_clip{.rows = 90, .cols = 120, .frames = 4, .width = 30, .height = 24};

bool gpuTracks() { return with_cuda && examples::resolveDevice(examples::Device::automatic) == examples::Device::cuda; }

int exitStatus(const Folder& folder, const std::string& arguments) {
  const std::string line =
      "cd '" + folder / "" + "' && '" GPUPRIM_EXAMPLES_DIR "/kcf_track' " + arguments + " >stdout 2>stderr";
  const int status = std::system(line.c_str());
  REQUIRE(WIFEXITED(status));
  return WEXITSTATUS(status);
}

/// Returns what the program printed.
std::string succeed(const Folder& folder, const std::string& arguments) {
  const int status = exitStatus(folder, arguments);
  CHECK_THAT(folder.read("stderr"), Catch::Matchers::Equals(""));
  REQUIRE(status == 0);
  return folder.read("stdout");
}

void checkRefusal(const Folder& folder, const std::string& arguments, int status, const std::string& cause) {
  CAPTURE(arguments);
  CHECK(exitStatus(folder, arguments) == status);
  const std::string errors = folder.read("stderr");
  CHECK_THAT(errors, ContainsSubstring(cause));
  CHECK(std::count(errors.begin(), errors.end(), '\n') == 1);
}

double aucIn(const std::string& output) {
  const std::string label = "success AUC ";
  REQUIRE_THAT(output, ContainsSubstring(label));
  return std::stod(output.substr(output.find(label) + label.size()));
}

void checkTracking(const std::string& device) {
  const Folder folder;
  const GeneratedClip clip(short_clip);
  fs::create_directory(folder / "clip");
  std::string truth;
  for (int index = 0; index < short_clip.frames; ++index) {
    examples::writePng(folder / ("clip/" + std::to_string(index) + ".png"), clip.frame(index));
    truth += formatBox(clip.truth(index).box) + '\n';
  }
  folder.write("clip/groundtruth.txt", truth);

  const std::string output = succeed(folder, "clip --cells 16 --scales 3 --draw drawn --device " + device);
  CHECK_THAT(output, ContainsSubstring("executor: " + device) && ContainsSubstring("\ntracking: ") &&
                         ContainsSubstring("\ndecoding: "));
  CHECK(aucIn(output) > 0.8);
  CHECK(parseTruth(folder.read("clip_boxes.txt"), "boxes").size() == 4);
  CHECK(fs::exists(folder / "drawn/000004.png"));

  folder.write("clip/2.png", "");
  const std::string options =
      " --cells 8 --scales 1 --angles 3 --aspects 3 --kernel gaussian --features hog --device " + device;
  checkRefusal(folder, "--box -2,5,20,20 --box 50,40,9,30 clip --output two.csv" + options, 1, "clip/2.png");
  CHECK(parseTruth(folder.read("two.2.csv"), "boxes").size() == 2);
}

TEST_CASE("kcf_track follows a target on the host", "[program]") { checkTracking("host"); }

TEST_CASE("kcf_track follows a target on the GPU", "[program][gpu]") {
  if (!gpuTracks()) {
    SKIP("there is no GPU, or no tracker for it");
  }
  checkTracking("cuda");
  const std::string output = succeed(Folder(), "");
  CHECK_THAT(output, ContainsSubstring("a generated clip") && ContainsSubstring("executor: cuda, "));
  CHECK(aucIn(output) > 0.7);
}

TEST_CASE("kcf_track follows a target in a narrow band of 16 bits as it does in 8", "[program]") {
  const GeneratedClip clip(short_clip);
  const auto aucAt = [&](int bits, int offset, int drift) {
    const Folder folder;
    fs::create_directory(folder / "clip");
    std::string truth;
    for (int index = 0; index < short_clip.frames; ++index) {
      const examples::Image colour = clip.frame(index);
      examples::Image grey(colour.rows, colour.cols, 1, bits);
      for (int i = 0; i < grey.rows * grey.cols; ++i)
        grey.setSample(0, i, 0, offset + index * drift + colour.sample(0, i, 1) / 2);
      grey.setSample(0, 0, 0, (1 << bits) - 1);  // A hot pixel.
      examples::writePng(folder / ("clip/" + std::to_string(index) + ".png"), grey);
      truth += formatBox(clip.truth(index).box) + '\n';
    }
    folder.write("clip/groundtruth.txt", truth);
    return aucIn(succeed(folder, "clip --cells 016 --scales 1 --device host"));
  };
  const double expected = aucAt(8, 64, 0);
  CHECK(expected > 0.8);
  CHECK(aucAt(16, 7700, 0) > expected - 0.03);
  CHECK(aucAt(16, 7700, 1000) > expected - 0.03);
}

TEST_CASE("kcf_track reads a video", "[program]") {
  const Folder folder;
  const GeneratedClip clip(short_clip);
  folder.write("clip.mjpeg", examples::test::jpegFile(clip.frame(0)) + examples::test::jpegFile(clip.frame(1)));
  folder.write("broken.mp4", "not a video");
  checkRefusal(folder, "broken.mp4 --box 1,2,3,4", 1, with_video ? "broken.mp4: not a video" : "built without video");
  if (!with_video) {
    SKIP("OpenCV's videoio is not installed");
  }
  succeed(folder, "clip.mjpeg --box 40,30,30,24 --cells 8 --scales 1 --device host");
  CHECK(parseTruth(folder.read("clip_boxes.txt"), "boxes").size() == 2);

  folder.write("thermal.y4m", "YUV4MPEG2 W16 H16 F25:1 Cmono16\nFRAME\n" + std::string(512, '\x1E'));
  checkRefusal(folder, "thermal.y4m --box 1,2,8,8 --device host", 1, "frames as 16-bit PNG");
}

TEST_CASE("kcf_track refuses bad arguments with one line", "[program]") {
  const Folder folder;
  checkRefusal(folder, "missing", 1, "cannot read missing");
  checkRefusal(folder, ".", 1, "no JPEG or PNG frames");
  checkRefusal(folder, "--box 1,2,3", 2, "--box 1,2,3: expected 4 numbers");
  checkRefusal(folder, "--box nan,2,3,4", 2, "NaN");
  checkRefusal(folder, "--cells 1,6", 2, "'1,6' is not a whole number");
  checkRefusal(folder, "--output ''", 2, "--output");
  checkRefusal(folder, "--kernel cubic", 2, "--kernel");
  CHECK(folder.names() == std::vector<std::string>{"stderr", "stdout"});
}

TEST_CASE("kcf_track is accurate on real sequences", "[program][sequences]") {
  const char* root = std::getenv("GPUPRIM_SEQUENCES");
  if (root == nullptr || *root == '\0') {
    SKIP("set GPUPRIM_SEQUENCES to a folder of sequences");
  }
  std::set<fs::path> sequences;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(root))) {
    if (entry.is_directory() && !entry.path().filename().native().starts_with('.')) {
      sequences.insert(entry.path());
    }
  }
  REQUIRE(!sequences.empty());
  double mean = 0;
  for (const fs::path& sequence : sequences) {
    const Folder folder;
    fs::create_directory_symlink(sequence, folder / "sequence");  // Its own name might need quoting.
    const double auc = aucIn(succeed(folder, "sequence"));
    std::cout << sequence.filename().string() << ": AUC " << auc << std::endl;
    mean += auc / static_cast<double>(sequences.size());
  }
  std::cout << "mean AUC " << mean << '\n';
  CHECK(mean >= 0.66);
}

}  // namespace
}  // namespace kcf::cli
