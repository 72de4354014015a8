// Small inputs modelled on faults that other libraries have had, and the contracts that all primitives share.
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <gpuprim/ptr2d/window.hpp>
#include <gpuprim/ptr2d/zip.hpp>
#include <numeric>
#include <thread>

#include "support/filters.hpp"

using namespace gpuprim;
using namespace test;

namespace {

using View = PtrStepSz<float>;
using Three = std::array<float, 3>;
using Primitive = std::function<void(View, View, const Exec&)>;

constexpr Three identity{0, 1, 0};

/// Those that read neighbours or move elements. On a square image, each needs a destination of the same size.
std::vector<Primitive> neighbourPrimitives() {
  return {
      [](View in, View out, const Exec& exec) { gridTranspose(in, out, exec); },
      [](View in, View out, const Exec& exec) { gridRowFilter(brdConstant(in), out, identity, exec); },
      [](View in, View out, const Exec& exec) { gridColumnFilter(brdConstant(in), out, identity, exec); },
      [](View in, View out, const Exec& exec) { gridSeparableFilter(brdConstant(in), out, identity, identity, exec); },
      [](View in, View out, const Exec& exec) {
        gridFilter2D(brdConstant(in), out, std::array<Three, 1>{identity}, exec);
      },
  };
}

std::vector<Primitive> allPrimitives() {
  auto primitives = neighbourPrimitives();
  primitives.emplace_back([](View in, View out, const Exec& exec) { gridCopy(in, out, exec); });
  return primitives;
}

template <Border Kind = Border::constant, class TapForm>
Values rowFiltered(const Values& values, const TapForm& taps, Layout layout = {}) {
  const Image<float> src(values, layout);
  const Image<float> dst(values.rows, values.cols);
  if constexpr (Kind == Border::constant) {
    gridRowFilter(brdConstant(src.view()), dst.view(), taps, executor());
  } else {
    gridRowFilter(withBorder<Kind>(src.view()), dst.view(), taps, executor());
  }
  return dst.read();
}

}  // namespace

TEST_CASE("filters correlate, and never read past a view") {
  CHECK_VALUES(rowFiltered({{0, 1, 0}}, Three{1, 2, 3}), {{3, 2, 1}});
  CHECK_VALUES(rowFiltered(Values(3, 3, 1, 1), Three{1, 1, 1}, {1, 1}), {{2, 3, 2}, {2, 3, 2}, {2, 3, 2}});
  const std::array<int, 5> ones{1, 1, 1, 1, 1};
  CHECK_VALUES(rowFiltered<Border::reflect101>({{1, 2}}, ones), {{7, 8}});
  CHECK_VALUES(rowFiltered<Border::reflect101>(Values(1, 1, 1, 3), ones), Values(1, 1, 1, 15));
}

TEST_CASE("long taps work, and a NaN spreads only as far as they reach") {
  Values impulse(1, 33);
  impulse.at(0, 16) = 1;
  std::vector<float> taps(33);
  std::iota(taps.begin(), taps.end(), 1.F);
  CHECK_VALUES(rowFiltered(impulse, taps), rowKernel({taps.rbegin(), taps.rend()}, 0).taps);
  CHECK_VALUES(rowFiltered({{0, 0, 0, NAN, 0, 0, 0, 0}}, std::vector<float>{1, 1}), {{0, 0, 0, NAN, NAN, 0, 0, 0}});

  const Values constant(5, 40, 1, 200);
  const Image<uchar> src(constant);
  const Image<uchar> dst(5, 40);
  const StoredTaps gaussian(gaussianTaps(1501, 250));
  gridSeparableFilter(brdReflect101(src.view()), dst.view(), gaussian.get(), gaussian.get(), executor());
  CHECK_VALUES(dst.read(), constant);
}

TEST_CASE("a single row tap goes with any column taps") {
  const Image<float> src(Values{{1}, {3}});
  const Image<float> dst(2, 1);
  const StoredTaps mean(boxTaps(100));
  gridSeparableFilter(brdWrap(src.view()), dst.view(), std::array{2.F}, mean.get(), executor());
  CHECK_VALUES(dst.read(), {{4}, {4}}, {1e-5});
}

TEST_CASE("a separable filter rounds once") {
  const Image<uchar> src(Values{{0, 1}, {1, 1}});
  const Image<uchar> dst(2, 2);
  const StoredTaps halves({0.5, 0.5});
  gridSeparableFilter(brdReflect101(src.view()), dst.view(), Taps{halves.get(), 0}, Taps{halves.get(), 0}, executor());
  CHECK(dst.read().at(0, 0) == 1);
}

TEST_CASE("a filter treats byte views at any offset, and packed odd rows, as aligned ones") {
  const Values values = Random(13).values(8, 17, 1, 0, 255);
  const StoredTaps taps({0.25, 0.5, 0.25});
  const auto blurred = [&](Layout from, Layout to) {
    const Image<uchar> src(values, from);
    const Image<uchar> dst(8, 17, to);
    gridSeparableFilter(brdReflect101(src.view()), dst.view(), taps.get(), taps.get(), executor());
    return dst.read();
  };
  const Values aligned = blurred({0, 15}, {0, 15});
  for (int offsets = 0; offsets < 16; ++offsets) CHECK_VALUES(blurred({offsets % 4}, {offsets / 4}), aligned);
}

TEST_CASE("overlap is refused before anything is written, and the other half of a parent is accepted") {
  const Values values(16, 16, 1, 3);
  const Image<float> parent(values);
  const auto part = [&](int x, int y) { return parent.view().roi({x, y, 8, 8}); };
  for (const Primitive& primitive : allPrimitives()) {
    CHECK_REFUSED("overlaps src", primitive(part(0, 0), part(0, 1), exec));
    CHECK_REFUSED("overlaps src", primitive(part(0, 0), part(7, 7), exec));
    CHECK_REFUSED("accepted", primitive(part(0, 0), part(8, 0), exec));
    CHECK_REFUSED("accepted", primitive(part(0, 8), part(0, 0), exec));
  }
  for (const Primitive& primitive : neighbourPrimitives())
    CHECK_REFUSED("overlaps src", primitive(part(0, 0), part(0, 0), exec));

  // A window's halo counts as read.
  const auto window = windowPtr(brdReplicate(parent.view()), {0, 0, 8, 8});
  CHECK_REFUSED("overlaps src", gridRowFilter(window, part(8, 0), identity, exec));
  CHECK_REFUSED("accepted", gridRowFilter(window, part(0, 8), identity, exec));
  CHECK_REFUSED("overlaps src", gridRowFilter(windowPtr(brdWrap(parent.view()), {0, 0, 4, 8}),
                                              parent.view().roi({12, 0, 4, 8}), identity, exec));
  CHECK_REFUSED("overlaps taps", gridRowFilter(window, part(0, 8), deviceTaps(part(0, 8).data, 3), exec));
  CHECK_REFUSED("images of dst overlap", gridFill(batchPtr(part(0, 0), 2, 0), 1.F, exec));
  CHECK_REFUSED("overlaps another part of dst", gridFill(maskPtr(part(0, 0), part(1, 0)), 1.F, exec));
  CHECK_VALUES(parent.read(), values);
}

TEST_CASE("a destination may be a mask only for what is stored no later than it") {
  const Values ones(3, 80, 1, 1);
  const Layout layout = GENERATE(Layout{}, Layout{1, 1});
  const Image<uchar> first(ones, layout);
  const Image<uchar> second(ones, layout);
  const auto a = first.view();
  const auto b = second.view();
  const auto zeros = makeZipped(uchar{0}, uchar{0});
  CHECK_REFUSED("overlaps another part of dst", gridFill(zipPtr(maskPtr(a, a), maskPtr(b, a)), zeros, exec));
  CHECK_VALUES(first.read(), ones);

  gridFill(zipPtr(maskPtr(b, a), maskPtr(a, a)), zeros, executor());
  CHECK_VALUES(first.read(), Values(3, 80));
  CHECK_VALUES(second.read(), Values(3, 80));
}

TEST_CASE("bad arguments are refused by name and value, and empty images are a no-op") {
  const Image<float> src(Values(4, 4));
  const Image<float> dst(Values(4, 4, 1, 9));
  const View in = src.view();
  const View out = dst.view();
  for (const Primitive& primitive : allPrimitives()) {
    CHECK_REFUSED("dst is 4x3, but the result is 4x4", primitive(in, out.roi({0, 0, 3, 4}), exec));
    CHECK_REFUSED("src is -4x4", primitive({-4, 4, in.data, 16}, out, exec));
    CHECK_REFUSED("src has a step of 4 bytes", primitive({4, 4, in.data, 4}, out, exec));
    CHECK_REFUSED("dst is not aligned", primitive(in, {4, 4, out.data, 18}, exec));
    CHECK_REFUSED("its data is null", primitive({4, 4, nullptr, 16}, out, exec));
    CHECK_REFUSED("overflows", primitive({4, 4, in.data, std::size_t{1} << 62}, out, exec));
    CHECK_REFUSED("accepted", primitive({}, {}, exec));
  }
  CHECK_REFUSED("accepted", gridTranspose(in.roi({0, 0, 0, 4}), out.roi({0, 0, 4, 0}), exec));
  CHECK_REFUSED("accepted", gridFill(batchPtr(out, 0, 0), 1.F, exec));
  CHECK_REFUSED("gridTranspose: dst has 2 images, but the result has 3",
                gridTranspose(batchPtr(in, 3, 0), batchPtr(out, 2, 64), exec));

  const auto bordered = brdConstant(in);
  CHECK_REFUSED("gridRowFilter: taps has 0 taps", gridRowFilter(bordered, out, std::vector<float>(), exec));
  CHECK_REFUSED("pass them as deviceTaps", gridRowFilter(bordered, out, std::vector<float>(257), exec));
  CHECK_REFUSED("anchor cannot be 3", gridRowFilter(bordered, out, Taps{identity, 3}, exec));
  CHECK_REFUSED("its data is null", gridRowFilter(bordered, out, deviceTaps<float>(nullptr, 3), exec));
  CHECK_REFUSED("taps has 3 values, but its size is 2x2", gridFilter2D(bordered, out, Taps2D{identity, 2, 2}, exec));
  CHECK_VALUES(dst.read(), Values(4, 4, 1, 9));
}

TEST_CASE("only taps past 63 need scratch, and a workspace can supply it") {
  const Values constant(20, 30, 1, 5);
  const Image<uchar> src(constant);
  const Image<uchar> dst(20, 30);
  const StoredTaps taps(boxTaps(64));
  const auto blur = [&](int count, const auto& exec) {
    const auto first = deviceTaps(taps.get().data, count);
    gridSeparableFilter(brdReflect101(src.view()), dst.view(), first, first, exec);
  };
  CHECK(scratchBytes([&](auto query) { blur(63, query); }) == 0);
  const std::size_t bytes = scratchBytes([&](auto query) { blur(64, query); });
  const auto memory = allocate(bytes + 1);
  const auto with = [](std::byte* data, std::size_t size) {
    Exec exec = executor();
    exec.workspace = {data, size};
    return exec;
  };
  CHECK_REFUSED("the workspace has", blur(64, with(memory.get(), bytes - 1)));
  CHECK_REFUSED("the workspace is not aligned", blur(64, with(memory.get() + 1, bytes)));
  CHECK_REFUSED("overlaps dst", blur(64, with(reinterpret_cast<std::byte*>(dst.view().data), bytes)));
  CHECK_VALUES(dst.read(), Values(20, 30, 1, 255));
  blur(64, with(memory.get(), bytes));
  CHECK_VALUES(dst.read(), constant);
}

TEST_CASE("no limit of 65,535 blocks shows", "[large]") {
  using SmallTile = FilterPolicy<16, 2, 2>;
  constexpr int items = 65536;
  constexpr int rows = 2 * items;
  Values ramps(rows, 3);
  for (std::size_t i = 0; i < ramps.data.size(); ++i) ramps.data[i] = static_cast<double>(i % 3);
  const Image<float> src(ramps);
  const Three slope{-1, 0, 1};
  for (const int count : {1, items}) {
    const int used = count == 1 ? (items - 1) * SmallTile::tile_rows + 1 : rows;
    const Image<float> dst(used, 3);
    const auto in = splitRows(src.view().roi({0, 0, 3, used}), count);
    gridSeparableFilter<SmallTile>(brdReplicate(in), splitRows(dst.view(), count), slope, identity, executor());
    CHECK_VALUES(dst.read().crop(0, 1, used, 1), Values(used, 1, 1, 2));
  }
}

TEST_CASE("offsets past 4 GiB are right", "[large]") {
  constexpr std::size_t step = (std::size_t{1} << 31) + 64;
  const auto memory = allocate(2 * step + 128);
  const View far(3, 3, reinterpret_cast<float*>(memory.get()), step);
  const View beside(3, 3, far.data + 16, step);
  const Values symmetric{{1, 2, 3}, {2, 4, 5}, {3, 5, 6}};
  for (const Primitive& primitive : allPrimitives()) {
    const Image<float> near(symmetric);
    gridFill(beside, 0.F, executor());
    gridCopy(near.view(), far, executor());
    primitive(far, beside, executor());
    gridCopy(beside, near.view(), executor());
    CHECK_VALUES(near.read(), symmetric);
    float last = 0;
    copyBytes(&last, memory.get() + 2 * step + 18 * sizeof(float), sizeof last);
    CHECK(last == 6);
  }
}

TEST_CASE("threads with different taps never see each other's", "[stress]") {
  constexpr int rounds = 1000;
  constexpr int cols = 8;
  const Image<float> ones(Values(1, cols, 1, 1));
  const std::array results{Image<float>(rounds, cols), Image<float>(rounds, cols)};
  std::array executors{executor(), executor()};
#if defined(__CUDACC__)
  const Stream second;
  if (GENERATE(false, true)) executors[1].stream = second;
#endif
  const auto work = [&](std::size_t which) {
    for (int round = 0; round < rounds; ++round) {
      const Three taps{0, static_cast<float>(which + 1), 0};
      gridRowFilter(brdConstant(ones.view()), results[which].view().roi({0, round, cols, 1}), taps, executors[which]);
    }
  };
  std::thread other(work, 1);
  work(0);
  other.join();
#if defined(__CUDACC__)
  second.finish();
#endif
  CHECK_VALUES(results[0].read(), Values(rounds, cols, 1, 1));
  CHECK_VALUES(results[1].read(), Values(rounds, cols, 1, 2));
}
