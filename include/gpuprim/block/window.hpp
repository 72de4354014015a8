// Rows that stay in registers while a thread or a warp walks down. They do so as long as all indices are constants.
#pragma once

#include <gpuprim/block/warp.hpp>
#include <gpuprim/util/array.hpp>

namespace gpuprim {

/// N neighbouring values, and Radius more on each side: indices run from `-Radius` up to `N + Radius`.
template <class T, int N, int Radius>
struct Line {
  T values[N + 2 * Radius];

  GPUPRIM_HD T& operator[](int i) { return values[Radius + i]; }
  GPUPRIM_HD const T& operator[](int i) const { return values[Radius + i]; }
};

/// The Line at (y, x) of a staged tile, converted to T. `x` is a multiple of N, which is a power of two.
template <class T, int N, int Radius, class Staged>
GPUPRIM_HD Line<T, N, Radius> readLine(const Staged& tile, int y, int x) {
  // Bytes convert fastest as whole words.
  constexpr bool as_is = std::same_as<T, typename Staged::value_type>;
  constexpr int side = detail::lesser(N, as_is && Radius <= 2 ? detail::greater(Radius, 1) : 4);
  const auto sideAt = [&](int from) { return detail::castPacket<T>(tile.template loadPacket<side>(y, from)); };
  const auto own = detail::castPacket<T>(tile.template loadPacket<N>(y, x));
  Line<T, N, Radius> line;
  GPUPRIM_UNROLL
  for (int i = 0; i < N; ++i) line[i] = own[i];
  GPUPRIM_UNROLL
  for (int i = 0; i < Radius; ++i) {
    line[-1 - i] = sideAt(x - i / side * side - side)[side - 1 - i % side];
    line[N + i] = sideAt(x + N + i / side * side)[i % side];
  }
  return line;
}

/// Makes Lines of the runs that the lanes of a warp hold side by side. The ends of the warp see each other, so the
/// first and last Radius columns are only there to be neighbours.
template <int Radius, class T, int N>
GPUPRIM_HD PerLane<Line<T, N, Radius>> joinRuns(const Warp& warp, const PerLane<Packet<T, N>>& runs) {
  static_assert(Radius <= N, "gpuprim: give each lane a run that is at least as long as the radius");
  const auto before = warp.shift(runs, 1);
  const auto after = warp.shift(runs, -1);
  PerLane<Line<T, N, Radius>> lines{};
  warp.lanes.each<warp_size>([&](int lane) {
    GPUPRIM_UNROLL
    for (int i = -Radius; i < N + Radius; ++i)
      lines[lane][i] = (i < 0 ? before : i < N ? runs : after)[lane][(i + N) % N];
  });
  return lines;
}

/// The last Height rows that were pushed, the oldest first.
template <class Row, int Height>
struct RowWindow {
  Row rows[Height]{};

  GPUPRIM_HD const Row& operator[](int i) const { return rows[i]; }

  GPUPRIM_HD void push(const Row& row) {
    GPUPRIM_UNROLL
    for (int i = 1; i < Height; ++i) rows[i - 1] = rows[i];
    rows[Height - 1] = row;
  }
};

/// Calls `use(i, window)` for each i below `count` and Steps, where `window[k]` is `rowAt(i * Stride + k)` for each k
/// below Height. Each row is made once.
template <int Height, int Steps, int Stride = 1, class RowAt, class Use>
GPUPRIM_HD void walkDown(int count, const RowAt& rowAt, const Use& use) {
  RowWindow<std::remove_cvref_t<decltype(rowAt(0))>, Height> window;
  GPUPRIM_UNROLL
  for (int k = 0; k < Height - Stride; ++k) window.push(rowAt(k));
  GPUPRIM_UNROLL
  for (int i = 0; i < Steps; ++i) {
    if (i >= count) return;
    GPUPRIM_UNROLL
    for (int k = Height - Stride; k < Height; ++k) window.push(rowAt(i * Stride + k));
    use(i, window);
  }
}

}  // namespace gpuprim
