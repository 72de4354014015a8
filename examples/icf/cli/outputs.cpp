#include "outputs.hpp"

#include <iostream>

#include "common/atomic_file.hpp"
#include "common/image_file.hpp"
#include "common/output_paths.hpp"
#include "npy.hpp"
#include "sheet.hpp"

namespace icf::cli {

void Outputs::check(const std::string& input) const {
  examples::checkOutputs(input, {"--npy", npy}, {"--sheet", sheet});
}

void Outputs::write(const Integrals& integrals) const {
  if (!sheet.empty()) {
    const examples::Image image = drawSheet(integrals);
    examples::writePng(sheet, image);
    std::cout << "wrote " << sheet << ": " << examples::describe(image) << ", gradients brightened " << gradient_gain
              << " times\n";
  }
  if (!npy.empty()) {
    examples::writeFileAtomically(npy, encodeNpy(integrals));
    std::cout << "wrote " << npy << '\n';
  }
}

}  // namespace icf::cli
