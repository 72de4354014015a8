#include "common/png.hpp"

#include <png.h>

#include <new>
#include <utility>

#include "common/error_trap.hpp"
#include "common/orientation.hpp"

namespace examples {
namespace {

ErrorTrap& trapOf(png_structp png) { return *static_cast<ErrorTrap*>(png_get_error_ptr(png)); }

[[noreturn]] void onError(png_structp png, png_const_charp message) { trapOf(png).fail("bad PNG file: ", message); }

// Warnings are about chunks that do not affect the pixels.
void onWarning(png_structp, png_const_charp) {}

void readBytes(png_structp png, png_bytep data, std::size_t count) {
  auto* file = static_cast<std::FILE*>(png_get_io_ptr(png));
  if (std::fread(data, 1, count, file) != count) {
    trapOf(png).fail(std::feof(file) != 0 ? "the PNG file is cut off" : "input error");
  }
}

void appendBytes(png_structp png, png_bytep data, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), count);
}

enum class Direction { read, write };

class Codec {
 public:
  explicit Codec(Direction direction) : direction_(direction) {
    const auto create = direction == Direction::read ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, &trap, onError, onWarning);
    info = png_create_info_struct(png);
    if (info == nullptr) {
      destroy();
      throw std::bad_alloc();
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Only max_pixels limits the size.
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { destroy(); }

  ErrorTrap trap;
  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  void destroy() {
    if (direction_ == Direction::read) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }

  Direction direction_;
};

int channelsOf(const Codec& codec) {
  const int type = png_get_color_type(codec.png, codec.info);
  if ((type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(codec.png, codec.info, PNG_INFO_tRNS) != 0) {
    return 4;
  }
  return (type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1;
}

int colorTypeOf(const Image& image) {
  if (image.channels == 1) {
    return PNG_COLOR_TYPE_GRAY;
  }
  return image.channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA;
}

int orientationOf(const Codec& codec) {
  png_uint_32 size = 0;
  png_bytep exif = nullptr;
  return png_get_eXIf_1(codec.png, codec.info, &size, &exif) != 0 ? exifOrientation({exif, size}) : upright;
}

}  // namespace

Image decodePng(std::FILE* file) {
  Codec codec(Direction::read);
  codec.trap.run([&] {
    png_set_read_fn(codec.png, file, readBytes);
    png_read_info(codec.png, codec.info);
  });

  Image image(static_cast<int>(png_get_image_height(codec.png, codec.info)),
              static_cast<int>(png_get_image_width(codec.png, codec.info)), channelsOf(codec));
  codec.trap.run([&] {
    png_set_expand(codec.png);
    png_set_strip_16(codec.png);
    if (image.channels > 1) {
      png_set_gray_to_rgb(codec.png);
      png_set_bgr(codec.png);
    }
    const int passes = png_set_interlace_handling(codec.png);
    png_read_update_info(codec.png, codec.info);
    if (png_get_rowbytes(codec.png, codec.info) != image.step()) {
      png_error(codec.png, "unexpected row size");
    }
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < image.rows; ++y) {
        png_read_row(codec.png, image.pixel(y, 0), nullptr);
      }
    }
    png_read_end(codec.png, codec.info);
  });
  return turnUpright(std::move(image), orientationOf(codec));
}

std::string encodePng(const Image& image) {
  std::string bytes;
  Codec codec(Direction::write);
  codec.trap.run([&] {
    png_set_write_fn(codec.png, &bytes, appendBytes, [](png_structp) {});
    png_set_IHDR(codec.png, codec.info, static_cast<png_uint_32>(image.cols), static_cast<png_uint_32>(image.rows), 8,
                 colorTypeOf(image), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(codec.png, 2);  // Several times faster than the default, for slightly larger files.
    png_write_info(codec.png, codec.info);
    png_set_bgr(codec.png);
    for (int y = 0; y < image.rows; ++y) {
      png_write_row(codec.png, image.pixel(y, 0));
    }
    png_write_end(codec.png, nullptr);
  });
  return bytes;
}

}  // namespace examples
