#pragma once

#include "common/device.hpp"
#include "kcf/cli/any_tracker.hpp"

namespace kcf::cli {

/// `device` is cuda or host. Throws one line that says what to install if this build has no tracker for it.
TrackerFactory trackerFactory(examples::Device device, const Settings& settings);

}  // namespace kcf::cli
