// Look-up tables.
#pragma once

#include <gpuprim/ptr2d/detail/remapping.hpp>
#include <gpuprim/ptr2d/transform.hpp>

namespace gpuprim {
namespace detail {

/// The whole of a table as the value at every position.
template <Readable Table>
struct Everywhere : Gathering<Everywhere<Table>, Table> {
  using Gathering<Everywhere, Table>::Gathering;
  static constexpr bool has_border = true;
  static constexpr std::size_t element_bytes = 1;

  struct Value {
    static constexpr bool stays_in_registers = true;

    const Table* table;
  };

  GPUPRIM_HD Value operator()(int /*y*/, int /*x*/) const
    requires Source<Table>
  {
    return {&this->inner};
  }

  template <Source Item>
  GPUPRIM_HD Everywhere<Item> over(const Item& item) const {
    return {item, this->rows, this->cols};
  }

  Rect readFor(Rect /*region*/) const { return wholeOf(this->inner); }
};

template <class TableDepth>
struct LookUp {
  static constexpr bool reads = true;

  template <Pixel Index, class Depth>
  GPUPRIM_HD static auto read(const Operand<Index, Depth>& index, const auto& whole) {
    const auto& table = *whole.value.table;
    if constexpr (channel_count<Index> == 1) {
      return entry(table, channel<0>(index.value));
    } else {
      return entries(table, index.value, std::make_integer_sequence<int, channel_count<Index>>{});
    }
  }

  template <class... Values>
  GPUPRIM_HD static TableDepth depthOf(const auto&... /*inputs*/) {
    return {};
  }

 private:
  GPUPRIM_HD static auto entry(const Source auto& table, std::integral auto index) {
    return load(table, 0, clamp(saturate_cast<int>(index), 0, table.cols - 1));
  }

  template <Source Table, Pixel Index, int... I>
  GPUPRIM_HD static auto entries(const Table& table, const Index& index, std::integer_sequence<int, I...> /*all*/) {
    return MakeVec<ChannelOf<ValueOf<Table>>, sizeof...(I)>{channel<I>(entry(table, channel<I>(index)))...};
  }
};

}  // namespace detail

/// A source of `table(0, src(y, x))`, channel by channel; an index outside the table takes its nearest end. The table
/// is one row, with one channel or with those of `src`. For a `src` of one channel it may hold anything, such as
/// colours. A batch of tables has one for each image.
template <Readable Src, Readable Table>
GPUPRIM_HD auto lutPtr(Src&& src, Table&& table) {
  using Index = ValueOf<detail::PixelsOf<Src>>;
  static_assert(detail::IntegerPixel<Index>, "gpuprim: a table's indices are integers; round the source with castPtr");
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
  using Whole = detail::Everywhere<detail::HeldSource<Table>>;
  return PointwisePtr<detail::LookUp<detail::DepthOf<Table>>, detail::PixelsOf<Src>, Whole>(
      {src.rows, src.cols, Batch<Src> ? detail::countOf(src) : detail::countOf(table)}, {},
      detail::pixelsOf(GPUPRIM_FORWARD(src)), Whole(detail::sourceOf(GPUPRIM_FORWARD(table)), src.rows, src.cols));
}

}  // namespace gpuprim
