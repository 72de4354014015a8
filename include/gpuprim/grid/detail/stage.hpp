// Brings a region of any source into shared memory: whole packets inside the image, single elements around it.
#pragma once

#include <cstddef>
#include <gpuprim/core/block.hpp>
#include <gpuprim/grid/detail/edges.hpp>
#include <gpuprim/ptr2d/detail/access.hpp>
#include <gpuprim/util/array.hpp>
#include <gpuprim/util/integer.hpp>
#include <gpuprim/util/packet.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim::detail {

/// The N elements from `index` of a row in shared memory.
template <class T, int N>
GPUPRIM_HD Packet<T, N> loadShared(const std::byte* row, int index) {
  return Packet<T, N>::load(reinterpret_cast<const T*>(row + index * int{sizeof(T)}));
}

template <class T, int N>
GPUPRIM_HD void storeShared(std::byte* row, int index, const Packet<T, N>& packet) {
  packet.store(reinterpret_cast<T*>(row + index * int{sizeof(T)}));
}

/// An asynchronous copy fetches each 32-byte sector twice unless the sector is aligned in shared memory too.
inline constexpr int sector_bytes = 32;

/// The fewest elements of T that fill whole sectors.
template <class T>
inline constexpr int elements_per_whole_sectors = sector_bytes / lesser(lowestBit(int{sizeof(T)}), sector_bytes);

/// A row pitch that is an odd multiple of `unit` bytes, which spreads consecutive rows over the banks.
GPUPRIM_HD constexpr int oddPitch(int rowBytes, int unit) { return alignUp(rowBytes, unit) | unit; }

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

/// Calls `put(row, load(row))` for every `rowStep`-th row, with InFlight loads under way before the first is used.
template <int InFlight, class Load, class Put>
GPUPRIM_HD void moveRows(int firstRow, int rowStep, int rowCount, const Load& load, const Put& put) {
  GPUPRIM_NO_UNROLL
  for (int row = firstRow; row < rowCount; row += InFlight * rowStep) {
    // Rows past the end load the last one again, because a branch would make the loads wait for each other.
    Array<decltype(load(0)), InFlight> loaded;
    GPUPRIM_UNROLL
    for (int i = 0; i < InFlight; ++i) loaded[i] = load(lesser(row + i * rowStep, rowCount - 1));
    issueLoads();
    GPUPRIM_UNROLL
    for (int i = 0; i < InFlight; ++i) {
      if (row + i * rowStep < rowCount) put(row + i * rowStep, loaded[i]);
    }
  }
}

/// The indices from `start`, `count` of them, leaving out `gap` after the first `before`.
struct SplitRange {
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

/// The constants of a staged area. `x` is a multiple of Granule. Most blocks stage exactly Rows x Cols, and get
/// straight-line code for that; 0 stands for a number that is not known at compile time.
template <int Cols, int Rows, int Granule>
struct StageShape {
  static constexpr int cols = Cols;
  static constexpr int rows = Rows;
  static constexpr int granule = Granule;
};

/// Row i of the area goes to the aligned address `rowStart(i)`, where its column `x` has the index
/// `alignUp(left, granule)`. A row needs room up to the next multiple of the granule after its end.
template <class Shape, class Block, Source Src, class RowStart>
class Stager {
 public:
  GPUPRIM_HD Stager(const Src& src, StagedArea area, const RowStart& rowStart)
      : src_(src), area_(area), rowStart_(rowStart) {}

  GPUPRIM_HD void run(int thread) const {
    const Rect all{-area_.left, 0, area_.left + area_.cols + area_.right, area_.rows};
    Rect core{all.x, 0, 0, 0};
    if (packetsAligned<length>(src_)) {
      if constexpr (copies_bytes) {
        if (copyIfInterior<length>(thread)) return;
        core = copyEdge<length>(thread);
      } else {
        core = copyPackets<length, Aligned::yes>(thread);
      }
    } else if constexpr (copies_bytes && length > 1 && word_of<1> >= 4) {
      // Rows at any alignment still move in words, if every element is made of whole ones.
      if (packetsAligned<1>(src_)) {
        if (copyIfInterior<1>(thread)) return;
        core = copyEdge<1>(thread);
      }
    } else if constexpr (length > 1 && has_narrow_elements<Src>) {
      core = copyPackets<lesser(length, store_length<element_bytes_of<Src>>), Aligned::no>(thread);
    }
    if (core.width != all.width || core.height != all.height) copyFrame(thread, all, core);
    if constexpr (copies_bytes) Block::awaitCopies();
  }

 private:
  using T = ValueOf<Src>;
  static constexpr int size = sizeof(T);
  template <int Length>
  static constexpr int word_of = accessWidth(sizeof(T) * Length);
  static constexpr bool copies_bytes = Pitched<Src> && word_of<Shape::granule> >= 4;
  static constexpr int length =
      lesser(Shape::granule,
             copies_bytes ? elements_per_whole_words<T> : packet_length<greater(element_bytes_of<Src>, sizeof(T))>);

  // Below, coordinates count from (area_.x, area_.y).
  GPUPRIM_HD std::byte* stagedRow(int row) const { return rowStart_(row) + alignUp(area_.left, Shape::granule) * size; }

  /// The part of the area that packets of Length elements can reach.
  template <int Length, bool AllRows>
  GPUPRIM_HD Rect reachablePart(int margin = 0) const {
    const int left = greater(area_.x - area_.left, alignUp(margin, Length)) - area_.x;
    const int right = lesser(area_.x + area_.cols + area_.right, alignDown(src_.cols - margin, Length)) - area_.x;
    const int top = AllRows ? 0 : greater(area_.y, 0) - area_.y;
    const int bottom = AllRows ? area_.rows : lesser(area_.y + area_.rows, int{src_.rows}) - area_.y;
    if (left < right && top < bottom) return {left, top, right - left, bottom - top};
    return {-area_.left, 0, 0, 0};
  }

  GPUPRIM_HD int usualRows() const { return Shape::rows > 0 ? Shape::rows : area_.rows; }

  template <int Length>
  GPUPRIM_HD bool copyIfInterior(int thread) const {
    if constexpr (Shape::cols > 0) {
      if (area_.cols == Shape::cols && area_.rows == usualRows() && area_.x >= area_.left && area_.y >= 0 &&
          area_.x + Shape::cols + greater(area_.right, 0) <= alignDown(int{src_.cols}, Length) &&
          area_.y + area_.rows <= src_.rows) {
        copyInterior<Length>(thread);
        return true;
      }
    }
    return false;
  }

  /// The common case, a whole tile inside the image, in straight-line code: its own columns, then its halo.
  template <int Length>
  GPUPRIM_HD void copyInterior(int thread) const {
    constexpr int word = word_of<Length>;
    constexpr int tile_words = Shape::cols * size / word;
    constexpr int lanes = lesser(tile_words, Block::threads);
    constexpr int row_step = Block::threads / lanes;
    const int rows = usualRows();
    const auto memory = src_.pitchedMemory();
    const auto* corner = reinterpret_cast<const std::byte*>(memory.row(area_.y) + area_.x);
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
        if (row + firstRow < rows) Block::template copyAsync<word>(stagedRow(row + firstRow) + offset, from);
      }
    }

    const int leftWords = divideUp(area_.left * size, word);
    const int haloWords = leftWords + divideUp(greater(area_.right, 0) * size, word);
    for (int done = 0; done < haloWords * rows; done += Block::threads) {
      // A halo that is fixed at compile time makes this a division by a constant.
      const int row = Shape::rows > 0 ? (done + thread) / greater(haloWords, 1) : divideSmall(done + thread, haloWords);
      const int column = done + thread - row * haloWords - leftWords;
      const int offset = (column < 0 ? column : column + tile_words) * word;
      if (row < rows) Block::template copyAsync<word>(stagedRow(row) + offset, addressOf(row, offset));
    }
    Block::awaitCopies();
  }

  /// Copies the words that it can reach, and returns that part. Few blocks run this, so short code beats unrolled.
  template <int Length>
  GPUPRIM_HD Rect copyEdge(int thread) const {
    constexpr int word = word_of<Length>;
    const Rect core = reachablePart<Length, RepeatsRows<Src>>();
    const int first = alignDown(core.x * size, word);
    const int words = core.width == 0 ? 0 : divideUp((core.x + core.width) * size - first, word);
    const auto memory = src_.pitchedMemory();
    forEachColumn<Block::threads>(thread, words, [&](int column, int firstRow, int rowStep) {
      const int offset = first + column * word;
      GPUPRIM_NO_UNROLL
      for (int row = core.y + firstRow; row < core.y + core.height; row += rowStep) {
        int y = area_.y + row;
        if constexpr (RepeatsRows<Src>) y = src_.storedRow(y);
        const auto* from = reinterpret_cast<const std::byte*>(memory.row(y) + area_.x);
        Block::template copyAsync<word>(stagedRow(row) + offset, from + offset);
      }
    });
    return core;
  }

  /// The same through registers, for a source that computes its values or is not aligned.
  template <int Length, Aligned A>
  GPUPRIM_HD Rect copyPackets(int thread) const {
    const Rect core = reachablePart<Length, false>(A == Aligned::yes ? 0 : unaligned_margin);
    const int first = alignDown(core.x, Length);
    const int packets = core.width == 0 ? 0 : divideUp(core.x + core.width - first, Length);
    forEachColumn<Block::threads>(thread, packets, [&](int column, int firstRow, int rowStep) {
      const int x = first + column * Length;
      // Long unaligned packets take more registers than the rest of a transpose.
      moveRows<(A == Aligned::yes || sizeof(T) * Length < 16 ? 3 : 2)>(
          firstRow, rowStep, core.height,
          [&](int row) { return loadPacket<Length, A>(src_, area_.y + core.y + row, area_.x + x); },
          [&](int row, const auto& packet) { storeShared(stagedRow(core.y + row), x, packet); });
    });
    return core;
  }

  /// What surrounds the core: first above and below it, then beside it. One loop serves both, to keep the code small.
  GPUPRIM_HD void copyFrame(int thread, Rect all, Rect core) const {
    GPUPRIM_NO_UNROLL
    for (int beside = 0; beside < 2; ++beside) {
      const SplitRange ys =
          beside != 0 ? SplitRange{core.y, core.height} : SplitRange{0, all.height - core.height, core.y, core.height};
      const SplitRange xs = beside != 0 ? SplitRange{all.x, all.width - core.width, core.x - all.x, core.width}
                                        : SplitRange{all.x, all.width};
      if (ys.count == 0 || xs.count == 0) continue;
      forEachColumn<Block::threads>(thread, xs.count, [&](int column, int firstRow, int rowStep) {
        const int x = xs[column];
        moveRows<(size <= 4 ? 4 : 2)>(
            firstRow, rowStep, ys.count, [&](int row) { return loadRun<1>(src_, area_.y + ys[row], area_.x + x); },
            [&](int row, const auto& element) { storeShared(stagedRow(ys[row]), x, element); });
      });
    }
  }

  const Src& src_;
  StagedArea area_;
  const RowStart& rowStart_;
};

/// One thread's part in staging an area of `src`, as Stager describes.
template <class Shape, class Block, Source Src, class RowStart>
GPUPRIM_HD void stageShare(const Src& src, StagedArea area, const RowStart& rowStart, int thread) {
  Stager<Shape, Block, Src, RowStart>(src, area, rowStart).run(thread);
}

/// The same as a phase of its own.
template <class Shape, class Block, Source Src, class RowStart>
GPUPRIM_HD void stage(const Block& block, const Src& src, StagedArea area, const RowStart& rowStart) {
  block.phase([&](int thread) { stageShare<Shape, Block>(src, area, rowStart, thread); });
}

}  // namespace gpuprim::detail
GPUPRIM_STRICT_CALLS_END
