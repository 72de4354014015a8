#include "input.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>

namespace {

/// A hash of the position, so that a pixel does not depend on which rank makes it.
unsigned char noise(std::uint64_t position) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  const std::uint64_t mixed = position * golden_ratio;
  return static_cast<unsigned char>((mixed ^ (mixed >> 32)) * golden_ratio >> 56);
}

void readBytes(const std::string& path, std::size_t fileSize, std::size_t offset, std::vector<unsigned char>& bytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw std::runtime_error("cannot read " + path + ": " + error.message());
  if (size != fileSize) {
    throw std::runtime_error(path + " has " + std::to_string(size) + " bytes, but --rows and --cols make " +
                             std::to_string(fileSize));
  }
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!file) throw std::runtime_error("cannot read " + path);
}

}  // namespace

std::vector<float> loadRows(const Options& options, Rows rows) {
  const auto pixelsIn = [&](int count) { return static_cast<std::size_t>(std::int64_t{count} * options.cols); };
  std::vector<unsigned char> bytes(pixelsIn(rows.count()));
  std::size_t position = pixelsIn(rows.begin);
  if (options.input.empty()) {
    for (unsigned char& byte : bytes) byte = noise(position++);
  } else {
    readBytes(options.input, pixelsIn(options.rows), position, bytes);
  }
  return {bytes.begin(), bytes.end()};
}
