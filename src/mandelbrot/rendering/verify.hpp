#pragma once

#include "core/runtime/features.hpp"
#include "harness/measure/verdict.hpp"
#include "mandelbrot/rendering/reference.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <cstdint>
#include <set>
#include <vector>

namespace clproof::mandelbrot {

/// How far a colour's channel may be from the reference's, rounded.
inline constexpr double colour_levels = 2;

/// The indices of `count` seeded pixels of a view, or of all if it has fewer.
std::set<std::uint64_t> random_pixels(const View& view, std::size_t count, std::uint64_t seed);

/// A pixel of a deep picture, by direct MPFR iteration.
struct ExactPixel {
  std::uint64_t index = 0;
  /// The samples, row by row.
  std::vector<Escape> samples;
  ColourRange colour;
};

/// Pixels are numbered row by row. `shift` is in samples.
ExactPixel exact_pixel(const SampleReference& reference, std::uint64_t index,
                       std::complex<double> shift = 0);

/// What stays the same when a deep pixel moves as far as its bound allows, and so can be judged.
struct Stability {
  bool counts = true;
  bool colour = true;
  bool exterior = true;
};
Stability stability_of(const ExactPixel& pixel, const SampleReference& reference);

/// Checks the bands of a scene against the host, on all its cores. In float and double,
/// every count must be exact, every colour within 2 levels and every distance within 1%. A deep
/// picture is checked at seeded pixels by direct MPFR iteration.
class PictureVerifier {
 public:
  /// A float sample may be rounded in any way that one of the `devices` is allowed to. With
  /// `exterior`, the bands must have that too. The scene must outlive this.
  PictureVerifier(const ResolvedScene& scene, const std::vector<Device>& devices, bool exterior);

  /// The band must have its counts; its colours are checked if it has them.
  void check(const Band& band);

  /// Call once, after the last band.
  Verdict finish();

 private:
  /// What the device gave for a pixel. The vectors are of its samples, row by row.
  struct DevicePixel {
    std::uint32_t column = 0;
    std::uint32_t row = 0;
    std::vector<std::uint32_t> counts;
    std::vector<Exterior> exterior;
    std::vector<std::uint8_t> rgb;
  };

  void take_from(const Band& band, DevicePixel& pixel) const;
  void replay_pixel(const DevicePixel& pixel, std::vector<Escape>& samples, Verdict& verdict) const;
  Verdict check_spot(const DevicePixel& spot) const;

  const ResolvedScene& scene_;
  Palette palette_;
  SampleReference reference_;
  bool exterior_;
  std::vector<FloatMode> modes_;
  /// The pixels of a deep picture that are checked. Each has no counts until its band comes.
  std::vector<DevicePixel> spots_;
  Verdict verdict_;
};

/// Checks a picture that is all in one band, with its exterior if it has one.
Verdict verify_picture(const ResolvedScene& scene, const std::vector<Device>& devices,
                       const Band& band);

}  // namespace clproof::mandelbrot
