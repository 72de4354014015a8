// The one place that states the version: CMake reads it too.
#pragma once

#define GPUPRIM_VERSION_MAJOR 0
#define GPUPRIM_VERSION_MINOR 2
#define GPUPRIM_VERSION_PATCH 0

/// For `#if GPUPRIM_VERSION >= 200`. 1.2.3 is 10203, and 0.1.0 has no such macro.
#define GPUPRIM_VERSION (GPUPRIM_VERSION_MAJOR * 10000 + GPUPRIM_VERSION_MINOR * 100 + GPUPRIM_VERSION_PATCH)
