// The checks that every grid function makes before it launches.
#pragma once

#include <gpuprim/core/bound.hpp>
#include <gpuprim/core/device.hpp>
#include <gpuprim/core/overlap.hpp>
#include <gpuprim/ptr2d/detail/adaptor.hpp>
#include <initializer_list>
#include <type_traits>

namespace gpuprim::detail {

template <Executor Exec, class... Arguments>
constexpr void checkReach() {
  constexpr Reach reach = commonReach(reach_of<Arguments>...);
  static_assert(!HostExecutor<Exec> || commonReach(reach, Reach::cpu) == Reach::cpu,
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

/// An argument of a call without its type, so that the checks are compiled once. It refers to the images.
class Argument {
 public:
  const char* name;
  Extent extent;
  /// What the call touches of each image.
  Rect region;

  template <Images P>
  Argument(const char* argumentName, const P& images, Rect touched)
      : name(argumentName), extent(extentOf(images)), region(touched), images_(&images), visit_(visitAs<P>) {}

  template <Images P>
  Argument(const char* argumentName, const P& images) : Argument(argumentName, images, wholeOf(images)) {}

  template <std::invocable<Footprint> Visit>
  void visit(const Visit& visitor) const {
    visit_(images_, region, FootprintVisitor(&visitor));
  }

 private:
  template <Images P>
  static void visitAs(const void* images, Rect touched, FootprintVisitor visitor) {
    visitFootprints(*static_cast<const P*>(images), touched, visitor);
  }

  const void* images_;
  void (*visit_)(const void*, Rect, FootprintVisitor);
};

using Arguments = std::initializer_list<Argument>;

GPUPRIM_HD bool isEmpty(Extent extent) { return extent.rows <= 0 || extent.cols <= 0 || extent.count <= 0; }

/// Refuses an argument with an impossible size, step or alignment.
[[gnu::noinline]] inline void checkArgument(const char* function, Argument argument) {
  checkSize(function, argument.name, argument.extent.rows, argument.extent.cols, argument.extent.count);
  argument.region = {};
  argument.visit([&](const Footprint& memory) { checkLayout(function, argument.name, memory); });
}

template <Images P>
void checkArgument(const char* function, const char* name, const P& images) {
  checkArgument(function, {name, images});
}

[[gnu::noinline]] inline void checkGpuReaches(const char* function, Argument argument) {
  argument.region = {};
  argument.visit([&](const Footprint& memory) {
    if (isEmpty(Extent{memory.rows, memory.cols, memory.count})) return;
    if (Arena::isRehearsed(reinterpret_cast<std::uintptr_t>(memory.data))) return;
    checkGpuReaches(function, argument.name, memory.data);
  });
}

/// What checkReach cannot tell from the types: refuses memory that the executor turns out not to reach.
template <Executor Exec>
void checkMemory([[maybe_unused]] const char* function, [[maybe_unused]] Arguments arguments) {
  if constexpr (DeviceExecutor<Exec>) {
    for (const Argument& argument : arguments) checkGpuReaches(function, argument);
  }
}

/// Whether a source may be the destination itself, as it may when each result needs only the element under it.
enum class InPlace { refused, allowed };

[[noreturn]] inline void refuseOverlap(const char* function, const char* writtenName, const Footprint& written,
                                       const char* readName, const Footprint& read) {
  refuse(function, writtenName, " (", written.region.height, "x", written.region.width, " at address ",
         firstByte(written), ") overlaps ", readName, " (", read.region.height, "x", read.region.width, " at address ",
         firstByte(read), ")");
}

/// Refuses a call in which `input` may touch what is written to `output`.
[[gnu::noinline]] inline void checkApart(const char* function, const Argument& input, const Argument& output,
                                         InPlace inPlace = InPlace::refused) {
  output.visit([&](const Footprint& written) {
    if (written.readOnly) return;
    input.visit([&](const Footprint& read) {
      if (inPlace == InPlace::allowed && sameElements(read, written)) return;
      if (overlap(read, written)) refuseOverlap(function, output.name, written, input.name, read);
    });
  });
}

/// Refuses a destination that has the wrong shape, would write one byte twice, or would read what it has written.
[[gnu::noinline]] inline void checkDestination(const char* function, const Argument& dst, Extent expected) {
  checkArgument(function, dst);
  const auto [rows, cols, count] = dst.extent;
  if (rows != expected.rows || cols != expected.cols) {
    refuse(function, dst.name, " is ", rows, "x", cols, ", but the result is ", expected.rows, "x", expected.cols);
  }
  if (count != expected.count)
    refuse(function, dst.name, " has ", count, " images, but the result has ", expected.count);
  int index = 0;
  dst.visit([&](const Footprint& written) {
    ++index;
    if (written.readOnly) return;
    if (overlapsItself(written)) {
      refuse(function, "the ", written.count, " images of ", dst.name, " overlap: their stride is ", written.stride,
             " bytes");
    }
    int otherIndex = 0;
    dst.visit([&](const Footprint& other) {
      // Footprints come in the order of their use, so a mask may be an image that is written after it is read.
      if (++otherIndex == index || (otherIndex < index && other.readOnly && sameElements(other, written))) return;
      if (overlap(other, written)) refuseOverlap(function, dst.name, written, "another part of dst", other);
    });
  });
}

/// Whether a body stays inside each item of a ragged batch.
enum class Sizes { uniform, ragged };

/// The host can read a list of views beforehand, and so refuse a bad one before it writes anything.
template <Executor Exec, Images P>
void checkItems([[maybe_unused]] const P& images) {
  if constexpr (HostExecutor<Exec> && Batch<P>) {
    if (isEmpty(extentOf(images))) return;
    for (int i = 0; i < images.count; ++i) static_cast<void>(itemOf(images, i));
  }
}

/// All checks of a call that reads `src` and writes Values, `result` of them, to `dst`. Overlap is left to checkApart.
template <Executor Exec, class Value, Sizes Takes, Readable Src, Images Dst>
void checkArguments(const char* function, const Src& src, const Dst& dst, Extent result) {
  if constexpr (Takes == Sizes::uniform) checkUniform<Src, Dst>();
  checkReach<Exec, Src, Dst>();
  checkWritable<Dst, Value>();
  checkArgument(function, "src", src);
  checkDestination(function, {"dst", dst}, result);
  checkItems<Exec>(src);
  checkItems<Exec>(dst);
  if (!isEmpty(result)) checkMemory<Exec>(function, {{"src", src}, {"dst", dst}});
}

/// The same for a body that reads `src` value by value, or in packets. `withShallow` gives such a source for any.
template <Executor Exec, class Value, Sizes Takes = Sizes::uniform, Readable Src, Images Dst>
void checkCall(const char* function, const Src& src, const Dst& dst, Extent result) {
  static_assert(stencils_of<Src> != Stencils::deep,
                "gpuprim: this call would compute its lazy stencils anew for each value; split the chain here, with "
                "gridCopy of the source into an image");
  checkArguments<Exec, Value, Takes>(function, src, dst, result);
}

}  // namespace gpuprim::detail
