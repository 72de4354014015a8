// How adaptors reach their inputs: in packets at any alignment, through a derived type's own members, and while the
// memory lives.
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/broadcast.hpp>
#include <gpuprim/ptr2d/channels.hpp>
#include <gpuprim/ptr2d/derivative.hpp>
#include <gpuprim/ptr2d/flip.hpp>
#include <gpuprim/ptr2d/lut.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/math.hpp>
#include <gpuprim/ptr2d/nv12.hpp>
#include <gpuprim/ptr2d/window.hpp>

#include "support/image.hpp"

using namespace gpuprim;
using namespace test;
using detail::Aligned;

namespace spying {

/// How many elements were moved singly, in unaligned packets and in aligned ones.
struct Moves {
  int single = 0;
  int packed[2] = {0, 0};
};

/// Counts how it is read and written. Its values are never zero.
template <Pixel T>
struct Spy {
  using value_type = T;
  template <class P>
  static constexpr bool speaks_for = true;

  int rows, cols;
  Moves* moves;

  GPUPRIM_HD static T valueAt(int y, int x) {
    return detail::mapChannelsTo<T>(SaturateCast<ChannelOf<T>>{}, 1 + 7 * y + 3 * x);
  }

  GPUPRIM_HD T operator()(int y, int x) const {
    ++moves->single;
    return valueAt(y, x);
  }

  GPUPRIM_HD void store(int /*y*/, int /*x*/, T /*value*/) const { ++moves->single; }

  template <int N, Aligned A = Aligned::yes>
  GPUPRIM_HD Packet<T, N> loadPacket(int y, int x, detail::Alignment<A> /*alignment*/ = {}) const {
    moves->packed[static_cast<int>(A)] += N;
    return detail::makePacket<N>([&](int i) { return valueAt(y, x + i); });
  }

  template <int N, Aligned A = Aligned::yes>
  GPUPRIM_HD void storePacket(int /*y*/, int /*x*/, const Packet<T, N>& /*run*/,
                              detail::Alignment<A> /*alignment*/ = {}) const {
    moves->packed[static_cast<int>(A)] += N;
  }
};

}  // namespace spying

using namespace spying;

namespace {

struct Unmask {
  GPUPRIM_HD uchar operator()(Masked<uchar> masked) const { return masked.value; }
};

constexpr int length = 8;

/// A packet of `src` holds its elements, and reads at most `singles` of its inputs one by one.
template <Aligned A, Source Src>
void checkLoad(const Src& src, Moves& moves, int singles) {
  const int x = A == Aligned::yes ? 16 : 13;
  REQUIRE(detail::packetsAligned<length>(src));
  moves = {};
  const auto packet = detail::loadPacket<length, A>(src, 1, x);
  CHECK(moves.single <= singles);
  CHECK(moves.packed[static_cast<int>(A)] >= length);
  for (int i = 0; i < length; ++i) CHECK(packet[i] == src(1, x + i));
}

/// A user's source and sink, with the documented members for packets.
struct Wrapped {
  using value_type = uchar;
  int rows, cols;
  PtrStepSz<uchar> view;

  GPUPRIM_HD uchar operator()(int y, int x) const { return view(y, x); }
  GPUPRIM_HD void store(int y, int x, uchar /*value*/) const { view(y, x) = 0; }

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return view.packetsAligned<N>();
  }
  template <int N>
  GPUPRIM_HD Packet<uchar, N> loadPacket(int /*y*/, int /*x*/) const {
    return detail::makePacket<N>([](int /*i*/) { return uchar{9}; });
  }
  template <int N>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<uchar, N>& packet) const {
    view.storePacket(y, x, packet);
  }
};

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): as users do
struct Inverted : PtrStepSz<uchar> {
  GPUPRIM_HD uchar operator()(int y, int x) const { return static_cast<uchar>(255 - PtrStepSz::operator()(y, x)); }
};

struct Halving : PtrStepSz<uchar> {
  GPUPRIM_HD void store(int y, int x, uchar value) const { (*this)(y, x) = value / 2; }
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

struct Named : PtrStepSz<uchar> {
  const char* name;
};

MatFor<Exec, uchar> imageOf(int level) {
  MatFor<Exec, uchar> image(2, 40);
  gridFill(image, level, executor());
  return image;
}

}  // namespace

TEST_CASE("every adaptor loads packets, aligned or not") {
  Moves moves;
  const Spy<uchar> a{4, 64, &moves};
  const auto check = [&](const char* name, const auto& src, int singles = 0) {
    CAPTURE(name);
    checkLoad<Aligned::yes>(src, moves, singles);
    checkLoad<Aligned::no>(src, moves, singles);
  };
  check("expression", select(a > 50, a ^ (a >> 1), 3));
  check("channels", channelPtr<1>(mergePtr(a, a)));
  check("mask", transformPtr(maskPtr(a, a), Unmask{}));
  check("table", lutPtr(a, Spy<short>{1, 256, &moves}), length);
  check("border", brdConstant(brdReflect(a)));
  check("window", windowPtr(brdWrap(a), {8, 1, 48, 3}));
  check("flips", flipPtr<Flip::up_down>(rotatePtr<Turn::half>(a)));
  check("batches", joinRows(broadcastPtr(a, 2), 2)[0]);
  check("video", channelPtr<0>(nv12Ptr(a, Spy<uchar2>{2, 32, &moves}, Yuv::bt709)), 1);
  check("derivative", sobelXPtr(brdReplicate(a)), 6);
}

TEST_CASE("every adaptor stores packets, aligned or not") {
  Moves moves;
  const Spy<uchar> a{4, 64, &moves};
  const auto check = [&](const auto& dst, const auto& value) {
    Packet<std::remove_cvref_t<decltype(value)>, length> packet{};
    for (int i = 0; i < length; ++i) packet.set(i, value);
    moves = {};
    detail::storePacket<Aligned::yes>(dst, 1, 16, packet);
    detail::storePacket<Aligned::no>(dst, 1, 13, packet);
    CHECK(moves.single == 0);
    CHECK(moves.packed[0] >= length);
    CHECK(moves.packed[1] == moves.packed[0]);
  };
  check(onStore(a, Negate{}), 1);
  check(maskPtr(a, a), 1);
  check(a, Masked<int>{1, true});
  check(splitPtr(a, maskPtr(a, a)), int2{});
}

TEST_CASE("samplers find the interior of a window and of a zip") {
  const PtrStepSz<const uchar> image(20, 30, nullptr);
  const auto sum = windowPtr(brdWrap(image) + brdReplicate(image), {-5, 2, 9, 9});
  STATIC_CHECK(std::same_as<decltype(detail::interiorOf(sum)), decltype(windowPtr(image + image, {}))>);
  const detail::Core core = detail::coreOf(sum);
  CHECK(std::vector{core.y.begin, core.y.end, core.x.begin, core.x.end} == std::vector{-2, 18, 5, 35});
  CHECK_REFUSED("reaches past",
                windowPtr(windowPtr(brdWrap(image), {max_image_side - 1, 0, 1, 1}), {1 << 30, 0, 1, 1}));
}

TEST_CASE("a user's packets are used, through adaptors too") {
  const Image<uchar> src(Values(1, 32, 1, 1));
  const Image<uchar> dst(1, 32);
  gridCopy(~Wrapped{1, 32, src.view()}, onStore(Wrapped{1, 32, dst.view()}, BitNot{}), executor());
  CHECK_VALUES(dst.read(), Values(1, 32, 1, 9));
}

struct StoresAny : PtrStepSz<uchar> {
  GPUPRIM_HD void store(int /*y*/, int /*x*/, const auto& /*value*/) const {}
};

struct Overloading : PtrStepSz<uchar> {
  using PtrStepSz::store;
  GPUPRIM_HD void store(int /*y*/, int /*x*/, uchar /*value*/) const {}
};

TEST_CASE("a type derived from a view is read and written through its own members") {
  const Image<uchar> src(Values(1, 40, 1, 5));
  const Image<uchar> dst(1, 40);
  const Image<uchar> column(40, 1);
  gridCopy(Inverted{src.view()}, Halving{dst.view()}, executor());
  CHECK_VALUES(dst.read(), Values(1, 40, 1, 125));
  gridTranspose(brdReplicate(Inverted{src.view()}), column.view(), executor());
  CHECK_VALUES(column.read(), Values(40, 1, 1, 250));
  STATIC_CHECK(!InMemory<Inverted> && !InMemory<StoresAny> && !InMemory<Overloading>);
  STATIC_CHECK(InMemory<Named> && detail::LoadsUnaligned<Named, 16> && detail::Pitched<Named>);
}

TEST_CASE("a view's store saturates, and a value that is read cannot be assigned to") {
  uchar level = 0;
  PtrStepSz<uchar>(1, 1, &level).store(0, 0, 300);
  CHECK(level == 255);
  STATIC_CHECK(!std::is_assignable_v<decltype(Packet<uchar3, 4>{}[0]), uchar3>);
  STATIC_CHECK(!std::is_assignable_v<decltype(windowPtr(PtrStepSz<uchar3>(), {})(0, 0)), uchar3>);
  STATIC_CHECK(!std::is_assignable_v<decltype(brdWrap(PtrStepSz<uchar3>())(0, 0)), uchar3>);
}

TEST_CASE("what is made from a temporary image keeps it alive") {
  const auto halved = imageOf(10) * 0.5F;
  const auto bordered = brdReplicate(imageOf(20).roi({0, 0, 40, 1}));
  const auto item = splitRows(imageOf(30), 2)[1];
  const auto looked = lutPtr(imageOf(3), imageOf(40).roi({0, 0, 9, 1}));
  const auto others = std::array{imageOf(0), imageOf(0), imageOf(0), imageOf(0), imageOf(0)};  // would reuse the memory
  const Image<uchar> dst(1, 40);
  gridCopy(windowPtr(halved + looked, {0, 0, 40, 1}) + bordered + item, dst.view(), executor());
  CHECK_VALUES(dst.read(), Values(1, 40, 1, 95));
  STATIC_CHECK(std::is_trivially_copyable_v<decltype(brdReplicate(others[0]) * 2)>);
}
