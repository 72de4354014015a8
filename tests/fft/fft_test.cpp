// The plans against a float64 DFT: on cuFFT when built as CUDA, and else on FFTW.
#include <catch2/catch_template_test_macros.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <thread>

#include "support/dft.hpp"
#include "support/image.hpp"

#if defined(GPUPRIM_TEST_CUFFT)
#include <gpuprim/fft/cufft.hpp>
#endif
#if defined(GPUPRIM_TEST_FFTW)
#include <gpuprim/fft/fftw.hpp>
#endif

using namespace gpuprim;
using namespace test;

#if defined(__CUDACC__) && !defined(GPUPRIM_TEST_CUFFT)

TEST_CASE("FFT plans on the GPU", "[fft]") { SKIP("cuFFT is not installed"); }

#elif !defined(__CUDACC__) && !defined(GPUPRIM_TEST_FFTW)

TEST_CASE("FFT plans on the host", "[fft]") { SKIP("FFTW is not installed (Debian: libfftw3-dev)"); }

#else

namespace {

using Complex = cuda::std::complex<float>;

struct Shape {
  int rows;
  int cols;
  int count;
};

}  // namespace

TEMPLATE_TEST_CASE("Both transforms match the DFT, in any layout", "[fft]", float, double) {
  using Real = TestType;
  const Runner run = EACH_RUNNER();
  const Shape shapes[] = {{1, 1, 1}, {1, 1, 3}, {1, 2, 1}, {2, 1, 2}, {1, 9, 2},   {1, 16, 1}, {7, 1, 3},
                          {2, 2, 1}, {3, 5, 3}, {5, 4, 2}, {4, 7, 1}, {32, 32, 2}, {3, 131, 2}};
  Random random(1);
  for (const Shape shape : shapes) {
    const ForwardFft<Exec, Real> forward(shape.rows, shape.cols, shape.count);
    const InverseFft<Exec, Real> inverse(shape.rows, shape.cols, shape.count);
    const Values values = randomValues<Real>(random, shape.rows * shape.count, shape.cols);
    const Values expected = dft(values, shape.count);
    // Packed; misaligned images; padded spectra; both padded.
    const Layout layouts[][2] = {{{}, {}}, {{1, 0}, {}}, {{}, {0, 3}}, {{3, 2}, {1, 1}}};
    for (const auto& layout : layouts) {
      CAPTURE(shape.rows, shape.cols, shape.count, layout[0].offset, layout[1].padding);
      const Image<Real> src(values, layout[0]);
      const Image<cuda::std::complex<Real>> spectra(expected.rows, expected.cols, layout[1]);
      const Image<Real> back(values.rows, values.cols, layout[0]);
      const auto items = [&](const auto& image) { return splitRows(image.view(), shape.count); };

      run([&](const Exec& exec) { forward(items(src), items(spectra), exec); });
      CHECK_VALUES(spectra.read(), expected, fftTolerance<Real>(expected));
      CHECK_VALUES(src.read(), values);

      spectra.write(expected);
      run([&](const Exec& exec) { inverse(consumed(items(spectra)), items(back), exec); });
      CHECK_VALUES(scaled(back.read(), inverse.normalization()), values, fftTolerance<Real>(values));
    }
  }
}

TEST_CASE("The inverse of a spectrum that no real image has is that of its Hermitian part", "[fft]") {
  const int rows = GENERATE(1, 5, 32);
  const int cols = GENERATE(7, 32);
  const Values any = Random(8).values(rows, cols / 2 + 1, 2, -9, 9);
  const Values hermitian = hermitianPart(any, cols);
  const Image<Complex> spectrum(any);
  const Image<float> image(rows, cols);
  const InverseFft<Exec> inverse(rows, cols);
  inverse(consumed(spectrum.view()), image.view(), executor());
  CHECK_VALUES(dft(scaled(image.read(), inverse.normalization())), hermitian, fftTolerance(hermitian));
}

TEST_CASE("A plan takes a batch that broadcasts, and one whose items lie side by side", "[fft]") {
  const Values values = Random(2).values(4, 6, 1, -9, 9);
  const Values expected = dft(values);
  const Image<float> src(values);
  const Image<Complex> spectra(4, 8);
  const ForwardFft<Exec> plan(4, 6, 2);
  EACH_RUNNER()([&](const Exec& exec) {
    plan(batchPtr(src.view(), 2, 0), batchPtr(spectra.view().roi({0, 0, 4, 4}), 2, 4 * sizeof(Complex)), exec);
  });
  CHECK_VALUES(spectra.read().crop(0, 0, 4, 4), expected, fftTolerance(expected));
  CHECK_VALUES(spectra.read().crop(0, 4, 4, 4), expected, fftTolerance(expected));
}

TEST_CASE("Owners go there and back through a workspace of the queried size", "[fft]") {
  const Padding padding = GENERATE(Padding::aligned, Padding::none);
  const Values values = Random(3).values(5, 131, 1, -9, 9);
  const Image<float> src(values);
  const Image<float> dst(5, 131);
  const ForwardFft<Exec> forward(5, 131);
  const InverseFft<Exec> inverse(5, 131);
  MatFor<Exec, float> image(5, 131, padding);
  MatFor<Exec, Complex> spectrum(5, forward.spectrumCols(), padding);
  const auto roundTrip = [&](auto exec) {
    gridCopy(src.view(), image, exec);
    forward(std::as_const(image), spectrum, exec);
    gridFill(image, 0.F, exec);
    inverse(consumed(spectrum), image, exec);
    gridCopy(image, dst.view(), exec);
  };
  const std::size_t bytes = scratchBytes(roundTrip);
  // Aligned no better than a workspace must be, and ending where its allocation does.
  const auto memory = allocate(Workspace::alignment + bytes);
  const Workspace workspace{memory.get() + Workspace::alignment, bytes};
  EACH_RUNNER()([&](Exec exec) {
    exec.workspace = workspace;
    roundTrip(exec);
  });
  CHECK_VALUES(scaled(dst.read(), inverse.normalization()), values, fftTolerance(values));

  if (padding == Padding::aligned) {
    Exec cramped = executor();
    cramped.workspace = {workspace.data, 16};
    CHECK_REFUSED("the workspace has 16 bytes", forward(image, spectrum, cramped));
    cramped.workspace = workspace;
    const PtrStepSz inside(5, 131, static_cast<float*>(workspace.data), image.step());
    CHECK_REFUSED("overlaps src", forward(inside, spectrum, cramped));
    CHECK_REFUSED("overlaps dst", inverse(consumed(spectrum), inside, cramped));
  }
}

TEST_CASE("A spectrum that is consumed as a copy can be inverted twice", "[fft]") {
  const Values values = Random(4).values(8, 6, 1, -9, 9);
  const Image<Complex> spectrum(dft(values));
  const Image<Complex> copy(8, 4);
  const Image<float> first(8, 6);
  const Image<float> second(8, 6);
  const InverseFft<Exec> plan(8, 6);
  EACH_RUNNER()([&](const Exec& exec) {
    for (const Image<float>* image : {&first, &second}) {
      gridCopy(spectrum.view(), copy.view(), exec);
      plan(consumed(copy.view()), image->view(), exec);
    }
  });
  CHECK_VALUES(scaled(first.read(), plan.normalization()), values, fftTolerance(values));
  CHECK_VALUES(second.read(), first.read());
}

TEST_CASE("Two threads share one plan, or make their own", "[fft]") {
  constexpr int rows = 6;
  constexpr int cols = 131;  // a prime, for which cuFFT wants a work area
  constexpr int rounds = 100;
  const bool share = GENERATE(true, false);
  const ForwardFft<Exec> shared(rows, cols);
  const Image<float> sources[] = {Image<float>(Values(rows, cols, 1, 1)), Image<float>(Values(rows, cols, 1, 2))};
  const Image<Complex> spectra(2 * rows, shared.spectrumCols());
  const Image<Complex> sums(2, rounds);
  const auto work = [&](int thread) {
    const ForwardFft<Exec> own = share ? ForwardFft<Exec>() : ForwardFft<Exec>(rows, cols);
#if defined(__CUDACC__)
    const Stream stream;
    const Device exec{stream};
#else
    const Host exec;
#endif
    const auto spectrum = splitRows(spectra.view(), 2)[thread];
    for (int round = 0; round < rounds; ++round) {
      gridFill(spectrum, Complex{}, exec);
      (share ? shared : own)(sources[thread].view(), spectrum, exec);
      gridCopy(spectrum.roi({0, 0, 1, 1}), sums.view().roi({round, thread, 1, 1}), exec);
    }
#if defined(__CUDACC__)
    stream.finish();
#endif
  };
  {
    const std::jthread first(work, 0);
    const std::jthread second(work, 1);
  }
  Values expected(2, rounds, 2);
  for (int i = 0; i < rounds; ++i) {
    expected.at(0, i) = rows * cols;
    expected.at(1, i) = 2 * rows * cols;
  }
  CHECK_VALUES(sums.read(), expected, fftTolerance(expected));
}

#if defined(__CUDACC__)
TEST_CASE("A plan can end before its graph", "[fft]") {
  const Values values = Random(9).values(6, 131, 1, -9, 9);
  const Values expected = dft(values);
  const Image<float> src(values);
  const Image<Complex> spectrum(expected.rows, expected.cols);
  const cudaStream_t stream = executor().stream;
  auto plan = std::make_unique<ForwardFft<Device>>(6, 131);
  const Graph graph(stream, [&] { (*plan)(src.view(), spectrum.view(), stream); });
  plan.reset();
  const ForwardFft<Device> other(7, 137);  // would get the memory of a plan that was freed
  graph.replay(stream);
  CHECK_VALUES(spectrum.read(), expected, fftTolerance(expected));
}

TEST_CASE("A plan that is made during a capture names it", "[fft]") {
  const auto mode = GENERATE(cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal);
  const int cols = GENERATE(32, 131);
  CHECK_REFUSED("during the capture", const Graph graph(exec.stream, [&] { ForwardFft<Device>(6, cols); }, mode));
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("A plan is refused during the capture of a blocking stream, which goes on", "[fft]") {
  const Image<float> image(1, 1);
  const Graph graph(cudaStreamPerThread, [&] {
    CHECK_REFUSED("during the capture", const ForwardFft<Device> plan(4, 4));
    gridFill(image.view(), 1.F, cudaStreamPerThread);
  });
  CHECK(graph.nodeCount() == 1);
}

TEST_CASE("A plan that was last used on another stream can be captured", "[fft]") {
  const int cols = GENERATE(32, 131);
  const Image<float> src(Values(8, cols, 1, 1));
  const Image<Complex> spectrum(8, cols / 2 + 1);
  const ForwardFft<cudaStream_t> plan(8, cols);
  const Stream other;
  plan(src.view(), spectrum.view(), Device{other});
  other.finish();

  const cudaStream_t stream = executor().stream;
  const Graph graph(stream, [&] { plan(src.view(), spectrum.view(), stream); });
  for (const double value : {2.0, 3.0}) {
    const Values values(8, cols, 1, value);
    const Values expected = dft(values);
    src.write(values);
    graph.replay(stream);
    CHECK_VALUES(spectrum.read(), expected, fftTolerance(expected));
  }
}
#else
TEST_CASE("Packed images need no scratch on the host", "[fft]") {
  const HostMat<float> src(6, 5, Padding::none);
  HostMat<Complex> dst(6, 3, Padding::none);
  const ForwardFft<Host> plan(3, 5, 2);
  CHECK(scratchBytes([&](auto query) { plan(splitRows(src, 2), splitRows(dst, 2), query); }) == 0);
}
#endif

TEST_CASE("A plan can be moved", "[fft]") {
  const Image<float> src(Values{{1, -1}});
  const Image<Complex> spectrum(1, 2);
  std::vector<ForwardFft<Exec>> plans(2);
  plans[0] = ForwardFft<Exec>(1, 2);
  plans[1] = std::move(plans[0]);
  EACH_RUNNER()([&](const Exec& exec) { plans[1](src.view(), spectrum.view(), exec); });
  CHECK_VALUES(spectrum.read(), dft(src.read()), Tolerance{1e-6});
  CHECK_REFUSED("moved from", plans[0](src.view(), spectrum.view(), exec));
}

TEST_CASE("An empty plan does nothing", "[fft]") {
  for (const Shape shape : {Shape{0, 4, 1}, Shape{4, 0, 1}, Shape{4, 4, 0}}) {
    const ForwardFft<Exec> forward(shape.rows, shape.cols, shape.count);
    const InverseFft<Exec> inverse(shape.rows, shape.cols, shape.count);
    const auto images = batchPtr(PtrStepSz<float>(shape.rows, shape.cols, nullptr), shape.count, 0);
    const auto spectra = batchPtr(PtrStepSz<Complex>(shape.rows, forward.spectrumCols(), nullptr), shape.count, 0);
    CHECK(refusal([&](const Exec& exec) { forward(images, spectra, exec); }) == "accepted");
    CHECK(refusal([&](const Exec& exec) { inverse(consumed(spectra), images, exec); }) == "accepted");
    CHECK(std::isfinite(inverse.normalization()));
  }
}

TEST_CASE("A plan refuses wrong arguments before it writes", "[fft]") {
  const Values values(8, 6, 1, 1);
  const Values bins(8, 4, 2, 5);
  const Image<float> images(values);
  const Image<Complex> spectra(bins);
  const auto src = splitRows(images.view(), 2);
  const auto dst = splitRows(spectra.view(), 2);
  const ForwardFft<Exec> forward(4, 6, 2);
  const InverseFft<Exec> inverse(4, 6, 2);

  CHECK_REFUSED("the plan is -1x6", ForwardFft<Exec>(-1, 6));
  CHECK_REFUSED("negative count", InverseFft<Exec>(4, 6, -2));
  CHECK_REFUSED("overflow", ForwardFft<Exec>(max_image_side, max_image_side, 1000));
  CHECK_REFUSED("src is 8x6, but the plan takes 4x6", forward(images.view(), dst, exec));
  CHECK_REFUSED("src has 1 images", forward(src[0], dst, exec));
  CHECK_REFUSED("dst is 4x3", forward(src, dst.roi({0, 0, 3, 4}), exec));
  CHECK_REFUSED("dst has 1 images", forward(src, dst[0], exec));
  CHECK_REFUSED("images of dst overlap", forward(src, batchPtr(dst[0], 2, 0), exec));
  CHECK_REFUSED("not aligned", forward(batchPtr(src[0], 2, 2), dst, exec));
  CHECK_REFUSED("InverseFft: dst is 4x5", inverse(consumed(dst), src.roi({0, 0, 5, 4}), exec));
  const auto alias = splitRows(PtrStepSz<float>(8, 6, reinterpret_cast<float*>(spectra.view().data)), 2);
  CHECK_REFUSED("overlaps src", forward(alias, dst, exec));
  CHECK_REFUSED("overlaps src", inverse(consumed(dst), alias, exec));
  CHECK_VALUES(images.read(), values);
  CHECK_VALUES(spectra.read(), bins);
}

#endif

#if defined(GPUPRIM_TEST_CUFFT)
TEST_CASE("A cuFFT status becomes an Error", "[fft]") {
  CHECK_NOTHROW(checkCufft(CUFFT_SUCCESS, "call"));
  CHECK_THROWS_AS(checkCufft(CUFFT_ALLOC_FAILED, "call"), Error);
  const CufftError error(CUFFT_ALLOC_FAILED, "call");
  CHECK(error.status() == CUFFT_ALLOC_FAILED);
  CHECK(std::string(error.what()) == "call: cuFFT is out of memory (cufftResult 2)");
}
#endif
