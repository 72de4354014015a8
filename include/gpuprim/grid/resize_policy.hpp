#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/tuning.hpp>
#include <gpuprim/ptr2d/resize.hpp>

namespace gpuprim {

/// A block makes `tile_rows` rows of the result from a run of the source's columns, a packet of them to each thread.
template <int Threads, int TileRows>
struct ResizePolicy {
  static_assert(Threads >= 1 && Threads <= detail::max_block_threads, "gpuprim: choose threads from 1 to 1024");
  static_assert(TileRows >= 1 && TileRows <= 8, "gpuprim: choose tile_rows from 1 to 8");

  static constexpr int threads = Threads;
  static constexpr int tile_rows = TileRows;
};

/// Stands for ResizeTuning of the source's value type and the method.
struct DefaultResizePolicy {};
GPUPRIM_POLICY_FAMILY(ResizePolicy, DefaultResizePolicy, threads, tile_rows);

template <class T, class Method>
struct ResizeTuning {
  static constexpr int threads = sizeof(T) == 1 && std::same_as<Method, Linear> ? 256 : 128;
  static constexpr int tile_rows = sizeof(T) == 3 && std::same_as<Method, Linear> ? 3
                                   : sizeof(T) == 1 && std::same_as<Method, Area> ? 4
                                                                                  : 2;
};

template <class T, class Method>
struct ResizeTuning<T, Antialiased<Method>> : ResizePolicy<128, (sizeof(T) <= 2 ? 4 : 2)> {};

}  // namespace gpuprim
