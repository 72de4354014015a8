// For GPUPRIM_TUNE_SAMPLE: all primitives in one file, so that the library's headers are read once.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "primitives/moves.cpp"
#include "primitives/resampling.cpp"
#include "primitives/separable.cpp"
#include "primitives/separable_long.cpp"
#include "primitives/stencils.cpp"
#include "primitives/sums.cpp"
// NOLINTEND(bugprone-suspicious-include)
