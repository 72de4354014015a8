#include "kcf/cli/generated_clip.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <stdexcept>

namespace kcf::cli {
namespace {

using examples::Image;

constexpr float pi = std::numbers::pi_v<float>;
constexpr float frames_per_cycle = 120;
constexpr int sprite_texels = 9;
constexpr int background_texel_side = 12;

// The standard fixes the engine's output, but not that of its distributions.
Image randomTexture(std::mt19937& random, int rows, int cols, unsigned darkest, unsigned levels, bool grey) {
  Image texture(rows, cols, 3);
  for (std::size_t i = 0; i < texture.bytes.size(); ++i) {
    const auto level = static_cast<std::uint8_t>(darkest + random() % levels);
    texture.bytes[i] = grey && i % 3 != 0 ? texture.bytes[i - 1] : level;
  }
  return texture;
}

float randomPhase(std::mt19937& random) { return static_cast<float>(random() % 360) * pi / 180; }

/// Blends into `pixel` the texture's colour at (`down`, `across`), both from 0 to 1.
void blend(const Image& texture, float down, float across, float opacity, std::uint8_t* pixel) {
  const float y = std::clamp(down, 0.F, 1.F) * static_cast<float>(texture.rows - 1);
  const float x = std::clamp(across, 0.F, 1.F) * static_cast<float>(texture.cols - 1);
  const int row = std::min(static_cast<int>(y), texture.rows - 2);
  const int col = std::min(static_cast<int>(x), texture.cols - 2);
  const auto mix = [](float from, float to, float share) { return from + (to - from) * share; };
  const std::uint8_t* above = texture.pixel(row, col);
  const std::uint8_t* below = texture.pixel(row + 1, col);
  const float right = x - static_cast<float>(col);
  for (int c = 0; c < 3; ++c) {
    const float colour =
        mix(mix(above[c], above[c + 3], right), mix(below[c], below[c + 3], right), y - static_cast<float>(row));
    pixel[c] = static_cast<std::uint8_t>(std::lround(mix(pixel[c], colour, opacity)));
  }
}

void paint(const Image& texture, const Target& target, Image& frame) {
  const Box& box = target.box;
  const float centreX = box.x + box.width / 2;
  const float centreY = box.y + box.height / 2;
  const float cosine = std::cos(target.angle * pi / 180);
  const float sine = std::sin(target.angle * pi / 180);
  const float reach = std::hypot(box.width, box.height) / 2 + 1;
  const auto clip = [](float at, int size) { return static_cast<int>(std::clamp(at, 0.F, static_cast<float>(size))); };
  const int left = clip(centreX - reach, frame.cols);
  const int right = clip(centreX + reach + 1, frame.cols);
  for (int y = clip(centreY - reach, frame.rows); y < clip(centreY + reach + 1, frame.rows); ++y) {
    for (int x = left; x < right; ++x) {
      const float dx = static_cast<float>(x) + 0.5F - centreX;
      const float dy = static_cast<float>(y) + 0.5F - centreY;
      const float across = cosine * dx + sine * dy;
      const float down = cosine * dy - sine * dx;
      // Soft edges, so that a move by part of a pixel shows.
      const float cover = std::min(box.width / 2 - std::abs(across), box.height / 2 - std::abs(down)) + 0.5F;
      if (cover > 0) {
        blend(texture, down / box.height + 0.5F, across / box.width + 0.5F, std::min(cover, 1.F), frame.pixel(y, x));
      }
    }
  }
}

/// An offset of at most `room` either way, which changes by at most `speed` a frame.
float sway(float time, float speed, float room, float phase) {
  // In a small room the target slows down rather than shakes.
  return room > 0 ? room * std::sin(phase + time * std::min(speed / room, 0.25F)) : 0;
}

}  // namespace

GeneratedClip::GeneratedClip(const ClipOptions& options)
    : options_(options), background_(options.rows, options.cols, 3) {
  if (!(options.frames > 0 && options.targets > 0 && options.width > 0 && options.height > 0 && options.zoom > 0)) {
    throw std::invalid_argument("a generated clip needs positive counts, sizes and zoom");
  }
  std::mt19937 random(options.seed);
  for (int i = 0; i < options.targets; ++i) {
    sprites_.push_back({randomTexture(random, sprite_texels, sprite_texels, 0, 256, options.grey), randomPhase(random),
                        randomPhase(random)});
  }
  const Image texture = randomTexture(random, options.rows / background_texel_side + 2,
                                      options.cols / background_texel_side + 2, 88, 80, options.grey);
  for (int y = 0; y < options.rows; ++y) {
    for (int x = 0; x < options.cols; ++x) {
      blend(texture, static_cast<float>(y) / static_cast<float>(options.rows),
            static_cast<float>(x) / static_cast<float>(options.cols), 1, background_.pixel(y, x));
    }
  }
}

Image GeneratedClip::frame(int index) const {
  Image image = background_;
  for (int target = 0; target < options_.targets && !hidden(index); ++target) {
    paint(sprites_[static_cast<std::size_t>(target)].texture, truth(index, target), image);
  }
  return image;
}

Target GeneratedClip::truth(int index, int target) const {
  const Sprite& sprite = sprites_.at(static_cast<std::size_t>(target));
  const int waited = std::max(0, std::min(index + 1, options_.hiddenUntil) - options_.hiddenFrom);
  const auto time = static_cast<float>(index - waited);
  const float swing = std::sin(2 * pi * time / frames_per_cycle);
  const float scale = std::pow(options_.zoom, swing);

  const auto gridCols = static_cast<int>(std::ceil(std::sqrt(options_.targets)));
  const int gridRows = (options_.targets + gridCols - 1) / gridCols;
  const int gridRow = target / gridCols;
  const float cellWidth = static_cast<float>(options_.cols) / static_cast<float>(gridCols);
  const float cellHeight = static_cast<float>(options_.rows) / static_cast<float>(gridRows);
  float x = (static_cast<float>(target % gridCols) + 0.5F) * cellWidth;
  float y = (static_cast<float>(gridRow) + 0.5F) * cellHeight;
  if (options_.leaves) {
    x += options_.speed * time;
  } else {
    const float reach = std::max(options_.zoom, 1 / options_.zoom) * std::hypot(options_.width, options_.height) / 2;
    x += sway(time, options_.speed, cellWidth / 2 - reach, sprite.phaseX);
    y += sway(time, options_.speed, cellHeight / 2 - reach, sprite.phaseY);
  }

  const float stretch = std::pow(options_.stretch, swing);
  const float width = options_.width * scale * stretch;
  const float height = options_.height * scale / stretch;
  const Box box{x - width / 2, y - height / 2, width, height};
  const bool lost = hidden(index) || box.x >= static_cast<float>(options_.cols) || box.x + width <= 0;
  return {box, options_.turn * swing, lost ? 0.F : 1.F, lost};
}

}  // namespace kcf::cli
