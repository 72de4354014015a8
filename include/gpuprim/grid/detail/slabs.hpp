// A structuring element in the forms that the bodies take: steps if it is small, and else rectangles, which may
// overlap.
#pragma once

#include <gpuprim/grid/detail/small_element_tile.hpp>
#include <gpuprim/grid/element.hpp>

namespace gpuprim::detail {

/// A few slabs travel in the kernel's parameters, and more lie in scratch memory.
struct SlabList {
  static constexpr int most_by_value = 16;

  Array<Slab, most_by_value> listed;
  int count = 1;
  const Slab* stored = nullptr;

  static SlabList of(Slab only) { return {{{only}}}; }

  GPUPRIM_HD Slab operator[](int index) const {
    if (stored != nullptr) return stored[index];
    return listed[index];
  }
};

/// Brings slabs into memory. Unlike a copy from the host, this does not wait, and a graph keeps its own.
struct StoreSlabs {
  static constexpr int threads = 256;
  using Shared = NoShared;

  Slab* to;
  int count;
  Array<Slab, threads> slabs;

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& /*shared*/) const {
    block.phase([&](int thread) {
      if (thread < count) to[thread] = slabs[thread];
    });
  }
};

inline Rect windowOf(const StructuringElement& element) {
  return {-element.anchor().x, -element.anchor().y, element.cols(), element.rows()};
}

/// Equal columns are one step, and the shorter ones come first.
inline ColumnSteps stepsOf(const StructuringElement& element) {
  ColumnSteps plan{{}, {}, 0, windowOf(element)};
  Array<unsigned, 2 * ColumnSteps::radius + 1> columns{};
  for (int i = 0; i < element.rows() * element.cols(); ++i) {
    const Position at{i / element.cols(), i % element.cols()};
    if (element.has(at.y, at.x)) columns[at.x + plan.window.x + ColumnSteps::radius] |= 1U << at.y;
  }
  // A set of bits is a larger number than any part of it.
  int end = 0;
  for (unsigned done = 0;;) {
    unsigned next = ~0U;
    for (const unsigned rows : columns.values) next = rows > done ? lesser(next, rows) : next;
    if (next == ~0U) return plan;
    unsigned alike = 0;
    for (int i = 0; i <= 2 * ColumnSteps::radius; ++i) alike |= columns[i] == next ? 1U << i : 0;
    const bool anew = (done & ~next) != 0;
    for (int row = 0; row < element.rows(); ++row) {
      if (hasBit(anew ? next : next & ~done, row)) plan.rows[end++] = static_cast<uchar>(row);
    }
    if (done != 0) plan.steps[plan.count - 1].goesOn = !anew;
    plan.steps[plan.count++] = {static_cast<uchar>(end), false, static_cast<ushort>(alike)};
    done = next;
  }
}

/// Each run of the element's rows within `piece`, made as tall as it can be.
inline void addSlabs(const StructuringElement& element, Rect piece, std::vector<Slab>& slabs) {
  const auto has = [&](int y, int x) {
    return inRange(y, piece.height) && inRange(x, piece.width) && element.has(piece.y + y, piece.x + x);
  };
  const auto runEnd = [&](int y, int x) {
    while (has(y, x)) ++x;
    return x;
  };
  for (int y = 0; y < piece.height; ++y) {
    for (int x = 0; x < piece.width; ++x) {
      if (!has(y, x) || has(y, x - 1)) continue;
      const int end = runEnd(y, x);
      int top = y;
      int bottom = y + 1;
      while (runEnd(top - 1, x) >= end && (has(top - 1, x - 1) || has(top - 1, end))) --top;
      if (runEnd(top - 1, x) >= end) continue;  // the same run, which has made this slab already
      while (runEnd(bottom, x) >= end) ++bottom;
      slabs.push_back({static_cast<short>(piece.y - element.anchor().y),
                       static_cast<short>(piece.x - element.anchor().x), static_cast<uchar>(top), static_cast<uchar>(x),
                       static_cast<uchar>(bottom - top), static_cast<uchar>(end - x)});
    }
  }
}

/// Cuts the element into pieces of `rows` x `cols`. Where the last ones would reach past it, they start sooner.
inline std::vector<Slab> slabsOf(const StructuringElement& element, int rows, int cols) {
  std::vector<Slab> slabs;
  for (int y = 0; y < element.rows(); y += rows) {
    for (int x = 0; x < element.cols(); x += cols) {
      addSlabs(element, {lesser(x, element.cols() - cols), lesser(y, element.rows() - rows), cols, rows}, slabs);
    }
  }
  return slabs;
}

/// The layout for the largest pieces of a window that fit. One column of a piece always does, or the launch says why.
template <class Layout>
Layout layoutInPieces(Rect window) {
  auto layout = layoutFor<Layout>(window);
  for (int down = 1, across = 1; !layout.fit() && layout.pieceRows * layout.pieceCols > 1;) {
    ++(layout.pieceRows >= layout.pieceCols ? down : across);
    layout = {divideUp(window.height, down), divideUp(window.width, across), layout.lead};
    layout.anyLead = across > 1;
  }
  return layout;
}

template <class Policy, class Rule, Readable Src, Images Dst, Executor Exec>
void foldElement(const char* function, const Src& src, const Dst& dst, const StructuringElement& element,
                 const Exec& executor) {
  const Rect window = windowOf(element);
  if (element.isRectangle()) return foldRectangle<Policy, SlabList>(function, src, dst, Rule{}, window, executor);
  if constexpr (sizeof(ValueOf<Src>) <= 4) {
    if (ColumnSteps::takes(window)) {
      return launch(function, SmallElementTile<Policy, Rule, Src, Dst>{src, dst, stepsOf(element)}, executor);
    }
  }

  using Body = WindowTile<Policy, Rule, SlabList, Src, Dst>;
  const auto layout = layoutInPieces<typename Body::Layout>(window);
  const std::vector<Slab> slabs = slabsOf(element, layout.pieceRows, layout.pieceCols);
  SlabList list{{}, static_cast<int>(slabs.size())};
  withScratch(function, {{"src", src, reachOf(window, src)}, {"dst", dst}}, executor, [&] {
    if (list.count <= SlabList::most_by_value) {
      std::memcpy(list.listed.values, slabs.data(), slabs.size() * sizeof(Slab));
    } else {
      Slab* memory = scratchImages<Slab>(function, {1, list.count, 1}, executor).first.data;
      for (int done = 0; done < list.count; done += StoreSlabs::threads) {
        StoreSlabs part{memory + done, lesser(list.count - done, StoreSlabs::threads), {}};
        std::memcpy(part.slabs.values, slabs.data() + done, static_cast<std::size_t>(part.count) * sizeof(Slab));
        launch(function, part, {1, 1, 1}, executor);
      }
      list.stored = memory;
    }
    launch(function, Body{src, dst, {}, layout, list}, executor);
  });
}

}  // namespace gpuprim::detail
