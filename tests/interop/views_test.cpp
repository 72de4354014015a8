// The conversions that need no GPU of their own. Where OpenCV is installed, the host build meets its real types too.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdint>
#include <cuda/std/complex>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/interop/dlpack.hpp>
#include <gpuprim/interop/mdspan.hpp>
#include <gpuprim/interop/opencv.hpp>
#include <gpuprim/interop/pitched.hpp>
#include <gpuprim/interop/thrust.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <utility>
#include <vector>

#include "support/image.hpp"

#if defined(GPUPRIM_TEST_OPENCV) && !defined(__CUDACC__)
#include <opencv2/core/cuda.hpp>
#endif

using namespace gpuprim;

namespace {

constexpr bool on_host = std::same_as<test::Exec, Host>;

// Memory for the checks that read no element.
alignas(16) float cells[512];

template <class View>
bool describes(const View& view, const void* data, int rows, int cols, std::size_t step) {
  return view.data == data && view.rows == rows && view.cols == cols && view.step == step;
}

struct MatMembers {
  int rows, cols;
  uchar* data;
  int depthCode, channelCount;

  int depth() const { return depthCode; }
  int channels() const { return channelCount; }
};

struct MatStandIn : MatMembers {
  std::size_t step[2];
  int dims = 2;
};

struct GpuMatStandIn : MatMembers {
  std::size_t step;
  void* allocator = nullptr;
};

/// A cv::Mat or a cv::cuda::GpuMat, whichever the executor can reach.
template <class T>
auto matOf(const PtrStepSz<T>& view, int depth, int channels) {
  const MatMembers members{view.rows, view.cols, reinterpret_cast<uchar*>(view.data), depth, channels};
  if constexpr (on_host) {
    return MatStandIn{members, {view.step, sizeof(T)}};
  } else {
    return GpuMatStandIn{members, view.step};
  }
}

struct DataType {
  std::uint8_t code, bits;
  std::uint16_t lanes = 1;
};

struct DeviceId {
  int device_type;
  int device_id = 0;
};

/// A DLTensor that owns its shape and strides.
struct Tensor {
  using List = std::vector<std::int64_t>;

  Tensor(void* first, DataType type, List sizes, List steps = {})
      : sizeList(std::move(sizes)), strideList(std::move(steps)), data(first), dtype(type) {}
  Tensor(const Tensor&) = delete;
  Tensor& operator=(const Tensor&) = delete;

  List sizeList, strideList;
  void* data;
  DataType dtype;
  DeviceId device{on_host ? 1 : 2};
  int ndim = static_cast<int>(sizeList.size());
  std::int64_t* shape = sizeList.data();
  std::int64_t* strides = strideList.empty() ? nullptr : strideList.data();
  std::uint64_t byte_offset = 0;
};

constexpr DataType uint8{1, 8};
constexpr DataType float32{2, 32};

}  // namespace

TEST_CASE("a copy goes from an OpenCV matrix to a DLPack tensor", "[interop]") {
  const auto run = EACH_RUNNER();
  test::Random random(1);
  const test::Values values = test::randomValues<uchar3>(random, 5, 7);
  const test::Image<uchar3> src(values, {1, 2});
  const test::Image<uchar3> dst(5, 7, {2, 4});
  const auto mat = matOf(src.view(), 0, 3);
  Tensor tensor(dst.view().data - 2, uint8, {5, 7, 3}, {static_cast<std::int64_t>(dst.view().step), 3, 1});
  tensor.byte_offset = 6;
  run([&](const test::Exec& exec) { gridCopy(fromOpenCv<uchar3>(mat), fromDlpack<uchar3>(tensor, exec), exec); });
  CHECK_VALUES(dst.read(), values);
}

TEST_CASE("an OpenCV matrix must have the view's element type", "[interop]") {
  const PtrStepSz<float> view(4, 6, cells, 64);
  CHECK(describes(fromOpenCv<float>(matOf(view, 5, 1)), cells, 4, 6, 64));
  CHECK_NOTHROW(fromOpenCv<cuda::std::complex<float>>(matOf(view, 5, 2)));
  CHECK_NOTHROW(fromOpenCv<__nv_bfloat16>(matOf(view, 8, 1)));  // OpenCV 5's CV_16BF
  CHECK_NOTHROW(fromOpenCv<uint>(matOf(view, 12, 1)));          // and CV_32U
  CHECK_REFUSED("element type 1 x int32, but the view's is 1 x float32", fromOpenCv<float>(matOf(view, 4, 1)));
  CHECK_REFUSED("element type 2 x float32", fromOpenCv<float>(matOf(view, 5, 2)));
  CHECK_REFUSED("unknown element type, of depth 13", fromOpenCv<float>(matOf(view, 13, 1)));
  CHECK_REFUSED("has a step of 20 bytes", fromOpenCv<float>(matOf(PtrStepSz<float>(4, 6, cells, 20), 5, 1)));
}

#if defined(GPUPRIM_TEST_OPENCV) && !defined(__CUDACC__)

template <class M, class View>
constexpr bool gives = std::derived_from<decltype(fromOpenCv<float>(std::declval<M>())), View>;
static_assert(gives<cv::Mat&, ResidentPtr<float, Reach::cpu>> && gives<cv::Mat1f, ResidentPtr<float, Reach::cpu>>);
static_assert(gives<const cv::Mat&, ResidentPtr<const float, Reach::cpu>>);
static_assert(gives<cv::cuda::GpuMat, ResidentPtr<float, Reach::gpu>>);
static_assert(gives<const cv::cuda::GpuMat&, ResidentPtr<const float, Reach::gpu>>);

template <class M>
constexpr bool converts = requires(M& mat) { fromOpenCv<float>(mat); };
static_assert(!converts<cv::UMat> && !converts<cv::cuda::HostMem>);

TEST_CASE("The view of a temporary cv::Mat keeps its memory alive", "[interop]") {
  cv::Mat mat(4, 4, CV_32FC1, cv::Scalar(7));
  const PtrStepSz<float> plain = fromOpenCv<float>(mat(cv::Rect(0, 0, 2, 2)));
  CHECK(plain(1, 1) == 7);
  CHECK(mat.u->refcount == 1);

  const auto kept = fromOpenCv<float>(mat(cv::Rect(0, 0, 2, 2))).roi({1, 1, 1, 1});
  CHECK(mat.u->refcount == 2);
  mat.release();
  CHECK(kept(0, 0) == 7);

  PtrStepSz<const float> dangling;
  CHECK_REFUSED("name the matrix", dangling = fromOpenCv<float>(cv::Mat(4, 4, CV_32FC1)).roi({1, 1, 1, 1}));
  CHECK_REFUSED("name the matrix", GlobPtr<float>(fromOpenCv<float>(cv::Mat(4, 4, CV_32FC1))));
  CHECK_REFUSED("name the matrix", toMdspan(fromOpenCv<float>(cv::Mat(4, 4, CV_32FC1))));
}

TEST_CASE("OpenCV's own types convert", "[interop]") {
  const cv::Rect rect(2, 1, 5, 3);
  static_assert(!Readable<cv::Mat1f>, "or our operators would capture it");
  const cv::Mat src(6, 9, CV_8UC3, cv::Scalar(1, 2, 3));
  cv::Mat dst = cv::Mat::zeros(6, 9, CV_8UC3);
  gridCopy(fromOpenCv<const uchar3>(src(rect)), fromOpenCv<uchar3>(dst(rect)), host);
  CHECK(cv::norm(dst(rect), src(rect)) == 0);
  CHECK(cv::sum(dst) == cv::Scalar(15, 30, 45));

  const cv::cuda::GpuMat gpu(6, 9, CV_32FC1, cells, 64);
  CHECK(describes(fromOpenCv<float>(gpu(rect)), cells + 18, 3, 5, 64));
  CHECK(describes(fromOpenCv(cv::cuda::PtrStepSz<float>(gpu)), cells, 6, 9, 64));
  CHECK(describes(fromOpenCv(cv::cuda::PtrStepSz<const float>(gpu)), cells, 6, 9, 64));
  CHECK(fromOpenCv<float>(cv::Mat()).rows == 0);

  CHECK_NOTHROW(fromOpenCv<schar>(cv::Mat(2, 2, CV_8SC1)));
  CHECK_NOTHROW(fromOpenCv<ushort2>(cv::Mat(2, 2, CV_16UC2)));
  CHECK_NOTHROW(fromOpenCv<short3>(cv::Mat(2, 2, CV_16SC3)));
  CHECK_NOTHROW(fromOpenCv<int4>(cv::Mat(2, 2, CV_32SC4)));
  CHECK_NOTHROW(fromOpenCv<double>(cv::Mat(2, 2, CV_64FC1)));
  CHECK_NOTHROW(fromOpenCv<__half>(cv::Mat(2, 2, CV_16FC1)));
  CHECK_REFUSED("element type 3 x uint8", fromOpenCv<float>(src));
  CHECK_REFUSED("has 3 dimensions", fromOpenCv<float>(cv::Mat(std::vector{2, 3, 4}, CV_32FC1)));
}

#endif

TEST_CASE("DLPack tensors become images and batches", "[interop]") {
  const test::Exec exec = test::executor();
  CHECK(describes(fromDlpack<float>(Tensor(cells, float32, {4, 6}), exec), cells, 4, 6, 24));
  CHECK(describes(fromDlpack<const float>(Tensor(cells, float32, {4, 6, 1}, {8, 1, -5}), exec), cells, 4, 6, 32));
  CHECK(describes(fromDlpack<float2>(Tensor(cells, {2, 32, 2}, {4, 6}, {8, 1}), exec), cells, 4, 6, 64));
  CHECK(describes(fromDlpack<cuda::std::complex<float>>(Tensor(cells, {5, 64}, {4, 6}), exec), cells, 4, 6, 48));

  // Strides that no element depends on.
  CHECK(describes(fromDlpack<float>(Tensor(cells, float32, {1, 6}, {-3, 1}), exec), cells, 1, 6, 24));
  CHECK(describes(fromDlpack<float>(Tensor(cells, float32, {4, 1}, {8, 99}), exec), cells, 4, 1, 32));
  CHECK(fromDlpack<float>(Tensor(nullptr, float32, {0, 6}, {0, 0}), exec).rows == 0);
  CHECK(fromDlpackBatch<float>(Tensor(cells, float32, {1, 4, 6}, {-1, 6, 1}), exec).count == 1);

  const auto compact = fromDlpackBatch<float3>(Tensor(cells, float32, {2, 4, 6, 3}), exec);
  CHECK(compact.count == 2);
  CHECK(describes(compact[1], cells + 72, 4, 6, 72));
  CHECK(
      describes(fromDlpackBatch<float>(Tensor(cells, float32, {3, 4, 6}, {50, 8, 1}), exec)[2], cells + 100, 4, 6, 32));
  CHECK(fromDlpackBatch<float>(Tensor(cells, float32, {3, 4, 6}, {0, 8, 1}), exec).stride == 0);
  static_assert(decltype(compact)::reach == (on_host ? Reach::cpu : Reach::gpu));
}

TEST_CASE("a DLPack tensor of the wrong type, shape or stride is refused", "[interop]") {
  const auto [words, type, shape, strides] = GENERATE(table<std::string, DataType, Tensor::List, Tensor::List>({
      {"element type 3 x uint8, but the view's is 3 x float32", uint8, {4, 6, 3}, {}},
      {"element type 1 x float32", float32, {4, 6}, {}},
      {"unknown element type, of code 3", DataType{3, 64}, {4, 6, 3}, {}},
      {"6 channels in its last dimension", float32, {3, 4, 6}, {}},
      {"has 4 dimensions", float32, {2, 4, 6, 3}, {}},
      {"has 4294967300 rows", float32, {4294967300, 6, 3}, {}},
      {"has -6 columns", float32, {4, -6, 3}, {}},
      {"channel stride of 24", float32, {4, 6, 3}, {6, 1, 24}},
      {"column stride of 4", float32, {4, 6, 3}, {24, 4, 1}},
      {"row stride of -18", float32, {4, 6, 3}, {-18, 3, 1}},
      {"row stride of 4611686018427387922", float32, {4, 6, 3}, {(std::int64_t{1} << 62) + 18, 3, 1}},
      {"has a step of 0 bytes", float32, {4, 6, 3}, {0, 3, 1}},
  }));
  const Tensor tensor(cells, type, shape, strides);
  CHECK_THAT(test::refusal([&](const test::Exec& exec) { fromDlpack<float3>(tensor, exec); }),
             Catch::Matchers::ContainsSubstring(words));
}

TEST_CASE("a DLPack tensor must be aligned, and where the executor can reach it", "[interop]") {
  Tensor tensor(cells, float32, {4, 6});
  tensor.device = {1};
  CHECK_REFUSED("device is the CPU", fromDlpack<float>(tensor, cudaStream_t{}));
  tensor.device = {2, 99};
  CHECK_REFUSED("device is GPU 99", fromDlpack<float>(tensor, exec));
  CHECK(scratchBytes([&](auto query) { fromDlpack<float>(tensor, query); }) == 0);
  tensor.device = {10};
  CHECK_REFUSED("device has the type 10", fromDlpack<float>(tensor, exec));
  for (const int pinnedOrManaged : {3, 13}) {
    tensor.device = {pinnedOrManaged};
    CHECK_NOTHROW(fromDlpack<float>(tensor, test::executor()));
  }
  tensor.byte_offset = 2;
  CHECK_REFUSED("not aligned", fromDlpack<float>(tensor, exec));
}

TEST_CASE("mdspans convert both ways", "[interop]") {
  const PtrStepSz<float> view(4, 6, cells, 32);
  const auto span = toMdspan(view);
  CHECK(&span(3, 5) == &view(3, 5));
  CHECK(describes(fromMdspan(span), cells, 4, 6, 32));
  CHECK(describes(fromMdspan(toMdspan(PtrStepSz<float>(1, 6, cells, 0))), cells, 1, 6, 24));
  CHECK(fromMdspan(toMdspan(PtrStepSz<float>())).rows == 0);

  const auto spans = toMdspan(batchPtr(view, 3, 200));
  CHECK(&spans(2, 3, 5) == &view(3, 5) + 100);
  CHECK(fromMdspanBatch(spans).count == 3);
  CHECK(describes(fromMdspanBatch(spans)[2], cells + 100, 4, 6, 32));

  using Extents = cuda::std::extents<int, 4, 6>;
  CHECK(describes(fromMdspan(cuda::std::mdspan<const float, Extents>(cells)), cells, 4, 6, 24));
  const HostMat<float> owner(2, 3);
  static_assert(std::same_as<decltype(toMdspan(owner)), StridedMdspan<const float, 2>>);
  CHECK(&toMdspan(owner)(1, 2) == &owner(1, 2));

  const cuda::std::mdspan<float, Extents, cuda::std::layout_left> columnMajor(cells);
  CHECK_REFUSED("column stride of 4", fromMdspan(columnMajor));
  const HostMat<uchar3> padded(2, 3);
  CHECK_REFUSED("row stride of 128 bytes", toMdspan(padded));
  CHECK_REFUSED("their stride is 0 bytes", toMdspan(batchPtr(view, 3, 0)));
}

TEST_CASE("pitched memory converts", "[interop]") {
  CHECK(describes(fromPitched(cells, 32, 4, 6), cells, 4, 6, 32));
  const cudaPitchedPtr memory{cells, 32, 24, 4};
  CHECK(describes(fromPitched<float2>(memory), cells, 4, 3, 32));
  CHECK(describes(fromPitchedBatch<const float>(memory, 3)[2], cells + 64, 4, 6, 32));
  static_assert(decltype(fromPitchedBatch<float>(memory, 3))::reach == Reach::gpu);

  CHECK_REFUSED("has a step of 8 bytes", fromPitched(cells, 8, 4, 6));
  CHECK_REFUSED("element type of 16 bytes", fromPitched<float4>(memory));
  CHECK_REFUSED("seems to count elements", fromPitched<float>({cells, 2560, 640, 1}));
  CHECK(fromPitched<float>({cells, 2560, 2400, 1}).cols == 600);
  CHECK_REFUSED("a side must be", fromPitched<float>({cells, 32, 24, std::size_t{1} << 32}));
  CHECK_REFUSED("negative count", fromPitchedBatch<float>(memory, -1));
}

TEST_CASE("iterators visit a batch in order, and skip its padding", "[interop]") {
  int numbers[] = {1, 2, -1, 3, 4, -1, -1, 5, 6, -1, 7, 8};
  const PtrStepSz<int> view(2, 2, numbers, 12);
  const auto range = toThrust(batchPtr(view, 2, 28));
  CHECK(std::vector<int>(range.begin(), range.end()) == std::vector{1, 2, 3, 4, 5, 6, 7, 8});
  CHECK(range.end() - range.begin() == range.size());
  CHECK(toThrust(view).begin()[2] == 3);
  CHECK(toThrust(PtrStepSz<int>()).size() == 0);
  CHECK(toThrust(constantPtr(1, 100'000, 100'000)).size() == 10'000'000'000);
  CHECK_REFUSED("has a step of 4 bytes", toThrust(PtrStepSz<int>(2, 2, numbers, 4)));
}
