// Reads and writes of images.

#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "kernels/sanitizer/rewriting/rewriter.hpp"

#include <fmt/format.h>

// The built-in functions that access memory, synchronise, or do not work lane by lane.

namespace clproof::kernels::sanitizer {

// Only a constant shows its modes. With no mode of addressing, it has CLK_ADDRESS_NONE.
bool Rewriter::has_no_addressing(const Node& sampler) const {
  std::string modes(trim(text_of(sampler)));
  const std::string name = modes;
  const Function& function = *frame_->function;
  if (std::ranges::count(function.parameters, name, &Node::name) != 0) return false;
  for (const auto& [position, variable] : variables_) {
    const Node& declaration = *variable.declaration;
    const bool is_visible = position < sampler.begin &&
                            (position > function.open || syntax_.variables.contains(position));
    if (is_visible && declaration.name == name && !declaration.children.empty())
      modes = text_of(declaration[0]);
  }
  const std::vector<std::string> words = split(modes, " \t\n|()");
  return std::ranges::all_of(words, [](Text word) {
    return word == "CLK_ADDRESS_NONE" || word == "CLK_FILTER_NEAREST" ||
           word == "CLK_NORMALIZED_COORDS_FALSE";
  });
}

// Gives whether they lie within the image. A sampler clamps the index of an array's layer.
std::string Rewriter::check_coordinates(const Node& call, Text coordinates) {
  const std::string& type = call[0].type().spelling;
  const bool is_write = call.name.starts_with("write");
  std::vector<std::string> sizes{"width"};
  if (!type.starts_with("image1d")) sizes.emplace_back("height");
  if (type.starts_with("image3d")) sizes.emplace_back("depth");
  if (matches("*array*", type) && (is_write || call.children.size() == 2))
    sizes.emplace_back("array_size");
  std::string test = "true";
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const std::size_t site = new_site(
        call, {.action = is_write ? "write of a pixel" : "read of a pixel",
               .subject = fmt::format("the {} of the image {}", sizes[axis], text_of(call[0]))});
    const bool is_scalar = type.starts_with("image1d") && !matches("*array*", type);
    test += fmt::format(" && clp_index({}, 0, {}{}, get_image_{}({}))", check_at(site), coordinates,
                        is_scalar ? "" : fmt::format(".s{}", axis), sizes[axis], text_of(call[0]));
  }
  return test;
}

// An image may have only one channel.
Rewriter::Value Rewriter::image_access(const Node& call, Text taint) {
  const bool is_write = call.name.starts_with("write");
  const bool is_sampled = call[1].type().spelling == "sampler_t";
  const Node& position = call[is_sampled ? 2 : 1];
  // Any further argument chooses a level or a sample.
  // PoCL 3 cannot give the width of an image over a buffer.
  const bool is_checked = !matches("image1d_buffer*", call[0].type().spelling) &&
                          call.children.size() == (is_write || is_sampled ? 3 : 2) &&
                          position.type().component().is(Type::Kind::integer) &&
                          (!is_sampled || has_no_addressing(call[1]));
  const std::string is_inside = new_name("v");
  std::string setup;
  const std::string text = splice(call, [&](const Node& argument) {
    if (&argument == &position && is_checked) {
      const std::string held = hold(argument, setup).text;
      setup += fmt::format("const bool {} = {};", is_inside, check_coordinates(call, held));
      return fmt::format("{} ? {} : ({})0", is_inside, held, argument.type().spelling);
    }
    if (!is_write || &argument != &call.children.back())
      return value(argument, is_write ? taint : "").text;
    const Value pixel = hold(argument, setup);
    if (pixel.taint != "0")
      setup += use(call, fmt::format("clp_only({}, 1)", pixel.taint), "write to an image");
    return pixel.text;
  });
  if (!is_write || !is_checked) return {after(setup, text)};
  return {after(fmt::format("{}if ({}) {};", setup, is_inside, text), "(void)0")};
}

}  // namespace clproof::kernels::sanitizer
