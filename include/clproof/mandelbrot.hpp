#pragma once

#include <clproof/api.hpp>
#include <clproof/device.hpp>
#include <clproof/program.hpp>
#include <clproof/scheduler.hpp>
#include <clproof/timing.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// A grid of pixels on the complex plane. docs/mandelbrot/mandelbrot.md gives each pixel's exact
/// point.
struct View {
  /// The centre and the width, as decimals of any length.
  std::string x = "0";
  std::string y = "0";
  std::string size = "4";
  std::uint32_t width = 1024;
  std::uint32_t height = 1024;
  /// Offsets from the centre are flipped, then stretched, then rotated. Angles are in degrees.
  bool flipped = false;
  double stretch = 1;
  double stretch_angle = 0;
  double rotation = 0;

  bool operator==(const View&) const = default;
};

/// `deep` perturbs in doubles. `deep_float32` does so in floats, and needs no fp64.
enum class Precision { automatic, float32, float64, deep, deep_float32 };

/// What distance estimates add: dark filaments, light and shadow on slopes, or both.
enum class Shading { none, distance, slope, both };

/// How a smooth iteration count n becomes a position in the palette's cycle.
struct ColourScale {
  /// The position is (n - start) / period, or if `logarithmic`, cycles x log2(1 + that).
  bool logarithmic = false;
  /// Both are under 2^32, and are whole numbers unless the scale is logarithmic.
  double start = 0;
  double period = 256;
  /// At most 1, and lower only in a logarithmic scale. It slows down a palette of many colours.
  float cycles = 1;

  bool operator==(const ColourScale&) const = default;
};

/// All the settings of a picture. `Renderer::resolve` chooses those that are left automatic.
struct Scene {
  View view{};
  /// The iteration limit. If it is empty, one is chosen to suit the view.
  std::optional<std::uint32_t> max_iterations = 1024;
  Precision precision = Precision::automatic;
  /// Whether to fuse multiply-adds. If it is empty, they are fused if every device does so in
  /// hardware.
  std::optional<bool> fma{};
  /// Turns off the shortcuts for interior points. The counts are the same.
  bool brute_force = false;
  /// Samples along each side of a pixel.
  std::uint32_t antialias = 1;
  std::string palette = "classic";
  /// If it is empty, one is chosen to suit the view.
  std::optional<ColourScale> colour_scale = ColourScale{};
  /// A palette of your own: up to 4,096 colours as 0xRRGGBB, evenly spaced round the cycle. If
  /// there are any, `palette` only says where they are from.
  std::vector<std::uint32_t> colours{};
  Shading shading = Shading::none;
  /// Where the light on slopes comes from, in degrees anticlockwise from the picture's right.
  double light_angle = 135;

  bool operator==(const Scene&) const = default;
};

/// What a sample's orbit shows once it has gone on to |z| = 256. All are 0 at the iteration limit.
struct Exterior {
  /// Added to the count, it gives a smooth one.
  float smoothing = 0;
  /// The angle of z, in turns from 0 to 1.
  float phase = 0;
  /// The distance estimate in pixels, as an arrow away from the set: right, and down.
  float distance_x = 0;
  float distance_y = 0;

  float distance() const { return std::sqrt(distance_x * distance_x + distance_y * distance_y); }
};

/// Consecutive whole rows of a picture.
struct Band {
  std::uint32_t first_row = 0;
  std::uint32_t rows = 0;
  /// Each sample's iteration count. With antialias N there are N rows of N x width for each row of
  /// pixels.
  std::vector<std::uint32_t> counts{};
  /// Red, green and blue for each pixel.
  std::vector<std::uint8_t> rgb{};
  /// One for each sample, if `RenderOutputs::exterior` was set.
  std::vector<Exterior> exterior{};
  /// Smoothing terms, which only `Renderer::recolour` reads.
  std::vector<float> details{};
};

struct RenderOutputs {
  bool counts = true;
  bool rgb = true;
  /// Whether to fill in the RenderReport's totals, which costs a pass over the counts.
  bool totals = false;
  /// The rows to render; without `rows`, all from `first_row` on. A deep picture's rows are the
  /// same as in the whole if `first_row` is a multiple of 4.
  std::uint32_t first_row = 0;
  std::optional<std::uint32_t> rows{};
  bool exterior = false;
  /// Whether bands keep all that `Renderer::recolour` needs.
  bool recolourable = false;
};

struct RenderReport {
  DeviceTime time{};
  double longest_launch = 0;
  /// Iterations that samples went through. A shortcut adds none.
  double iterations = 0;
  /// Samples that reached the iteration limit without being shown to be interior.
  std::uint64_t undecided = 0;
};

CLPROOF_API std::vector<std::string> palette_names();

struct Minibrot {
  /// A view centred on the nucleus, with the whole minibrot in sight.
  View view{};
  std::uint32_t period = 0;
};

/// The small copy of the set of lowest period whose nucleus is in `view`, if there is one. It uses
/// no device. Progress starts again for each step of Newton's method. Throws InputError if the
/// search passes its limits.
CLPROOF_API std::optional<Minibrot> find_minibrot(const View& view, const Control& control = {});

/// Draws the Mandelbrot set on one or more devices. Calls from several threads take turns.
/// A scene past the limits throws InputError; one that needs absent fp64, UnavailableError. A
/// device that draws wrong pixels in a program's self-test, with every workaround too, throws
/// Error.
class CLPROOF_API Renderer {
 public:
  explicit Renderer(const std::vector<Device>& devices = choose_fp64_devices(),
                    const BuildOptions& options = {});
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// Gives the scene with every automatic setting chosen. Choosing an iteration limit or a colour
  /// scale renders a small preview.
  Scene resolve(const Scene& scene, const Control& control = {});

  /// Whether much of the picture would be black only because the iteration limit is too low, judged
  /// by such a preview.
  bool needs_higher_cap(const Scene& scene, const Control& control = {});

  /// Builds a scene's programs and reference orbit now, and gives the first device's program.
  /// Here and in `resolve`, progress is in iterations of the orbit, which may end before the limit.
  Program prepare(const Scene& scene, const Control& control = {});

  /// Passes bands to `deliver` from top to bottom, on the caller's thread. Progress is in rows.
  RenderReport render(const Scene& scene, const std::function<void(const Band&)>& deliver,
                      const RenderOutputs& outputs = {}, const Control& control = {});

  /// All the rows as one band.
  Band render(const Scene& scene, const RenderOutputs& outputs = {}, const Control& control = {});

  /// A `recolourable` band's pixels in the scene's palette, colour scale and shading, without
  /// iterating. All else in the scene must be as it was. Shading needs the band's `exterior`, which
  /// it has if it was shaded.
  std::vector<std::uint8_t> recolour(const Scene& scene, const Band& band);

  std::vector<Device> devices() const;

  /// A line for each program that failed its self-test as it was, and runs with a workaround.
  std::vector<std::string> workarounds() const;

 private:
  struct CLPROOF_PRIVATE State;
  std::unique_ptr<State> state_;
};

}  // namespace clproof
