#include "kernels/sanitizer/rewriting/shape.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace clproof::kernels::sanitizer {
namespace {

constexpr std::size_t max_lanes = 16;

// The lanes that hold some part of a value at that offset, other than its padding.
unsigned lanes_under(const Type& type, std::size_t offset, std::size_t lane_bytes) {
  unsigned lanes = 0;
  if (type.is(Type::Kind::record)) {
    for (const Type::Field& field : type.fields)
      lanes |= lanes_under(*field.type, offset + field.offset, lane_bytes);
  } else if (type.is(Type::Kind::array) && type.length <= max_lanes) {
    for (std::size_t index = 0; index < type.length; ++index)
      lanes |=
          lanes_under(*type.element.type, offset + index * type.element.type->bytes, lane_bytes);
  } else {
    const std::size_t bytes =
        type.is(Type::Kind::vector) ? type.length * type.component().bytes : type.bytes;
    for (std::size_t lane = offset / lane_bytes; lane * lane_bytes < offset + bytes; ++lane)
      lanes |= 1U << lane;
  }
  return lanes;
}

}  // namespace

Shape Shape::of(const Type& type) {
  if (!type.is_aggregate()) {
    Shape shape = of(type.length, type.component().bytes);
    shape.bytes = type.bytes;
    return shape;
  }
  const std::size_t unit = std::min<std::size_t>(type.alignment, 4);
  const std::size_t lane_bytes =
      std::max<std::size_t>((type.bytes + unit * max_lanes - 1) / (unit * max_lanes), 1) * unit;
  return {type.bytes, unit, lane_bytes, lanes_under(type, 0, lane_bytes)};
}

Shape Shape::of(std::size_t count, std::size_t component_bytes) {
  return {count * component_bytes, component_bytes, component_bytes, (1U << count) - 1};
}

std::string copied_taint(const std::string& taint, const Position& from, const Position& to,
                         std::size_t bytes) {
  Swizzle source;
  Swizzle target;
  const std::size_t step =
      std::max<std::size_t>(std::min(from.shape.lane_bytes, to.shape.lane_bytes), 1);
  for (std::size_t at = 0; at < bytes; at += step) {
    const std::size_t lane = (from.offset + at) / from.shape.lane_bytes;
    // Padding has no taint, and a swizzle has room for no more.
    if ((from.shape.lanes >> lane & 1U) == 0 || source.lanes.size() == max_lanes) continue;
    source.lanes.push_back(lane);
    target.lanes.push_back((to.offset + at) / to.shape.lane_bytes);
  }
  const std::string gathered = fmt::format("clp_gather({}, {})", taint, source.text());
  const std::string scattered = fmt::format("clp_scatter({}, {})", gathered, target.text());
  return to.shape.bytes == to.shape.lane_bytes ? "clp_spread(" + scattered + ')' : scattered;
}

Swizzle Swizzle::run(std::size_t first, std::size_t count) {
  Swizzle swizzle{std::vector<std::size_t>(count)};
  std::iota(swizzle.lanes.begin(), swizzle.lanes.end(), first);
  return swizzle;
}

Swizzle Swizzle::then(const std::string& name) const {
  std::vector<std::size_t> from = lanes;
  // The halves of three components are those of four.
  if (from.size() == 3) from.push_back(max_lanes - 1);
  const std::size_t half = from.size() / 2;
  Swizzle chosen;
  if (name == "lo" || name == "hi") {
    for (std::size_t index = 0; index < half; ++index)
      chosen.lanes.push_back(from.at(index + (name == "hi" ? half : 0)));
  } else if (name == "even" || name == "odd") {
    for (std::size_t index = 0; index < half; ++index)
      chosen.lanes.push_back(from.at(2 * index + (name == "odd" ? 1 : 0)));
  } else if (name[0] == 's' || name[0] == 'S') {
    for (const char digit : lower_case(name.substr(1)))
      chosen.lanes.push_back(from.at(std::string_view("0123456789abcdef").find(digit)));
  } else {
    for (const char letter : name)
      chosen.lanes.push_back(from.at(std::string_view("xyzwrgba").find(letter) % 4));
  }
  return chosen;
}

unsigned Swizzle::mask() const {
  unsigned bits = 0;
  for (const std::size_t lane : lanes) bits |= 1U << lane;
  return bits;
}

std::string Swizzle::text() const {
  std::uint64_t digits = 0;
  for (std::size_t index = 0; index < lanes.size(); ++index) digits |= lanes[index] << (4 * index);
  return fmt::format("{:#x}ul, {}", digits, lanes.size());
}

}  // namespace clproof::kernels::sanitizer
