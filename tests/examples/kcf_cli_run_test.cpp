// Folders in, files out, with a tracker whose answers are known.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sstream>

#include "common/image_file.hpp"
#include "examples/files.hpp"
#include "kcf/cli/progress.hpp"
#include "kcf/cli/report.hpp"

namespace kcf::cli {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using examples::Image;
using examples::test::Folder;

/// Puts each target at the x that is the frame's red level, and loses it at 0.
class LevelTracker final : public AnyTracker {
 public:
  void setFrame(const Image& frame) override {
    REQUIRE(frame.channels == 3);
    level_ = frame.bytes.back();
  }
  int add(Box box) override {
    if (box.x > 100) {
      throw std::invalid_argument("outside");
    }
    targets_.push_back({box});
    return static_cast<int>(targets_.size()) - 1;
  }
  void track() override {
    for (Target& target : targets_) {
      target.box.x = level_;
      target.lost = level_ == 0;
    }
  }
  Target target(int id) const override { return targets_.at(static_cast<std::size_t>(id)); }

 private:
  float level_ = 0;
  std::vector<Target> targets_;
};

void writeFrame(const Folder& folder, const std::string& name, std::uint8_t red, int channels = 3, int cols = 32) {
  Image image(24, cols, channels);
  image.pixel(23, cols - 1)[channels == 1 ? 0 : 2] = red;
  fs::create_directories(fs::path(folder / name).parent_path());
  examples::writePng(folder / name, image);
}

/// Frames at levels 1, 2 and 10, of every kind, among files that are not frames.
void writeFrames(const Folder& folder, const std::string& inner) {
  writeFrame(folder, inner + "1.png", 1);
  writeFrame(folder, inner + "2.PNG", 2, 1);
  writeFrame(folder, inner + "10.Jpeg", 10, 4);
  folder.write(inner + "._1.png", "resource fork");
  folder.write(inner + "Thumbs.db", "thumbnails");
}

std::string track(const Folder& folder, const std::vector<Box>& boxes = {}, const std::string& output = "out.txt",
                  const std::string& drawings = "") {
  Sequence sequence = openSequence(folder / "clip", boxes);
  std::ostringstream progress;
  const TrackerFactory make = [](int, int, int) { return std::make_unique<LevelTracker>(); };
  const OutputOptions options{folder / output, drawings.empty() ? "" : folder / drawings};
  return report(sequence, runSequence(sequence, make, options, progress, false));
}

TEST_CASE("OTB folders are 1-based, and may have several targets") {
  const Folder folder;
  writeFrames(folder, "clip/img/");
  folder.write("clip/groundtruth_rect.1.txt", "");
  folder.write("clip/groundtruth_rect.2.txt", "2,5,6,7\n3,5,6,7\n11,5,6,7\n");
  CHECK_THAT(track(folder), ContainsSubstring("\nprecision 1.000, success AUC 0.952, over 3 frames"));
  CHECK(folder.read("out.txt") == "2,5,6,7\n3,5,6,7\n11,5,6,7\n");

  folder.write("clip/groundtruth_rect.1.txt", "1,1,4,4\nNaN,NaN,NaN,NaN\n90,1,4,4\n");
  CHECK_THAT(track(folder), ContainsSubstring("target 1: precision 0.500, success AUC 0.476, over 2 frames"));
  CHECK(folder.read("out.1.txt") == "1,1,4,4\n3,1,4,4\n11,1,4,4\n");
  CHECK(folder.read("out.2.txt") == folder.read("out.txt"));

  // A box is scored against the target that it lies on, if any.
  CHECK_THAT(track(folder, {{20, 15, 3, 3}, {2, 5, 6, 7}}),
             !ContainsSubstring("target 1: precision") && ContainsSubstring("target 2: precision 1.000"));
  CHECK(folder.read("out.1.txt") == "20,15,3,3\n3,15,3,3\n11,15,3,3\n");
}

TEST_CASE("VOT and plain folders are 0-based") {
  const Folder folder;
  writeFrames(folder, GENERATE("clip/", "clip/color/"));
  CHECK_THROWS_WITH(track(folder), ContainsSubstring("--box"));
  CHECK_THAT(track(folder, {{1, 5, 6, 7}}), !ContainsSubstring("AUC"));
  CHECK(folder.read("out.txt") == "1,5,6,7\n2,5,6,7\n10,5,6,7\n");

  folder.write("clip/groundtruth.txt", "1,5,7,5,7,12,1,12\n2,5,6,7\n");
  CHECK_THAT(track(folder, {}, "vot.txt"),
             ContainsSubstring("3 frames but 2 rows") && ContainsSubstring("AUC 0.952, over 2 frames"));
  CHECK(folder.read("vot.txt") == folder.read("out.txt"));

  folder.write("clip/groundtruth.txt", "1,5,6,7\n2,5,6,7\n3,5,6,7\n10,5,6,7\n");
  CHECK_THROWS_WITH(track(folder), ContainsSubstring("frames are missing after") && ContainsSubstring("2.PNG"));
}

TEST_CASE("Prague folders list their frames") {
  const Folder folder;
  writeFrames(folder, "clip/frames/");
  folder.write("clip/images.txt", "frames/10.Jpeg\n" + folder / "clip/frames/2.PNG");
  folder.write(GENERATE("clip/region.txt", "clip/groundtruth.txt"), "10,5,6,7\n");
  CHECK_THAT(track(folder), !ContainsSubstring("AUC"));
  CHECK(folder.read("out.txt") == "10,5,6,7\n2,5,6,7\n");
}

TEST_CASE("OTB's David starts where its truth does") {
  const Folder folder;
  writeFrame(folder, "David/img/300.png", 1);
  std::string truth;
  for (int number = 1; number <= 770; ++number) {
    truth += number >= 300 ? "1,1,4,4\n" : "";
    if (number != 300) {
      folder.write("David/img/" + std::to_string(number) + ".png", "");
    }
  }
  folder.write("David/groundtruth_rect.txt", truth);
  const Sequence sequence = openSequence(folder / "David/", {});
  CHECK(sequence.frames.next()->name == folder / "David/img/300.png");
  CHECK(sequence.notes.size() == 1);
}

TEST_CASE("a bad frame is named, and the boxes before it stay written") {
  const Folder folder;
  writeFrames(folder, "clip/");
  folder.write("clip/3.png", "not an image");
  CHECK_THROWS_WITH(track(folder, {{1, 5, 6, 7}}), ContainsSubstring("3.png: not a JPEG or PNG"));
  CHECK(folder.read("out.txt") == "1,5,6,7\n2,5,6,7\n");

  writeFrame(folder, "clip/3.png", 3, 3, 33);
  CHECK_THROWS_WITH(track(folder, {{1, 4, 6, 7}}), ContainsSubstring("3.png is 33 x 24, but the frames before"));
  CHECK_THROWS_WITH(track(folder, {{200, 5, 6, 7}}), ContainsSubstring("cannot track 200,5,6,7"));
  CHECK(folder.read("out.txt") == "1,4,6,7\n2,4,6,7\n");
}

TEST_CASE("a sequence's own files are never written over") {
  const Folder folder;
  writeFrames(folder, "clip/img/");
  const std::string truth = folder.write("clip/groundtruth_rect.txt", "2\t5\t6\t7\n");
  fs::create_symlink(truth, folder / "link.txt");
  for (const char* output : {"clip/groundtruth_rect.txt", "link.txt", "new/../link.txt", "clip/img/1.png"}) {
    CHECK_THROWS_WITH(track(folder, {}, output), ContainsSubstring("is part of the sequence"));
  }
  CHECK_THROWS_WITH(track(folder, {}, "clip"), ContainsSubstring("is a folder"));
  CHECK_THROWS_WITH(track(folder, {}, "out.txt", "clip/img/"), ContainsSubstring("another folder for --draw"));
  CHECK(folder.read("link.txt") == "2\t5\t6\t7\n");
  CHECK(folder.names() == std::vector<std::string>{"clip", "link.txt"});
}

TEST_CASE("drawn frames show tracked, lost and true boxes") {
  const Folder folder;
  writeFrame(folder, "clip/1.png", 0, 1);
  writeFrame(folder, "clip/2.png", 0, 1);
  folder.write("clip/groundtruth.txt", "2,5,6,7\n20,5,6,7\n");
  CHECK_THAT(track(folder, {}, "new/out.txt", "new/drawn"), ContainsSubstring("lost in 1 of 2 frames: 2\n"));
  CHECK(examples::readImage(folder / "new/drawn/000001.png").pixel(5, 4)[1] == 255);
  const Image second = examples::readImage(folder / "new/drawn/000002.png");
  CHECK(second.pixel(5, 4)[2] == 255);
  CHECK(second.pixel(5, 22)[0] == 255);
}

TEST_CASE("progress is rare outside a terminal, and wiped inside one") {
  const auto shown = [](bool terminal, std::size_t frames) {
    std::ostringstream out;
    {
      Progress progress(out, terminal, frames);
      const auto start = Progress::Clock::now();
      for (std::size_t done = 1; done <= frames; ++done) {
        progress.update(done, start + std::chrono::seconds(done * 4));
      }
    }
    return out.str();
  };
  CHECK(shown(false, 7) == "frame 3 of 7\nframe 6 of 7\n");
  CHECK(shown(true, 2) == "\rframe 1 of 2\rframe 2 of 2\r            \r");
}

}  // namespace
}  // namespace kcf::cli
