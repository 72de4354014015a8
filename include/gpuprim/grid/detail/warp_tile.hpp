#pragma once

#include <cmath>
#include <gpuprim/core/launch.hpp>
#include <gpuprim/grid/detail/correlate.hpp>
#include <gpuprim/grid/detail/warp_box.hpp>

namespace gpuprim::detail {

/// One of our samplers of pixels, which reads a fixed number of them around each point.
template <class S>
concept FixedReach = Ours<S> && requires { S::SamplingRule::reach; } && Pixel<ValueOf<decltype(S::inner)>>;

template <class Src>
inline constexpr bool is_remap = false;
template <class S, class Map>
inline constexpr bool is_remap<RemapPtr<S, Map>> = true;

template <class Src>
inline constexpr bool is_crops = false;
template <class S>
inline constexpr bool is_crops<CropsPtr<S>> = true;

/// Whether Src is a warp, a remap or crops whose inputs WarpTile can stage.
template <class Src>
inline constexpr bool stages_samples = false;
template <FixedReach S, class Map>
inline constexpr bool stages_samples<WarpPtr<S, Map>> =
    std::same_as<Map, AffineMap> || std::same_as<Map, PerspectiveMap>;
template <FixedReach S, class Map>
inline constexpr bool stages_samples<RemapPtr<S, Map>> = true;
template <FixedReach S>
inline constexpr bool stages_samples<CropsPtr<S>> = true;

template <class Warped>
using SampledBy = ValueOf<decltype(Warped::sampler.inner)>;

/// Stages the box of the source that a tile of results maps into, and samples there. Read from global memory, each tap
/// of a turned row would touch several cache lines.
template <class Policy, Readable Warped, Images Dst>
class WarpTile : public FilterTiling<Policy, SampledBy<Warped>> {
  using T = SampledBy<Warped>;
  using Tiling = FilterTiling<Policy, T>;
  using Rule = typename decltype(Warped::sampler)::SamplingRule;

 public:
  static constexpr int threads = Tiling::threads;
  using Shared = SharedBytes;

  WarpTile(const Warped& warped, const Dst& dst) : warped_(warped), dst_(dst), cells_(cellsFor(warped)) {}

  TileGrid grid() const { return Tiling::gridOver(extentOf(dst_)); }
  int sharedBytes() const { return search_bytes + cells_ * int{sizeof(Cell)}; }

  GPUPRIM_HD void operator()(const ThreadBlock<threads>& block, Shared& shared) const {
    const auto& warped = itemOf(warped_, block.item);
    const auto& dst = itemOf(dst_, block.item);
    const Rect outputs = Tiling::outputsOf(block, dst);
    if (outputs.width <= 0 || outputs.height <= 0) return;
    PerThread<Places, threads> places;
    const Rect box =
        boundsOf(block, shared, warped, outputs, places).template inputs<SampleReal<T>>(Rule::reach, granule);
    const int pitch = pitchFor(box.width);
    if (box.height == 0 || std::int64_t{box.height} * pitch > cells_) return gather(block, warped, dst, outputs);

    std::byte* memory = shared.data() + search_bytes;
    const auto boxAt = [&](int y, int x) {
      const auto origin = static_cast<unsigned>(y) * static_cast<unsigned>(pitch) + static_cast<unsigned>(x);
      return Staged{box.height, box.width, {box.height, box.width, memory, {pitch, origin}}};
    };
    block.phase([&](int thread) {
      const auto stage = [&](const auto& tile) {
        Stage<T, granule, 0, 0, (sizeof(T) <= 4 ? 4 : 2)>::template copyBox<threads>(warped.sampler.inner, box, tile,
                                                                                     thread);
      };
      if constexpr (as_bytes) {
        stage(SharedTile<T>(box.height, box.width, memory, {pitch * int{sizeof(T)}}));
      } else {
        stage(boxAt(0, 0));
      }
    });
    block.phase([&](int thread) {
      // Many unrolled rounds would outgrow the instruction cache, but a remap's places must stay in registers.
      GPUPRIM_UNROLL_BY((is_remap<Warped> || Tiling::thread_rows <= 2 ? Tiling::thread_rows : 1))
      for (int round = 0; round < Tiling::thread_rows; ++round) {
        const Position run = runOf(thread, round, outputs);
        if (run.y >= dst.rows || run.x >= dst.cols) return;
        // The box holds the inputs of whole runs, also at the right edge.
        ThreadSums<ValueOf<Warped>, 1> results;
        GPUPRIM_UNROLL
        for (int i = 0; i < run_length; ++i) {
          const SampleBox at = sampleOf(warped, places[thread], round, run, i);
          results[0][i] = Rule::blend(boxAt(box.y, box.x), at.y, at.x);
        }
        storeSums(dst, run.y, run.x, results);
      }
    });
  }

 private:
  static constexpr int run_length = filter_thread_cols;
  static constexpr int search_bytes = is_remap<Warped> ? threads / warp_size * int{sizeof(BoundsSearch)} : 0;

  /// Narrow pixels are staged as they lie in memory. Others need an odd pitch, to spread the runs over the banks.
  static constexpr bool as_bytes = sizeof(T) <= 2;
  static constexpr int granule = as_bytes ? elements_per_whole_words<T> : run_length;
  GPUPRIM_HD static int pitchFor(int cols) { return cols | (as_bytes ? granule : 1); }

  /// What a thread has read of a remap's map.
  using Places = std::conditional_t<is_remap<Warped>, Array<Packet<float2, run_length>, Tiling::thread_rows>, bool>;

  /// Three channels are padded to four, which one load can read.
  using Cell = MakeVec<ChannelOf<T>, channel_count<T> == 3 ? 4 : channel_count<T>>;

  /// The padding is unspecified.
  template <int N>
  GPUPRIM_HD static Packet<Cell, N> cellsOf(const Packet<T, N>& run) {
    if constexpr (sizeof(T) == 3 && N == 4) {
      const auto words = __builtin_bit_cast(Packet<unsigned, 3>, run);
      const Array<unsigned, N> cells{
          {words[0], wordAcross(words[0], words[1], 3), wordAcross(words[1], words[2], 2), words[2] >> 8}};
      return __builtin_bit_cast(Packet<Cell, N>, cells);
    } else if constexpr (channel_count<T> == 3) {
      return makePacket<N>([&](int i) { return Cell{run[i].x, run[i].y, run[i].z, {}}; });
    } else {
      return run;
    }
  }

  /// Rows of cells whose first lies at any coordinates. Unsigned, because only the sum is small.
  struct Moved {
    int pitch;
    unsigned origin;

    GPUPRIM_HD int operator()(int y, int x) const {
      return static_cast<int>(static_cast<unsigned>(y) * static_cast<unsigned>(pitch) + static_cast<unsigned>(x) -
                              origin) *
             int{sizeof(Cell)};
    }
  };

  /// The box, as pixels.
  struct Staged {
    static constexpr float bias = std::same_as<Cell, uchar4> ? byte_bias : 0;

    int rows;
    int cols;
    SharedTile<Cell, Moved> cells;

    GPUPRIM_HD T operator()(int y, int x) const {
      if constexpr (Scalar<T>) {
        return cells(y, x);
      } else {
        return mapChannelsTo<T>([](auto channel) { return channel; }, cells.template loadPacket<1>(y, x)[0]);
      }
    }

    GPUPRIM_HD auto biased(int y, int x) const {
      const unsigned word = reinterpret_cast<const Word<4>*>(cells.bytesAt(y, x))->units[0];
      const float4 all{biasedByte(word, 0), biasedByte(word, 1), biasedByte(word, 2), biasedByte(word, 3)};
      return mapChannelsTo<RealPixel<T>>([](float channel) { return channel; }, all);
    }

    template <int N>
    GPUPRIM_HD void storePacket(int y, int x, const Packet<T, N>& run) const {
      const Packet<Cell, N> padded = cellsOf(run);
      GPUPRIM_UNROLL
      for (int i = 0; i < N; ++i)
        cells.from(y, x).storePacket(0, i, makePacket<1>([&](int /*only*/) { return padded[i]; }));
    }
  };

  /// The room for a box. Under a map that shrinks much, most of a box would go unused, so its tiles stage none.
  static int cellsFor([[maybe_unused]] const Warped& warped) {
    constexpr int most = (max_shared_bytes - search_bytes) / int{sizeof(Cell)};
    if constexpr (requires { AffineMap{warped.map}; }) {
      const auto spanOf = [](const LinearForm& form) {
        return std::fabs(double{form.perX}) * Tiling::tile_cols + std::fabs(double{form.perY}) * Tiling::tile_rows +
               2 * Rule::reach + 2;
      };
      const double cells = spanOf(warped.map.toY) * (spanOf(warped.map.toX) + 3 * granule);
      return cells > most ? 0 : static_cast<int>(cells);
    } else {
      return lesser(most, (2 * Tiling::tile_cols + 2 * granule) * 2 * Tiling::tile_rows * 3 / 4);
    }
  }

  /// A warp takes four rows of eight runs, whose inputs lie in different banks.
  GPUPRIM_HD static Position runOf(int thread, int round, Rect outputs) {
    constexpr int per_row = Tiling::threads_per_row;
    constexpr int across = lesser(8, lowestBit(per_row));
    constexpr int down = lesser(4, lowestBit(threads / per_row));
    return {outputs.y + thread / (per_row * down) * down + thread / across % down + round * (threads / per_row),
            outputs.x + (thread / (across * down) % (per_row / across) * across + thread % across) * run_length};
  }

  template <Source Item>
  GPUPRIM_HD static const auto& mapOf(const Item& warped) {
    if constexpr (requires { warped.map; }) {
      return warped.map;
    } else {
      return warped;
    }
  }

  template <Source Item>
  GPUPRIM_HD static SampleBox sampleOf([[maybe_unused]] const Item& warped, [[maybe_unused]] const Places& places,
                                       [[maybe_unused]] int round, [[maybe_unused]] Position run, int i) {
    if constexpr (is_remap<Warped>) {
      return Item::inFloat(places[round][i]);
    } else {
      return mapOf(warped).inFloat(run.y, run.x + i);
    }
  }

  /// For a remap, this is a phase that reads the map into `places`.
  template <Source Item>
  GPUPRIM_HD static SampleBounds boundsOf([[maybe_unused]] const ThreadBlock<threads>& block,
                                          [[maybe_unused]] Shared& shared, const Item& warped, Rect outputs,
                                          [[maybe_unused]] PerThread<Places, threads>& places) {
    if constexpr (is_remap<Warped>) {
      if (warped.isDistant()) return SampleBounds::unknown();
      auto* ofWarps = reinterpret_cast<BoundsSearch*>(shared.data());
      eachWarp(block, [&](const Warp& warp) {
        PerLane<BoundsSearch> found;
        warp.eachLane([&](int lane) {
          const int thread = warp.index * warp_size + lane;
          const int x = lesser(runOf(thread, 0, outputs).x, alignDown(warped.cols - 1, run_length));
          readColumn<run_length>(warped.map, x, [&](auto runs) {
            places[thread] = loadAll<Tiling::thread_rows>([&](int round) {
              return castPacket<float2>(
                  runs.load(warped.map, lesser(runOf(thread, round, outputs).y, warped.rows - 1), x));
            });
          });
          GPUPRIM_UNROLL
          for (int i = 0; i < Tiling::thread_rows * run_length; ++i)
            found[lane].add(places[thread][i / run_length][i % run_length]);
        });
        BoundsSearch::share(warp, found);
        warp.eachLane([&](int lane) {
          if (lane == 0) ofWarps[warp.index] = found[lane];
        });
      });
      BoundsSearch all = ofWarps[0];
      GPUPRIM_UNROLL
      for (int i = 1; i < threads / warp_size; ++i) all.add(ofWarps[i]);
      return all.bounds();
    } else {
      return boundsOfCorners(mapOf(warped), {outputs.x, outputs.y, alignUp(outputs.width, run_length), outputs.height});
    }
  }

  template <Source Item, Images Out>
  GPUPRIM_HD static void gather(const ThreadBlock<threads>& block, const Item& warped, const Out& dst, Rect outputs) {
    block.phase([&](int thread) {
      GPUPRIM_NO_UNROLL
      for (int i = thread; i < outputs.height * Tiling::tile_cols; i += threads) {
        const Position at{outputs.y + i / Tiling::tile_cols, outputs.x + i % Tiling::tile_cols};
        if (at.x < dst.cols) store(dst, at.y, at.x, warped(at.y, at.x));
      }
    });
  }

  Warped warped_;
  Dst dst_;
  int cells_;
};

}  // namespace gpuprim::detail
