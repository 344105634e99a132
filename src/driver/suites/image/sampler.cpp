#include "driver/suites/image/references.hpp"

#include <cmath>

namespace clproof::driver::image {
namespace {

// The specification gives no precision for a filter's weights. GPUs keep eight bits of each of the
// two, so a result may be off by 2 / 256 of the texels' spread. This allows twice that.
constexpr Real weight_error = 1.0L / 64;

// -1 stands for the border.
int texel_at(int index, int size, cl_addressing_mode mode) {
  const auto wrapped = [index](int period) { return (index % period + period) % period; };
  if (mode == CL_ADDRESS_REPEAT) return wrapped(size);
  if (mode == CL_ADDRESS_MIRRORED_REPEAT)
    return std::min(wrapped(2 * size), 2 * size - 1 - wrapped(2 * size));
  if (mode == CL_ADDRESS_CLAMP && (index < 0 || index >= size)) return -1;
  return std::clamp(index, 0, size - 1);
}

Colour texel(const Texture& texture, const Sampler& sampler, Real x, Real y) {
  const auto [width, height] = texture.size;
  const int column = texel_at(static_cast<int>(std::floor(x)), width, sampler.addressing.value);
  const int row = texel_at(static_cast<int>(std::floor(y)), height, sampler.addressing.value);
  return column < 0 || row < 0 ? border_colour(texture.format)
                               : texture.colours.at(row * width + column);
}

Real coordinate_for(const Sampler& sampler, int size, Random& random) {
  const bool stays_inside = sampler.addressing.value == CL_ADDRESS_NONE;
  const int reach = stays_inside ? 0 : (random.below(3) == 0 ? 3 * size : 2);
  const Real whole = random.between(-reach, size - 1 + reach);
  if (sampler.coordinates == Coordinates::integer) return whole;
  const Real point = whole + static_cast<Real>(2 * random.between(0, 3) + 1) / 8;
  if (sampler.is_linear)
    return stays_inside ? std::clamp<Real>(point, 0.625L, size - 0.625L) : point;
  // Only these must find the texel with no loss of precision, so the others keep away from its
  // edges.
  if (sampler.coordinates == Coordinates::normalised || random.below(2) == 0) return point;
  const auto next = static_cast<float>(whole + 1);
  return random.below(2) == 0 || next == 0 ? whole : std::nextafter(next, next - 1);
}

}  // namespace

std::vector<Point> points_to_sample(const Sampler& sampler, const std::array<int, 2>& size,
                                    Random& random) {
  std::vector<Point> points(256);
  for (Point& point : points)
    point = {coordinate_for(sampler, size[0], random), coordinate_for(sampler, size[1], random)};
  return points;
}

Colour sampled(const Texture& texture, const Sampler& sampler, const Point& point) {
  if (!sampler.is_linear) return texel(texture, sampler, point[0], point[1]);
  const Real x = point[0] - 0.5L;
  const Real y = point[1] - 0.5L;
  const Real a = x - std::floor(x);
  const Real b = y - std::floor(y);
  const std::array weights{(1 - a) * (1 - b), a * (1 - b), (1 - a) * b, a * b};
  const std::array corners{texel(texture, sampler, x, y), texel(texture, sampler, x + 1, y),
                           texel(texture, sampler, x, y + 1),
                           texel(texture, sampler, x + 1, y + 1)};
  Colour colour;
  for (std::size_t component = 0; component < colour.size(); ++component) {
    Allowed& sum = colour.at(component);
    Real lowest = infinity;
    Real highest = -infinity;
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      const Allowed& own = corners.at(corner).at(component);
      sum = {sum.value + weights.at(corner) * own.value, sum.low + weights.at(corner) * own.low,
             sum.high + weights.at(corner) * own.high};
      lowest = std::min(lowest, own.value);
      highest = std::max(highest, own.value);
    }
    // The sum may also be rounded to the format.
    const Real error = weight_error * (highest - lowest) +
                       2 * step_at(texture.format, component, std::max(-lowest, highest));
    sum.low -= error;
    sum.high += error;
  }
  return colour;
}

}  // namespace clproof::driver::image
