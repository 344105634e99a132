#pragma once

#include "mandelbrot/rendering/geometry.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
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

}  // namespace clproof::mandelbrot
