#pragma once

#include <clproof/api.hpp>
#include <clproof/device.hpp>
#include <clproof/program.hpp>
#include <clproof/scheduler.hpp>
#include <clproof/timing.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// A grid of pixels on the complex plane. docs/mandelbrot.md gives each pixel's exact point.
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

enum class Precision { automatic, float32, float64, deep };

/// How a smooth count n becomes a place in the palette's cycle.
struct ColourScale {
  /// (n - start) / period, or with `logarithmic`, log2(1 + that).
  bool logarithmic = false;
  std::uint32_t start = 0;
  std::uint32_t period = 256;

  bool operator==(const ColourScale&) const = default;
};

/// All that decides a picture. `Renderer::resolve` settles what is left automatic.
struct Scene {
  View view{};
  /// Empty for one that suits the view.
  std::optional<std::uint32_t> max_iterations = 1024;
  Precision precision = Precision::automatic;
  /// Empty to fuse if every device does so in hardware.
  std::optional<bool> fma{};
  /// No interior shortcuts. The counts are the same.
  bool brute_force = false;
  /// Samples along each side of a pixel.
  std::uint32_t antialias = 1;
  std::string palette = "classic";
  /// Empty for one that suits the view.
  std::optional<ColourScale> colour_scale = ColourScale{};

  bool operator==(const Scene&) const = default;
};

/// Whole rows of a picture.
struct Band {
  std::uint32_t first_row = 0;
  std::uint32_t rows = 0;
  /// One for each sample: with antialias N, N rows of N x width for each row of pixels.
  std::vector<std::uint32_t> counts{};
  /// Red, green and blue for each pixel.
  std::vector<std::uint8_t> rgb{};
};

struct RenderOutputs {
  bool counts = true;
  bool rgb = true;
  /// Whether to fill in the RenderReport's totals, which costs a pass over the counts.
  bool totals = false;
  /// Only these rows, or all from `first_row` on. A deep picture's rows are the same as in the
  /// whole if `first_row` is a multiple of 4.
  std::uint32_t first_row = 0;
  std::optional<std::uint32_t> rows{};
};

struct RenderReport {
  DeviceTime time{};
  double longest_launch = 0;
  /// Iterations that samples went through. A shortcut adds none.
  double iterations = 0;
  /// Samples that reached the cap without being shown to be interior.
  std::uint64_t undecided = 0;
};

CLPROOF_API std::vector<std::string> palette_names();

/// Draws the Mandelbrot set on one or more devices. Calls from several threads take turns.
/// A scene past the limits throws InputError; one that needs absent fp64, UnavailableError. A
/// device that draws wrong pixels in a program's self-test, with every workaround too, throws
/// Error.
class CLPROOF_API Renderer {
 public:
  explicit Renderer(const std::vector<Device>& devices = choose_fp64_devices(),
                    BuildOptions options = {});
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// The scene with nothing automatic. Choosing a cap or a colour scale renders a small probe.
  Scene resolve(Scene scene, const Control& control = {});

  /// Builds a scene's programs and reference orbit now, and gives the first device's program.
  /// Here and in `resolve`, progress is in iterations of the orbit, which may end before the cap.
  Program prepare(const Scene& scene, const Control& control = {});

  /// Passes bands to `deliver` from top to bottom, on the caller's thread. Progress is in rows.
  RenderReport render(const Scene& scene, const std::function<void(const Band&)>& deliver,
                      const RenderOutputs& outputs = {}, const Control& control = {});

  /// All the rows as one band.
  Band render(const Scene& scene, const RenderOutputs& outputs = {}, const Control& control = {});

  std::vector<Device> devices() const;

  /// A line for each program that failed its self-test as it was, and runs with a workaround.
  std::vector<std::string> workarounds() const;

 private:
  friend class OrbitSource;
  struct CLPROOF_PRIVATE State;
  std::unique_ptr<State> state_;
};

}  // namespace clproof
