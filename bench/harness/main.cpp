// Registers every workload with Google Benchmark, and sums the run up in a CSV file.
#include <benchmark/benchmark.h>

#include <fstream>
#include <iostream>
#include <list>
#include <string_view>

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
  bool peerDisagreed = false;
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

void addRow(Arena& arena, Row& row) {
  const Workload& workload = row.workload;
  add(row, "gpuprim", [&](benchmark::State&) { return row.ours = arena.time(workload, workload.call); });
  add(row, "floor", [&](benchmark::State&) { return row.floor = arena.time(workload, Arena::floorOf(workload)); });
  for (const Peer& peer : workload.peers) {
    add(row, peer.name, [&](benchmark::State& state) {
      if (const auto difference = arena.disagreement(workload, peer)) {
        row.peerDisagreed = true;
        state.SetLabel("WRONG: " + *difference);
      }
      const double time = arena.time(workload, peer.call);
      if (row.bestPeer.empty() || time < row.bestPeerTime) {
        row.bestPeer = peer.name;
        row.bestPeerTime = time;
      }
      return time;
    });
  }
}

void writeSummary(const std::list<Row>& table, const std::string& path) {
  std::ofstream file(path);
  file.precision(5);
  file << "id,time_us,floor_us,peer,peer_us\n";
  const auto microseconds = [&](double seconds) {
    if (seconds > 0) file << seconds * 1e6;
  };
  for (const Row& row : table) {
    if (row.ours == 0) continue;
    file << row.workload.id << ',' << row.ours * 1e6 << ',';
    microseconds(row.floor);
    file << ',' << row.bestPeer << ',';
    microseconds(row.bestPeerTime);
    file << '\n';
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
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
  for (const auto& workloads : {transposeWorkloads(), filterWorkloads()}) {
    for (const Workload& workload : workloads) addRow(arena, table.emplace_back(Row{workload}));
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) return 1;
  benchmark::Shutdown();
  if (hasSummary) writeSummary(table, argv[1] + summary_flag.size());
  for (const Row& row : table) {
    if (row.peerDisagreed) throw std::runtime_error("a peer's result differs from ours in " + row.workload.id);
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
