// Registers every workload with Google Benchmark, and sums the run up in a CSV file.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <iostream>
#include <list>
#include <sstream>
#include <string_view>

#include "common/atomic_file.hpp"
#include "harness/arena.hpp"

namespace bench {
namespace {

/// Times in seconds; 0 until measured.
struct Row {
  Workload workload;
  double ours = 0;
  double floor = 0;
  std::string bestPeer{};
  double bestPeerTime = 0;
  bool wrong = false;
};

/// One benchmark of one iteration, whose time is what `measure(state)` returns.
template <class Measure>
void add(const Row& row, const std::string& name, Measure measure) {
  const auto run = [&row, measure](benchmark::State& state) {
    for ([[maybe_unused]] const auto iteration : state) state.SetIterationTime(measure(state));
    state.SetBytesProcessed(static_cast<std::int64_t>(row.workload.inBytes + row.workload.outBytes));
  };
  benchmark::RegisterBenchmark((row.workload.id + "/" + name).c_str(), run)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMicrosecond);
}

void report(Row& row, benchmark::State& state, const std::optional<std::string>& fault) {
  if (!fault) return;
  row.wrong = true;
  state.SetLabel("WRONG: " + *fault);
}

void addRow(Arena& arena, Row& row) {
  const Workload& workload = row.workload;
  add(row, "gpuprim", [&](benchmark::State& state) {
    row.ours = arena.time(workload, workload.call);
    if (workload.verify) report(row, state, workload.verify());
    return row.ours;
  });
  add(row, "floor", [&](benchmark::State&) { return row.floor = arena.time(workload, Arena::floorOf(workload)); });
  for (const Peer& peer : workload.peers) {
    add(row, peer.name, [&](benchmark::State& state) {
      double time = 0;
      try {
        report(row, state, arena.disagreement(workload, peer));
        time = arena.time(workload, peer.call);
      } catch (const std::runtime_error& error) {  // which fails the run, but loses no other row
        report(row, state, error.what());
        return time;
      }
      if (row.bestPeer.empty() || time < row.bestPeerTime) {
        row.bestPeer = peer.name;
        row.bestPeerTime = time;
      }
      return time;
    });
  }
}

void writeSummary(const std::list<Row>& table, const std::string& path) {
  if (std::ranges::all_of(table, [](const Row& row) { return row.ours == 0; })) {
    throw std::runtime_error("no call of gpuprim was timed, so " + path + " stays as it is");
  }
  std::ostringstream file;
  file.precision(5);
  file << "id,time_us,floor_us,peer,peer_us,bytes\n";
  const auto microseconds = [&](double seconds) {
    if (seconds > 0) file << seconds * 1e6;
  };
  for (const Row& row : table) {
    if (row.ours == 0) continue;
    file << row.workload.id << ',' << row.ours * 1e6 << ',';
    microseconds(row.floor);
    file << ',' << row.bestPeer << ',';
    microseconds(row.bestPeerTime);
    file << ',' << row.workload.inBytes + row.workload.outBytes << '\n';
  }
  examples::writeFileAtomically(path, file.str());
}

int run(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  constexpr std::string_view summary_flag = "--summary=";
  const bool hasSummary = argc == 2 && std::string_view(argv[1]).starts_with(summary_flag);
  if (!hasSummary && benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;

  cudaDeviceProp device{};
  gpuprim::checkCuda(cudaGetDeviceProperties(&device, 0), "the benchmarks need a GPU");
  benchmark::AddCustomContext("gpu", device.name);
  Arena arena;
  std::list<Row> table;
  for (const auto& workloads :
       {transposeWorkloads(), blockWorkloads(), filterWorkloads(), neighborhoodWorkloads(), chainWorkloads(),
        windowWorkloads(), recipeWorkloads(), reduceWorkloads(), integralWorkloads(), resizeWorkloads(), icfWorkloads(),
        im2colWorkloads(), warpWorkloads(), videoWorkloads(), histogramWorkloads(), preprocessWorkloads(),
        fftWorkloads(), objectWorkloads(), kcfWorkloads()}) {
    for (const Workload& workload : workloads) addRow(arena, table.emplace_back(Row{workload}));
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) return 1;
  benchmark::Shutdown();
  if (hasSummary) writeSummary(table, argv[1] + summary_flag.size());
  for (const Row& row : table) {
    if (row.wrong) throw std::runtime_error("a result is wrong in " + row.workload.id);
  }
  return 0;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    return bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "gpuprim_bench: " << error.what() << '\n';
    return 1;
  }
}
