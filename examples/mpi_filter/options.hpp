#pragma once

#include <span>
#include <stdexcept>
#include <string>

struct Options {
  int rows = 4096;
  int cols = 4096;
  int radius = 6;
  int passes = 2;
  bool cuda = false;
  bool help = false;
  std::string input;
  std::string output;
};

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr const char* usage = R"(Usage: mpiexec -n RANKS mpi_filter [OPTION...]
Blurs a grey image that is split by rows over the ranks, and prints its mean and its brightest pixel.

  --rows N, --cols N  The size of the image (default: 4096 each)
  --input FILE        One byte for each pixel, row by row, with no header (default: generated noise)
  --output FILE       Write the result in the same way, as 32-bit floats
  --radius N          A Gaussian of 2*N+1 taps and sigma N/3; N is from 1 to 127 (default: 6)
  --passes N          How often to exchange halos and blur (default: 2)
  --device cuda|host  Where to run (default: host). The ranks of a machine take its GPUs in turn
)";

/// Throws UsageError.
Options parseOptions(std::span<char* const> arguments);
