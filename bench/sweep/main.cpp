// Usage: gpuprim_sweep [FILTER]. Prints a summary of the cases whose ids, such as transpose.u8.4k, match FILTER.
#include <iostream>
#include <regex>

#include "harness/arena.hpp"
#include "sweep/sweep.hpp"

namespace bench {
namespace {

/// There are hundreds of cases, and none is a headline.
constexpr std::size_t replays = 3;

void measure(Arena& arena, const Workload& workload, bool compares) {
  const auto microseconds = [&](const Call& call) { return std::to_string(arena.time(workload, call, replays) * 1e6); };
  std::string peerCells = ",";
  for (const Peer& peer : workload.peers) {
    try {
      const auto fault = compares ? arena.disagreement(workload, peer) : std::nullopt;
      if (fault) throw std::runtime_error(*fault);
      peerCells = peer.name + ',' + microseconds(peer.call);
    } catch (const std::runtime_error& error) {
      std::cerr << "gpuprim_sweep: " << workload.id << " goes without " << peer.name << ": " << error.what() << '\n';
    }
  }
  std::cout << workload.id << ',' << microseconds(workload.call) << ',' << microseconds(Arena::floorOf(workload)) << ','
            << peerCells << ',' << workload.inBytes + workload.outBytes << '\n';
}

void run(const std::regex& filter) {
  Arena arena;
  std::cout << "id,time_us,floor_us,peer,peer_us,bytes\n";
  for (const PixelCases& cases : allCases()) {
    for (const Shape& shape : shapes) {
      for (Workload& workload : cases.make(shape)) {
        workload.id += '.' + cases.type + '.' + shape.name;
        // Results are compared on the host, which is quick for the smallest shape alone.
        if (std::regex_search(workload.id, filter)) measure(arena, workload, &shape == shapes);
      }
    }
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    bench::run(std::regex(argc > 1 ? argv[1] : ""));
    return std::cout.flush() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "gpuprim_sweep: " << error.what() << '\n';
    return 1;
  }
}
