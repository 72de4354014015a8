#include "common/jpeg.hpp"

#include <jpeglib.h>
// After jpeglib.h, whose configuration decides which codes it declares.
#include <jerror.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "common/error_trap.hpp"
#include "common/orientation.hpp"

namespace examples {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

[[noreturn]] void onError(j_common_ptr jpeg) {
  auto& trap = *static_cast<ErrorTrap*>(jpeg->client_data);
  if (jpeg->err->msg_code == JWRN_JPEG_EOF) {
    trap.fail("the JPEG file is cut off");
  }
  std::array<char, JMSG_LENGTH_MAX> text{};
  jpeg->err->format_message(jpeg, text.data());
  trap.fail("bad JPEG file: ", text.data());
}

// libjpeg only warns of lost data, and makes up pixels. The warnings let through are quirks of real cameras.
void onMessage(j_common_ptr jpeg, int level) {
  const int code = jpeg->err->msg_code;
  const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                        code == JWRN_NOT_SEQUENTIAL;
  if (level < 0 && !harmless) {
    onError(jpeg);
  }
}

struct Decompressor : jpeg_decompress_struct {
  Decompressor() : jpeg_decompress_struct{} {
    err = jpeg_std_error(&errors);
    errors.error_exit = onError;
    errors.emit_message = onMessage;
    client_data = &trap;
    trap.run([&] { jpeg_create_decompress(this); });
  }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { jpeg_destroy_decompress(this); }

  jpeg_error_mgr errors{};
  ErrorTrap trap;
};

int orientationOf(const jpeg_decompress_struct& jpeg) {
  constexpr std::array<std::uint8_t, 6> signature{'E', 'x', 'i', 'f', 0, 0};
  for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::span<const std::uint8_t> data(marker->data, marker->data_length);
    if (data.size() >= signature.size() && std::equal(signature.begin(), signature.end(), data.begin())) {
      return exifOrientation(data.subspan(signature.size()));
    }
  }
  return upright;
}

// Inks are stored inverted, as Adobe does. The rounding is OpenCV's.
Image cmykToBgr(const Image& cmyk) {
  Image bgr(cmyk.rows, cmyk.cols, 3);
  for (int y = 0; y < cmyk.rows; ++y) {
    for (int x = 0; x < cmyk.cols; ++x) {
      const std::uint8_t* inks = cmyk.pixel(y, x);
      for (int ink = 0; ink < 3; ++ink) {
        bgr.pixel(y, x)[2 - ink] = static_cast<std::uint8_t>(inks[3] - (255 - inks[ink]) * inks[3] / 256);
      }
    }
  }
  return bgr;
}

}  // namespace

Image decodeJpeg(std::FILE* file) {
  Decompressor jpeg;
  jpeg.trap.run([&] {
    jpeg_stdio_src(&jpeg, file);
    jpeg_save_markers(&jpeg, exif_marker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
  });
  const int orientation = orientationOf(jpeg);
  if (jpeg.out_color_space == JCS_RGB) {
    jpeg.out_color_space = JCS_EXT_BGR;
  } else if (jpeg.out_color_space != JCS_GRAYSCALE && jpeg.out_color_space != JCS_CMYK) {
    throw std::runtime_error("the JPEG file is not grey, RGB or CMYK");
  }

  Image image(static_cast<int>(jpeg.image_height), static_cast<int>(jpeg.image_width), jpeg.num_components);
  jpeg.trap.run([&] {
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
      JSAMPROW row = image.pixel(static_cast<int>(jpeg.output_scanline), 0);
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_decompress(&jpeg);
  });
  if (jpeg.out_color_space == JCS_CMYK) {
    image = cmykToBgr(image);
  }
  return turnUpright(std::move(image), orientation);
}

}  // namespace examples
