#include "sheet.hpp"

#include <algorithm>

namespace icf::cli {

examples::Image drawSheet(const Integrals& integrals) {
  constexpr int across = 5;
  constexpr int gap = 4;
  constexpr std::uint8_t white = 255;
  const Layout& layout = integrals.layout;
  const int height = layout.cellRows() + gap;
  const int width = layout.cellCols() + gap;
  const int down = (layout.channels() + across - 1) / across;

  examples::Image sheet(gap + down * height, gap + across * width, 1);
  std::fill(sheet.bytes.begin(), sheet.bytes.end(), white);
  for (int channel = 0; channel < layout.channels(); ++channel) {
    const int gain = channel <= layout.bins ? gradient_gain : 1;
    for (int y = 0; y < layout.cellRows(); ++y) {
      std::uint8_t* row = sheet.pixel(gap + channel / across * height + y, gap + channel % across * width);
      for (int x = 0; x < layout.cellCols(); ++x) {
        row[x] = static_cast<std::uint8_t>(std::min<int>(gain * integrals.cell(channel, y, x), white));
      }
    }
  }
  return sheet;
}

}  // namespace icf::cli
