// The sweep's calls on one type of pixel, SWEEP_PIXEL, whose name is SWEEP_NAME. Each is written as the manual has it.
#include <gpuprim/gpuprim.hpp>

#include "harness/barrel.hpp"
#include "sweep/peers.hpp"
#include "sweep/sweep.hpp"

#if !defined(SWEEP_PIXEL)
#define SWEEP_PIXEL float
#define SWEEP_NAME "f32"
#endif

namespace bench {
namespace {

using namespace gpuprim;

/// Taps that are not symmetric and sum to 1, and their reverse on the device, for NPP.
template <std::size_t Count>
struct Ramp {
  std::array<float, Count> fixed{};
  std::vector<float> values;
  const float* reversed;

  Ramp() {
    for (std::size_t k = 0; k < Count; ++k) fixed[k] = static_cast<float>(2 * k + 2) / (Count * (Count + 1));
    values.assign(fixed.begin(), fixed.end());
    reversed = keepOnDevice({values.rbegin(), values.rend()});
  }
};

template <Pixel T>
class Cases {
 public:
  static std::vector<Workload> make(Shape shape) {
    Cases cases(shape);
    cases.addMoves();
    cases.addFilters();
    cases.addResampling();
    cases.addReductions();
    return cases.list_;
  }

 private:
  using Channel = ChannelOf<T>;
  using Sum = MakeVec<std::conditional_t<std::integral<Channel>, int, float>, channel_count<T>>;

  static constexpr Numbers numbers = std::same_as<Channel, ushort>   ? Numbers::shorts
                                     : std::same_as<Channel, __half> ? Numbers::halves
                                                                     : numbers_of<T>;

  explicit Cases(Shape shape) : shape_(shape) {}

  /// `call(src, dst, executor)` from an image of T to one of Out.
  template <class Out = T, class Work>
  void add(const char* name, Shape from, Shape to, const Work& call) {
    const auto ours = [=](const Slot& slot) {
      call(slot.input<T>(from.rows, from.cols), slot.output<Out>(to.rows, to.cols), slot.executor());
    };
    list_.push_back({name, numbers_of<T>, from.pixels() * sizeof(T), numbers, to.pixels() * sizeof(Out), ours, {}});
    source_ = from;
  }

  template <class Out = T, class Work>
  void add(const char* name, const Work& call) {
    add<Out>(name, shape_, shape_, call);
  }

  /// Gives the last case `call(npp)` as its peer. It may be so many `levels` off, and more in a share of the results.
  template <class Work>
  void beside([[maybe_unused]] double levels, [[maybe_unused]] double share, [[maybe_unused]] const Work& call) {
    if constexpr (NppPixel<T>) {
      // One level, as far as floats place a sample.
      constexpr double level = std::same_as<Channel, uchar> ? 1 : std::same_as<Channel, ushort> ? 64 : 1e-3;
      const auto theirs = [=, from = source_](const Slot& slot) { call(NppCall<T>(slot, from.rows, from.cols)); };
      list_.back().peers = {{"NPP", theirs, levels * level, share}};
    }
  }

  Shape scaled(int times, int over) const { return {"", shape_.rows * times / over, shape_.cols * times / over}; }

  void addMoves() {
    const Shape turned{"", shape_.cols, shape_.rows};
    add("copy", [](auto src, auto dst, auto exec) { gridCopy(src, dst, exec); });
    add("scale", [](auto src, auto dst, auto exec) { gridCopy(src * 0.7F, dst, exec); });
    add("add", [](auto src, auto dst, auto exec) {
      gridCopy(src + PtrStepSz(src.rows, src.cols, src.row(src.rows)), dst, exec);
    });
    list_.back().inBytes *= 2;
    add("flip", [](auto src, auto dst, auto exec) { gridCopy(flipPtr<Flip::left_right>(src), dst, exec); });
    beside(0, 0, [](const auto& n) {
      checkNpp(n.mirror(n.in, n.step(), n.out, n.step(), n.size, NPP_VERTICAL_AXIS, n.context));
    });
    add("transpose", shape_, turned, [](auto src, auto dst, auto exec) { gridTranspose(src, dst, exec); });
    beside(0, 0, [](const auto& n) {
      checkNpp(n.transpose(n.in, n.step(), n.out, n.stepOf(n.size.height), n.size, n.context));
    });
    add("turn", shape_, turned,
        [](auto src, auto dst, auto exec) { gridCopy(rotatePtr<Turn::clockwise>(src), dst, exec); });
    if constexpr (Scalar<T>) {
      add("im2col", shape_, {"", 9, shape_.rows * shape_.cols},
          [](auto src, auto dst, auto exec) { gridIm2col(src, dst, Nchw{}, {{3, 1, 1}}, exec); });
    } else {
      add<Channel>("gray", [](auto src, auto dst, auto exec) { gridTransform(src, dst, BgrToGray{}, exec); });
      add<uchar3>("hsv", [](auto src, auto dst, auto exec) { gridTransform(src, dst, BgrToHsv{}, exec); });
    }
  }

  void addFilters() {
    static const Ramp<5> five;
    static const Ramp<9> nine;
    static const Ramp<13> thirteen;
    const auto twoPasses = [](const float* taps, int count) {
      return [=](const auto& n) {
        n.bordered(n.row, n.in, n.scratch, taps, count, count / 2);
        n.bordered(n.column, n.scratch, n.out, taps, count, count / 2);
      };
    };
    add("row_9", [](auto src, auto dst, auto exec) { gridRowFilter(brdReplicate(src), dst, nine.fixed, exec); });
    beside(1, 0, [](const auto& n) { n.bordered(n.row, n.in, n.out, nine.reversed, 9, 4); });
    add("column_9", [](auto src, auto dst, auto exec) { gridColumnFilter(brdReplicate(src), dst, nine.fixed, exec); });
    beside(1, 0, [](const auto& n) { n.bordered(n.column, n.in, n.out, nine.reversed, 9, 4); });
    add("separable_5", [](auto src, auto dst, auto exec) {
      gridSeparableFilter(brdReplicate(src), dst, five.fixed, five.fixed, exec);
    });
    beside(2, 0, twoPasses(five.reversed, 5));
    add("separable_13_vector", [](auto src, auto dst, auto exec) {
      gridSeparableFilter(brdReplicate(src), dst, thirteen.values, thirteen.values, exec);
    });
    beside(2, 0, twoPasses(thirteen.reversed, 13));
    add("filter2d_3", [](auto src, auto dst, auto exec) {
      gridFilter2D(brdReplicate(src), dst, std::bit_cast<std::array<std::array<float, 3>, 3>>(nine.fixed), exec);
    });
    beside(1, 0,
           [](const auto& n) { n.bordered(n.plane, n.in, n.out, nine.reversed, NppiSize{3, 3}, NppiPoint{1, 1}); });
    add("erode_3", [](auto src, auto dst, auto exec) { gridNeighborhood(brdReplicate(src), dst, Erode<3>{}, exec); });
    beside(0, 0, [](const auto& n) { n.bordered(n.erode, n.in, n.out); });
    add("erode_15",
        [](auto src, auto dst, auto exec) { gridErode(brdReplicate(src), dst, rectElement(15, 15), exec); });
    add("box_15", [](auto src, auto dst, auto exec) { gridBoxFilter(brdReplicate(src), dst, 15, 15, exec); });
    add("median_3", [](auto src, auto dst, auto exec) { gridNeighborhood(brdReplicate(src), dst, Median3x3{}, exec); });
  }

  template <class Method>
  void addResize(const char* name, Shape from, Shape to, std::optional<NppiInterpolationMode> mode = {}) {
    add(name, from, to, [](auto src, auto dst, auto exec) { gridResize(src, dst, Method{}, exec); });
    if (!mode) return;
    beside(1, 0.01, [=](const auto& n) {
      checkNpp(n.resize(n.in, n.size, n.step(), n.whole, n.out, n.stepOf(to.cols), {0, 0, to.cols, to.rows},
                        1.0 * to.cols / from.cols, 1.0 * to.rows / from.rows, 0, 0, *mode, n.context));
    });
  }

  void addResampling() {
    const Shape half{"", shape_.rows / 2, (shape_.cols + 1) / 2};
    addResize<Nearest>("resize_nearest", shape_, scaled(2, 3));
    addResize<Linear>("resize_linear", shape_, half, NPPI_INTER_LINEAR);
    addResize<Linear>("resize_linear_up", half, shape_, NPPI_INTER_LINEAR);
    addResize<Cubic>("resize_cubic", shape_, scaled(2, 3));
    addResize<Area>("resize_area", shape_, scaled(2, 5));
    addResize<Antialiased<Linear>>("resize_antialiased", shape_, scaled(2, 5));
    add("pyr_down", shape_, half, [](auto src, auto dst, auto exec) { gridPyrDown(src, dst, exec); });
    add("pyr_up", half, shape_, [](auto src, auto dst, auto exec) { gridPyrUp(src, dst, exec); });

    // NPP leaves out what lies outside the source.
    const Affine turn = rotationAbout(shape_.cols / 2.0, shape_.rows / 2.0, 10);
    add("warp_affine", [=](auto src, auto dst, auto exec) {
      gridWarpAffine(interLinear(brdReplicate(src)), dst, inverse(turn), exec);
    });
    beside(1, 0.1, [=](const auto& n) { n.warp(n.affine, turn); });
    const Homography keystone{{{0.99, 0.09, 2}, {0, 1.09, 2}, {0, 0.11 / shape_.rows, 1}}};
    add("warp_perspective", [=](auto src, auto dst, auto exec) {
      gridCopy(warpPerspectivePtr(interLinear(brdReplicate(src)), keystone, dst.rows, dst.cols), dst, exec);
    });
    beside(1, 0.01, [=](const auto& n) { n.warp(n.perspective, inverse(keystone)); });
    addRemap();
  }

  /// The map follows the image.
  void addRemap() {
    const std::size_t offset = (shape_.pixels() * sizeof(T) + 255) / 256 * 256;
    add("remap", [=](auto src, auto dst, auto exec) {
      const auto* map = reinterpret_cast<const float2*>(reinterpret_cast<const std::byte*>(src.data) + offset);
      gridCopy(remapPtr(interLinear(brdReplicate(src)), PtrStepSz(dst.rows, dst.cols, map)), dst, exec);
    });
    list_.back().inBytes = offset + shape_.pixels() * sizeof(float2);
    list_.back().draw = [=, shape = shape_](std::byte* input, int /*index*/, cudaStream_t stream) {
      gridCopy(functionPtr(Barrel{shape.rows, shape.cols}, shape.rows, shape.cols),
               PtrStepSz(shape.rows, shape.cols, reinterpret_cast<float2*>(input + offset)), stream);
    };
  }

  void addReductions() {
    const Shape one{"", 1, 1};
    add<Sum>("sum", shape_, one, [](auto src, auto dst, auto exec) { gridCalcSum(src, dst, exec); });
    add("max", shape_, one, [](auto src, auto dst, auto exec) { gridFindMaxVal(src, dst, exec); });
    add<MeanAndDeviation<channel_count<T>>>("mean_deviation", shape_, one,
                                            [](auto src, auto dst, auto exec) { gridMeanStdDev(src, dst, exec); });
    add<Sum>("sum_to_row", shape_, {"", 1, shape_.cols},
             [](auto src, auto dst, auto exec) { gridReduceToRow(src, dst, gpuprim::Sum{}, exec); });
    add<Sum>("sum_to_column", shape_, {"", shape_.rows, 1},
             [](auto src, auto dst, auto exec) { gridReduceToColumn(src, dst, gpuprim::Sum{}, exec); });
    add<Sum>("integral", shape_, {"", shape_.rows + 1, shape_.cols + 1},
             [](auto src, auto dst, auto exec) { gridIntegral(src, dst, exec); });
    if constexpr (Scalar<T>) {
      add<Extremes<T>>("min_max_loc", shape_, one,
                       [](auto src, auto dst, auto exec) { gridMinMaxLoc(src, dst, exec); });
      add<int>("histogram", shape_, {"", 1, 256}, [](auto src, auto dst, auto exec) {
        gridHistogram(src, dst, {0, std::integral<T> ? 1LL << 8 * sizeof(T) : 1}, exec);
      });
    }
  }

  Shape shape_;
  Shape source_{};
  std::vector<Workload> list_;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it is this file's one way into the program
[[maybe_unused]] const PixelCases& added = allCases().emplace_back(PixelCases{SWEEP_NAME, Cases<SWEEP_PIXEL>::make});

}  // namespace
}  // namespace bench
