#include "common/jpeg.hpp"

#include <jpeglib.h>
// After jpeglib.h, whose configuration decides which codes it declares.
#include <jerror.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

#include "common/error_trap.hpp"
#include "common/orientation.hpp"
#include "common/png.hpp"

namespace examples {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr int exif_marker = JPEG_APP0 + 1;
constexpr int icc_marker = JPEG_APP0 + 2;
constexpr const char* cut_off = "the JPEG file is cut off";

/// What libjpeg's callbacks share.
struct Reading {
  Bytes file;
  /// libjpeg has wanted more than the file has, and has made up an end marker.
  bool ranOut = false;
  ErrorTrap trap{};
};

[[noreturn]] void onError(j_common_ptr jpeg) {
  auto& reading = *static_cast<Reading*>(jpeg->client_data);
  if (reading.ranOut) {
    reading.trap.fail(cut_off);
  }
  std::array<char, JMSG_LENGTH_MAX> text{};
  jpeg->err->format_message(jpeg, text.data());
  reading.trap.fail("bad JPEG file: ", text.data());
}

/// Bytes that are left over after pixel data mean that it was damaged, unless they are zeros which the decoder never
/// took for data. It reads a few bytes ahead.
bool skippedPadding(const jpeg_decompress_struct& jpeg, const Reading& reading) {
  constexpr int read_ahead = 10;
  if (jpeg.input_scan_number == 0) return true;
  const Bytes before = reading.ranOut ? reading.file : Bytes(reading.file.data(), jpeg.src->next_input_byte);
  const auto zeros =
      std::find_if(before.rbegin(), before.rend(), [](auto byte) { return byte != 0; }) - before.rbegin();
  const int skipped = jpeg.err->msg_parm.i[0];
  return zeros >= skipped && zeros - read_ahead <= skipped;
}

// libjpeg only warns of lost data, and makes up pixels. The warnings let through are quirks of real cameras.
void onMessage(j_common_ptr jpeg, int level) {
  if (level >= 0) return;
  auto& reading = *static_cast<Reading*>(jpeg->client_data);
  const int code = jpeg->err->msg_code;
  reading.ranOut = reading.ranOut || code == JWRN_JPEG_EOF;  // If pixels are missing too, another warning follows.
  const bool harmless =
      code == JWRN_JPEG_EOF || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
      (code == JWRN_EXTRANEOUS_DATA && skippedPadding(*reinterpret_cast<j_decompress_ptr>(jpeg), reading));
  if (!harmless) {
    onError(jpeg);
  }
}

struct Decompressor : jpeg_decompress_struct, Reading {
  explicit Decompressor(Bytes bytes) : jpeg_decompress_struct{}, Reading{bytes} {
    err = jpeg_std_error(&errors);
    errors.error_exit = onError;
    errors.emit_message = onMessage;
    client_data = static_cast<Reading*>(this);
    trap.run([&] { jpeg_create_decompress(this); });
  }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { jpeg_destroy_decompress(this); }

  jpeg_error_mgr errors{};
};

std::vector<std::uint8_t> readAll(std::FILE* file) {
  std::vector<std::uint8_t> bytes;
  std::array<std::uint8_t, 65536> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), file)) {
    bytes.insert(bytes.end(), piece.data(), piece.data() + count);
  }
  if (std::ferror(file) != 0) throw std::system_error(errno, std::generic_category());
  return bytes;
}

/// No warning tells of scans that are missing, nor of arithmetic codes that end early.
bool hasAllScans(const Decompressor& jpeg) {
  for (int c = 0; c < jpeg.num_components; ++c) {
    if (jpeg.comp_info[c].quant_table == nullptr) return false;
    const auto isCoarse = [](int missingBits) { return missingBits != 0; };
    if (jpeg.ranOut && jpeg.progressive_mode != 0 && std::ranges::any_of(jpeg.coef_bits[c], isCoarse)) return false;
  }
  return !jpeg.ranOut || jpeg.arith_code == 0;
}

/// Empty if there is none for this kind of image: viewers ignore one for another.
std::vector<std::uint8_t> profileOf(Decompressor& jpeg) {
  JOCTET* data = nullptr;
  unsigned size = 0;
  jpeg.trap.run([&] { jpeg_read_icc_profile(&jpeg, &data, &size); });
  const std::unique_ptr<JOCTET, decltype(&std::free)> owner(data, std::free);
  constexpr unsigned space_offset = 16;
  const std::string_view space = jpeg.num_components == 1 ? "GRAY" : jpeg.num_components == 3 ? "RGB " : "CMYK";
  if (size < space_offset + space.size() || !std::equal(space.begin(), space.end(), data + space_offset)) return {};
  return {data, data + size};
}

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
  const std::vector<std::uint8_t> bytes = readAll(file);
  Decompressor jpeg(bytes);
  jpeg.trap.run([&] {
    jpeg_mem_src(&jpeg, bytes.data(), bytes.size());
    jpeg_save_markers(&jpeg, exif_marker, 0xFFFF);
    jpeg_save_markers(&jpeg, icc_marker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
  });
  const int orientation = orientationOf(jpeg);
  const std::vector<std::uint8_t> profile = profileOf(jpeg);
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
    if (!hasAllScans(jpeg)) jpeg.trap.fail(cut_off);
    jpeg_finish_decompress(&jpeg);
  });
  if (jpeg.out_color_space == JCS_CMYK) {
    image = cmykToBgr(image);
    image.lostProfile = !profile.empty();
  } else if (!profile.empty()) {
    image.colourSpace = {iccChunk(profile)};
  }
  return turnUpright(std::move(image), orientation);
}

}  // namespace examples
