// The integral channel features: the two versions against each other and against OpenCV, and their program.
#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <cstring>
#include <gpuprim/core/graph.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <limits>
#include <numbers>
#include <random>
#include <span>
#include <vector>

#ifdef GPUPRIM_TEST_OPENCV
#include <opencv2/imgproc.hpp>
#endif

#include "common/image_file.hpp"
#include "common/test_chart.hpp"
#include "examples/files.hpp"
#include "examples/program.hpp"
#include "icf/cli/integrals.hpp"
#include "icf/cli/sheet.hpp"
#include "icf/fused.hpp"
#include "icf/stepwise.hpp"

namespace gp = gpuprim;

namespace icf {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using cli::Integrals;
using examples::Image;
using examples::test::Folder;
using examples::test::noise;
using examples::test::Outcome;

/// A batch, with `gap` channel values before each row and each image, in memory that the host can reach too.
template <gp::Executor Exec, gp::Pixel T>
class Spaced {
  using Channel = gp::ChannelOf<T>;

 public:
  Spaced(int count, int rows, int cols, int gap) : count_(count), rows_(rows), cols_(cols), gap_(gap) {
    std::ranges::fill(values(), Channel{0x5A});
  }

  std::span<Channel> values() { return {memory_.data(), static_cast<std::size_t>(memory_.cols)}; }

  template <class Element = T>
    requires std::same_as<const Element, const T>
  gp::BatchPtr<gp::PtrStepSz<Element>> batch() {
    const auto bytes = [](int length) { return static_cast<std::size_t>(length) * sizeof(Channel); };
    return {{rows_, cols_, reinterpret_cast<T*>(memory_.data() + gap_), bytes(step_)}, count_, bytes(stride_)};
  }

 private:
  int count_;
  int rows_;
  int cols_;
  int gap_;
  int step_ = cols_ * gp::channel_count<T> + gap_;
  int stride_ = rows_ * step_ + gap_;
  int length_ = count_ * stride_;
  std::conditional_t<std::is_same_v<Exec, gp::Host>, gp::HostMat<Channel>, gp::MappedMat<Channel>> memory_{1, length_};
};

template <gp::Executor Exec>
Spaced<Exec, int> tablesFor(const Layout& layout, int gap) {
  return {layout.frames * layout.channels(), layout.cellRows() + 1, layout.cellCols() + 1, gap};
}

/// The tables with their gaps, so that a stray store shows.
// With `template <gp::Executor> class`, g++ 12 and 13 take DeviceExecutor<Device> as false in the whole file.
template <template <class> class Version, gp::Executor Exec>
std::vector<int> tablesOf(const Layout& layout, const Frames& frames, int gap, Exec executor) {
  auto tables = tablesFor<Exec>(layout, gap);
  Version<Exec> version(layout);
  version(frames, tables.batch(), executor);
  if constexpr (gp::DeviceExecutor<Exec>) gp::checkCuda(cudaStreamSynchronize(executor.stream), "tablesOf");
  return {tables.values().begin(), tables.values().end()};
}

Frames frameOf(const Image& bgr) {
  return gp::splitRows(gp::PtrStepSz(bgr.rows, bgr.cols, reinterpret_cast<const uchar3*>(bgr.bytes.data())), 1);
}

Integrals integralsOf(const Image& bgr) {
  Integrals integrals({.rows = bgr.rows, .cols = bgr.cols});
  integrals.sums = tablesOf<Fused>(integrals.layout, frameOf(bgr), 0, gp::host);
  return integrals;
}

template <gp::Executor Exec>
void checkAgreement(const Layout& layout, int gap, std::mt19937& random, std::initializer_list<Exec> executors) {
  // Few levels give many gradients that lie on the boundaries of bins.
  const unsigned levels = random() % 2 == 0 ? 0xFF : 0x80;
  CAPTURE(layout.rows, layout.cols, layout.frames, layout.bins, layout.shrink, gap, levels);
  Spaced<Exec, uchar3> input(layout.frames, layout.rows, layout.cols, gap);
  std::ranges::generate(input.values(), [&] { return static_cast<gp::uchar>(random() & levels); });
  const Frames frames = input.template batch<const uchar3>();

  const std::vector<int> expected = tablesOf<Stepwise>(layout, frames, gap, *executors.begin());
  for (const Exec& executor : executors) {
    const std::vector<int> actual = tablesOf<Fused>(layout, frames, gap, executor);
    const auto firstDifference = std::ranges::mismatch(actual, expected).in1 - actual.begin();
    CHECK(firstDifference == std::ssize(actual));
  }
}

template <gp::Executor Exec>
void checkRandomLayouts(int trials, std::initializer_list<Exec> executors) {
  std::mt19937 random(1);
  const auto upTo = [&](int most) { return 1 + static_cast<int>(random() % static_cast<unsigned>(most)); };
  for (const Layout& layout : {Layout{1, 1, 1, 1, 1}, Layout{4, 4}, Layout{7, 7, 2}, Layout{36, 144},
                               Layout{17, 33, 1, max_bins, max_shrink}, Layout{35, 70, 2, 8, 1}}) {
    checkAgreement(layout, 0, random, executors);
  }
  for (int trial = 0; trial < trials; ++trial) {
    Layout layout{.frames = upTo(3), .bins = upTo(max_bins), .shrink = trial % max_shrink + 1};
    // Long one way only, which crosses tiles with few pixels.
    const bool wide = upTo(2) == 1;
    layout.rows = layout.shrink - 1 + upTo(wide ? 6 : 70);
    layout.cols = layout.shrink - 1 + upTo(wide ? 40 * layout.shrink + 40 : 20);
    checkAgreement(layout, upTo(4) - 1, random, executors);
  }
}

TEST_CASE("fused and stepwise channels agree on the host", "[icf]") {
  checkRandomLayouts(max_shrink, {gp::host, gp::Host{.order = gp::ThreadOrder::descending}});
}

static_assert(gp::DeviceExecutor<gp::Device>, "or tablesOf would not wait for the GPU");

#ifdef ICF_WITH_CUDA
TEST_CASE("fused and stepwise channels agree on the GPU", "[icf][program][gpu]") {
  const gp::Stream stream;
  const gp::Device device{stream};
  checkRandomLayouts(10 * max_shrink, {device});
  std::mt19937 random(2);
  checkAgreement({480, 640, 3}, 0, random, {device});
  checkAgreement({1083, 1921}, 1, random, {device});
}

TEST_CASE("fused channels take at most three launches", "[icf][program][gpu]") {
  const Layout layout = GENERATE(Layout{13, 21}, Layout{1080, 1920});
  Spaced<gp::Device, uchar3> input(1, layout.rows, layout.cols, 0);
  std::ranges::copy(noise(layout.rows, layout.cols, 3).bytes, input.values().begin());
  const Frames frames = input.batch<const uchar3>();
  auto tables = tablesFor<gp::Device>(layout, 0);
  Fused<gp::Device> fused(layout);

  const gp::Stream stream;
  const gp::Graph graph(stream, [&] { fused(frames, tables.batch(), {stream}); });
  CHECK(graph.nodeCount() <= 3);
  graph.replay(stream);
  graph.replay(stream);  // must not depend on what the first left behind
  stream.finish();
  CHECK(std::ranges::equal(tables.values(), tablesOf<Stepwise>(layout, frames, 0, gp::Device{stream})));
}
#endif

#ifdef GPUPRIM_TEST_OPENCV
std::vector<cv::Mat> channelsByOpenCv(Image image) {
  const cv::Mat bgr(image.rows, image.cols, CV_8UC3, image.bytes.data());
  cv::Mat gray;
  cv::Mat dx;
  cv::Mat dy;
  cv::cvtColor(bgr, gray, cv::COLOR_BGR2GRAY);
  cv::Sobel(gray, dx, CV_64F, 1, 0, 3, 1. / 8);
  cv::Sobel(gray, dy, CV_64F, 0, 1, 3, 1. / 8);

  std::vector<cv::Mat> channels(10);
  for (cv::Mat& channel : channels) channel = cv::Mat::zeros(bgr.size(), CV_8U);
  for (int y = 0; y < bgr.rows; ++y) {
    for (int x = 0; x < bgr.cols; ++x) {
      // cv::phase is off by up to 0.3 degrees.
      const double halfTurns = std::atan2(dy.at<double>(y, x), dx.at<double>(y, x)) / std::numbers::pi;
      const auto bin = static_cast<std::size_t>(std::floor(3 * halfTurns) + 6) % 6;
      channels[bin].at<uchar>(y, x) = channels[6].at<uchar>(y, x) =
          cv::saturate_cast<uchar>(std::hypot(dx.at<double>(y, x), dy.at<double>(y, x)) / std::numbers::ln2);
    }
  }
  cv::Mat luv;
  cv::cvtColor(bgr, luv, cv::COLOR_BGR2Luv);
  cv::split(luv, &channels[7]);

  const cv::Size cells(bgr.cols / 4, bgr.rows / 4);
  for (cv::Mat& channel : channels) cv::resize(channel(cv::Rect({}, cells * 4)), channel, cells, 0, 0, cv::INTER_AREA);
  return channels;
}

TEST_CASE("the channels are those of OpenCV", "[icf]") {
  for (const Image& image : {noise(39, 70, 3), examples::drawTestChart(60, 83)}) {
    const Integrals integrals = integralsOf(image);
    int channel = 0;
    for (const cv::Mat& expected : channelsByOpenCv(image)) {
      int worst = 0;
      for (int y = 0; y < expected.rows; ++y) {
        for (int x = 0; x < expected.cols; ++x) {
          worst = std::max(worst, std::abs(integrals.cell(channel, y, x) - expected.at<uchar>(y, x)));
        }
      }
      CAPTURE(image.rows, channel);
      CHECK(worst <= (channel++ < 7 ? 1 : 2));
    }
  }
}
#endif

TEST_CASE("a gradient at 180 degrees is in bin 3", "[icf]") {
  const auto [dx, dy, bin] = GENERATE(table<int, int, int>({{-7, 0, 3}, {7, 0, 0}, {0, 7, 1}, {0, -7, 4}}));
  Image ramp(12, 12, 3);
  for (int y = 0; y < ramp.rows; ++y) {
    for (int x = 0; x < ramp.cols; ++x) {
      std::fill_n(ramp.pixel(y, x), 3, static_cast<std::uint8_t>(128 + dx * x + dy * y));
    }
  }
  const Integrals integrals = integralsOf(ramp);
  for (int channel = 0; channel <= 6; ++channel) {
    CAPTURE(dx, dy, channel);
    CHECK(integrals.cell(channel, 1, 1) == (channel == bin || channel == 6 ? 10 : 0));  // 7 / ln 2
  }
}

TEST_CASE("a cell is recovered from sums that have wrapped", "[icf]") {
  Integrals integrals({.rows = 4, .cols = 4});
  constexpr int most = std::numeric_limits<int>::max();
  constexpr int least = std::numeric_limits<int>::min();
  std::ranges::copy(std::array{most - 9, most - 4, most, least + 204}, integrals.sums.begin());
  CHECK(integrals.cell(0, 0, 0) == 200);
}

template <std::constructible_from<Layout> Version>
void checkRefusals() {
  const auto refuses = [](const Layout& layout, const char* words) {
    CHECK_THROWS_WITH(Version(layout), ContainsSubstring(words));
  };
  refuses({.rows = 3, .cols = 8}, "8 x 3 pixels, which is smaller than one cell of 4 x 4");
  refuses({.rows = 8, .cols = -1}, "smaller than one cell");
  refuses({.rows = 8, .cols = 8, .frames = 0}, "frames is 0");
  refuses({.rows = 8, .cols = 8, .frames = 1 << 30}, "frames is 1073741824");
  refuses({.rows = 8, .cols = 8, .bins = 0}, "bins is 0");
  refuses({.rows = 8, .cols = 8, .bins = 33}, "bins is 33, but must be from 1 to 32");
  refuses({.rows = 8, .cols = 8, .shrink = 0}, "shrink is 0");
  refuses({.rows = 20, .cols = 20, .shrink = 17}, "shrink is 17, but must be from 1 to 16");

  Version version({.rows = 8, .cols = 8});
  Spaced<gp::Host, int> right(10, 3, 3, 0);
  Spaced<gp::Host, int> tooFew(9, 3, 3, 0);
  CHECK_THROWS_WITH(version(frameOf(Image(8, 9, 3)), right.batch(), gp::host),
                    ContainsSubstring("frames are 1 of 8x9, but must be 1 of 8x8"));
  CHECK_THROWS_WITH(version(frameOf(Image(8, 8, 3)), tooFew.batch(), gp::host),
                    ContainsSubstring("tables are 9 of 3x3, but must be 10 of 3x3"));
}

TEST_CASE("both versions refuse bad layouts and shapes", "[icf]") {
  checkRefusals<Fused<gp::Host>>();
  checkRefusals<Stepwise<gp::Host>>();
}

Image asBgr(const Image& image) {
  Image bgr(image.rows, image.cols, 3);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      for (int channel = 0; channel < 3; ++channel)
        bgr.pixel(y, x)[channel] = image.pixel(y, x)[channel % image.channels];
    }
  }
  return bgr;
}

/// Of a frame with 3 x 5 cells.
Integrals parseNpy(const std::string& file) {
  constexpr std::size_t header_bytes = 128;
  std::string header("\x93NUMPY\x01\x00\x76\x00{'descr': '<i4', 'fortran_order': False, 'shape': (10, 4, 6)}", 71);
  header.resize(header_bytes - 1, ' ');
  CHECK(file.substr(0, header_bytes) == header + '\n');
  Integrals integrals({.rows = 12, .cols = 20});
  REQUIRE(file.size() == header_bytes + integrals.sums.size() * sizeof(int));
  std::memcpy(integrals.sums.data(), file.data() + header_bytes, file.size() - header_bytes);
  return integrals;
}

/// `tolerance` is for cells, against the host executor.
void checkProgram(const std::string& device, int tolerance) {
  const Folder folder;
  const Image input = noise(14, 23, GENERATE(1, 3, 4));
  examples::writePng(folder / "in.png", input);
  const Outcome outcome =
      run(folder, "icf_channels in.png --npy out.npy --sheet out.png --device " + device, examples::test::Gpu::visible);
  CHECK(outcome.errors.empty());
  REQUIRE(outcome.status == 0);
  CHECK_THAT(outcome.output, ContainsSubstring("executor: " + device) && ContainsSubstring("brightened 4 times"));

  const Integrals expected = integralsOf(asBgr(input));
  const Integrals written = parseNpy(folder.read("out.npy"));
  Image sheet(4 + 2 * 7, 4 + 5 * 9, 1);
  std::ranges::fill(sheet.bytes, std::uint8_t{255});
  int worst = 0;
  for (int channel = 0; channel < 10; ++channel) {
    for (int y = 0; y < 3; ++y) {
      for (int x = 0; x < 5; ++x) {
        const int cell = written.cell(channel, y, x);
        worst = std::max(worst, std::abs(cell - expected.cell(channel, y, x)));
        *sheet.pixel(4 + channel / 5 * 7 + y, 4 + channel % 5 * 9 + x) =
            gp::saturate_cast<gp::uchar>(channel < 7 ? cli::gradient_gain * cell : cell);
      }
    }
  }
  CHECK(worst <= tolerance);
  CHECK(examples::readImage(folder / "out.png") == sheet);
}

TEST_CASE("icf_channels writes the integrals and a sheet on the host", "[icf][program]") { checkProgram("host", 0); }

// The GPU contracts multiplies and adds, which can tip a rounding in Luv.
TEST_CASE("icf_channels writes the integrals and a sheet on the GPU", "[icf][program][gpu]") {
  checkProgram("cuda", 1);
}

TEST_CASE("icf_channels prints the time and the shape without writing a file", "[icf][program]") {
  const Folder folder;
  folder.write("in.jpg", examples::test::jpegFile(noise(4, 9, 3)));
  const Outcome outcome = run(folder, "icf_channels in.jpg");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output,
             Catch::Matchers::Matches("read in.jpg: 9 x 4 colour\nexecutor: host\nchannels: [0-9.]+ ms\n"
                                      "integrals: int32, shape \\(10, 2, 3\\)\n"));
  CHECK(folder.names() == std::vector<std::string>{"in.jpg"});
}

TEST_CASE("icf_channels finds in 16 bits what it finds in 8, also in a narrow band of them", "[icf][program]") {
  const Folder folder;
  const auto channelsOf = [&](const examples::Image& image) {
    examples::writePng(folder / "in.png", image);
    REQUIRE(run(folder, "icf_channels in.png --npy out.npy").status == 0);
    return folder.read("out.npy");
  };
  examples::Image grey = noise(8, 8, 1);
  grey.bytes.front() = 0;
  grey.bytes.back() = 255;
  examples::Image band(8, 8, 1, 16);
  for (int i = 0; i < 64; ++i) band.setSample(0, i, 0, 7700 + grey.sample(0, i, 0));
  CHECK((channelsOf(band) == channelsOf(grey)));
  CHECK((channelsOf(converted(grey, 2, 16)) == channelsOf(grey)));
}

TEST_CASE("icf_channels refuses bad input with one line and no output file", "[icf][program]") {
  const Folder folder;
  examples::writePng(folder / "in.png", noise(8, 8, 3));
  examples::writePng(folder / "thin.png", noise(3, 8, 3));
  const std::string input = folder.read("in.png");
  folder.write("cut.png", input.substr(0, input.size() / 2));
  std::filesystem::create_symlink("in.png", folder / "link.png");
  const std::vector<std::string> before = folder.names();

  const auto [arguments, status, reason] = GENERATE(table<std::string, int, std::string>({
      {"absent.png --npy out.npy", 1, "cannot read absent.png: No such file"},
      {"cut.png --npy out.npy", 1, "cannot read cut.png"},
      {"thin.png --npy out.npy --sheet out.png", 1, "8 x 3 pixels, which is smaller than one cell of 4 x 4"},
      {"in.png --npy out.png --sheet ./out.png", 1, "--npy and --sheet are the same file"},
      {"in.png --npy ./in.png", 1, "cannot write ./in.png: it is the input"},
      {"in.png --sheet link.png", 1, "cannot write link.png: it is the input"},
      {"in.png --sheet out.png --npy absent/out.npy", 1, "cannot write absent/out.npy: there is no such folder"},
      {"in.png --sheet out.png --npy .", 1, "cannot write .: it is not a regular file"},
      {"in.png --npy out.npy --device cuda", 1, "no usable GPU"},
      {"in.png --npy ''", 2, "--npy"},
      {"in.png --sheet out.jpg", 2, "does not end in .png"},
      {"--npy out.npy", 2, "INPUT is required"},
  }));
  const Outcome outcome = run(folder, "icf_channels " + arguments);
  INFO(arguments);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.errors, StartsWith("icf_channels: ") && ContainsSubstring(reason));
  CHECK(std::ranges::count(outcome.errors, '\n') == 1);
  CHECK(folder.names() == before);
  CHECK(folder.read("in.png") == input);
}

}  // namespace
}  // namespace icf
