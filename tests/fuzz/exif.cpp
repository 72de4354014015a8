// The EXIF data of a JPEG or PNG file.
#include "common/orientation.hpp"
#include "require.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const int orientation = examples::exifOrientation({data, size});
  fuzz::require(orientation >= 1 && orientation <= 8, "an orientation is from 1 to 8");
  return 0;
}
