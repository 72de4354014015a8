#include "common/atomic_file.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "examples/files.hpp"

namespace examples::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

/// Makes writes fail part of the way, as a full disk does.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &previous_);
    const rlimit limit{bytes, previous_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &previous_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit previous_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

TEST_CASE("A file is created or replaced, and nothing else is left") {
  const Folder folder;
  writeFileAtomically(folder / "out", "the first");
  CHECK(folder.read("out") == "the first");
  writeFileAtomically(folder / "out", "second");
  CHECK(folder.read("out") == "second");
  CHECK(folder.names() == Names{"out"});
}

TEST_CASE("A replaced file keeps its permissions and its links") {
  const Folder folder;
  const fs::perms ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("out", "old"), ownerOnly);
  fs::create_symlink("out", folder / "link");
  writeFileAtomically(folder / "link", "new");
  CHECK(folder.read("out") == "new");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(fs::status(folder / "out").permissions() == ownerOnly);
}

TEST_CASE("A write that fails half way changes nothing") {
  const Folder folder;
  folder.write("out", "old");
  const auto writeTooMuch = [&](const char* name) {
    const FileSizeLimit limit(100);
    writeFileAtomically(folder / name, std::string(200, 'x'));
  };
  CHECK_THROWS_WITH(writeTooMuch("out"), "cannot write " + folder / "out" + ": File too large");
  CHECK_THROWS(writeTooMuch("new"));
  CHECK(folder.read("out") == "old");
  CHECK(folder.names() == Names{"out"});
}

TEST_CASE("A destination that cannot be a file is refused") {
  const Folder folder;
  fs::create_directory(folder / "folder");
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  for (const std::string& path : {folder / "folder", folder / "pipe"}) {
    CHECK_THROWS_WITH(writeFileAtomically(path, "x"), "cannot write " + path + ": it is not a regular file");
  }
  const std::string orphan = folder / "absent/out";
  CHECK_THROWS_WITH(writeFileAtomically(orphan, "x"), "cannot write " + orphan + ": No such file or directory");
  CHECK(folder.names() == Names{"folder", "pipe"});
}

}  // namespace
}  // namespace examples::test
