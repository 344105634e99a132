#include "core/base/integers.hpp"
#include "core/runtime/quirks.hpp"
#include "harness/check/suite.hpp"
#include "harness/check/test_context.hpp"
#include "mandelbrot/catalogue.hpp"
#include "mandelbrot/rendering/iterator.hpp"
#include "mandelbrot/rendering/orbit.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/scene.hpp"
#include "mandelbrot/rendering/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <map>

// The cases of `check`. They run the renderer's own kernels, with their default tunings and no
// workaround.

namespace clproof::mandelbrot {
namespace {

// MPFR is slow, so a deep picture is judged at this many seeded pixels.
constexpr std::size_t deep_spots = 256;
constexpr double workload_cost = 60;

// The range that each element of an output may be in. Until it is set, that is 0 to `ceiling`.
template <class T>
struct AllowedValues {
  AllowedValues(std::size_t size, T highest)
      : ceiling(highest), right(size), low(size), high(size, highest) {}

  void set(std::size_t index, double value, double tolerance = 0) {
    const auto clamped = [&](double x) {
      return static_cast<T>(std::clamp<double>(x, 0, ceiling));
    };
    right[index] = clamped(value);
    low[index] = clamped(value - tolerance);
    high[index] = clamped(value + tolerance);
  }

  void allow_any(std::size_t first, std::size_t count) {
    std::fill_n(&low[first], count, 0);
    std::fill_n(&high[first], count, ceiling);
  }

  Expected expected() const { return {right, low, high}; }

  T ceiling;
  std::vector<T> right, low, high;
};

class PicturePlanner {
 public:
  PicturePlanner(const ResolvedScene& scene, TestContext& context)
      : scene_(scene),
        context_(context),
        reference_(scene, false),
        geometry_(reference_.geometry()),
        variant_(KernelVariant::of(scene)),
        tuning_(mandelbrot_tuning(context.device().info(), variant_)),
        plan_{.source = mandelbrot_source(variant_, tuning_)},
        counts_(std::size_t{geometry_.columns} * geometry_.rows, scene.max_iterations),
        levels_(std::size_t{3} * scene.view.width * scene.view.height, UINT8_MAX) {}

  // Iterates all the way in one launch or, with `first_slice` under the limit, in two.
  template <class Real>
  void add_direct(cl_uint first_slice) {
    expect_replay();
    const SampleGrid grid = sample_grid(scene_, nullptr);
    const auto& terms = std::get<AxisTerms<Real>>(grid.points);
    const std::size_t stride = round_up(geometry_.columns, tuning_.width);
    const auto capacity =
        static_cast<cl_uint>(counts_.right.size() + tuning_.width * tuning_.chains);
    const std::size_t list_reals = variant_.saved_reals() * capacity;
    Launch start =
        iterate_launch(stride / tuning_.width, divide_up(geometry_.rows, tuning_.chains));
    start = with(start,
                 PlanBuffer::input("columns", terms.columns,
                                   {.length = geometry_.columns, .stride = stride}),
                 static_cast<cl_uint>(stride), PlanBuffer::input("rows", terms.rows), capacity);
    // A sound device parks nothing in its last launch, but a wrong one needs a list to park in.
    const Argument spare_list =
        plan_.add(PlanBuffer::scratch("spare_list", scalar_type<Real>(), list_reals));
    const Argument spare_samples =
        plan_.add(PlanBuffer::scratch("spare_samples", ScalarType::uint32, capacity));
    const Argument spare_size = plan_.add(PlanBuffer::input("spare_size", std::vector<cl_uint>{0}));
    const Launch first = with(start, 0U, first_slice, 0U, Argument::null(), Argument::null());
    if (first_slice == scene_.max_iterations)
      return add_iterating(with(first, spare_list, spare_samples, spare_size), grid);

    const auto parked = static_cast<cl_uint>(
        std::ranges::count_if(counts_.right, [&](cl_uint count) { return count > first_slice; }));
    const Argument list = plan_.add(PlanBuffer::input("list", std::vector<Real>(list_reals)));
    const Argument samples =
        plan_.add(PlanBuffer::input("list_samples", std::vector<cl_uint>(capacity)));
    PlanBuffer size = PlanBuffer::input("list_size", std::vector<cl_uint>{0});
    size.expected.values = std::vector{parked};
    size.launches_needed = 1;
    add_iterating(with(first, list, samples, size), grid);
    start.range = resume_range(context_.kernel(plan_, start.kernel), tuning_, parked);
    add_iterating(with(start, first_slice, scene_.max_iterations - first_slice, parked, list,
                       samples, spare_list, spare_samples, spare_size),
                  grid);
  }

  template <class Real>
  void add_deep() {
    expect_spots();
    OrbitSource orbits({});
    const SampleGrid grid = sample_grid(scene_, orbits.orbit_for(scene_));
    const auto& points = std::get<Perturbation<Real>>(grid.points);
    const std::vector orbit(points.orbit.begin(), points.orbit.end());
    const ScalarType words =
        sizeof(Real) == sizeof(float) ? ScalarType::uint32 : ScalarType::uint64;
    const std::size_t across = divide_up(geometry_.columns, deep_tile_width(tuning_));
    const std::size_t down = divide_up(geometry_.rows, tuning_.width / deep_tile_width(tuning_));
    const Launch start = with(
        iterate_launch(across, down), PlanBuffer::input("orbit", Array(orbit, words)),
        PlanBuffer::input("bla_table", Array(points.bla_table, words)),
        static_cast<cl_int>(orbit.size() - 1), points.corner, points.across, points.down,
        points.exponent, 0U,
        PlanBuffer::scratch("saved", words, across * down * tuning_.width * variant_.saved_reals()),
        PlanBuffer::scratch("paused", ScalarType::uint8, across * down));
    const Argument unfinished = plan_.add(PlanBuffer::input("unfinished", std::vector<cl_uint>{0}));
    // Work-items pause twice on the way, and then have all the budget that they need.
    for (const cl_int budget : {128, 1024, 1 << 30})
      add_iterating(with(start, plan_.launches.empty() ? 0 : 1, budget, unfinished), grid);
  }

  void add_colour() {
    plan_.buffers[counts_buffer_.number].launches_needed = plan_.launches.size();
    const PaletteTables palette(palette_of(scene_));
    const ColourArguments look(scene_);
    Launch launch{.kernel = "colour"};
    launch.range = quirks::rows_range(context_.kernel(plan_, launch.kernel), scene_.view.width,
                                      scene_.view.height, 128);
    rgb_buffer_ = plan_.add(PlanBuffer::output("rgb", levels_.expected()));
    plan_.launches.push_back(with(
        launch, rgb_buffer_, counts_buffer_, details_, scene_.view.width, scene_.antialias,
        scene_.max_iterations, look.logarithmic, look.start, look.period,
        PlanBuffer::input("palette", palette.packed), PlanBuffer::input("light", palette.light),
        PlanBuffer::input("encoding", palette.encoding), look.fine_scale, exterior_, look.shading));
  }

  PlanResult execute() {
    PlanResult result = context_.execute(plan_);
    while (!result.passed() && set_aside(result.location)) result = context_.execute(plan_);
    return result;
  }

 private:
  Argument argument(const PlanBuffer& buffer) { return plan_.add(buffer); }
  static Argument argument(const Argument& made) { return made; }
  static Argument argument(std::integral auto number) { return Argument::of(number); }
  static Argument argument(const cl_float4& vector) {
    return {.value = std::vector(std::begin(vector.s), std::end(vector.s))};
  }
  template <class Real>
  static Argument argument(std::complex<Real> pair) {
    return {.value = std::vector{pair.real(), pair.imag()}};
  }

  // The launch with more arguments. New buffers among them are added to the plan.
  Launch with(Launch launch, const auto&... values) {
    (launch.arguments.push_back(argument(values)), ...);
    return launch;
  }

  // A launch with the arguments that both `iterate` kernels start with.
  Launch iterate_launch(std::size_t across, std::size_t down) {
    Launch launch{.kernel = "iterate"};
    launch.range = tiled_range(context_.kernel(plan_, launch.kernel), tuning_, across, down);
    const std::size_t samples = counts_.right.size();
    counts_buffer_ = plan_.add(PlanBuffer::output("counts", counts_.expected()));
    details_ = plan_.add(PlanBuffer::scratch("details", ScalarType::float32, samples));
    if (variant_.distances)
      exterior_ = plan_.add(PlanBuffer::scratch("exterior", ScalarType::float32, 4 * samples));
    return with(launch, counts_buffer_, details_, geometry_.columns, geometry_.rows,
                scene_.max_iterations, palette_of(scene_).extra_steps);
  }

  // Adds a launch to the plan, with the arguments that both kernels end with.
  void add_iterating(const Launch& launch, const SampleGrid& grid) {
    plan_.launches.push_back(with(launch, Argument::null(), exterior_, grid.pixel_axes));
  }

  void expect_colour(std::size_t pixel, const Colour& colour) {
    for (std::size_t channel = 0; channel < colour.size(); ++channel)
      levels_.set(3 * pixel + channel, std::round(colour.at(channel)), colour_levels);
  }

  void expect_replay() {
    // No orbit of these views comes near a subnormal number.
    const FloatMode mode{.toward_zero = float_mode(context_.device()).toward_zero};
    const std::size_t side = scene_.antialias;
    std::vector<Escape> samples(side * side);
    for (std::size_t pixel = 0; pixel < levels_.right.size() / 3; ++pixel) {
      for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        const std::size_t column = pixel % scene_.view.width * side + sample % side;
        const std::size_t row = pixel / scene_.view.width * side + sample / side;
        samples[sample] = reference_.replay(column, row, mode);
        counts_.set(row * geometry_.columns + column, samples[sample].count);
      }
      expect_colour(pixel, reference_colour(samples, scene_, palette_of(scene_)).low);
    }
  }

  void expect_spots() {
    for (const std::uint64_t pixel : random_pixels(scene_.view, deep_spots, context_.seed())) {
      const ExactPixel& exact = spots_[pixel] = exact_pixel(reference_, pixel);
      counts_.set(pixel, exact.samples[0].count);
      expect_colour(pixel, exact.colour.low);
    }
  }

  // Stops judging a deep pixel if it is unstable. That is slow to learn, so it is asked only of a
  // pixel that seems wrong.
  bool set_aside(const FailureLocation& location) {
    if (!is_deep(scene_.precision)) return false;
    const bool colour = location.buffer == rgb_buffer_.number;
    const std::uint64_t pixel = colour ? location.index / 3 : location.index;
    if (!spots_.contains(pixel)) return false;
    const Stability stable = stability_of(spots_.extract(pixel).mapped(), reference_);
    if (!stable.counts) counts_.allow_any(pixel, 1);
    if (!stable.colour) levels_.allow_any(3 * pixel, 3);
    plan_.buffers[counts_buffer_.number].expected = counts_.expected();
    plan_.buffers[rgb_buffer_.number].expected = levels_.expected();
    return !(colour ? stable.colour : stable.counts);
  }

  const ResolvedScene& scene_;
  TestContext& context_;
  SampleReference reference_;
  const Geometry& geometry_;
  KernelVariant variant_;
  MandelbrotTuning tuning_;
  TestPlan plan_;
  AllowedValues<cl_uint> counts_;
  AllowedValues<cl_uchar> levels_;
  Argument counts_buffer_;
  Argument details_;
  Argument exterior_ = Argument::null();
  Argument rgb_buffer_;
  /// The pixels that are judged, and are not yet known to be stable.
  std::map<std::uint64_t, ExactPixel> spots_;
};

// With `first_slice` under the iteration limit, it checks only the counts, in two launches of which
// the second resumes from the first's list. A deep scene must not be antialiased.
PlanResult check_picture(const ResolvedScene& scene, cl_uint first_slice, TestContext& context) {
  PicturePlanner planner(scene, context);
  if (scene.precision == Precision::float32) planner.add_direct<float>(first_slice);
  if (scene.precision == Precision::float64) planner.add_direct<double>(first_slice);
  if (scene.precision == Precision::deep) planner.add_deep<double>();
  if (scene.precision == Precision::deep_float32) planner.add_deep<float>();
  if (first_slice == scene.max_iterations) planner.add_colour();
  return planner.execute();
}

PlanResult check_scene(ResolvedScene scene, TestContext& context) {
  PlanResult result = check_picture(scene, scene.max_iterations, context);
  if (is_deep(scene.precision) || scene.antialias > 1 || !result.can_go_on()) return result;
  // No sample here is in the main cardioid or bulb, or settles into a cycle early.
  scene.view = {"-0.7453", "0.1127", "0.0065", 43, 29};
  return result += check_picture(scene, 96, context);
}

// A view off the axis, of an odd size, with interior and boundary. Doubles could draw it, but in
// deep zoom its samples rebase and fall into cycles.
ResolvedScene boundary(Precision precision, bool fused = true, std::uint32_t antialias = 1) {
  const View view{"-0.76", "0.12", "0.11", 67, 43};
  return {view, is_deep(precision) ? 5000U : 1001U, precision, fused, false, antialias};
}

// The point i is on the boundary at every scale. This size is past the range of doubles.
ResolvedScene deep_spiral(Precision precision) {
  return {{"0", "1", "1e-320", 23, 14}, 2000, precision};
}

// Its colours depend on the distance estimates.
ResolvedScene shaded(ResolvedScene scene) {
  scene.shading = Shading::both;
  return scene;
}

TableSuite::Row mandelbrot_case(const std::string& name, const ResolvedScene& scene, bool quick) {
  const CaseInfo info{.name = "workload/mandelbrot/" + name,
                      .batch = fmt::format("mandelbrot {} {} {}", name_of(scene.precision),
                                           scene.fma, name_of(scene.shading)),
                      .requirements = {.fp64 = uses_fp64(scene.precision)},
                      .cost = workload_cost,
                      .quick = quick,
                      .family = is_deep(scene.precision) ? "deep zoom" : "direct iteration"};
  return {info, [scene](TestContext& context) { return check_scene(scene, context); }};
}

}  // namespace

std::unique_ptr<Suite> make_suite() {
  constexpr bool quick = true;
  return std::make_unique<TableSuite>(std::vector{
      mandelbrot_case("antialias", boundary(Precision::float32, true, 3), !quick),
      mandelbrot_case("deep", deep_spiral(Precision::deep), quick),
      mandelbrot_case("deep-boundary", boundary(Precision::deep), !quick),
      mandelbrot_case("deep-float", deep_spiral(Precision::deep_float32), !quick),
      mandelbrot_case("deep-float-boundary", boundary(Precision::deep_float32), !quick),
      mandelbrot_case("deep-shaded", shaded(deep_spiral(Precision::deep)), !quick),
      mandelbrot_case("double", boundary(Precision::float64), quick),
      mandelbrot_case("double-unfused", boundary(Precision::float64, false), !quick),
      mandelbrot_case("float", boundary(Precision::float32), !quick),
      mandelbrot_case("float-shaded", shaded(boundary(Precision::float32)), !quick),
      mandelbrot_case("float-unfused", boundary(Precision::float32, false), quick),
  });
}

}  // namespace clproof::mandelbrot
