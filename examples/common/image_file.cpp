#include "common/image_file.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "common/atomic_file.hpp"
#include "common/jpeg.hpp"
#include "common/png.hpp"

namespace examples {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

Image decodeFile(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, FileCloser> file(std::fopen(path.c_str(), "rb"));
  // One byte tells the formats apart and can be put back even into a pipe. The decoders check the rest.
  const int first = file ? std::ungetc(std::fgetc(file.get()), file.get()) : EOF;
  if (!file || std::ferror(file.get()) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  switch (first) {
    case 0xFF:
      return decodeJpeg(file.get());
    case 0x89:
      return decodePng(file.get());
    case EOF:
      throw std::runtime_error("the file is empty");
    default:
      throw std::runtime_error("not a JPEG or PNG image");
  }
}

}  // namespace

Image readImage(const std::filesystem::path& path) {
  try {
    return decodeFile(path);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("cannot read " + path.string() + ": " + error.what());
  }
}

void writePng(const std::filesystem::path& path, const Image& image) { writeFileAtomically(path, encodePng(image)); }

}  // namespace examples
