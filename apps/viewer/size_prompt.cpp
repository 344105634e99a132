#include "size_prompt.hpp"

#include <clproof/error.hpp>
#include "common/arguments.hpp"
#include "core/base/text.hpp"
#include "mandelbrot/locations/scene_settings.hpp"
#include "mandelbrot/rendering/scene.hpp"

namespace clproof::viewer {

void SizePrompt::type(char character) {
  constexpr std::size_t longest = 20;
  if (std::string_view("0123456789xX* ").find(character) != std::string::npos &&
      typed_.size() < longest)
    typed_ += character;
}

void SizePrompt::erase() {
  if (!typed_.empty()) typed_.pop_back();
}

std::string SizePrompt::line() const {
  return "Width, or width x height, then Enter: " + typed_ + "_";
}

PictureSize SizePrompt::size_for(const View& view) const {
  const std::vector<std::string> sides = split(typed_, "xX* ");
  if (sides.empty() || sides.size() > 2) throw InputError("type a size such as 3840 or 3840x2160");
  const std::uint32_t width = whole_number32(sides[0], 1, max_side);
  return {width, sides.size() == 2 ? whole_number32(sides[1], 1, max_side)
                                   : in_proportion(view.height, width, view.width)};
}

}  // namespace clproof::viewer
