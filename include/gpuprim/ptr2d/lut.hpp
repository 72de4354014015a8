// Look-up tables.
#pragma once

#include <concepts>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <utility>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {

template <Readable Src, Readable Table>
class LutPtr : public detail::Adaptor<Src> {
 public:
  static constexpr Reach reach = detail::commonReach(detail::reach_of<Src>, detail::reach_of<Table>);

  GPUPRIM_HD LutPtr(const Src& src, const Table& table)
      : detail::Adaptor<Src>({src.rows, src.cols, Batch<Src> ? detail::countOf(src) : detail::countOf(table)}),
        indices_(src),
        table_(table) {}

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src> && Source<Table>
  {
    return lookUp(indices_(y, x));
  }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return detail::packetsAligned<N>(indices_);
  }

  template <int N>
  GPUPRIM_HD auto loadPacket(int y, int x) const {
    const auto indices = detail::loadPacket<N>(indices_, y, x);
    return detail::makePacket<N>([&](int i) { return lookUp(indices[i]); });
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src> || Batch<Table>
  {
    return LutPtr<detail::ItemOf<Src>, detail::ItemOf<Table>>(detail::itemOf(indices_, index),
                                                              detail::itemOf(table_, index));
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    detail::visitFootprints(indices_, region, visit);
    detail::visitGathered(table_, region, detail::wholeOf(table_), visit);
  }

 private:
  using Index = ValueOf<Src>;

  GPUPRIM_HD ValueOf<Table> entry(ChannelOf<Index> index) const {
    return table_(0, detail::clamp(saturate_cast<int>(index), 0, table_.cols - 1));
  }

  GPUPRIM_HD auto lookUp(const Index& index) const {
    if constexpr (channel_count<Index> == 1) {
      return entry(channel<0>(index));
    } else {
      return lookUpChannels(index, std::make_integer_sequence<int, channel_count<Index>>{});
    }
  }

  template <int... I>
  GPUPRIM_HD auto lookUpChannels(const Index& index, std::integer_sequence<int, I...> /*channels*/) const {
    return MakeVec<ChannelOf<ValueOf<Table>>, sizeof...(I)>{channel<I>(entry(channel<I>(index)))...};
  }

  Src indices_;
  Table table_;
};

/// A source of `table(0, src(y, x))`, channel by channel; an index outside the table takes its nearest end. The table
/// is one row, with one channel or with those of `src`. For a `src` of one channel it may hold anything, such as
/// colours. A batch of tables has one for each image.
template <Readable Src, Readable Table>
auto lutPtr(const Src& src, const Table& table) {
  using Index = ValueOf<Src>;
  static_assert(
      requires { requires std::integral<ChannelOf<Index>>; },
      "gpuprim: a table's indices are integers; round the source with castPtr");
  static_assert(channel_count<Index> == 1 || MatchingPixels<Index, ValueOf<Table>>,
                "gpuprim: give the table one channel, or as many as the source has");
  detail::checkUniform<Table>();
  if (table.rows != 1 || table.cols < 1) {
    detail::refuse("lutPtr", "table is ", table.rows, "x", table.cols, ", but must be one row of at least one entry");
  }
  if (Batch<Src> && Batch<Table> && detail::countOf(src) != detail::countOf(table)) {
    detail::refuse("lutPtr", "src has ", detail::countOf(src), " images, but there are ", detail::countOf(table),
                   " tables");
  }
  return LutPtr<detail::ViewOf<const Src>, detail::ViewOf<const Table>>(detail::viewOf(src), detail::viewOf(table));
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
