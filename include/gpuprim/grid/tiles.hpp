// Your own primitive as a tile body: gpuprim supplies the tiling, the halo, the border, batches and both executors.
#pragma once

#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/stage.hpp>
#include <gpuprim/ptr2d/glob.hpp>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {

/// How the source is cut up. `cols` is a multiple of 16. A tile comes with `halo` more pixels on each side.
struct TileShape {
  int rows;
  int cols;
  int halo = 0;
};

/// A piece of the source in shared memory: a source that can be read from `-halo` to `halo` past its size.
template <class T>
class Tile {
 public:
  /// Less than the shape's at the bottom and right of the image.
  int rows;
  int cols;
  /// Where its (0, 0) lies in the image.
  int top;
  int left;

  GPUPRIM_HD Tile(Rect rect, const std::byte* corner, int pitch)
      : rows(rect.height), cols(rect.width), top(rect.y), left(rect.x), corner_(corner), pitch_(pitch) {}

  GPUPRIM_HD T operator()(int y, int x) const { return loadPacket<1>(y, x)[0]; }

  /// `x` is a multiple of N, which is 1, 2 or 4, or inside the tile 8 or 16. Elements past the halo are unspecified.
  template <int N>
  GPUPRIM_HD Packet<T, N> loadPacket(int y, int x) const {
    return detail::loadShared<T, N>(corner_ + y * pitch_, x);
  }

 private:
  const std::byte* corner_;
  int pitch_;
};

/// A body's destination. It converts with saturate_cast, and drops what falls outside.
template <Images Dst>
class ClippedSink {
 public:
  int rows;
  int cols;

  GPUPRIM_HD explicit ClippedSink(const Dst& dst) : rows(dst.rows), cols(dst.cols), dst_(dst) {}

  template <class Value>
  GPUPRIM_HD void store(int y, int x, const Value& value) const {
    detail::checkWritable<Dst, Value>();
    if (detail::inRange(y, rows) && detail::inRange(x, cols)) detail::store(dst_, y, x, value);
  }

  /// `x` is a multiple of N.
  template <class Value, int N>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<Value, N>& packet) const {
    detail::checkWritable<Dst, Value>();
    if (detail::inRange(y, rows) && x >= 0) detail::storeRun(dst_, y, x, packet, cols);
  }

 private:
  const Dst& dst_;
};

/// `threads` threads run `body(block, tile, dst)`, or `body(block, tile, dst, shared)` if it has a type `Shared`.
template <class Body>
concept TileBody = requires(const Body& body) {
  requires Body::threads >= 1 && Body::threads <= detail::max_block_threads;
  { body.shape() } -> std::same_as<TileShape>;
};

namespace detail {

template <class Body>
concept HasShared = requires { typename Body::Shared; };

/// A halo is padded to a multiple of this many elements, which keeps the tile's rows aligned.
template <class T>
inline constexpr int tile_granule = greater(elements_per_whole_words<T>, 4);

template <class T>
constexpr int tilePitch(TileShape shape) {
  return (shape.cols + 2 * alignUp(shape.halo, tile_granule<T>)) * int{sizeof(T)};
}

template <class T>
constexpr std::int64_t tileBytes(TileShape shape) {
  return std::int64_t{shape.rows + 2 * shape.halo} * tilePitch<T>(shape);
}

template <TileBody Body, Readable Src, Images Dst>
class StagedBody {
 public:
  static constexpr int threads = Body::threads;
  static constexpr bool needs_idle_gpu = [] {
    if constexpr (requires { Body::needs_idle_gpu; }) return Body::needs_idle_gpu;
    return false;
  }();
  using Shared = SharedBytes;

  StagedBody(const char* function, const Body& body, const Src& src, const Dst& dst)
      : body_(body), src_(src), dst_(dst), shape_(body.shape()) {
    const auto [rows, cols, halo] = shape_;
    if (rows < 1 || cols < 1 || cols % 16 != 0 || halo < 0 || (halo > 0 && !Bordered<Src>)) {
      refuse(function, "the tile is ", rows, "x", cols, " with a halo of ", halo,
             ", but needs a row, a multiple of 16 columns, and for a halo a source with a border");
    }
    const bool huge = greater(rows, greater(cols, halo)) > max_shared_bytes;
    if (huge || own_bytes + tileBytes<T>(shape_) > max_shared_bytes) {
      refuse(function, "a tile of ", rows, "x", cols, " with a halo of ", halo, " needs more than ", max_shared_bytes,
             " bytes of shared memory");
    }
    pitch_ = tilePitch<T>(shape_);
  }

  int sharedBytes() const { return own_bytes + (shape_.rows + 2 * shape_.halo) * pitch_; }

  TileGrid grid() const {
    return {divideUp(int{src_.cols}, shape_.cols), divideUp(int{src_.rows}, shape_.rows), countOf(src_)};
  }

  template <class Block>
  GPUPRIM_HD void operator()(const Block& block, Shared& shared) const {
    const auto& src = itemOf(src_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const int halo = shape_.halo;
    Rect rect{block.x * shape_.cols, block.y * shape_.rows};
    rect.width = lesser(shape_.cols, src.cols - rect.x);
    rect.height = lesser(shape_.rows, src.rows - rect.y);
    if (rect.width <= 0 || rect.height <= 0) return;

    std::byte* staged = shared.data() + own_bytes;
    stage<StageShape<0, 0, granule>>(block, src,
                                     {rect.x, rect.y - halo, rect.width, rect.height + 2 * halo, halo, halo},
                                     [&](int row) { return staged + row * pitch_; });
    const Tile<T> tile(rect, staged + halo * pitch_ + alignUp(halo, granule) * int{sizeof(T)}, pitch_);
    if constexpr (HasShared<Body>) {
      body_(block, tile, ClippedSink(dst), *reinterpret_cast<typename Body::Shared*>(shared.data()));
    } else {
      body_(block, tile, ClippedSink(dst));
    }
  }

 private:
  using T = ValueOf<Src>;
  static constexpr int granule = tile_granule<T>;
  static constexpr int own_bytes = [] {
    if constexpr (HasShared<Body>) return alignUp(int{sizeof(typename Body::Shared)}, sector_bytes);
    return 0;
  }();

  Body body_;
  Src src_;
  Dst dst_;
  TileShape shape_;
  int pitch_ = 0;
};

template <Readable Src, Images Dst, TileBody Body, Executor Exec>
void tiles(const char* function, const Src& src, const Dst& dst, const Body& body, const Exec& executor) {
  static_assert(Element<ValueOf<Src>> && !StaysInRegisters<ValueOf<Src>>,
                "gpuprim: a tile holds plain values; combine a zip or a mask with transformPtr");
  checkReach<Exec, Src, Dst, Body>();
  checkArgument(function, "src", src);
  checkDestination(function, {"dst", dst}, {dst.rows, dst.cols, countOf(src)});
  const StagedBody<Body, Src, Dst> staged(function, body, src, dst);
  if (isEmpty(extentOf(src))) return;
  const int halo = body.shape().halo;
  checkApart(function, {"src", src, {-halo, -halo, src.cols + 2 * halo, src.rows + 2 * halo}}, {"dst", dst});
  launch(function, staged, executor);
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// Runs `body` on each tile of each image of `src`. `dst` has as many images, of any size. docs/extending.md explains
/// how to write a body.
template <Readable Src, Images Dst, TileBody Body, Executor Exec>
void gridTiles(const Src& src, Dst&& dst, const Body& body, const Exec& executor) {
  detail::tiles("gridTiles", detail::viewOf(src), detail::viewOf(dst), body, detail::canonical(executor));
}

GPUPRIM_PER_BUILD_END
}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
