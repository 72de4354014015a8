// Views of DLPack tensors. A DLTensor is known by its members, so any copy of dlpack.h will do.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <gpuprim/core/device.hpp>
#include <gpuprim/core/executor.hpp>
#include <gpuprim/interop/detail/element_type.hpp>
#include <gpuprim/interop/detail/strided.hpp>

namespace gpuprim {
namespace detail {

template <class Tensor>
concept DlTensor = requires(const Tensor& tensor) {
  { tensor.data } -> std::convertible_to<void*>;
  { tensor.shape } -> std::convertible_to<const std::int64_t*>;
  { tensor.strides } -> std::convertible_to<const std::int64_t*>;
  tensor.ndim;
  tensor.byte_offset;
  tensor.device.device_type;
  tensor.dtype.lanes;
};

// The numbers are part of DLPack's ABI.
enum class DlDevice { cpu = 1, cuda = 2, cudaHost = 3, cudaManaged = 13 };
enum class DlCode { signedInt = 0, unsignedInt = 1, floating = 2, bfloat = 4, complex = 5, boolean = 6 };

template <Executor Exec>
inline constexpr Reach executor_reach = std::same_as<Exec, Host> ? Reach::cpu
                                        : DeviceExecutor<Exec>   ? Reach::gpu
                                                                 : Reach::both;

inline void checkDlDevice(const char* function, DlDevice device, int id, Reach needed) {
  if (device == DlDevice::cudaHost || device == DlDevice::cudaManaged) return;
  if (device == DlDevice::cpu) {
    if (needed == Reach::gpu) refuse(function, "tensor's device is the CPU, which a stream cannot reach");
    return;
  }
  if (device != DlDevice::cuda) {
    refuse(function, "tensor's device has the type ", static_cast<int>(device), ", which is neither the CPU nor CUDA");
  }
  if (needed == Reach::cpu) refuse(function, "tensor's device is GPU ", id, ", which the host executor cannot reach");
  if (needed == Reach::gpu && id != currentGpu(function)) {
    refuse(function, "tensor's device is GPU ", id, ", but the current one is GPU ", currentGpu(function));
  }
}

inline ChannelType dlChannelType(const char* function, DlCode code, int bits) {
  switch (code) {
    case DlCode::signedInt:
      return {"int", bits};
    case DlCode::unsignedInt:
      return {"uint", bits};
    case DlCode::floating:
      return {"float", bits};
    case DlCode::bfloat:
      return {"bfloat", bits};
    case DlCode::complex:
      return {"float", bits / 2};
    case DlCode::boolean:
      return {"bool", bits};
  }
  refuse(function, "tensor has an unknown element type, of code ", static_cast<int>(code));
}

/// Null strides mean a compact row-major tensor.
template <DlTensor Tensor>
StridedAxis dlAxis(const Tensor& tensor, int index) {
  if (tensor.strides != nullptr) return {tensor.shape[index], tensor.strides[index]};
  constexpr std::int64_t most = highest<std::int64_t>;
  std::int64_t stride = 1;
  for (int inner = index + 1; inner < tensor.ndim; ++inner) {
    const auto size = greater<std::int64_t>(tensor.shape[inner], 1);
    stride = stride > most / size ? most : stride * size;
  }
  return {tensor.shape[index], stride};
}

/// `rowAxis` is 1 if the tensor has a leading dimension of images, and else 0.
template <StoredPixel T, Reach Where, DlTensor Tensor>
BatchPtr<ResidentPtr<T, Where>> dlBatch(const char* function, const Tensor& tensor, int rowAxis) {
  checkDlDevice(function, static_cast<DlDevice>(tensor.device.device_type), tensor.device.device_id, Where);
  const int channelAxis = rowAxis + 2;
  if (tensor.ndim != channelAxis && tensor.ndim != channelAxis + 1) {
    refuse(function, "tensor has ", tensor.ndim, " dimensions, but it must be ",
           rowAxis == 0 ? "HxW or HxWxC" : "NxHxW or NxHxWxC");
  }
  if (tensor.shape == nullptr) refuse(function, "tensor's shape is null");
  const StridedAxis channels = tensor.ndim > channelAxis ? dlAxis(tensor, channelAxis) : StridedAxis{};
  if (channels.size < 1 || channels.size > 4) {
    refuse(function, "tensor has ", channels.size, " channels in its last dimension, but an element type has 1 to 4");
  }
  const auto code = static_cast<DlCode>(tensor.dtype.code);
  checkElementType<T>(function, "tensor", dlChannelType(function, code, tensor.dtype.bits),
                      channels.size * tensor.dtype.lanes * (code == DlCode::complex ? 2 : 1));

  void* const first = tensor.data == nullptr ? nullptr : static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  const auto batch = stridedBatch(function, "tensor", static_cast<T*>(first),
                                  {.unitBytes = sizeof(T) / static_cast<std::size_t>(channels.size),
                                   .items = rowAxis == 0 ? StridedAxis{} : dlAxis(tensor, 0),
                                   .rows = dlAxis(tensor, rowAxis),
                                   .cols = dlAxis(tensor, rowAxis + 1),
                                   .channels = channels});
  return {ResidentPtr<T, Where>(batch.first), batch.count, batch.stride};
}

}  // namespace detail

/// A view of an HxW or HxWxC DLTensor, for executors of this kind. Nothing is queued on `executor`.
template <detail::StoredPixel T, detail::DlTensor Tensor, Executor Exec>
auto fromDlpack(const Tensor& tensor, const Exec& /*executor*/) {
  return detail::dlBatch<T, detail::executor_reach<Exec>>("fromDlpack", tensor, 0).first;
}

/// The same for an NxHxW or NxHxWxC tensor, as a batch.
template <detail::StoredPixel T, detail::DlTensor Tensor, Executor Exec>
auto fromDlpackBatch(const Tensor& tensor, const Exec& /*executor*/) {
  return detail::dlBatch<T, detail::executor_reach<Exec>>("fromDlpackBatch", tensor, 1);
}

}  // namespace gpuprim
