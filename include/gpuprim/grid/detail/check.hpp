// The checks that every grid function makes before it launches.
#pragma once

#include <gpuprim/core/error.hpp>
#include <gpuprim/core/executor.hpp>
#include <gpuprim/core/overlap.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <type_traits>

namespace gpuprim::detail {

template <Executor Exec, class... Arguments>
constexpr void checkReach() {
  constexpr Reach reach = commonReach(reach_of<Arguments>...);
  static_assert(!std::same_as<Exec, Host> || commonReach(reach, Reach::cpu) == Reach::cpu,
                "gpuprim: the host executor cannot use a GpuMat or a __device__ lambda; pass a stream, or use a "
                "HostMat and __host__ __device__");
  static_assert(!DeviceExecutor<Exec> || commonReach(reach, Reach::gpu) == Reach::gpu,
                "gpuprim: the GPU cannot reach a HostMat; upload it to a GpuMat, use a MappedMat, or pass "
                "gpuprim::host");
}

template <class Value>
struct Unmasked {
  using type = Value;
};

template <class Value>
struct Unmasked<Masked<Value>> : Unmasked<Value> {};

template <Images Dst, class Value>
GPUPRIM_HD constexpr void checkWritable() {
  using Item = ItemOf<Dst>;
  using Stored = typename Unmasked<Value>::type;
  if constexpr (HasValueType<Item>) {
    static_assert(Stores<Item, typename Item::value_type>,
                  "gpuprim: the destination is read-only; pass a view of non-const elements, or a non-const owner");
    static_assert(CastableTo<Stored, typename Item::value_type>,
                  "gpuprim: the result and the destination differ in channels; convert with transformPtr or onStore");
  } else {
    static_assert(Sink<Item, Stored>,
                  "gpuprim: the destination cannot store the result; pass a writable view, and check that onStore's "
                  "functor takes the result and returns the destination's channels");
  }
}

/// Refuses an argument with an impossible size, step or alignment.
template <Images P>
void checkArgument(const char* function, const char* name, const P& images) {
  checkSize(function, name, images.rows, images.cols, countOf(images));
  visitFootprints(images, Rect{}, [&](const Footprint& memory) { checkLayout(function, name, memory); });
}

/// Whether a source may be the destination itself, as it may when each result needs only the element under it.
enum class InPlace { refused, allowed };

struct ArgumentNames {
  const char* read;
  const char* written = "dst";
};

[[noreturn]] inline void refuseOverlap(const char* function, ArgumentNames names, const Footprint& read,
                                       const Footprint& written) {
  refuse(function, names.written, " (", written.region.height, "x", written.region.width, " at address ",
         firstByte(written), ") overlaps ", names.read, " (", read.region.height, "x", read.region.width,
         " at address ", firstByte(read), ")");
}

/// Refuses a call in which `region` of `input` may touch what is written to `output`.
template <Images In, Images Out>
void checkApart(const char* function, ArgumentNames names, const In& input, Rect region, const Out& output,
                InPlace inPlace = InPlace::refused) {
  visitFootprints(output, wholeOf(output), [&](const Footprint& written) {
    if (written.readOnly) return;
    visitFootprints(input, region, [&](const Footprint& read) {
      if (inPlace == InPlace::allowed && sameElements(read, written)) return;
      if (overlap(read, written)) refuseOverlap(function, names, read, written);
    });
  });
}

/// Refuses a destination that has the wrong shape, or that would write one byte twice.
template <Images Dst>
void checkDestination(const char* function, const Dst& dst, Extent expected) {
  checkArgument(function, "dst", dst);
  if (dst.rows != expected.rows || dst.cols != expected.cols) {
    refuse(function, "dst is ", dst.rows, "x", dst.cols, ", but the result is ", expected.rows, "x", expected.cols);
  }
  if (countOf(dst) != expected.count) {
    refuse(function, "dst has ", countOf(dst), " images, but the result has ", expected.count);
  }
  int index = 0;
  visitFootprints(dst, wholeOf(dst), [&](const Footprint& written) {
    ++index;
    if (written.readOnly) return;
    if (overlapsItself(written)) {
      refuse(function, "the ", written.count, " images of dst overlap: their stride is ", written.stride, " bytes");
    }
    int otherIndex = 0;
    visitFootprints(dst, wholeOf(dst), [&](const Footprint& other) {
      if (++otherIndex == index || (other.readOnly && sameElements(other, written))) return;
      if (overlap(other, written)) refuseOverlap(function, {"another part of dst"}, other, written);
    });
  });
}

GPUPRIM_HD bool isEmpty(Extent extent) { return extent.rows <= 0 || extent.cols <= 0 || extent.count <= 0; }

/// Whether a body stays inside each item of a ragged batch.
enum class Sizes { uniform, ragged };

/// All checks of a call that reads `src` and writes Values, `result` of them, to `dst`. Overlap is left to checkApart.
template <Executor Exec, class Value, Sizes Takes = Sizes::uniform, Readable Src, Images Dst>
void checkCall(const char* function, const Src& src, const Dst& dst, Extent result) {
  if constexpr (Takes == Sizes::uniform) checkUniform<Src, Dst>();
  checkReach<Exec, Src, Dst>();
  checkWritable<Dst, Value>();
  checkArgument(function, "src", src);
  checkDestination(function, dst, result);
}

}  // namespace gpuprim::detail
