#pragma once

#include <clproof/scheduler.hpp>
#include "mandelbrot/rendering/fixed_orbit.hpp"
#include "mandelbrot/rendering/float_exp.hpp"
#include "mandelbrot/rendering/geometry.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <thread>
#include <vector>

namespace clproof::mandelbrot {

/// The layout of `orbit_point` in deep.cl. Exponents are 0, and the values plain, unless they are
/// tiny.
template <class Real>
struct RoundedPoint {
  Real x;
  Real y;
  /// 4 - |z|^2, which a real could not work out when |z| is very near 2.
  Real margin;
  std::int32_t exponent;
  std::int32_t margin_exponent;
};

using OrbitPoint = RoundedPoint<double>;

/// An orbit's points for a device without fp64.
std::vector<RoundedPoint<float>> in_floats(std::span<const OrbitPoint> orbit);

struct StoredOrbit {
  std::vector<OrbitPoint> points;
  /// The last point in full, from which the orbit can go on.
  std::vector<double> state;
};

/// Reference orbits between runs. It only saves time, so no failure to read or write is an error.
class OrbitCache {
 public:
  static constexpr std::uint64_t default_max_bytes = std::uint64_t{512} << 20U;

  /// It keeps a folder in `cache_directory`, unless that is empty. Past `max_bytes`, the orbits
  /// that have gone unused for longest are deleted.
  explicit OrbitCache(const std::filesystem::path& cache_directory = {},
                      std::uint64_t max_bytes = default_max_bytes);

  std::optional<StoredOrbit> load(const ExactPoint& c, long bits) const;
  void store(const ExactPoint& c, long bits, std::span<const OrbitPoint> points,
             std::span<const double> state) const;

 private:
  std::filesystem::path path_of(const ExactPoint& c, long bits) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uint64_t max_bytes_;
};

/// The orbit of one point at full precision, from z = 0, rounded for the device.
class ReferenceOrbit {
 public:
  /// Starts the orbit of the geometry's centre, with precision to spare for zooming in.
  explicit ReferenceOrbit(const Geometry& geometry, OrbitCache cache = OrbitCache());

  /// Whether it is near and precise enough for a geometry.
  bool serves(const Geometry& geometry) const;

  /// Makes it long enough for a geometry and an iteration limit, and reports progress towards the
  /// iteration limit. Throws Cancelled if stopped, and UnavailableError as soon as it passes
  /// `max_bytes`: an orbit may end long before the iteration limit.
  void extend(const Geometry& geometry, std::uint32_t max_iterations, const Control& control = {},
              std::uint64_t max_bytes = UINT64_MAX);

  /// Goes back to its first length. `extend` will not compute the same points again.
  void rewind() { end_ = {}; }

  const ExactPoint& c() const { return c_; }
  std::span<const OrbitPoint> points() const { return std::span(known_).first(end_.length); }

 private:
  void record();
  bool is_wanted_past(std::uint32_t max_iterations) const;

  ExactPoint c_;
  OrbitCache cache_;
  long bits_;
  std::unique_ptr<FixedOrbit> orbit_;
  /// All the points that are computed or loaded, which may go past `end_`. A picture must not
  /// depend on what the cache happened to hold.
  std::vector<OrbitPoint> known_;
  /// Fewer new points are quicker to compute again than to store.
  static constexpr std::size_t min_points_stored = 10'000;
  /// The length at which it is worth storing again.
  std::size_t next_store_ = min_points_stored;
  struct End {
    std::size_t length = 2;
    /// The derivatives of the last z, by c and by the first z.
    ComplexFloatExp derivative{1, 0, 0};
    ComplexFloatExp growth{1, 0, 0};
  } end_;
};

/// Keeps the latest reference orbit for as long as it serves the scenes that follow.
class OrbitSource {
 public:
  explicit OrbitSource(const std::filesystem::path& cache_directory) : cache_(cache_directory) {}

  /// Starts on a deep scene's orbit in the background, and does nothing for another scene.
  void start(const Scene& scene);

  /// The orbit for a deep scene, and null for another. It takes over from the background, and
  /// throws as `ReferenceOrbit::extend` does.
  const ReferenceOrbit* orbit_for(const ResolvedScene& scene, const Control& control = {},
                                  std::uint64_t max_bytes = UINT64_MAX);

 private:
  OrbitCache cache_;
  std::unique_ptr<ReferenceOrbit> orbit_;
  std::jthread background_;
};

}  // namespace clproof::mandelbrot
