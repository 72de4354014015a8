#include "support/image.hpp"

#include <algorithm>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#endif

namespace test {
namespace {

constexpr std::byte poison{0xFF};
constexpr std::size_t margin = 256;

}  // namespace

GuardedRows::GuardedRows(int rows, int cols, std::size_t elementSize, Layout layout)
    : rows_(static_cast<std::size_t>(rows)),
      rowBytes_(static_cast<std::size_t>(cols) * elementSize),
      step_(static_cast<std::size_t>(cols + layout.padding) * elementSize),
      start_(margin + static_cast<std::size_t>(layout.offset) * elementSize),
      bytes_(start_ + rows_ * step_ + margin),
      memory_(allocate(bytes_)) {
  write(std::vector<std::byte>(rows_ * rowBytes_, poison));
}

GuardedRows::~GuardedRows() { guard(false); }

void GuardedRows::write(const std::vector<std::byte>& packed) const {
  REQUIRE(packed.size() == rows_ * rowBytes_);
  std::vector<std::byte> all(bytes_, poison);
  for (std::size_t y = 0; y < rows_; ++y)
    std::copy_n(packed.data() + y * rowBytes_, rowBytes_, &all[start_ + y * step_]);
  guard(false);
  copyBytes(memory_.get(), all.data(), bytes_);
  guard(true);
}

std::vector<std::byte> GuardedRows::read() const {
  std::vector<std::byte> all(bytes_);
  guard(false);
  copyBytes(all.data(), memory_.get(), bytes_);
  guard(true);
  std::vector<std::byte> packed(rows_ * rowBytes_);
  for (std::size_t y = 0; y < rows_; ++y) {
    std::copy_n(&all[start_ + y * step_], rowBytes_, packed.data() + y * rowBytes_);
    std::fill_n(&all[start_ + y * step_], rowBytes_, poison);
  }
  const auto untouchedBytes = static_cast<std::size_t>(std::count(all.begin(), all.end(), poison));
  REQUIRE(untouchedBytes == bytes_);
  return packed;
}

void GuardedRows::guard([[maybe_unused]] bool on) const {
#if defined(__SANITIZE_ADDRESS__)
  ASAN_UNPOISON_MEMORY_REGION(memory_.get(), bytes_);
  if (!on) return;
  ASAN_POISON_MEMORY_REGION(memory_.get(), bytes_);
  for (std::size_t y = 0; y < rows_; ++y) ASAN_UNPOISON_MEMORY_REGION(first() + y * step_, rowBytes_);
#endif
}

}  // namespace test
