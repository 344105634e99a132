#include "mandelbrot/rendering/orbit.hpp"

#include <clproof/error.hpp>
#include "core/runtime/pipeline.hpp"

#include <fmt/core.h>

namespace clproof::mandelbrot {
namespace {

// Bits past the spacing of samples: those that are needed, and spare ones for later zooming.
constexpr long guard_bits = 56;
constexpr long spare_bits = 24;
constexpr int min_plain_exponent = -100;
constexpr int min_plain_float_exponent = -20;
// An orbit serves views up to this many of their radii away. A sample's offset is then rounded, and
// skipped, at no more than a few times its usual error.
constexpr double max_distance_in_radii = 3;
// This is well past the 2^-80 at which deep.cl takes a sample to be interior.
constexpr int attracted_exponent = -100;

long bits_needed(const Geometry& geometry) {
  return std::max(0L, static_cast<long>(-geometry.log2_spacing())) + guard_bits;
}

ComplexFloatExp plain_if_possible(ComplexFloatExp value, int min_exponent = min_plain_exponent) {
  if (value.exponent < min_exponent) return value;
  value.x *= ComplexFloatExp::power_of_two(value.exponent);
  value.y *= ComplexFloatExp::power_of_two(value.exponent);
  value.exponent = 0;
  return value;
}

}  // namespace

std::vector<RoundedPoint<float>> in_floats(std::span<const OrbitPoint> orbit) {
  std::vector<RoundedPoint<float>> points;
  points.reserve(orbit.size());
  for (const OrbitPoint& point : orbit) {
    const ComplexFloatExp z =
        plain_if_possible({point.x, point.y, point.exponent}, min_plain_float_exponent);
    const ComplexFloatExp margin =
        plain_if_possible({point.margin, 0, point.margin_exponent}, min_plain_float_exponent);
    points.push_back({mantissa_as<float>(z.x), mantissa_as<float>(z.y),
                      mantissa_as<float>(margin.x), z.exponent, margin.exponent});
  }
  return points;
}

ReferenceOrbit::ReferenceOrbit(const Geometry& geometry, OrbitCache cache)
    : c_(geometry.centre),
      cache_(std::move(cache)),
      bits_(FixedOrbit::rounded_up(bits_needed(geometry) + spare_bits)) {
  // A picture of another size may have been given a little more or less precision.
  for (const long bits : {bits_, FixedOrbit::rounded_up(bits_needed(geometry)),
                          FixedOrbit::rounded_up(bits_needed(geometry) + 2 * spare_bits)}) {
    std::optional<StoredOrbit> stored = cache_.load(c_, bits);
    if (!stored) continue;
    orbit_ = std::make_unique<FixedOrbit>(c_, bits);
    if (stored->state.size() != orbit_->state().size()) continue;
    bits_ = bits;
    orbit_->set_state(stored->state);
    known_ = std::move(stored->points);
    next_store_ += known_.size();
    return;
  }
  orbit_ = std::make_unique<FixedOrbit>(c_, bits_);
  known_ = {{0, 0, 4, ComplexFloatExp::lowest_exponent, 0}};
  record();
}

bool ReferenceOrbit::serves(const Geometry& geometry) const {
  return bits_ >= bits_needed(geometry) &&
         std::abs(geometry.offset_of(c_)) <= max_distance_in_radii * geometry.radius();
}

void ReferenceOrbit::record() {
  const ComplexFloatExp z = plain_if_possible(orbit_->z());
  OrbitPoint point{z.x, z.y, z.exponent == 0 ? 4 - (z.x * z.x + z.y * z.y) : 4, z.exponent, 0};
  if (std::abs(point.margin) < 0x1p-6) {
    const ComplexFloatExp margin = plain_if_possible(orbit_->margin());
    point.margin = margin.x;
    point.margin_exponent = margin.exponent;
  }
  known_.push_back(point);
}

// Near c = -2 a sample may escape and yet stay near |z| = 2, for up to a step for each two bits of
// precision. Its distance estimate follows it there.
bool ReferenceOrbit::is_wanted_past(std::uint32_t max_iterations) const {
  const OrbitPoint& last = known_[end_.length - 1];
  return end_.length <= std::size_t{max_iterations} + 1 + bits_ / 2 &&
         ComplexFloatExp(last.margin, 0, last.margin_exponent).exponent < -9;
}

void ReferenceOrbit::extend(const Geometry& geometry, std::uint32_t max_iterations,
                            const Control& control, std::uint64_t max_bytes) {
  const int log2_spacing = static_cast<int>(std::floor(geometry.log2_spacing()));
  const std::size_t cores = host_threads();
  std::unique_ptr<SpinningTeam> team;
  while (end_.length <= std::size_t{max_iterations} + 1 || is_wanted_past(max_iterations)) {
    const OrbitPoint& last = known_[end_.length - 1];
    const ComplexFloatExp z(last.x, last.y, last.exponent);
    // Samples restart from the orbit's beginning at its end, which loses them nothing if they have
    // escaped, or if the orbit is nearer 0 there than neighbouring samples are to each other.
    if (z.exponent >= 2 || z.exponent < end_.derivative.exponent + log2_spacing - 8) break;
    // They also lose nothing if it has fallen into a cycle: the samples that are still close to it
    // have fallen too.
    const ComplexFloatExp twice(z.x, z.y, z.exponent + 1);
    const ComplexFloatExp growth = twice * end_.growth;
    if (growth.exponent < attracted_exponent) break;
    if (end_.length >= max_bytes / sizeof(OrbitPoint)) {
      throw UnavailableError(fmt::format(
          "the reference orbit passes the {} bytes that a buffer of this device can hold; lower "
          "the iteration limit to {}",
          max_bytes, end_.length - 2));
    }
    if (end_.length % 256 == 0) {
      if (control.stop.stop_requested()) throw Cancelled();
      if (control.progress)
        control.progress(std::min<std::size_t>(end_.length - 1, max_iterations), max_iterations);
    }
    if (end_.length == known_.size()) {
      if (!team) team = orbit_->make_team(cores);
      orbit_->step(team.get());
      record();
    }
    end_ = {end_.length + 1, twice * end_.derivative + ComplexFloatExp(1, 0, 0), growth};
  }
  team.reset();
  if (end_.length < next_store_) return;
  cache_.store(c_, bits_, known_, orbit_->state());
  // It waits for a quarter more, so that an orbit which grows bit by bit is not written whole each
  // time.
  next_store_ = known_.size() + known_.size() / 4 + min_points_stored;
}

void OrbitSource::start(const Scene& scene) {
  // The device's limit is not known yet, and this is the least that OpenCL allows.
  constexpr std::uint64_t max_bytes = std::uint64_t{128} << 20U;
  validate(scene);
  if (!is_deep(precision_for(scene))) return;
  background_ = {};
  background_ = std::jthread([this, scene](const std::stop_token& stop) {
    try {
      const Geometry geometry(scene.view, scene.antialias);
      orbit_ = std::make_unique<ReferenceOrbit>(geometry, cache_);
      orbit_->extend(geometry, scene.max_iterations.value_or(max_deep_iterations), {stop},
                     max_bytes);
    } catch (const std::exception&) {
      // `orbit_for` goes on from here, and meets the same trouble if it is real.
    }
    if (orbit_) orbit_->rewind();
  });
}

const ReferenceOrbit* OrbitSource::orbit_for(const ResolvedScene& scene, const Control& control,
                                             std::uint64_t max_bytes) {
  if (!is_deep(scene.precision)) return nullptr;
  background_ = {};
  const Geometry geometry = scene.geometry();
  if (!orbit_ || !orbit_->serves(geometry))
    orbit_ = std::make_unique<ReferenceOrbit>(geometry, cache_);
  orbit_->extend(geometry, scene.max_iterations, control, max_bytes);
  return orbit_.get();
}

}  // namespace clproof::mandelbrot
