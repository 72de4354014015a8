// Runs an example program as a user does.
#pragma once

#include <sys/wait.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <string>

#include "examples/files.hpp"

namespace examples::test {

struct Outcome {
  int status;
  std::string output;
  std::string errors;
};

enum class Gpu { hidden, visible };

inline Outcome run(const Folder& folder, const std::string& command, Gpu gpu = Gpu::hidden) {
  const Folder logs;
  const std::string line = "cd '" + folder / "" + "' && " + (gpu == Gpu::hidden ? "CUDA_VISIBLE_DEVICES=-1 '" : "'") +
                           GPUPRIM_EXAMPLES_DIR "'/" + command + " >'" + logs / "out" + "' 2>'" + logs / "err" + "'";
  const int status = std::system(line.c_str());
  REQUIRE(WIFEXITED(status));
  return {WEXITSTATUS(status), logs.read("out"), logs.read("err")};
}

}  // namespace examples::test
