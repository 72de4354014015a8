// Functors fused into a primitive's loads or stores.
#pragma once

#include <gpuprim/functional/cast.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <type_traits>
#include <utility>

GPUPRIM_STRICT_CALLS_BEGIN
namespace gpuprim {
namespace detail {

/// In host code, nvcc replaces a __device__ lambda by a stand-in whose call operator is not const.
template <class Op>
using Callable = std::conditional_t<is_device_lambda<Op>, Op&, const Op&>;

template <class Op, class Value>
concept TakesSpread = requires(Callable<Op> op, const Value& values) { values.spreadOver(op); };

template <class Op, class Value>
concept Takes = TakesSpread<Op, Value> || requires(Callable<Op> op, const Value& value) { op(value); };

/// `op(value)`, except that a zip's values are spread over the parameters where `op` takes it so.
template <class Value, Takes<Value> Op>
GPUPRIM_HD auto call(const Op& op, const Value& value) {
  auto& callable = const_cast<Callable<Op>>(op);
  if constexpr (TakesSpread<Op, Value>) {
    return value.spreadOver(callable);
  } else {
    return callable(value);
  }
}

template <class Op, class Value>
using ResultOf = decltype(detail::call(std::declval<const Op&>(), std::declval<const Value&>()));

template <class Op, class Value, int N>
GPUPRIM_HD auto callOnPacket(const Op& op, const Packet<Value, N>& packet) {
  return makePacket<N>([&](int i) { return detail::call(op, packet[i]); });
}

template <class Op>
constexpr void checkFunctor() {
#if defined(__CUDACC_EXTENDED_LAMBDA__)
  static_assert(!is_device_lambda<Op> || __nv_is_extended_device_lambda_with_preserved_return_type(Op),
                "gpuprim: mark the lambda __host__ __device__, or give it a trailing return type");
#endif
}

/// What TransformPtr and OnStorePtr share: an input and a functor.
template <Images P, class Op>
struct WithFunctor : Adaptor<P> {
  static constexpr Reach reach = commonReach(reach_of<P>, reach_of<Op>);

  P inner;
  Op op;

  GPUPRIM_HD WithFunctor(const P& images, const Op& functor)
      : Adaptor<P>(extentOf(images)), inner(images), op(functor) {}

  template <int N>
  GPUPRIM_HD bool packetsAligned() const {
    return detail::packetsAligned<N>(inner);
  }

  template <std::invocable<Footprint> Visit>
  void footprints(Rect region, const Visit& visit) const {
    visitFootprints(inner, region, visit);
  }
};

}  // namespace detail

template <Readable Src, class Op>
struct TransformPtr : detail::WithFunctor<Src, Op> {
  using detail::WithFunctor<Src, Op>::WithFunctor;

  GPUPRIM_HD auto operator()(int y, int x) const
    requires Source<Src>
  {
    return detail::call(this->op, this->inner(y, x));
  }

  template <int N>
  GPUPRIM_HD auto loadPacket(int y, int x) const {
    return detail::callOnPacket(this->op, detail::loadPacket<N>(this->inner, y, x));
  }

  template <int N>
  GPUPRIM_HD auto loadUnaligned(int y, int x) const {
    return detail::callOnPacket(this->op, detail::loadPacket<N, detail::Aligned::no>(this->inner, y, x));
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Src>
  {
    return TransformPtr<detail::ItemOf<Src>, Op>(this->inner[index], this->op);
  }
};

template <Images Dst, class Op>
struct OnStorePtr : detail::WithFunctor<Dst, Op> {
  using detail::WithFunctor<Dst, Op>::WithFunctor;

  template <class Value>
  GPUPRIM_HD void store(int y, int x, const Value& value) const
    requires Sink<Dst, detail::ResultOf<Op, Value>>
  {
    detail::store(this->inner, y, x, detail::call(this->op, value));
  }

  template <class Value, int N>
  GPUPRIM_HD void storePacket(int y, int x, const Packet<Value, N>& packet) const {
    detail::storePacket(this->inner, y, x, detail::callOnPacket(this->op, packet));
  }

  template <class Value, int N>
  GPUPRIM_HD void storeUnaligned(int y, int x, const Packet<Value, N>& packet) const {
    detail::storePacket<detail::Aligned::no>(this->inner, y, x, detail::callOnPacket(this->op, packet));
  }

  GPUPRIM_HD auto operator[](int index) const
    requires Batch<Dst>
  {
    return OnStorePtr<detail::ItemOf<Dst>, Op>(this->inner[index], this->op);
  }
};

/// A source of `op(src(y, x))`. Over a zip, `op` takes one parameter per input, or one Zipped.
template <Readable Src, class Op>
auto transformPtr(const Src& src, const Op& op) {
  detail::checkFunctor<Op>();
  static_assert(detail::Takes<Op, ValueOf<Src>>,
                "gpuprim: give the functor a const operator() that takes the source's values");
  return TransformPtr<detail::ViewOf<const Src>, Op>(detail::viewOf(src), op);
}

/// A source of `saturate_cast<T>(src(y, x))`: an explicit rounding point in a fused expression.
template <class T, Readable Src>
auto castPtr(const Src& src) {
  return transformPtr(src, SaturateCast<T>{});
}

/// A sink that stores `op(value)` in `dst`. The functor sees the primitive's unrounded result.
template <Images Dst, class Op>
auto onStore(Dst&& dst, const Op& op) {
  detail::checkFunctor<Op>();
  return OnStorePtr<detail::ViewOf<Dst>, Op>(detail::viewOf(dst), op);
}

}  // namespace gpuprim
GPUPRIM_STRICT_CALLS_END
