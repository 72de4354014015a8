// Blurs and reduces an image of which no rank ever holds more than a strip. filter.cpp calls gpuprim.
#include <chrono>
#include <iostream>
#include <new>
#include <thread>
#include <vector>

#include "filter.hpp"
#include "input.hpp"
#include "job.hpp"
#include "options.hpp"

namespace {

/// From top to bottom, so that a tie goes to the first pixel, as it does within a strip.
Summary combine(const std::vector<Summary>& strips) {
  Summary whole;
  double sum = 0;
  for (const Summary& strip : strips) {
    sum += strip.sum;
    if (strip.y >= 0 && (whole.y < 0 || strip.brightest > whole.brightest)) whole = strip;
  }
  whole.sum = sum;
  return whole;
}

void run(const Job& job, const Options& options) {
  const Split split{options.rows, job.size(), options.radius};
  const Rows owned = split.owned(job.rank());
  std::vector<float> pixels = loadRows(options, owned);
  const Summary whole = combine(job.gather(filterStrip(job, options, split, pixels)));
  if (!options.output.empty()) job.write(options.output, pixels, owned, options.cols);

  if (job.rank() != 0) return;
  std::cout << options.rows << 'x' << options.cols << " on " << job.size() << (job.size() == 1 ? " rank" : " ranks")
            << ", executor: " << (options.cuda ? "cuda" : "host") << '\n'
            << "mean " << whole.sum / options.rows / options.cols << ", brightest " << whole.brightest << " at row "
            << whole.y << ", column " << whole.x << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const Job job(argc, argv);
  try {
    const Options options = parseOptions({argv + 1, argv + argc});
    if (!options.help) {
      run(job, options);
    } else if (job.rank() == 0) {
      std::cout << usage;
    }
  } catch (const UsageError& error) {
    // All ranks have most likely found the same mistake, so let the first one report it.
    if (job.rank() != 0) std::this_thread::sleep_for(std::chrono::seconds(2));
    job.abort(std::string(error.what()) + " (see --help)", 2);
  } catch (const std::bad_alloc&) {
    job.abort("out of memory", 1);
  } catch (const std::exception& error) {
    job.abort(error.what(), 1);
  }
}
