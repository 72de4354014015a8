// Other files of this program make the same call with the shipped default.
#define GPUPRIM_TUNING_HEADER "support/tuning.hpp"

#include <gpuprim/grid/transpose.hpp>

#include "support/image.hpp"

using namespace gpuprim;

TEST_CASE("a tuning header changes a default, for its own file alone") {
  using Resolved = detail::ResolvedPolicy<TransposePolicy, DefaultTransposePolicy, TransposeTuning<float>>;
  STATIC_REQUIRE(std::same_as<Resolved, TransposePolicy<8, 2>>);

  test::Random random(18);
  const test::Values values = test::randomValues<float>(random, 20, 30);
  const test::Image<float> src(values);
  const test::Image<float> dst(30, 20);
  gridTranspose(src.view(), dst.view(), test::executor());
  CHECK_VALUES(dst.read(), values.transposed());
}
