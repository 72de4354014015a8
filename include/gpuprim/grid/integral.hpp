#pragma once

#include <gpuprim/grid/detail/band_sum_tile.hpp>
#include <gpuprim/grid/detail/chain_call.hpp>
#include <gpuprim/grid/detail/check.hpp>
#include <gpuprim/grid/detail/integral_tile.hpp>
#include <gpuprim/grid/detail/scratch.hpp>
#include <gpuprim/grid/tuning.hpp>

namespace gpuprim {

/// A block of `threads` threads, each on two or four columns, walks along a band of `band_rows` rows.
template <int Threads, int BandRows>
struct IntegralPolicy {
  static_assert(Threads >= 32 && Threads <= detail::max_block_threads && Threads % 32 == 0,
                "gpuprim: choose a multiple of 32, up to 1024, for threads");
  static_assert(BandRows >= 1 && BandRows <= 16, "gpuprim: choose band_rows from 1 to 16");

  static constexpr int threads = Threads;
  static constexpr int band_rows = BandRows;
};

/// Stands for IntegralTuning of the type of the sums.
struct DefaultIntegralPolicy {};
GPUPRIM_POLICY_FAMILY(IntegralPolicy, DefaultIntegralPolicy, threads, band_rows);

/// Each row of a band takes registers. With nine, all bands of a 4K image are resident at once on an H100.
template <class Sum>
struct IntegralTuning : IntegralPolicy<(sizeof(Sum) == 12 ? 128 : 256), (sizeof(Sum) < 12    ? 9
                                                                         : sizeof(Sum) <= 16 ? 6
                                                                                             : 4)> {};

namespace detail {

template <Readable Src, Images Dst>
constexpr auto integralSum() {
  static_assert(Pixel<ValueOf<Src>>,
                "gpuprim: an integral sums pixels of 1 to 4 channels; combine a zip or a mask with transformPtr");
  if constexpr (HasValueType<ItemOf<Dst>>) {
    using Sum = typename ItemOf<Dst>::value_type;
    static_assert(sizeof(ChannelOf<Sum>) >= 4 && CastableTo<ValueOf<Src>, Sum>,
                  "gpuprim: give the table the source's channels, as 32 or 64-bit integers, float or double");
    // Where the table's type would round the values, they are summed in double, and rounded once at the store.
    using Value = ChannelOf<ValueOf<Src>>;
    constexpr bool holds_values =
        std::integral<ChannelOf<Sum>> ? std::integral<Value> : sizeof(ExactReal<Value>) <= sizeof(ChannelOf<Sum>);
    return std::conditional_t<holds_values, Sum, MakeVec<double, channel_count<Sum>>>{};
  } else {
    return MakeVec<WideOf<ChannelOf<ValueOf<Src>>>, channel_count<ValueOf<Src>>>{};
  }
}

template <Launchable Body, Executor Exec>
void launchInSegments(const char* function, Body body, const Exec& executor) {
  auto& segments = body.segments;
  if (segments.count > 1) {
    const Extent totals{segments.count, body.totalsPerSegment(), body.grid().items};
    segments.totals = scratchImages<ValueOf<decltype(segments.totals)>>(function, totals, executor);
    segments.onlyTotals = true;
    launch(function, body, executor);
    segments.onlyTotals = false;
  }
  launch(function, body, executor);
}

template <class Policy, Pixel Sum, Readable Src, Images Dst, Executor Exec>
void launchIntegral(const char* function, const Src& src, const Dst& dst, const Exec& executor) {
  using Body = IntegralTile<Policy, Sum, Src, Dst>;
  const bool needsNoSums = Body::isSmall(src.rows, src.cols);
  const Body alone{src, dst};
  if (needsNoSums && alone.segments.count == 1) return launch(function, alone, executor);
  const Extent bands{divideUp(int{src.rows}, Policy::band_rows), divideUp(int{src.cols}, integral_thread_cols<Sum>),
                     countOf(src)};
  withScratch(function, {{"src", src}, {"dst", dst}}, executor, [&] {
    if (needsNoSums) return launchInSegments(function, alone, executor);
    const BandSums<Sum> sums = scratchImages<ColumnRun<Sum>>(function, bands, executor);
    launchInSegments(function, BandSumTile<Policy::band_rows, Sum, Src>(src, sums), executor);
    launchInSegments(function, Body{src, dst, sums}, executor);
  });
}

template <class Policy, Pixel Sum, Readable Src, Images Dst, Executor Exec>
void integral(const Src& src, const Dst& dst, const Exec& executor) {
  constexpr const char* function = "gridIntegral";
  checkArgument(function, "src", src);
  checkCall<Exec, Sum>(function, src, dst, {src.rows + 1, src.cols + 1, countOf(src)});
  if (countOf(src) == 0) return;
  checkApart(function, {"src", src}, {"dst", dst});
  // One warp spans a narrow table, and more would only wait for it.
  if (dst.cols <= warp_size * integral_thread_cols<Sum>) {
    return launchIntegral<IntegralPolicy<warp_size, Policy::band_rows>, Sum>(function, src, dst, executor);
  }
  launchIntegral<Policy, Sum>(function, src, dst, executor);
}

}  // namespace detail

GPUPRIM_PER_BUILD_BEGIN

/// `dst(y, x)` is the sum of `src` above y and left of x, so `dst` is one row and one column larger, and both start
/// with zeros. Integer tables wrap rather than saturate, which keeps `boxSum` right.
template <class Policy = DefaultIntegralPolicy, Readable Src, Images Dst, Executor Exec,
          class Sum = decltype(detail::integralSum<Src, Dst>()),
          class Resolved = detail::ResolvedPolicy<IntegralPolicy, Policy, IntegralTuning<Sum>>>
void gridIntegral(const Src& src, Dst&& dst, const Exec& executor) {
  const auto& out = detail::viewOf(dst);
  detail::withShallow("gridIntegral", detail::viewOf(src), {{"dst", out}}, detail::canonical(executor),
                      [&](const auto& in, const auto& exec) { detail::integral<Resolved, Sum>(in, out, exec); });
}

GPUPRIM_PER_BUILD_END

/// The sum of those pixels of an image that lie in `box`, from its integral. With a table that has wrapped, it is still
/// right whenever it fits the table's type.
template <Source Table>
GPUPRIM_HD ValueOf<Table> boxSum(const Table& table, Rect box) {
  using Wrapping = detail::WrappingOf<ValueOf<Table>>;
  const auto at = [&](int y, int x) { return detail::wrapTo<Wrapping>(table(y, x)); };
  const auto edge = [](std::int64_t wanted, int least, int entries) {
    return static_cast<int>(detail::clamp<std::int64_t>(wanted, least, entries - 1));
  };
  const int left = edge(box.x, 0, table.cols);
  const int top = edge(box.y, 0, table.rows);
  const int right = edge(std::int64_t{box.x} + box.width, left, table.cols);
  const int bottom = edge(std::int64_t{box.y} + box.height, top, table.rows);
  return detail::wrapTo<ValueOf<Table>>(mapChannels([](auto a, auto b, auto c, auto d) { return (a - b) - (c - d); },
                                                    at(bottom, right), at(bottom, left), at(top, right),
                                                    at(top, left)));
}

}  // namespace gpuprim
