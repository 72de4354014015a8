#include "kcf/cli/video.hpp"

#include <stdexcept>

#ifdef KCF_WITH_VIDEO
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/videoio.hpp>
#endif

namespace kcf::cli {

#ifdef KCF_WITH_VIDEO

namespace {

/// OpenCV hands over only the upper 8 bits of grey video that has more, which may be all but flat.
bool lostItsContrast(const cv::VideoCapture& capture, const cv::Mat& decoded) {
  // FFmpeg's tag for such grey is Y, 1, 0 and the bits, from either end.
  const auto tag = static_cast<unsigned>(static_cast<std::int64_t>(capture.get(cv::CAP_PROP_CODEC_PIXEL_FORMAT)));
  if ((tag & 0xFFFFFF) != 0x3159 && tag >> 8 != 0x593100) return false;
  double darkest = 0;
  double brightest = 0;
  cv::minMaxIdx(decoded.reshape(1), &darkest, &brightest);
  return brightest - darkest < 32;
}

}  // namespace

FrameSource openVideo(const std::filesystem::path& path) {
  // Each backend that fails would print lines of its own.
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  ::setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 0);

  // An absolute path cannot be taken for an address.
  const auto capture = std::make_shared<cv::VideoCapture>(std::filesystem::absolute(path).string(), cv::CAP_FFMPEG);
  if (!capture->isOpened()) {
    throw std::runtime_error("cannot read " + path.string() + ": not a video that OpenCV's FFmpeg can decode");
  }
  const auto next = [capture, path, number = 0]() mutable -> std::optional<Frame> {
    cv::Mat decoded;
    if (!capture->read(decoded)) {
      return std::nullopt;
    }
    if (number == 0 && lostItsContrast(*capture, decoded)) {
      throw std::runtime_error(path.string() +
                               " has more than 8 bits, and too little contrast in the 8 that OpenCV decodes; "
                               "give a folder of its frames as 16-bit PNG");
    }
    Frame frame{{decoded.rows, decoded.cols, decoded.channels()},
                path.string() + ", frame " + std::to_string(++number)};
    decoded.copyTo(cv::Mat(decoded.size(), CV_8UC(decoded.channels()), frame.image.bytes.data()));
    return frame;
  };
  const double count = capture->get(cv::CAP_PROP_FRAME_COUNT);
  return {next, count > 0 && count < 1e9 ? static_cast<std::size_t>(count) : 0};
}

#else

FrameSource openVideo(const std::filesystem::path& path) {
  throw std::runtime_error("cannot read " + path.string() +
                           ": this program was built without video; install OpenCV's videoio (libopencv-videoio-dev) "
                           "and build again, or give a folder of frames");
}

#endif

}  // namespace kcf::cli
