// Views of OpenCV's images. They are known by their members, so OpenCV is neither included nor linked.
#pragma once

#include <concepts>
#include <cstddef>
#include <gpuprim/interop/detail/element_type.hpp>
#include <gpuprim/interop/detail/strided.hpp>
#include <gpuprim/ptr2d/detail/kept.hpp>
#include <iterator>
#include <type_traits>

namespace gpuprim {
namespace detail {

template <class M>
concept CvMatrix = Images<M> && requires(const M& mat) {
  { mat.data } -> std::convertible_to<void*>;
  { mat.depth() } -> std::same_as<int>;
  { mat.channels() } -> std::same_as<int>;
};

template <class M>
concept CvMat = CvMatrix<M> && requires(const M& mat) {
  { mat.dims } -> std::convertible_to<int>;
  { mat.step[0] } -> std::convertible_to<std::size_t>;
};

/// `allocator` tells it from cv::cuda::HostMem, which has the other members too.
template <class M>
concept CvGpuMat = CvMatrix<M> && requires(const M& mat) {
  { mat.step } -> std::same_as<const std::size_t&>;
  mat.allocator;
};

template <class P>
concept CvPtrStepSz = Images<P> && requires(const P& ptr) {
  { ptr.data } -> std::convertible_to<typename P::elem_type*>;
  { ptr.step } -> std::convertible_to<std::size_t>;
};

/// Depths have the same numbers in OpenCV 4 and 5, which the codes of whole types do not. Those from 8 are new in 5.
inline ChannelType cvChannelType(int depth) {
  constexpr ChannelType types[] = {{"uint", 8},   {"int", 8},    {"uint", 16},  {"int", 16},    {"int", 32},
                                   {"float", 32}, {"float", 64}, {"float", 16}, {"bfloat", 16}, {"bool", 8},
                                   {"uint", 64},  {"int", 64},   {"uint", 32}};
  if (depth < 0 || depth >= std::ssize(types)) {
    refuse("fromOpenCv", "mat has an unknown element type, of depth ", depth);
  }
  return types[depth];
}

/// Whether the memory ends with this matrix.
template <CvMatrix M>
bool ownsAlone([[maybe_unused]] const M& mat) {
  if constexpr (requires { mat.u->refcount; }) {
    return mat.u != nullptr && mat.u->refcount == 1;
  } else if constexpr (requires { *mat.refcount; }) {
    return mat.refcount != nullptr && *mat.refcount == 1;
  } else {
    return false;
  }
}

template <StoredPixel T, Reach Where, class M>
auto cvView(M&& mat, std::size_t step) {
  using Stored = std::conditional_t<std::is_const_v<std::remove_reference_t<M>>, const T, T>;
  // A matrix that was never allocated has no type of its own.
  if (mat.data != nullptr) checkElementType<T>("fromOpenCv", "mat", cvChannelType(mat.depth()), mat.channels());
  const PtrStepSz<Stored> view(mat.rows, mat.cols, reinterpret_cast<Stored*>(mat.data), step);
  checkedView("fromOpenCv", "mat", view);
  if constexpr (std::is_reference_v<M>) {
    return ResidentPtr<Stored, Where>(view);
  } else {  // Most temporaries are regions of a matrix that has a name.
    const bool alone = ownsAlone(mat);
    return KeptPtr<Stored, Where, false>(view, Share::in<std::remove_const_t<M>>(mat), alone);
  }
}

}  // namespace detail

/// A view of a cv::Mat, or of a region of one, for the host executor. It is read-only if T or `mat` is const. That
/// of a temporary keeps the memory alive.
template <detail::StoredPixel T, class M>
  requires detail::CvMat<std::remove_cvref_t<M>>
auto fromOpenCv(M&& mat) {
  if (mat.dims > 2) detail::refuse("fromOpenCv", "mat has ", mat.dims, " dimensions, but an image has 2");
  const std::size_t step = mat.step[0];
  return detail::cvView<T, Reach::cpu>(std::forward<M>(mat), step);
}

/// The same for a cv::cuda::GpuMat, and for streams.
template <detail::StoredPixel T, class M>
  requires detail::CvGpuMat<std::remove_cvref_t<M>>
auto fromOpenCv(M&& mat) {
  const std::size_t step = mat.step;
  return detail::cvView<T, Reach::gpu>(std::forward<M>(mat), step);
}

/// A view of a cv::cuda::PtrStepSz. Like ours, it does not know where its memory is.
template <detail::CvPtrStepSz P>
PtrStepSz<typename P::elem_type> fromOpenCv(const P& ptr) {
  return detail::checkedView("fromOpenCv", "ptr", globPtr(ptr.data, ptr.step, ptr.rows, ptr.cols));
}

}  // namespace gpuprim
