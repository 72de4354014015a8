// A chain of stencils in registers. A warp walks down a strip, each lane with a run of N columns. Every stage keeps the
// last rows of its input, takes its neighbours' columns by shuffles, and so computes each value once.
//
// A walker holds the registers of one source in the chain. While the chain makes its row y, a source that `Down` rows
// of stencils lie behind makes its row y + Down.
#pragma once

#include <gpuprim/block/runs.hpp>
#include <gpuprim/block/warp.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/detail/pointwise.hpp>
#include <gpuprim/ptr2d/stencil.hpp>

namespace gpuprim::detail {

/// The shortest run. A stage reaches no further than the next lane.
inline constexpr int shortest_run = 4;

/// The results of one warp. Its first and last lanes lie beside them, and only serve as neighbours.
struct Strip {
  Warp warp;
  int top;
  int bottom;
  int left;
  int right;
  int firstColumn;
};

/// What a strip's runs are. Each kind has a loop of its own, so that none pays for the cases of another.
enum class Ground {
  even,    // aligned packets; the image's sides lie between two lanes
  skewed,  // unaligned packets, clear of the sides
  rough,   // single values
};

/// Runs of N, of which Rows are loaded at a time, and how far the stencils behind a source reach. Unless Bounce is 0,
/// rows outside the image are mirrored as they are loaded: the first comes from that far inwards.
template <Ground On, int N, int Rows, int Down = 0, int Across = 0, int Bounce = 0>
struct Pace {
  static constexpr Ground ground = On;
  static constexpr int bounce = Bounce;
  static constexpr int length = N;
  static constexpr int rows = Rows;
  static constexpr int down = Down;
  static constexpr int across = Across;

  GPUPRIM_HD static int columnOf(const Strip& strip, int lane) { return strip.firstColumn + lane * N; }

  /// The run of `make(i)`. The GPU also computes what no result needs; the host does not, as a functor might trap
  /// there.
  template <class Make>
  GPUPRIM_HD static auto run([[maybe_unused]] const Strip& strip, [[maybe_unused]] int lane, [[maybe_unused]] int cols,
                             const Make& make) {
    Array<decltype(make(0)), N> values{};
    GPUPRIM_UNROLL
    for (int i = 0; i < N; ++i) {
#if !defined(__CUDA_ARCH__)
      const int x = columnOf(strip, lane) + i;
      if (x < strip.left - Across || x >= strip.right + Across || !inRange(x, cols)) continue;
#endif
      values[i] = make(i);
    }
    return values;
  }
};

template <class As, class T, int N>
GPUPRIM_HD Array<As, N> castRun(const Array<T, N>& run) {
  Array<As, N> cast{};
  GPUPRIM_UNROLL
  for (int i = 0; i < N; ++i) cast[i] = saturate_cast<As>(run[i]);
  return cast;
}

/// The registers that a value takes when it is not packed.
template <class T>
inline constexpr int registers_of = divideUp(int{sizeof(T)}, lesser(int{alignof(T)}, 4));
template <Pixel T>
inline constexpr int registers_of<T> = channel_count<T> * divideUp(int{sizeof(ChannelOf<T>)}, 4);
template <class T, int N>
inline constexpr int registers_of<Array<T, N>> = N * registers_of<T>;

/// Reads a source as a whole: only inside the image, unless it is Outside and has a border of its own.
template <class At, Source Src, bool Outside>
struct Loader {
  static constexpr bool fits = stencils_of<Src> != Stencils::deep;
  static constexpr int n = At::length;
  static constexpr int stages = 0;
  static constexpr int radius_y = 0;
  static constexpr int radius_x = 0;
  static constexpr int kept_registers = 0;
  static constexpr int loaded_registers = divideUp(At::length * static_cast<int>(element_bytes_of<Src>), 4);

  PerLane<Array<Packet<ValueOf<Src>, At::length>, At::rows>> runs;
  PerLane<Packet<ValueOf<Src>, At::length>> current;

  GPUPRIM_HD static bool suits(const Strip& strip, const Src& src) {
    const Rect read = readFor(strip, src);
    constexpr int margin = At::ground == Ground::even ? 0 : unaligned_margin;
    return (At::ground != Ground::even || packetsAligned<n>(src)) && read.y >= 0 && read.y + read.height <= src.rows &&
           alignDown(read.x, n) >= margin && alignUp(read.x + read.width, n) <= src.cols - margin;
  }

  GPUPRIM_HD void load(const Strip& strip, const Src& src, int y) {
    strip.warp.lanes.template each<warp_size>(
        [&](int lane) { runs[lane] = loadAll<At::rows>([&](int step) { return runAt(strip, src, y + step, lane); }); });
  }

  GPUPRIM_HD void advance(const Strip& strip, [[maybe_unused]] const Src& src, [[maybe_unused]] int y) {
    strip.warp.lanes.template each<warp_size>([&](int lane) {
      auto& queue = runs[lane];
      current[lane] = queue[0];
      GPUPRIM_UNROLL
      for (int step = 1; step < At::rows; ++step) queue[step - 1] = queue[step];
      if constexpr (At::ground == Ground::even) queue[At::rows - 1] = runAt(strip, src, y + At::rows, lane);
    });
  }

  template <class As>
  GPUPRIM_HD Array<As, At::length> run(const Strip& /*strip*/, const Src& /*src*/, int /*y*/, int lane) const {
    const auto packet = castPacket<As>(current[lane]);
    Array<As, At::length> values{};
    GPUPRIM_UNROLL
    for (int i = 0; i < At::length; ++i) values[i] = packet[i];
    return values;
  }

 private:
  /// What the strip's results need. Steps and lanes beyond it repeat its rim.
  GPUPRIM_HD static Rect readFor(const Strip& strip, const Src& src) {
    const int top = Outside ? strip.top - At::down : greater(strip.top - At::down, 0);
    const int bottom = Outside ? strip.bottom + At::down : lesser(strip.bottom + At::down, int{src.rows});
    const int left = Outside ? strip.left - At::across : greater(strip.left - At::across, 0);
    const int right = Outside ? strip.right + At::across : lesser(strip.right + At::across, int{src.cols});
    return {left, top, right - left, bottom - top};
  }

  GPUPRIM_HD static Packet<ValueOf<Src>, n> runAt(const Strip& strip, const Src& src, int y, int lane) {
    const Rect read = readFor(strip, src);
    const int row = rowOf(src, read, y);
    const int x = At::columnOf(strip, lane);
    const int last = read.x + read.width - 1;
    if constexpr (At::ground == Ground::rough) {
      return makePacket<n>([&](int i) { return detail::load(src, row, clamp(x + i, read.x, last)); });
    } else {
      constexpr Aligned aligned = At::ground == Ground::even ? Aligned::yes : Aligned::no;
      return loadPacket<n, aligned>(src, row, clamp(x, alignDown(read.x, n), alignDown(last, n)));
    }
  }

  GPUPRIM_HD static int rowOf([[maybe_unused]] const Src& src, Rect read, int y) {
    int row = y + At::down;
    if constexpr (At::bounce > 0) {
      const int last = src.rows - 1;
      row = greater(row, At::bounce - 2 - row);
      row = last - greater(last - row, At::bounce - 2 - (last - row));
    }
    return clamp(row, read.y, read.y + read.height - 1);
  }
};

/// `load` starts the loads of At::rows steps; on even ground, later ones follow by themselves. In each step, `advance`
/// moves all windows down a row, and `run` computes a lane's values from them.
template <class At, Source Src>
struct Walker : Loader<At, Src, false> {};

template <class At, class Operation, std::size_t... I, class... Inputs>
struct Walker<At, Pointwise<Operation, std::index_sequence<I...>, Inputs...>> : Field<I, Walker<At, Inputs>>... {
  using Src = PointwisePtr<Operation, Inputs...>;

  static constexpr bool fits = (Walker<At, Inputs>::fits && ...);
  static constexpr int stages = (Walker<At, Inputs>::stages + ...);
  static constexpr int radius_y = greatest<0, Walker<At, Inputs>::radius_y...>;
  static constexpr int radius_x = greatest<0, Walker<At, Inputs>::radius_x...>;
  static constexpr int kept_registers = (Walker<At, Inputs>::kept_registers + ...);
  static constexpr int loaded_registers = (Walker<At, Inputs>::loaded_registers + ...);

  GPUPRIM_HD static bool suits(const Strip& strip, const Src& src) {
    return (Walker<At, Inputs>::suits(strip, fieldOf<I>(src.inputs)) && ...);
  }

  GPUPRIM_HD void load(const Strip& strip, const Src& src, int y) {
    (Field<I, Walker<At, Inputs>>::value.load(strip, fieldOf<I>(src.inputs), y), ...);
  }

  GPUPRIM_HD void advance(const Strip& strip, const Src& src, int y) {
    (Field<I, Walker<At, Inputs>>::value.advance(strip, fieldOf<I>(src.inputs), y), ...);
  }

  template <class As>
  GPUPRIM_HD Array<As, At::length> run(const Strip& strip, const Src& src, int y, int lane) const {
    const auto runs = makeZipped(
        Field<I, Walker<At, Inputs>>::value.template run<ValueOf<Inputs>>(strip, fieldOf<I>(src.inputs), y, lane)...);
    return castRun<As>(At::run(strip, lane, src.cols, [&](int i) { return src.combine(fieldOf<I>(runs)[i]...); }));
  }
};

/// A border whose values lie no further from a position than the places that they fill, so that a window has them.
template <class P>
inline constexpr bool is_mirror = false;
template <class Src, class Rule>
inline constexpr bool is_mirror<BorderPtr<Src, Rule>> = requires { Rule::distanceOf(0); };

template <class P>
concept LocalBorder = is_mirror<P> || is_constant_border<P>;

template <class P>
struct RuleOf : std::type_identity<Replicate> {};
template <class Src, class Rule>
  requires is_mirror<BorderPtr<Src, Rule>>
struct RuleOf<BorderPtr<Src, Rule>> : std::type_identity<Rule> {};

/// Fills the places of `values` that lie outside the image, which has `size` of them from `first` on. All indices are
/// constants, so the values stay in registers. Only windows whose place Radius lies inside come out right.
template <class Rule, int Radius, class T, int Count>
GPUPRIM_HD void mirror(Array<T, Count>& values, int first, int size) {
  GPUPRIM_UNROLL
  for (int k = 0; k < Radius; ++k) {
    const int distance = Rule::distanceOf(k);
    GPUPRIM_UNROLL
    for (int i = 0; i < Radius - k; ++i) {
      if (i + k < first) values[i] = values[i + distance];
    }
    GPUPRIM_UNROLL
    for (int i = Radius + 1 + k; i < Count; ++i) {
      if (i - k >= first + size) values[i] = values[i - distance];
    }
  }
  if constexpr (Rule::distanceOf(0) > 1) {
    if (size > 1 || first != Radius) return;
    GPUPRIM_UNROLL
    for (int i = 0; i <= 2 * Radius; ++i) values[i] = values[Radius];  // a single value has no other to mirror
  }
}

template <class At, class Src>
struct BorderedWalker : std::type_identity<Loader<At, Src, true>> {};
template <class At, LocalBorder Src>
struct BorderedWalker<At, Src> : std::type_identity<Walker<At, decltype(Src::inner)>> {};

template <class Stage>
concept Marches = Unrolled<Stage> && Stage::radius_y <= shortest_run && Stage::radius_x <= shortest_run;

template <class At, class In, Marches Stage>
struct Walker<At, StencilPtr<In, Stage>> {
  using Src = StencilPtr<In, Stage>;
  using Input = typename Stage::Input;
  using Row = KeptRow<Stage, At::length>;
  static constexpr int n = At::length;
  static constexpr int ry = Stage::radius_y;
  static constexpr int rx = Stage::radius_x;
  using Rule = typename RuleOf<In>::type;
  static constexpr bool rough = At::ground == Ground::rough;
  /// A first stage gets the rows of its border from the loads.
  static constexpr bool loads_border = !rough && is_mirror<In> && stencils_of<In> == Stencils::none;
  static constexpr int bounce = loads_border && !std::same_as<Rule, Replicate> ? Rule::distanceOf(0) : 0;
  using Ahead = Pace<At::ground, n, At::rows, At::down + ry, At::across + rx, bounce>;
  using Feeder = typename BorderedWalker<Ahead, In>::type;

  static constexpr bool fits = Feeder::fits;
  static constexpr int stages = Feeder::stages + 1;
  static constexpr int radius_y = Feeder::radius_y + ry;
  static constexpr int radius_x = Feeder::radius_x + rx;
  static constexpr int kept_registers = Feeder::kept_registers + 2 * ry * registers_of<Row>;
  static constexpr int loaded_registers = Feeder::loaded_registers;

  Feeder feeder;
  PerLane<Array<Row, 2 * ry + 1>> windows;

  GPUPRIM_HD static bool suits(const Strip& strip, const Src& src) { return Feeder::suits(strip, fed(src)); }
  GPUPRIM_HD void load(const Strip& strip, const Src& src, int y) { feeder.load(strip, fed(src), y); }

  GPUPRIM_HD void advance(const Strip& strip, const Src& src, int y) {
    feeder.advance(strip, fed(src), y);
    const bool inside = loads_border || !LocalBorder<In> || inRange(y + Ahead::down, src.rows);
    bool needed = inside && y >= strip.top - 2 * Ahead::down;
#if defined(__CUDA_ARCH__)
    needed |= !rough;  // a branch would cost more than the rows that it saves
#endif
    PerLane<InputLine<Stage, n>> lines{};
    if (needed) lines = linesOf(strip, src, y);
    strip.warp.lanes.template each<warp_size>([&](int lane) {
      if constexpr (LocalBorder<In> && !rough) {
        if constexpr (At::ground == Ground::even) extendAtSides(src, lines[lane], At::columnOf(strip, lane));
        if (is_constant_border<In> && !inside) extend(src, lines[lane], 0, false);
      } else if constexpr (LocalBorder<In>) {
        if (!inside || nearSide(strip, src)) extend(src, lines[lane], At::columnOf(strip, lane), inside);
      }
      auto& window = windows[lane];
      GPUPRIM_UNROLL
      for (int k = 0; k < 2 * ry; ++k) window[k] = window[k + 1];
      window[2 * ry] = src.stage.template row<n>(lines[lane]);
      if constexpr (is_mirror<In> && ry > 0 && !loads_border) {
        const int own = y + At::down;
        if (own < ry || own >= src.rows - ry) [[unlikely]] {
          mirror<Rule, ry>(window, ry - own, src.rows);
        }
      }
    });
  }

  template <class As>
  GPUPRIM_HD Array<As, n> run(const Strip& strip, const Src& src, int y, int lane) const {
    return castRun<As>(At::run(strip, lane, src.cols, [&](int i) {
      return src.stage.at(
          windows[lane], i,
          {clamp(y + At::down, 0, src.rows - 1), clamp(At::columnOf(strip, lane) + i, 0, src.cols - 1)});
    }));
  }

 private:
  GPUPRIM_HD static const auto& fed(const Src& src) {
    if constexpr (LocalBorder<In>) {
      return src.inner.inner;
    } else {
      return src.inner;
    }
  }

  GPUPRIM_HD static bool nearSide(const Strip& strip, const Src& src) {
    return strip.left < Ahead::across || strip.right > src.cols - Ahead::across;
  }

  GPUPRIM_HD PerLane<InputLine<Stage, n>> linesOf(const Strip& strip, const Src& src, int y) const {
    const Warp& warp = strip.warp;
    PerLane<InputLine<Stage, n>> lines{};
    warp.lanes.each<warp_size>([&](int lane) {
      const auto own = feeder.template run<Input>(strip, fed(src), y, lane);
      GPUPRIM_UNROLL
      for (int i = 0; i < n; ++i) lines[lane][rx + i] = own[i];
    });
    const auto pass = [&](int from, int lanes) {
      PerLane<Input> values{};
      warp.lanes.each<warp_size>([&](int lane) { values[lane] = lines[lane][from]; });
      values = warp.shift(values, lanes);
      warp.lanes.each<warp_size>([&](int lane) { lines[lane][from - lanes * n] = values[lane]; });
    };
    GPUPRIM_UNROLL
    for (int i = 0; i < rx; ++i) {
      pass(n + i, 1);
      pass(rx + i, -1);
    }
    return lines;
  }

  /// Puts the border into the line of the run at column x.
  GPUPRIM_HD static void extend(const Src& src, InputLine<Stage, n>& line, int x, [[maybe_unused]] bool rowInside) {
    if constexpr (is_constant_border<In>) {
      GPUPRIM_UNROLL
      for (int i = 0; i < n + 2 * rx; ++i) {
        if (!rowInside || !inRange(x - rx + i, src.cols)) line[i] = saturate_cast<Input>(src.inner.outside);
      }
    } else if constexpr (rx > 0) {
      mirror<Rule, rx>(line, rx - x, src.cols);
    }
  }

  /// The same on even ground.
  GPUPRIM_HD static void extendAtSides(const Src& src, InputLine<Stage, n>& line, int x) {
    const auto beyond = [&](int i, int k, int inwards) {
      if constexpr (is_constant_border<In>) {
        return saturate_cast<Input>(src.inner.outside);
      } else {
        return line[i + inwards * Rule::distanceOf(k)];
      }
    };
    GPUPRIM_UNROLL
    for (int k = 0; k < rx; ++k) {
      if (x == 0) line[rx - 1 - k] = beyond(rx - 1 - k, k, 1);
      if (x == src.cols - n) line[rx + n + k] = beyond(rx + n + k, k, -1);
    }
  }
};

}  // namespace gpuprim::detail
