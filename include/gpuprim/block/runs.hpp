// How a thread moves runs of neighbouring elements: as aligned packets, as unaligned ones, or one element at a time.
#pragma once

#include <gpuprim/block/detail/machine.hpp>
#include <gpuprim/ptr2d/detail/access.hpp>
#include <gpuprim/util/array.hpp>
#include <gpuprim/util/rect.hpp>

namespace gpuprim {

/// Calls `load(i)` for each i below Count, and gives the results. All these loads are in flight together, unless `load`
/// branches: so repeat a position that exists in place of one that does not.
template <int Count, class Load>
GPUPRIM_HD auto loadAll(const Load& load) {
  detail::Array<std::remove_cvref_t<decltype(load(0))>, Count> loaded;
  GPUPRIM_UNROLL
  for (int i = 0; i < Count; ++i) loaded[i] = load(i);
  detail::issueLoads();
  return loaded;
}

/// Calls `use(i, load(i))` for every `step`-th i from `first` up to `end`, with InFlight loads under way at a time.
template <int InFlight, class Load, class Use>
GPUPRIM_HD void forEachLoaded(int first, int step, int end, const Load& load, const Use& use) {
  GPUPRIM_NO_UNROLL
  for (; first < end; first += InFlight * step) {
    const auto loaded = loadAll<InFlight>([&](int i) { return load(detail::lesser(first + i * step, end - 1)); });
    GPUPRIM_UNROLL
    for (int i = 0; i < InFlight; ++i) {
      if (first + i * step < end) use(first + i * step, loaded[i]);
    }
  }
}

namespace detail {

enum class Access { aligned, unaligned, single };

/// Elements of less than a word are too small to keep memory busy one by one. Larger ones need no unaligned packets.
template <Images... Ps>
inline constexpr bool has_narrow_elements = ((element_bytes_of<ItemOf<Ps>> % 4 != 0) || ...);

/// Images that only move values. What they need is known, unlike what a user's functor does.
template <class... Ps>
concept OnlyMemory = (Pitched<ItemOf<Ps>> && ...);

/// One way to move runs of N elements.
template <int N, Access A>
struct Runs {
  static constexpr int length = N;
  static constexpr Access access = A;
  /// The columns that a packet keeps from either edge.
  static constexpr int margin = A == Access::unaligned ? unaligned_margin : 0;

  /// Single elements past the end of the row repeat its last.
  template <Source Src>
  GPUPRIM_HD static Packet<ValueOf<Src>, N> load(const Src& src, int y, int x) {
    if constexpr (A == Access::single) {
      return makePacket<N>([&](int i) { return detail::load(src, y, i == 0 ? x : lesser(x + i, src.cols - 1)); });
    } else {
      return loadPacket<N, (A == Access::aligned ? Aligned::yes : Aligned::no)>(src, y, x);
    }
  }

  /// For packets, which lie inside the row.
  template <Images Dst, class Value>
  GPUPRIM_HD static void store(const Dst& dst, int y, int x, const Packet<Value, N>& run) {
    storePacket<(A == Access::aligned ? Aligned::yes : Aligned::no)>(dst, y, x, run);
  }

  // In rows of `cols` columns, the packets at multiples of N lie from `begin` up to `end(cols)`.
  static constexpr int begin = alignUp(margin, N);
  GPUPRIM_HD static int end(int cols) { return alignDown(cols - margin, N); }
};

using Singles = Runs<1, Access::single>;

/// The one choice of packets: calls `work(runs)` with the best Runs for images of the types Ps, and returns what it
/// returns. False if they gain nothing from packets.
template <int N, Images... Ps, class Work>
GPUPRIM_HD bool tryPackets(bool aligned, const Work& work) {
  if (aligned) return work(Runs<N, Access::aligned>{});
  if constexpr (N > 1 && has_narrow_elements<Ps...>) return work(Runs<N, Access::unaligned>{});
  return false;
}

/// Cuts `rect` into what packets can read and the single columns on either side. Calls `work(runs, part)` for each.
template <int N, Source Src, class Work>
GPUPRIM_HD void forEachPart(const Src& src, Rect rect, const Work& work) {
  const int right = rect.x + rect.width;
  Rect packets{rect.x, rect.y, 0, rect.height};
  if constexpr (N > 1) {
    tryPackets<N, Src>(packetsAligned<N>(src), [&](auto runs) {
      const int left = runs.margin > 0 ? greater(rect.x, int{runs.margin}) : alignUp(rect.x, N);
      const int width = alignDown(lesser(right, src.cols - runs.margin) - left, N);
      if (width > 0) work(runs, packets = {left, rect.y, width, rect.height});
      return true;
    });
  }
  const int after = packets.x + packets.width;
  GPUPRIM_NO_UNROLL
  for (int x = packets.x > rect.x ? rect.x : after; x < right; x = x < packets.x ? after : right) {
    work(Singles{}, Rect{x, rect.y, (x < packets.x ? packets.x : right) - x, rect.height});
  }
}

/// Deals the runs of a rectangle out to `lanes` threads, in row-major order. These are the ones of `lane`.
template <class Way>
class RunWalk {
 public:
  GPUPRIM_HD RunWalk(Way /*runs*/, Rect rect, int lane, int lanes) : rect_(rect) {
    const int perRow = rect.width / Way::length;
    const auto placeOf = [&](int run) {
      const int row = divideSmall(run, perRow);
      return Position{row, (run - row * perRow) * Way::length};
    };
    step_ = placeOf(lanes);
    first_ = {rect.y + placeOf(lane).y, rect.x + placeOf(lane).x};
  }

  /// Asks for the first runs, where that reads no memory.
  template <int Count, Source Src>
  GPUPRIM_HD void prefetchFrom([[maybe_unused]] const Src& src) const {
    if constexpr (Pitched<Src>) {
      Position at = first_;
      for (int i = 0; i < Count && at.y < bottom(); ++i, at = after(at)) prefetch(&src.pitchedMemory()(at.y, at.x));
    }
  }

  /// Calls `use(run, position, fresh)` in rounds of InFlight loads, and `endRound()` after each. Those past the end
  /// repeat runs of the last row, and are not fresh.
  template <int InFlight, Source Src, class Use, class EndRound>
  GPUPRIM_HD void forEach(const Src& src, const Use& use, const EndRound& endRound) const {
    GPUPRIM_NO_UNROLL
    for (Position next = first_; next.y < bottom(); endRound()) {
      Array<Position, InFlight> at;
      Array<Packet<ValueOf<Src>, Way::length>, InFlight> loaded;
      GPUPRIM_UNROLL
      for (int i = 0; i < InFlight; ++i) {
        at[i] = next;
        loaded[i] = Way::load(src, lesser(next.y, bottom() - 1), next.x);
        next = after(next);
      }
      GPUPRIM_UNROLL
      for (int i = 0; i < InFlight; ++i) {
        use(loaded[i], Position{lesser(at[i].y, bottom() - 1), at[i].x}, at[i].y < bottom());
      }
    }
  }

 private:
  GPUPRIM_HD int bottom() const { return rect_.y + rect_.height; }

  GPUPRIM_HD Position after(Position at) const {
    const bool wraps = at.x + step_.x >= rect_.x + rect_.width;
    return {at.y + step_.y + (wraps ? 1 : 0), at.x + step_.x - (wraps ? rect_.width : 0)};
  }

  Rect rect_;
  Position first_{};
  Position step_{};
};

/// Stores what lies left of column `end`, at any alignment.
template <Images Dst, class Value, int N>
GPUPRIM_HD void storeClipped(const Dst& dst, int y, int x, const Packet<Value, N>& run, int end) {
  // Others would be stored one by one anyway.
  if constexpr (N > 4 || (N > 1 && element_bytes_of<Dst> % 3 == 0)) {
    if (x <= end - N) return detail::storePacket<Aligned::no>(dst, y, x, run);
  }
  GPUPRIM_UNROLL
  for (int i = 0; i < N; ++i) {
    if (x < end - i) detail::store(dst, y, x + i, run[i]);
  }
}

}  // namespace detail

// Below, `x` is a column of the image and a multiple of N, and `y` is one of its rows.

/// Chooses once how to read runs of N from column `x`, and calls `work(runs)`. Then `runs.load(src, y, x)` is a Packet,
/// in which elements past the end of the row repeat its last. Pass false for `aligned` to use it on other images too.
template <int N, bool Unaligned = true, Source Src, class Work>
GPUPRIM_HD void readColumn(const Src& src, [[maybe_unused]] int x, const Work& work,
                           [[maybe_unused]] bool aligned = true) {
  if constexpr (N > 1) {
    const auto ifInside = [&](auto runs) {
      if (x > src.cols - N - runs.margin || (runs.margin > 0 && x < runs.margin)) return false;
      work(runs);
      return true;
    };
    aligned = aligned && detail::packetsAligned<N>(src);
    if ((Unaligned || aligned) && detail::tryPackets<N, Src>(aligned, ifInside)) return;
  }
  work(detail::Runs<N, detail::Access::single>{});
}

/// Chooses once how to write runs of N at column `x`, and calls `work(write)`. Then `write(y, packet)` converts a
/// Packet and stores what lies left of column `end`.
template <int N, Images Dst, class Work>
GPUPRIM_HD void writeColumn(const Dst& dst, int x, int end, const Work& work) {
  if (N > 1 && x <= end - N && detail::packetsAligned<N>(dst)) {
    work([&](int y, const auto& run) { detail::storePacket(dst, y, x, run); });
  } else {
    work([&](int y, const auto& run) { detail::storeClipped(dst, y, x, run, end); });
  }
}

/// One run, with its elements past the end of the row as in readColumn.
template <int N, Source Src>
GPUPRIM_HD Packet<ValueOf<Src>, N> readRun(const Src& src, int y, int x) {
  Packet<ValueOf<Src>, N> run;
  readColumn<N>(src, x, [&](auto runs) { run = runs.load(src, y, x); });
  return run;
}

/// Converts a run as any primitive does, and drops what falls outside `dst`.
template <Images Dst, class Value, int N>
GPUPRIM_HD void writeRun(const Dst& dst, int y, int x, const Packet<Value, N>& run) {
  if (detail::inRange(y, dst.rows) && x >= 0) writeColumn<N>(dst, x, dst.cols, [&](const auto& put) { put(y, run); });
}

/// The same for one value, at any position.
template <Images Dst, class Value>
GPUPRIM_HD void writeValue(const Dst& dst, int y, int x, const Value& value) {
  if (detail::inRange(y, dst.rows) && detail::inRange(x, dst.cols)) detail::store(dst, y, x, value);
}

/// `lanes` threads, at most 2^20, read `rect`, which lies inside the image. Calls `use(y, x, value)` for the share of
/// `lane`.
template <int InFlight = 4, Source Src, class Use>
GPUPRIM_HD void forEachValue(const Src& src, Rect rect, int lane, int lanes, const Use& use) {
  detail::forEachPart<detail::packet_length<detail::element_bytes_of<Src>>>(src, rect, [&](auto runs, Rect part) {
    const auto useRun = [&](const auto& run, detail::Position at, bool fresh) {
      if (!fresh) return;
      GPUPRIM_UNROLL
      for (int i = 0; i < decltype(runs)::length; ++i) use(at.y, at.x + i, run[i]);
    };
    detail::RunWalk(runs, part, lane, lanes).template forEach<InFlight>(src, useRun, [] {});
  });
}

}  // namespace gpuprim
