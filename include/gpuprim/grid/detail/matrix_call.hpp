// Which filters run on the matrix units. That depends on the pixels and the number of taps alone, and a call compiles
// only the bodies that its form of taps can lead to.
#pragma once

#include <gpuprim/grid/detail/matrix_tile.hpp>

namespace gpuprim::detail {

template <class Src, class Real>
concept SuitsMatrices = std::same_as<ChannelOf<ValueOf<Src>>, uchar> && std::same_as<Real, float>;

inline constexpr int most_matrix_taps = 256;

template <class A>
inline constexpr int most_taps_of = Fixed<A> ? A::static_count : most_matrix_taps;

/// With fewer taps, plain arithmetic is as fast, and the error bound is tighter than two halves can keep.
template <int Parts, int Channels>
constexpr bool matricesWinSeparably(int across, int down) {
  if (Parts == 1) return across + down >= (Channels == 1 ? 12 : 10);
  return across + down >= (Channels == 1 ? 22 : Channels == 3 ? 20 : 14);
}

template <int Parts>
constexpr bool matricesWin(int across, int down) {
  const int fewestInLine = Parts == 1 ? 11 : 19;
  return down == 1 ? across >= fewestInLine : across == 1 ? down >= fewestInLine : across >= 7 && down >= 3;
}

/// Launches the narrowest body that holds the taps. Their halos double from half a step, which only an even number of
/// channels can load, up to four steps. An axis of one tap has none.
template <int Parts, int Halo = matrix_side / 2, Readable Src, Images Dst, class Row, class Column, Executor Exec>
bool launchNarrowest(const char* function, const Src& src, const Dst& dst, const Row& row, const Column& column,
                     const Exec& executor) {
  using X = typename Row::X;
  using Y = typename Column::Y;
  constexpr auto halo_for = [](const X& x, const Y& y) {
    const int shortest = channel_count<ValueOf<Src>> % 2 == 0 ? matrix_side / 2 : matrix_side;
    return greater(shortest, greater(MatrixTiling<uchar, Parts>::haloAcross(x), y.count - 1));
  };
  constexpr int least = halo_for(X{}, Y{});
  if constexpr (least <= Halo) {
    if (halo_for(row.x, column.y) <= Halo) {
      const SeparableMatrixTile<Parts, X::static_count == 1 ? 0 : Halo, Y::static_count == 1 ? 0 : Halo, Src, Dst, Row,
                                Column>
          body(src, dst, row, column);
      launch(function, body, executor);
      return true;
    }
  }
  if constexpr (Halo < 4 * matrix_side && (least > Halo || !Fixed<X> || !Fixed<Y>)) {
    return launchNarrowest<Parts, 2 * Halo>(function, src, dst, row, column, executor);
  } else {
    return false;
  }
}

/// Runs a separable filter on the matrix units, and else calls `plainly(dst)`, which is compiled only if it can be.
template <class Real, Readable Src, Images Dst, class Row, class Column, Executor Exec, class Plainly>
void launchSeparable([[maybe_unused]] const char* function, [[maybe_unused]] const Src& src, const Dst& dst,
                     [[maybe_unused]] const Row& row, [[maybe_unused]] const Column& column,
                     [[maybe_unused]] const Exec& executor, [[maybe_unused]] const Plainly& plainly) {
  constexpr int parts = greater(Row::parts, Column::parts);
  constexpr auto win = matricesWinSeparably<parts, channel_count<ValueOf<Src>>>;
  using X = typename Row::X;
  using Y = typename Column::Y;
  if constexpr (!SuitsMatrices<Src, Real> || !win(most_taps_of<X>, most_taps_of<Y>)) {
    plainly(dst);
  } else if constexpr (Fixed<X> && Fixed<Y>) {
    launchNarrowest<parts>(function, src, dst, row, column, executor);
  } else {
    if (!win(row.x.count, column.y.count) || !launchNarrowest<parts>(function, src, dst, row, column, executor)) {
      plainly(dst);
    }
  }
}

/// The same for a row, a column or a plane of taps.
template <class Real, Readable Src, Images Dst, class Taps, Executor Exec, class Plainly>
void launchOneStencil([[maybe_unused]] const char* function, [[maybe_unused]] const Src& src, const Dst& dst,
                      [[maybe_unused]] const Taps& taps, [[maybe_unused]] const Exec& executor,
                      [[maybe_unused]] const Plainly& plainly) {
  using X = typename Taps::X;
  using Y = typename Taps::Y;
  if constexpr (!SuitsMatrices<Src, Real> || !matricesWin<Taps::parts>(most_taps_of<X>, most_taps_of<Y>)) {
    plainly(dst);
  } else {
    [[maybe_unused]] bool done = false;
    if (taps.x.count <= most_matrix_taps && taps.y.count <= most_matrix_taps &&
        matricesWin<Taps::parts>(taps.x.count, taps.y.count)) {
      if constexpr (X::static_count == 1) {
        const RowStencil<FixedAxis<1>, Array<float, 1>> identity{{}, {}, {{1}}};
        done = launchNarrowest<Taps::parts, (Fixed<Y> ? 1 : 2) * matrix_side>(function, src, dst, identity, taps,
                                                                              executor);
      } else if (taps.x.count > 1) {
        const StencilMatrixTile<Taps::parts, Src, Dst, Taps> body(src, dst, taps);
        done = body.fits();
        if (done) launch(function, body, executor);
      }
    }
    if constexpr (!Fixed<X> || !Fixed<Y>) {
      if (!done) plainly(dst);
    }
  }
}

}  // namespace gpuprim::detail
