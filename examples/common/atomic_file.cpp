#include "common/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace examples {
namespace {

namespace fs = std::filesystem;

template <class Result>
Result checked(Result result) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category());
  }
  return result;
}

/// Removes itself unless it was renamed.
class TemporaryFile {
 public:
  explicit TemporaryFile(const fs::path& directory)
      : path_(directory / ("." + std::to_string(std::random_device{}()) + ".tmp")),
        descriptor_(checked(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666))) {}
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    if (descriptor_ >= 0) {
      ::close(descriptor_);
    }
    if (!path_.empty()) {
      ::unlink(path_.c_str());
    }
  }

  const fs::path& path() const { return path_; }

  void writeAndClose(std::string_view contents) {
    while (!contents.empty()) {
      contents.remove_prefix(static_cast<std::size_t>(checked(::write(descriptor_, contents.data(), contents.size()))));
    }
    checked(::fsync(descriptor_));
    checked(::close(std::exchange(descriptor_, -1)));
  }

  void renameTo(const fs::path& destination) {
    fs::rename(path_, destination);
    path_.clear();
  }

 private:
  fs::path path_;
  int descriptor_;
};

}  // namespace

void writeFileAtomically(const fs::path& path, std::string_view contents) {
  const std::string failure = "cannot write " + path.string() + ": ";
  try {
    const fs::file_status existing = fs::status(path);
    if (fs::exists(existing) && !fs::is_regular_file(existing)) {  // Renaming would replace a device or a pipe.
      throw std::runtime_error(failure + "it is not a regular file");
    }
    const fs::path destination = fs::weakly_canonical(path);
    TemporaryFile temporary(destination.parent_path());
    if (fs::exists(existing)) {
      fs::permissions(temporary.path(), existing.permissions());
    }
    temporary.writeAndClose(contents);
    temporary.renameTo(destination);
  } catch (const std::system_error& error) {
    throw std::runtime_error(failure + error.code().message());
  }
}

}  // namespace examples
