#include "common/png.hpp"

#include <png.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <new>
#include <string_view>
#include <utility>

#include "common/error_trap.hpp"
#include "common/orientation.hpp"

namespace examples {
namespace {

ErrorTrap& trapOf(png_structp png) { return *static_cast<ErrorTrap*>(png_get_error_ptr(png)); }

[[noreturn]] void onError(png_structp png, png_const_charp message) { trapOf(png).fail("bad PNG file: ", message); }

/// These pass from file to file unread. libpng would drop some that viewers accept, and does not know all.
constexpr std::string_view colour_chunks{"iCCP\0sRGB\0gAMA\0cHRM\0cICP\0mDCV\0cLLI\0", 35};

// libpng only warns of some damage, and goes on without the chunk. Text and times can be spared.
void onWarning(png_structp png, png_const_charp text) {
  const std::string_view message = text;
  const auto says = [&](const char* words) { return message.find(words) != std::string_view::npos; };
  const bool spared = says("tEXt") || says("zTXt") || says("iTXt") || says("tIME");
  const bool aboutColours = message.size() > 4 && colour_chunks.find(message.substr(0, 4)) != std::string_view::npos;
  if (aboutColours || (says("CRC error") && !spared) || says("data check") || says("palette index")) onError(png, text);
}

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
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>(colour_chunks.data()),
                                colour_chunks.size() / 5);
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
  const bool alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(codec.png, codec.info, PNG_INFO_tRNS) != 0;
  return ((type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + (alpha ? 1 : 0);
}

int colorTypeOf(const Image& image) {
  return (image.isGrey() ? 0 : PNG_COLOR_MASK_COLOR) | (image.hasAlpha() ? PNG_COLOR_MASK_ALPHA : 0);
}

void useImageOrder(const Codec& codec) {
  png_set_bgr(codec.png);
  if constexpr (std::endian::native == std::endian::little) png_set_swap(codec.png);
}

std::vector<ColourChunk> colourSpaceOf(const Codec& codec) {
  png_unknown_chunkp first = nullptr;
  const auto count = static_cast<std::size_t>(png_get_unknown_chunks(codec.png, codec.info, &first));
  std::vector<ColourChunk> chunks;
  for (const png_unknown_chunk& chunk : std::span(first, count)) {
    chunks.push_back({{chunk.name, chunk.name + 4}, {chunk.data, chunk.data + chunk.size}});
  }
  return chunks;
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
              static_cast<int>(png_get_image_width(codec.png, codec.info)), channelsOf(codec),
              png_get_bit_depth(codec.png, codec.info) == 16 ? 16 : 8);
  image.colourSpace = colourSpaceOf(codec);
  codec.trap.run([&] {
    png_set_expand(codec.png);
    useImageOrder(codec);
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

ColourChunk iccChunk(std::span<const std::uint8_t> profile) {
  constexpr std::array<std::uint8_t, 5> name_and_method{'I', 'C', 'C', 0, PNG_COMPRESSION_TYPE_BASE};
  ColourChunk chunk{"iCCP", {name_and_method.begin(), name_and_method.end()}};
  uLongf size = compressBound(profile.size());
  chunk.data.resize(name_and_method.size() + size);
  if (compress(&chunk.data[name_and_method.size()], &size, profile.data(), profile.size()) != Z_OK)
    throw std::bad_alloc();
  chunk.data.resize(name_and_method.size() + size);
  return chunk;
}

std::string encodePng(const Image& image) {
  std::string bytes;
  Codec codec(Direction::write);
  codec.trap.run([&] {
    png_set_write_fn(codec.png, &bytes, appendBytes, [](png_structp) {});
    png_set_IHDR(codec.png, codec.info, static_cast<png_uint_32>(image.cols), static_cast<png_uint_32>(image.rows),
                 image.bits, colorTypeOf(image), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(codec.png, 2);  // Several times faster than the default, for slightly larger files.
    png_write_info(codec.png, codec.info);
    for (const ColourChunk& chunk : image.colourSpace) {
      png_write_chunk(codec.png, reinterpret_cast<png_const_bytep>(chunk.name.c_str()), chunk.data.data(),
                      chunk.data.size());
    }
    useImageOrder(codec);
    for (int y = 0; y < image.rows; ++y) {
      png_write_row(codec.png, image.pixel(y, 0));
    }
    png_write_end(codec.png, nullptr);
  });
  return bytes;
}

}  // namespace examples
