#include "examples/files.hpp"

#include <jpeglib.h>
#include <png.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>

namespace examples::test {
namespace {

namespace fs = std::filesystem;

struct PngWriter {
  PngWriter() {
    const auto append = [](png_structp writer, png_bytep data, std::size_t count) {
      static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + count);
    };
    png_set_write_fn(png, &bytes, append, [](png_structp) {});
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;
  ~PngWriter() { png_destroy_write_struct(&png, &info); }

  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
};

void addOptionalChunks(const PngWriter& writer, const PngOptions& options) {
  if (options.gamma) {
    png_set_gAMA(writer.png, writer.info, *options.gamma);
  }
  if (!options.paletteRgb.empty()) {
    png_set_PLTE(writer.png, writer.info, reinterpret_cast<png_const_colorp>(options.paletteRgb.data()),
                 static_cast<int>(options.paletteRgb.size() / 3));
  }
  if (!options.paletteAlpha.empty()) {
    png_set_tRNS(writer.png, writer.info, options.paletteAlpha.data(), static_cast<int>(options.paletteAlpha.size()),
                 nullptr);
  }
  if (const auto level = options.transparentLevel) {
    const png_color_16 colour{0, *level, *level, *level, *level};
    png_set_tRNS(writer.png, writer.info, nullptr, 1, &colour);
  }
  if (std::vector<png_byte> exif(options.exif.begin(), options.exif.end()); !exif.empty()) {
    png_set_eXIf_1(writer.png, writer.info, static_cast<png_uint_32>(exif.size()), exif.data());
  }
}

}  // namespace

Folder::Folder() {
  std::string name = fs::temp_directory_path() / "gpuprim-test-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& contents) const {
  std::ofstream(path_ / name, std::ios::binary) << contents;
  return path_ / name;
}

std::string Folder::read(const std::string& name) const {
  std::ifstream file(path_ / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(path_)) {
    found.push_back(entry.path().filename());
  }
  std::sort(found.begin(), found.end());
  return found;
}

Image noise(int rows, int cols, int channels, int bits) {
  Image image(rows, cols, channels, bits);
  std::mt19937 random(1);
  std::generate(image.bytes.begin(), image.bytes.end(), [&] { return static_cast<std::uint8_t>(random()); });
  return image;
}

std::vector<int> samplesOf(const Image& image) {
  std::vector<int> samples;
  for (int y = 0; y < image.rows; ++y) {
    for (int i = 0; i < image.cols * image.channels; ++i) samples.push_back(image.sample(y, 0, i));
  }
  return samples;
}

int maxDifference(const Image& actual, const Image& expected) {
  REQUIRE(describe(actual) == describe(expected));
  const std::vector<int> a = samplesOf(actual);
  const std::vector<int> b = samplesOf(expected);
  int largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    largest = std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

std::string iccProfile(const std::string& space) {
  constexpr int size = 70'000;
  const Image filling = noise(1, size, 1);
  std::string profile(filling.bytes.begin(), filling.bytes.end());
  profile.replace(0, 132, 132, '\0');
  png_save_uint_32(reinterpret_cast<png_bytep>(profile.data()), size);
  return profile.replace(12, 12, "mntr" + space + "XYZ ").replace(36, 4, "acsp");
}

std::string profileInPng(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  REQUIRE(file != nullptr);
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  png_read_info(png, info);
  png_charp name = nullptr;
  png_bytep data = nullptr;
  png_uint_32 size = 0;
  int method = 0;
  png_get_iCCP(png, info, &name, &method, &data, &size);
  std::string profile(data, data + size);
  png_destroy_read_struct(&png, &info, nullptr);
  std::fclose(file);
  return profile;
}

std::string exifData(int orientation, bool bigEndian) {
  std::string data = bigEndian ? "MM" : "II";
  const auto put = [&](int value, int size) {
    for (int i = 0; i < size; ++i) {
      data += static_cast<char>(value >> 8 * (bigEndian ? size - 1 - i : i));
    }
  };
  const auto putShortEntry = [&](int tag, int value) {
    put(tag, 2);
    put(3, 2);
    put(1, 4);
    put(value, 2);
    put(0, 2);
  };
  put(42, 2);
  put(8, 4);  // Where the directory is.
  put(2, 2);  // Its entries.
  putShortEntry(0x0100, 3);
  putShortEntry(0x0112, orientation);
  put(0, 4);
  return data;
}

std::string jpegFile(const Image& image, const JpegOptions& options) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &buffer, &size);

  jpeg.image_height = static_cast<JDIMENSION>(image.rows);
  jpeg.image_width = static_cast<JDIMENSION>(image.cols);
  jpeg.input_components = image.channels;
  const J_COLOR_SPACE colourSpace = image.channels == 3 ? JCS_EXT_BGR : JCS_CMYK;
  jpeg.in_color_space = image.channels == 1 ? JCS_GRAYSCALE : colourSpace;
  jpeg_set_defaults(&jpeg);
  if (options.ycck) {
    jpeg_set_colorspace(&jpeg, JCS_YCCK);
  }
  jpeg_set_quality(&jpeg, 100, TRUE);
  for (int i = 0; i < image.channels && !options.subsampled; ++i) {
    jpeg.comp_info[i].h_samp_factor = jpeg.comp_info[i].v_samp_factor = 1;
  }
  if (options.progressive) {
    jpeg_simple_progression(&jpeg);
  }

  jpeg_start_compress(&jpeg, TRUE);
  if (!options.exif.empty()) {
    const std::string marker = std::string("Exif\0\0", 6) + options.exif;
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(marker.data()),
                      static_cast<unsigned>(marker.size()));
  }
  if (!options.profile.empty()) {
    jpeg_write_icc_profile(&jpeg, reinterpret_cast<const JOCTET*>(options.profile.data()),
                           static_cast<unsigned>(options.profile.size()));
  }
  for (int y = 0; y < image.rows; ++y) {
    auto* row = const_cast<JSAMPROW>(image.pixel(y, 0));
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string bytes(buffer, buffer + size);
  std::free(buffer);
  return bytes;
}

std::string pngFile(int rows, int cols, const std::vector<int>& samples, const PngOptions& options) {
  std::vector<png_byte> bytes;
  for (const int sample : samples) {
    if (options.bitDepth == 16) {
      bytes.push_back(static_cast<png_byte>(sample >> 8));
    }
    bytes.push_back(static_cast<png_byte>(sample));
  }
  std::vector<png_bytep> rowPointers(static_cast<std::size_t>(rows));
  for (std::size_t y = 0; y < rowPointers.size(); ++y) {
    rowPointers[y] = &bytes[y * bytes.size() / rowPointers.size()];
  }

  PngWriter writer;
  png_set_IHDR(writer.png, writer.info, static_cast<png_uint_32>(cols), static_cast<png_uint_32>(rows),
               options.bitDepth, options.colorType, options.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0,
               0);
  addOptionalChunks(writer, options);
  png_write_info(writer.png, writer.info);
  png_set_packing(writer.png);
  png_write_image(writer.png, rowPointers.data());
  png_write_end(writer.png, nullptr);
  return writer.bytes;
}

std::string pngHeader(unsigned rows, unsigned cols) {
  PngWriter writer;
  png_set_IHDR(writer.png, writer.info, cols, rows, 8, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, 0, 0);
  png_write_info(writer.png, writer.info);
  return writer.bytes + std::string("\0\0\1\0IDAT", 8);
}

}  // namespace examples::test
