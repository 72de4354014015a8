// Must not compile: it would launch an empty kernel.
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/ptr2d/transform.hpp>

struct HostOnly {
  float operator()(float value) const { return value; }
};

int main() {
  const gpuprim::PtrStepSz<float> image;
  gpuprim::gridCopy(gpuprim::transformPtr(image, HostOnly{}), image, cudaStreamPerThread);
}
