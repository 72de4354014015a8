#include "npy.hpp"

#include <bit>

namespace icf::cli {

std::string encodeNpy(const Integrals& integrals) {
  static_assert(std::endian::native == std::endian::little);
  using namespace std::string_literals;
  constexpr std::size_t length_bytes = 2;
  constexpr std::size_t alignment = 64;  // of the array in the file, so that it can be mapped

  std::string file = "\x93NUMPY\x01\x00"s;
  std::string header = "{'descr': '<i4', 'fortran_order': False, 'shape': " + integrals.shape() + "}";
  header.append(alignment - 1 - (file.size() + length_bytes + header.size()) % alignment, ' ');
  header += '\n';

  file += static_cast<char>(header.size() % 256);
  file += static_cast<char>(header.size() / 256);
  file += header;
  file.append(reinterpret_cast<const char*>(integrals.sums.data()), integrals.sums.size() * sizeof(std::int32_t));
  return file;
}

}  // namespace icf::cli
