// A primitive that is made of others, as the scratch arena allows.
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/detail/scratch.hpp>

#include "support/image.hpp"

using namespace gpuprim;

namespace {

using Planes = BatchPtr<PtrStepSz<float>>;
constexpr std::size_t image_bytes = 4 * 32 * sizeof(float);

/// Copies an image, and back and forth through `depth` nested calls that hold a scratch image each.
template <class Exec>
void relay(const Planes& from, const Planes& to, int depth, const Exec& executor) {
  if (depth == 0) return gridCopy(from, to, executor);
  detail::withScratch("relay", {{"src", from}, {"dst", to}}, executor, [&] {
    const Planes held = detail::scratchImages<float>("relay", detail::extentOf(from), executor);
    gridCopy(from, to, executor);
    relay(to, held, depth - 1, executor);
    relay(held, to, depth - 1, executor);
  });
}

}  // namespace

TEST_CASE("nested calls get scratch of their own, from one workspace that scratchBytes counts") {
  test::Random random(31);
  const test::Values values = test::randomValues<float>(random, 4, 32);
  const test::Values zeros(4, 32);
  const test::Image<float> src(values);
  const test::Image<float> dst(zeros);
  const auto call = [&](const auto& exec) {
    relay(splitRows(src.view(), 1), splitRows(dst.view(), 1), 3, detail::canonical(exec));
  };
  const std::size_t bytes = scratchBytes(call);
  CHECK(bytes == 3 * image_bytes);  // calls that follow each other share theirs

  const auto memory = test::allocate(bytes);
  const auto with = [](test::Exec exec, Workspace workspace) {
    exec.workspace = workspace;
    return exec;
  };
  CHECK_REFUSED("this call needs 1536", call(with(exec, {memory.get(), bytes - 1})));
  CHECK_VALUES(dst.read(), zeros);

  const Workspace workspace = GENERATE(false, true) ? Workspace{memory.get(), bytes} : Workspace{};
  EACH_RUNNER()([&](const test::Exec& exec) { call(with(exec, workspace)); });
  CHECK_VALUES(dst.read(), values);
}
