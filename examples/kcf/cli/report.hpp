#pragma once

#include <string>

#include "kcf/cli/run.hpp"

namespace kcf::cli {

/// The lines that end a run: its times, and each target's score and file.
std::string report(const Sequence& sequence, const RunResult& result);

}  // namespace kcf::cli
