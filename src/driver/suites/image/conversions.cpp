#include "driver/suites/image/references.hpp"

#include <cmath>

namespace clproof::driver::image {
namespace {

/// A normalised write may miss the nearest integer by this much, from the exact product.
constexpr Real write_error = 0.6L;

struct Channel {
  Channel(const ImageFormat& format, std::size_t index)
      : role(format.order.channels.at(index)),
        storage(format.type.storage),
        bits(format.type.is_packed() ? format.type.packing.at(index) : bit_count(storage)),
        is_srgb(format.order.is_srgb() && role != 'a') {}

  /// The colour's component that a write stores in this channel.
  std::size_t component() const {
    const std::size_t found = std::string_view("rgba").find(role);
    return found == std::string_view::npos ? 0 : found;
  }
  Bits mask() const { return (Bits{1} << bits) - 1; }
  /// The integer that stands for 1.
  Real unit() const { return static_cast<Real>(mask() >> (is_signed_integer(storage) ? 1 : 0)); }
  Real lowest() const { return is_signed_integer(storage) ? -unit() - 1 : 0; }

  char role;
  ScalarType storage;
  int bits;
  bool is_srgb;
};

// The channels that are not ignored, each with its index in the pixel.
std::vector<std::pair<std::size_t, Channel>> channels_of(const ImageFormat& format) {
  std::vector<std::pair<std::size_t, Channel>> channels;
  for (std::size_t at = 0; at < format.order.channels.size(); ++at) {
    if (format.order.channels[at] != 'x') channels.emplace_back(at, Channel(format, at));
  }
  return channels;
}

Real from_srgb(Real c) {
  return c <= 0.04045L ? c / 12.92L : std::pow((c + 0.055L) / 1.055L, 2.4L);
}
Real to_srgb(Real c) {
  return c < 0.0031308L ? 12.92L * c : 1.055L * std::pow(c, 1 / 2.4L) - 0.055L;
}

Allowed channel_read(const ImageFormat& format, const Channel& channel, Bits bits, Real ulps) {
  const Value value{bits, channel.storage};
  if (!format.type.is_normalised) {
    const Real number = value_of(bits, channel.storage);
    return {number, number, number, channel.storage == ScalarType::float32 && value.is_subnormal()};
  }
  const Real unit = channel.unit();
  const Real exact = std::max<Real>(static_cast<Real>(value.ordinal()) / unit, -1);
  if (exact == 0 || std::abs(exact) == 1) return Allowed::exactly(exact);
  if (channel.is_srgb)
    return {from_srgb(exact), from_srgb(exact - 0.5L / unit), from_srgb(exact + 0.5L / unit)};
  const Real error = ulps * ulp_at(exact, ScalarType::float32);
  return {exact, exact - error, exact + error};
}

Allowed channel_written(const ImageFormat& format, const Channel& channel, Real value) {
  if (is_float(channel.storage)) {
    const Real nearest = rounded_to(value, channel.storage).real();
    const Real truncated = rounded_to(value, channel.storage, Rounding::toward_zero).real();
    return {nearest, std::min(nearest, truncated), std::max(nearest, truncated),
            value != 0 && std::abs(value) < two_to(format_of(channel.storage).min_exponent)};
  }
  const auto saturated = [&](Real number) {
    return std::clamp(number, channel.lowest(), channel.unit());
  };
  if (!format.type.is_normalised) return Allowed::exactly(saturated(value));
  if (std::isnan(value)) return Allowed::exactly(0);
  const Real exact =
      channel.unit() * (channel.is_srgb ? to_srgb(std::clamp<Real>(value, 0, 1)) : value);
  // The two lowest values of a signed channel both stand for -1.
  const Real high = std::max(saturated(std::floor(exact + write_error)), -channel.unit());
  return {saturated(std::nearbyint(exact)), saturated(std::ceil(exact - write_error)), high};
}

Real number_to_write(const ImageFormat& format, const Channel& channel, std::size_t turn,
                     Random& random) {
  const ScalarType type = format.colour_type();
  if (type != ScalarType::float32) {
    const std::array edges{channel.lowest() - 1, channel.lowest(), Real{0}, channel.unit(),
                           channel.unit() + 1};
    const Bits bits =
        turn < edges.size() ? wrap(static_cast<Int>(edges.at(turn)), type) : random.bits(type);
    return std::trunc(value_of(bits, type) /
                      two_to(turn < edges.size() ? 0 : random.between(0, 31)));
  }
  // What a normalised channel makes of these is implementation-defined, and has a case of its own.
  const Real huge = format.type.is_normalised ? 0x1p100L : infinity;
  const Real nan = format.type.is_normalised ? 0.25L : not_a_number;
  const std::array<Real, 10> edges{0, 1, -1, 1.5L, -1.5L, huge, -huge, nan, 65520, 0x1p-130L};
  if (turn < edges.size()) return edges.at(turn);
  if (is_float(channel.storage)) {
    const Real sign = random.sign();
    return rounded_to(sign * random.scaled(-26, 16), type).real();
  }
  // A range of one channel is no range of a packed pixel, so those values have one right answer.
  const Real spread = format.type.is_packed() ? 0.6L : 1;
  const Real level = channel.lowest() + static_cast<Real>(random.bits() & channel.mask());
  return rounded_to((level + spread * (random.unit() - 0.5L)) / channel.unit(), type).real();
}

Bits packed(const ImageFormat& format, const Pixel& pixel) {
  Bits word = 0;
  for (const auto& [at, channel] : channels_of(format)) word = word << channel.bits | pixel.at(at);
  return word;
}

}  // namespace

Expected expected_of(const std::vector<Allowed>& numbers, ScalarType type) {
  const auto column = [&](Rounding rounding, const auto& number) {
    return make_array(type, numbers.size(), [&](std::size_t at) {
      const Real value = std::invoke(number, numbers[at]);
      return is_float(type) ? round_to(value, type, rounding) : bits_of(value, type);
    });
  };
  // A range of one value would allow either zero, so an exact answer gets an empty one.
  const auto low = [&](const Allowed& each) {
    return is_float(type) && each.low == each.high ? not_a_number : each.low;
  };
  return {column(Rounding::nearest_even, &Allowed::value), column(Rounding::upward, low),
          column(Rounding::downward, &Allowed::high),
          column(Rounding::nearest_even,
                 [](const Allowed& each) { return each.may_be_zero ? 0 : each.value; })};
}

std::vector<Pixel> pixels_to_read(const ImageFormat& format, std::size_t count, Random& random) {
  std::vector<Pixel> pixels(count);
  for (const auto& [at, channel] : channels_of(format)) {
    const Bits top = channel.mask() / 2 + 1;
    const Bits inf = is_float(channel.storage) ? infinity_of(channel.storage) : 2;
    std::vector<Bits> values{0, 1, top - 1, top, top + 1, channel.mask(), inf, top | inf};
    for (Bits next = 0; values.size() < count; ++next)
      values.push_back(channel.mask() < count ? next : random.bits(channel.storage));
    random.shuffle(std::span(values));
    for (std::size_t pixel = 0; pixel < count; ++pixel)
      pixels[pixel].at(at) = values[pixel] & channel.mask();
  }
  return pixels;
}

std::vector<Pixel> pixels_to_sample(const ImageFormat& format, std::size_t count, Random& random) {
  std::vector<Pixel> pixels(count);
  for (Pixel& pixel : pixels) {
    for (const auto& [at, channel] : channels_of(format)) {
      pixel.at(at) = is_float(channel.storage) ? round_to(8 * random.unit() - 4, channel.storage)
                                               : random.bits() & channel.mask();
    }
  }
  return pixels;
}

Array stored(const ImageFormat& format, const std::vector<Pixel>& pixels) {
  const std::size_t each = format.elements();
  return make_array(format.type.storage, pixels.size() * each, [&](std::size_t at) {
    return format.type.is_packed() ? packed(format, pixels[at]) : pixels[at / each].at(at % each);
  });
}

Colour colour_read(const ImageFormat& format, const Pixel& pixel, bool embedded_profile) {
  Colour colour{{{}, {}, {}, Allowed::exactly(1)}};
  for (const auto& [at, channel] : channels_of(format)) {
    const Allowed number = channel_read(format, channel, pixel.at(at), embedded_profile ? 2 : 1.5L);
    colour.at(channel.component()) = number;
    if (channel.role == 'I' || channel.role == 'L')
      std::fill_n(colour.begin(), channel.role == 'I' ? 4 : 3, number);
  }
  return colour;
}

Colour border_colour(const ImageFormat& format) {
  // The specification's list leaves out that one order.
  const Real alpha = format.order.border_alpha;
  return {{{}, {}, {}, {alpha, format.order.name == "sRGB" ? 0 : alpha, alpha}}};
}

Real step_at(const ImageFormat& format, std::size_t component, Real value) {
  if (is_float(format.type.storage)) return ulp_at(value, format.type.storage);
  const std::size_t channel =
      format.type.is_packed() && format.type.packing.at(component) > 0 ? component : 0;
  return 1 / Channel(format, channel).unit();
}

std::vector<Colour> colours_to_write(const ImageFormat& format, std::size_t count, Random& random) {
  std::vector<Colour> colours(count);
  for (std::size_t component = 0; component < 4; ++component) {
    const bool is_packed_channel = format.type.is_packed() && format.type.packing.at(component) > 0;
    const Channel channel(format, is_packed_channel ? component : 0);
    for (std::size_t turn = 0; turn < count; ++turn) {
      colours[(turn + 3 * component) % count].at(component) =
          Allowed::exactly(number_to_write(format, channel, turn, random));
    }
  }
  // Which component such a channel takes is not said, so they are all alike.
  for (Colour& colour : colours) {
    if (format.order.channels == "I" || format.order.channels == "L") colour.fill(colour[0]);
  }
  return colours;
}

std::vector<Allowed> elements_written(const ImageFormat& format, const Colour& colour) {
  std::vector<Allowed> elements(format.order.channels.size());
  Pixel pixel{};
  for (const auto& [at, channel] : channels_of(format)) {
    elements[at] = channel_written(format, channel, colour.at(channel.component()).value);
    if (format.type.is_packed()) pixel.at(at) = static_cast<Bits>(elements[at].value);
  }
  if (!format.type.is_packed()) return elements;
  return {Allowed::exactly(static_cast<Real>(packed(format, pixel)))};
}

Pixel defined_bits(const ImageFormat& format) {
  Pixel pixel{};
  for (const auto& [at, channel] : channels_of(format)) pixel.at(at) = channel.mask();
  return pixel;
}

}  // namespace clproof::driver::image
