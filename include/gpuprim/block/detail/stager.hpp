// Brings an area of any source into shared memory: whole packets inside the image, single elements around it.
#pragma once

#include <gpuprim/block/runs.hpp>

namespace gpuprim::detail {

/// Spreads `width` columns over a block. Calls `work(column, firstRow, rowStep)`; neighbours get adjacent columns.
template <int Threads, class Work>
GPUPRIM_HD void forEachColumn(int thread, int width, const Work& work) {
  GPUPRIM_NO_UNROLL
  for (int done = 0; done < width; done += Threads) {
    const int lanes = lesser(width - done, Threads);
    const int firstRow = divideSmall(thread, lanes);
    const int rowStep = divideSmall(Threads, lanes);
    if (firstRow < rowStep) work(done + thread - firstRow * lanes, firstRow, rowStep);
  }
}

/// The indices from `start`, `count` of them, leaving out `gap` after the first `before`.
struct Around {
  int start;
  int count;
  int before = 0;
  int gap = 0;

  GPUPRIM_HD int operator[](int i) const { return start + i + (i >= before ? gap : 0); }
};

/// What a block stages: `rows` rows from `y`; `cols` columns from `x`, with `left` more before and `right` after them.
struct StagedArea {
  int x;
  int y;
  int cols;
  int rows;
  int left = 0;
  int right = 0;
};

/// The (y, x) of the area goes to (0, 0) of the sink, whose rows need room out to multiples of Shape::granule, as `x`
/// is one. Most blocks stage exactly Shape::rows x Shape::cols, and get straight-line code for that unless it is 0.
template <class Shape, int Threads, Source Src, Images Dst, bool Awaits = true>
struct Stager {
  const Src& src;
  StagedArea area;
  const Dst& dst;

  GPUPRIM_HD void run(int thread) const {
    const Rect all{-area.left, 0, area.left + area.cols + area.right, area.rows};
    Rect core{all.x, 0, 0, 0};
    const bool aligned = packetsAligned<length>(src);
    if (copies_bytes && aligned) {
      if (copyBytes<length>(thread, core)) return;
    } else if constexpr (copies_bytes && length > 1 && word_of<1> >= 4) {
      // Rows at any alignment still move in words, if every element is made of whole ones.
      if (packetsAligned<1>(src) && copyBytes<1>(thread, core)) return;
    } else if (!copyWholeWords(thread, core)) {
      tryPackets<length, Src>(!copies_bytes && aligned, [&](auto runs) {
        if constexpr (runs.access == Access::unaligned) {
          core = copyPackets(Runs<lesser(length, store_length<element_bytes_of<Src>>), runs.access>{}, thread);
        } else if constexpr (!copies_bytes) {
          core = copyPackets(runs, thread);
        }
        return true;
      });
    }
    if (core.width != all.width || core.height != all.height) copyFrame(thread, all, core);
    if constexpr (copies_bytes && Awaits) awaitCopies();
  }

  /// For an area of whole granules, of which not just a thin frame may lie outside the image.
  GPUPRIM_HD void runAnywhere(int thread) const {
    const auto ifInside = [&]<class Way>(Way runs) {
      if (area.x < Way::begin || area.x + area.cols > Way::end(src.cols)) return false;
      if (area.y < 0 || area.y + area.rows > src.rows) {
        // Through the L1 cache, since many blocks may want the same row.
        if constexpr (RepeatsRows<Src> && Way::access == Access::aligned) {
          copyRuns<2>(FromStoredRows{}, thread, {0, 0, area.cols, area.rows});
        }
        return RepeatsRows<Src> && Way::access == Access::aligned;
      }
      if constexpr (copies_bytes && Way::access == Access::aligned) {
        copyWordsInside<word_of<length>>(thread, 0, area.cols * size / word_of<length>);
        awaitCopies();
      } else {
        copyRuns<in_flight_of<Way>>(runs, thread, {0, 0, area.cols, area.rows});
      }
      return true;
    };
    if (tryPackets<length, Src>(packetsAligned<length>(src), ifInside)) return;
    copyRuns<(size <= 4 && size != 3 ? 4 : 2)>(ThroughBorder{}, thread, {0, 0, area.cols, area.rows});
  }

 private:
  using T = ValueOf<Src>;
  static constexpr int size = sizeof(T);
  template <int Length>
  static constexpr int word_of = accessWidth(sizeof(T) * Length);
  static constexpr bool copies_bytes =
      Pitched<Src> && word_of<Shape::granule> >= 4 && requires(const Dst& tile) { tile.bytesAt(0, 0); };
  static constexpr int length =
      lesser(Shape::granule,
             copies_bytes ? elements_per_whole_words<T> : packet_length<greater(element_bytes_of<Src>, sizeof(T))>);

  /// Long unaligned packets take more registers than the rest of a transpose.
  template <class Way>
  static constexpr int in_flight_of = Way::margin > 0 && size* Way::length >= 16 ? 2 : Shape::in_flight;

  /// Element by element, a wide frame would take many rounds of loads. The core of narrow ones ends at whole runs.
  static constexpr int frame_run = Shape::wide_halo && element_bytes_of<Src> <= 3 && size <= 3 ? 4 : 1;

  struct ThroughBorder {
    static constexpr int length = lesser(Shape::granule, 4);

    GPUPRIM_HD static Packet<T, length> load(const Src& from, int y, int x) {
      return makePacket<length>([&](int i) { return detail::load(from, y, x + i); });
    }
  };

  struct FromStoredRows {
    static constexpr int length = Stager::length;

    GPUPRIM_HD static Packet<T, length> load(const Src& from, int y, int x) {
      return Packet<T, length>::load(from.pitchedMemory().row(from.storedRow(y)) + x);
    }
  };

  // Below, coordinates count from (area.x, area.y).

  /// The part of the area that packets can reach.
  template <class Way>
  GPUPRIM_HD Rect reachablePart(bool allRows) const {
    const int left = greater(area.x - area.left, Way::begin) - area.x;
    const int right = lesser(area.x + area.cols + area.right, Way::end(src.cols)) - area.x;
    const int top = allRows ? 0 : greater(area.y, 0) - area.y;
    const int bottom = allRows ? area.rows : lesser(area.y + area.rows, int{src.rows}) - area.y;
    if (left < right && top < bottom) return {left, top, right - left, bottom - top};
    return {-area.left, 0, 0, 0};
  }

  GPUPRIM_HD int usualRows() const { return Shape::rows > 0 ? Shape::rows : area.rows; }

  /// Copies memory as it is. Returns whether that was all of the area, and else says which `core` it was.
  template <int Length>
  GPUPRIM_HD bool copyBytes([[maybe_unused]] int thread, [[maybe_unused]] Rect& core) const {
    if constexpr (copies_bytes) {
      if (Shape::cols > 0 && area.cols == Shape::cols && area.rows == usualRows() && area.x >= area.left &&
          area.y >= 0 && area.x + Shape::cols + greater(area.right, 0) <= alignDown(int{src.cols}, Length) &&
          area.y + area.rows <= src.rows) {
        copyInterior<Length>(thread);
        return true;
      }
      core = copyWords(Runs<Length, Access::aligned>{}, thread);
    }
    return false;
  }

  /// Narrow elements whose rows start at words, as in any image whose width is a multiple of 4. Returns whether they
  /// do.
  GPUPRIM_HD bool copyWholeWords([[maybe_unused]] int thread, [[maybe_unused]] Rect& core) const {
    constexpr int run = 4 / lesser(accessWidth(size), 4);
    // A transpose, whose tile has a layout of its own, loses more by the registers for this.
    if constexpr (copies_bytes && run < length && run % frame_run == 0 && requires { requires Dst::has_plain_rows; }) {
      if (!packetsAligned<run>(src)) return false;
      core = copyWords(Runs<run, Access::aligned>{}, thread);
      return true;
    }
    return false;
  }

  /// The common case, a whole tile inside the image, in straight-line code: its own columns, then its halo.
  template <int Length>
  GPUPRIM_HD void copyInterior(int thread) const {
    constexpr int word = word_of<Length>;
    constexpr int tile_words = Shape::cols * size / word;
    constexpr int lanes = clamp(tile_words, 1, Threads);
    constexpr int row_step = Threads / lanes;
    const int rows = usualRows();
    const auto memory = src.pitchedMemory();
    const auto* corner = reinterpret_cast<const std::byte*>(memory.row(area.y) + area.x);
    const auto addressOf = [&](int row, int offset) {
      return corner + offset + static_cast<unsigned>(row) * memory.step;
    };

    const int firstRow = thread / lanes;
    GPUPRIM_UNROLL
    for (int done = 0; done < tile_words; done += lanes) {
      const int offset = (done + thread % lanes) * word;
      if (offset >= tile_words * word || firstRow >= row_step) break;
      const std::byte* from = addressOf(firstRow, offset);
      for (int row = 0; row < rows; row += row_step, from += row_step * memory.step) {
        if (row + firstRow < rows) copyAsync<word>(dst.bytesAt(row + firstRow, 0) + offset, from);
      }
    }

    const int leftWords = divideUp(area.left * size, word);
    const int haloWords = leftWords + divideUp(greater(area.right, 0) * size, word);
    for (int done = 0; done < haloWords * rows; done += Threads) {
      // A halo that is fixed at compile time makes this a division by a constant.
      const int row = Shape::rows > 0 ? (done + thread) / greater(haloWords, 1) : divideSmall(done + thread, haloWords);
      const int column = done + thread - row * haloWords - leftWords;
      const int offset = (column < 0 ? column : column + tile_words) * word;
      if (row < rows) copyAsync<word>(dst.bytesAt(row, 0) + offset, addressOf(row, offset));
    }
    if constexpr (Awaits) awaitCopies();
  }

  /// Copies the words that it can reach, and returns that part. Few blocks run this, so short code beats unrolled.
  template <class Way>
  GPUPRIM_HD Rect copyWords(Way /*runs*/, int thread) const {
    constexpr int word = word_of<Way::length>;
    const Rect core = reachablePart<Way>(RepeatsRows<Src>);
    const int first = alignDown(core.x * size, word);
    const int words = core.width == 0 ? 0 : divideUp((core.x + core.width) * size - first, word);
    if (Shape::cols == 0 && area.y >= 0 && area.y + area.rows <= src.rows) {
      // With no usual shape, most blocks come here.
      copyWordsInside<word>(thread, first, words);
      return core;
    }
    const auto memory = src.pitchedMemory();
    forEachColumn<Threads>(thread, words, [&](int column, int firstRow, int rowStep) {
      const int offset = first + column * word;
      GPUPRIM_NO_UNROLL
      for (int row = core.y + firstRow; row < core.y + core.height; row += rowStep) {
        int y = area.y + row;
        if constexpr (RepeatsRows<Src>) y = src.storedRow(y);
        const auto* from = reinterpret_cast<const std::byte*>(memory.row(y) + area.x);
        copyAsync<word>(dst.bytesAt(row, 0) + offset, from + offset);
      }
    });
    return core;
  }

  /// All rows of `words` words from byte `first`.
  template <int Bytes>
  GPUPRIM_HD void copyWordsInside(int thread, int first, int words) const {
    const auto memory = src.pitchedMemory();
    forEachColumn<Threads>(thread, words, [&](int column, int firstRow, int rowStep) {
      const int offset = first + column * Bytes;
      const auto* from = reinterpret_cast<const std::byte*>(memory.row(area.y) + area.x) + offset;
      std::size_t down = static_cast<unsigned>(firstRow) * memory.step;
      // A wide halo comes with many rows, whose copies start sooner in batches.
      constexpr int batch = Shape::wide_halo ? 4 : 1;
      GPUPRIM_NO_UNROLL
      for (int row = firstRow; row < area.rows;) {
        GPUPRIM_UNROLL
        for (int i = 0; i < batch; ++i, row += rowStep, down += static_cast<unsigned>(rowStep) * memory.step) {
          if (row < area.rows) copyAsync<Bytes>(dst.bytesAt(row, 0) + offset, from + down);
        }
      }
    });
  }

  /// The same through registers, for a source that computes its values or is not aligned.
  template <class Way>
  GPUPRIM_HD Rect copyPackets(Way runs, int thread) const {
    const Rect core = reachablePart<Way>(false);
    const int first = alignDown(core.x, Way::length);
    const int width = core.width == 0 ? 0 : core.x + core.width - first;
    copyRuns<in_flight_of<Way>>(runs, thread, {first, core.y, width, core.height});
    return core;
  }

  template <int InFlight, class Way>
  GPUPRIM_HD void copyRuns(Way /*runs*/, int thread, Rect part) const {
    forEachColumn<Threads>(thread, divideUp(part.width, Way::length), [&](int column, int firstRow, int rowStep) {
      const int x = part.x + column * Way::length;
      forEachLoaded<InFlight>(
          firstRow, rowStep, part.height, [&](int row) { return Way::load(src, area.y + part.y + row, area.x + x); },
          [&](int row, const auto& run) { dst.storePacket(part.y + row, x, run); });
    });
  }

  /// What surrounds the core: first above and below it, then beside it. One loop serves both, to keep the code small.
  GPUPRIM_HD void copyFrame(int thread, Rect all, Rect core) const {
    constexpr int run = frame_run;
    const int last = all.x + all.width - 1;
    const auto inRuns = [](Rect rect) {
      const int first = alignDown(rect.x, run) / run;
      return Rect{first, rect.y, rect.width == 0 ? 0 : alignUp(rect.x + rect.width, run) / run - first, rect.height};
    };
    const Rect outer = run == 1 ? all : inRuns(all);
    const Rect inner = run == 1 ? core : inRuns(core);
    GPUPRIM_NO_UNROLL
    for (int pass = 0; pass < 2; ++pass) {
      const Around ys =
          pass != 0 ? Around{inner.y, inner.height} : Around{0, outer.height - inner.height, inner.y, inner.height};
      const Around xs = pass != 0 ? Around{outer.x, outer.width - inner.width, inner.x - outer.x, inner.width}
                                  : Around{outer.x, outer.width};
      if (ys.count == 0 || xs.count == 0) continue;
      forEachColumn<Threads>(thread, xs.count, [&](int column, int firstRow, int rowStep) {
        const int x = xs[column] * run;
        const auto runAt = [&](int row) {
          return makePacket<run>([&](int i) {
            return detail::load(src, area.y + ys[row], area.x + (run == 1 ? x : clamp(x + i, all.x, last)));
          });
        };
        forEachLoaded<(size <= 4 && size * run <= 8 ? 4 : 2)>(
            firstRow, rowStep, ys.count, runAt,
            [&](int row, const auto& values) { dst.storePacket(ys[row], x, values); });
      });
    }
  }
};

}  // namespace gpuprim::detail
