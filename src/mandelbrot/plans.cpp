#include "mandelbrot/plans.hpp"

#include <clproof/fill.hpp>
#include "core/runtime/quirks.hpp"
#include "mandelbrot/rendering/colouring.hpp"
#include "mandelbrot/rendering/iterator.hpp"
#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/orbit_source.hpp"
#include "mandelbrot/rendering/verify.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace clproof::mandelbrot {
namespace {

// MPFR is slow, so a deep picture is judged at this many seeded pixels.
constexpr std::size_t deep_spots = 256;

// What a picture's samples and pixels may be. Until they are set, that is anything.
class ExpectedPicture {
 public:
  explicit ExpectedPicture(const ResolvedScene& scene)
      : pixels_(std::size_t{scene.view.width} * scene.view.height),
        counts_(pixels_ * scene.antialias * scene.antialias),
        max_counts_(counts_.size(), scene.max_iterations),
        levels_{std::vector<cl_uchar>(3 * pixels_), std::vector<cl_uchar>(3 * pixels_),
                std::vector<cl_uchar>(3 * pixels_, UINT8_MAX)} {}

  void set_count(std::size_t sample, std::uint32_t count) {
    counts_[sample] = max_counts_[sample] = count;
  }

  void set_colour(std::size_t pixel, const Colour& colour) {
    const std::array<double, 3> offsets{0, -colour_levels, colour_levels};
    for (std::size_t part = 0; part < offsets.size(); ++part) {
      for (std::size_t channel = 0; channel < colour.size(); ++channel) {
        levels_.at(part)[3 * pixel + channel] = static_cast<cl_uchar>(
            std::clamp(std::round(colour.at(channel)) + offsets.at(part), 0.0, 255.0));
      }
    }
  }

  void allow_any_colour(std::size_t pixel) {
    std::fill_n(&levels_[1][3 * pixel], 3, 0);
    std::fill_n(&levels_[2][3 * pixel], 3, UINT8_MAX);
  }

  void allow_any_count(std::size_t sample, std::uint32_t max_iterations) {
    counts_[sample] = 0;
    max_counts_[sample] = max_iterations;
  }

  std::size_t pixels() const { return pixels_; }
  const std::vector<cl_uint>& min_counts() const { return counts_; }
  Expected counts() const { return {counts_, counts_, max_counts_}; }
  Expected rgb() const { return {levels_[0], levels_[1], levels_[2]}; }

 private:
  std::size_t pixels_;
  std::vector<cl_uint> counts_;
  std::vector<cl_uint> max_counts_;
  /// The right, the lowest and the highest level of each channel.
  std::array<std::vector<cl_uchar>, 3> levels_;
};

template <class... Values>
void append_values(std::vector<Argument>& arguments, Values... values) {
  (arguments.push_back(Argument::of(values)), ...);
}

Argument vector_argument(const cl_float4& vector) {
  return {.value = std::vector(std::begin(vector.s), std::end(vector.s))};
}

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
        expected_(scene) {}

  // With `first_slice` under the iteration limit, a second launch resumes the samples that are
  // left.
  template <class Real>
  void add_direct(cl_uint first_slice) {
    const SampleGrid grid = sample_grid(scene_, nullptr);
    const auto& terms = std::get<AxisTerms<Real>>(grid.points);
    expect_replay();
    const std::size_t stride = round_up(geometry_.columns, tuning_.width);
    Launch start = iterate_launch(divide_up(geometry_.columns, tuning_.width),
                                  divide_up(geometry_.rows, tuning_.chains));
    start.arguments.push_back(plan_.add(PlanBuffer::input(
        "columns", terms.columns, {.length = geometry_.columns, .stride = stride})));
    append_values(start.arguments, static_cast<cl_uint>(stride));
    start.arguments.push_back(plan_.add(PlanBuffer::input("rows", terms.rows)));
    const std::vector<cl_uint>& counts = expected_.min_counts();
    const std::size_t per_item = tuning_.width * tuning_.chains;
    const auto capacity = static_cast<cl_uint>(counts.size() + per_item);
    const std::size_t list_reals = variant_.saved_reals() * capacity;
    const std::vector<Argument> no_list(2, Argument::null());
    // A sound device parks nothing in its last launch. A wrong one must have somewhere to.
    const std::vector spare{
        plan_.add(PlanBuffer::scratch("spare_list", scalar_type<Real>(), list_reals)),
        plan_.add(PlanBuffer::scratch("spare_samples", ScalarType::uint32, capacity))};
    const Argument spare_size = plan_.add(PlanBuffer::input("spare_size", std::vector<cl_uint>{0}));
    const auto add_launch = [&](Launch launch, std::array<cl_uint, 3> done_slice_resumed,
                                const std::vector<Argument>& from, const std::vector<Argument>& to,
                                const Argument& list_size) {
      append_values(launch.arguments, capacity, done_slice_resumed[0], done_slice_resumed[1],
                    done_slice_resumed[2]);
      for (const Argument& argument : {from[0], from[1], to[0], to[1], list_size})
        launch.arguments.push_back(argument);
      add_iterating(launch, grid);
    };
    const cl_uint max_iterations = scene_.max_iterations;
    if (first_slice >= max_iterations)
      return add_launch(start, {0, max_iterations, 0}, no_list, spare, spare_size);

    const auto parked = static_cast<cl_uint>(std::count_if(
        counts.begin(), counts.end(), [&](cl_uint count) { return count > first_slice; }));
    const std::vector list{
        plan_.add(PlanBuffer::input("list", std::vector<Real>(list_reals))),
        plan_.add(PlanBuffer::input("list_samples", std::vector<cl_uint>(capacity)))};
    PlanBuffer size = PlanBuffer::input("list_size", std::vector<cl_uint>{0});
    size.expected.values = std::vector{parked};
    size.launches_needed = 1;
    const Argument list_size = plan_.add(size);
    add_launch(start, {0, first_slice, 0}, no_list, list, list_size);
    Launch resume = start;
    resume.range.global = resume.range.local;
    resume.range.global[0] *=
        divide_up(parked, per_item * resume.range.local[0] * resume.range.local[1]);
    add_launch(resume, {first_slice, max_iterations - first_slice, parked}, list, spare,
               spare_size);
  }

  template <class Real>
  void add_deep() {
    expect_spots();
    OrbitSource orbits({});
    const SampleGrid grid = sample_grid(scene_, orbits.orbit_for(scene_));
    const auto& points = std::get<Perturbation<Real>>(grid.points);
    const ScalarType words =
        sizeof(Real) == sizeof(float) ? ScalarType::uint32 : ScalarType::uint64;
    const std::size_t across = divide_up(geometry_.columns, deep_tile_width(tuning_));
    const std::size_t down = divide_up(geometry_.rows, tuning_.width / deep_tile_width(tuning_));
    Launch start = iterate_launch(across, down);
    std::vector<Argument>& arguments = start.arguments;
    arguments.push_back(plan_.add(PlanBuffer::input(
        "orbit", Array(std::vector(points.orbit.begin(), points.orbit.end()), words))));
    arguments.push_back(plan_.add(PlanBuffer::input("bla_table", Array(points.bla_table, words))));
    append_values(arguments, static_cast<cl_int>(points.orbit.size() - 1));
    for (const std::complex<Real> offset : {points.corner, points.across, points.down}) {
      arguments.push_back({.value = std::vector{offset.real(), offset.imag()}});
    }
    append_values(arguments, cl_int{points.exponent}, cl_uint{0});
    arguments.push_back(plan_.add(PlanBuffer::scratch(
        "saved", words, across * down * tuning_.width * variant_.saved_reals())));
    arguments.push_back(plan_.add(PlanBuffer::scratch("paused", ScalarType::uint8, across * down)));
    const Argument unfinished = plan_.add(PlanBuffer::input("unfinished", std::vector<cl_uint>{0}));
    // Work-items pause twice on the way, and then have all the budget that they need.
    for (const cl_int budget : {128, 1024, 1 << 30}) {
      Launch launch = start;
      append_values(launch.arguments, cl_int{plan_.launches.empty() ? 0 : 1}, budget);
      launch.arguments.push_back(unfinished);
      add_iterating(launch, grid);
    }
  }

  void add_colour() {
    plan_.buffers[counts_.number].launches_needed = plan_.launches.size();
    const PaletteTables palette(palette_of(scene_));
    const ColourArguments look(scene_);
    Launch launch{.kernel = "colour"};
    launch.range = quirks::rows_range(context_.kernel(plan_, launch.kernel), scene_.view.width,
                                      scene_.view.height, 128);
    rgb_ = plan_.add(PlanBuffer::output("rgb", expected_.rgb()));
    launch.arguments = {rgb_, counts_, details_};
    append_values(launch.arguments, scene_.view.width, scene_.antialias, scene_.max_iterations,
                  look.logarithmic, look.start, look.period);
    launch.arguments.push_back(plan_.add(PlanBuffer::input("palette", palette.packed)));
    launch.arguments.push_back(plan_.add(PlanBuffer::input("light", palette.light)));
    launch.arguments.push_back(plan_.add(PlanBuffer::input("encoding", palette.encoding)));
    launch.arguments.push_back(vector_argument(look.fine_scale));
    launch.arguments.push_back(exterior_);
    launch.arguments.push_back(vector_argument(look.shading));
    plan_.launches.push_back(launch);
  }

  PlanResult execute() {
    PlanResult result = context_.execute(plan_);
    while (!result.passed() && set_aside(result.location)) result = context_.execute(plan_);
    return result;
  }

 private:
  // Stops judging a deep pixel if it is unstable. That is slow to learn, so it is asked only of a
  // pixel that seems wrong.
  bool set_aside(const FailureLocation& location) {
    if (!is_deep(scene_.precision)) return false;
    const bool colour = location.buffer == rgb_.number;
    const auto pixel = static_cast<std::uint32_t>(colour ? location.index / 3 : location.index);
    if (!spots_.contains(pixel)) return false;
    const Stability stable = stability_of(spots_.extract(pixel).mapped(), scene_, reference_,
                                          pixel % scene_.view.width, pixel / scene_.view.width);
    if (!stable.counts) expected_.allow_any_count(pixel, scene_.max_iterations);
    if (!stable.colour) expected_.allow_any_colour(pixel);
    plan_.buffers[counts_.number].expected = expected_.counts();
    plan_.buffers[rgb_.number].expected = expected_.rgb();
    return !(colour ? stable.colour : stable.counts);
  }

  std::size_t sample_index(std::size_t pixel, std::size_t sample) const {
    const std::size_t side = scene_.antialias;
    const std::size_t row = pixel / scene_.view.width * side + sample / side;
    return row * geometry_.columns + pixel % scene_.view.width * side + sample % side;
  }

  void expect_replay() {
    // No orbit of these views comes near a subnormal number.
    const FloatMode mode{.toward_zero = float_mode(context_.device()).toward_zero};
    std::vector<Escape> samples(std::size_t{scene_.antialias} * scene_.antialias);
    for (std::size_t pixel = 0; pixel < expected_.pixels(); ++pixel) {
      for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        const std::size_t index = sample_index(pixel, sample);
        samples[sample] =
            reference_.replay(index % geometry_.columns, index / geometry_.columns, mode);
        expected_.set_count(index, samples[sample].count);
      }
      expected_.set_colour(pixel, reference_colour(samples, scene_, palette_of(scene_)).low);
    }
  }

  void expect_spots() {
    for (std::size_t draw = 0; spots_.size() < std::min(deep_spots, expected_.pixels()); ++draw) {
      const auto pixel =
          static_cast<std::uint32_t>(random_bits(context_.seed(), draw) % expected_.pixels());
      if (spots_.contains(pixel)) continue;
      const ExactPixel& exact = spots_[pixel] =
          exact_pixel(scene_, reference_, pixel % scene_.view.width, pixel / scene_.view.width);
      expected_.set_count(pixel, exact.samples[0].count);
      expected_.set_colour(pixel, exact.colour.low);
    }
  }

  // A launch with the arguments that both `iterate` kernels start with.
  Launch iterate_launch(std::size_t across, std::size_t down) {
    Launch launch{.kernel = "iterate"};
    launch.range = tiled_range(context_.kernel(plan_, launch.kernel), tuning_, across, down);
    counts_ = plan_.add(PlanBuffer::output("counts", expected_.counts()));
    details_ = plan_.add(
        PlanBuffer::scratch("details", ScalarType::float32, expected_.min_counts().size()));
    if (variant_.distances) {
      exterior_ = plan_.add(
          PlanBuffer::scratch("exterior", ScalarType::float32, 4 * expected_.min_counts().size()));
    }
    launch.arguments = {counts_, details_};
    append_values(launch.arguments, geometry_.columns, geometry_.rows, scene_.max_iterations,
                  palette_of(scene_).extra_steps);
    return launch;
  }

  // Adds a launch to the plan, with the arguments that both kernels end with.
  void add_iterating(Launch launch, const SampleGrid& grid) {
    for (const Argument& argument : {Argument::null(), exterior_, vector_argument(grid.pixel_axes)})
      launch.arguments.push_back(argument);
    plan_.launches.push_back(launch);
  }

  const ResolvedScene& scene_;
  TestContext& context_;
  SampleReference reference_;
  const Geometry& geometry_;
  KernelVariant variant_;
  MandelbrotTuning tuning_;
  TestPlan plan_;
  ExpectedPicture expected_;
  Argument counts_;
  Argument details_;
  Argument exterior_ = Argument::null();
  Argument rgb_;
  /// The pixels that are judged, and are not yet known to be stable.
  std::map<std::uint32_t, ExactPixel> spots_;
};

PlanResult check_scene(const ResolvedScene& scene, cl_uint first_slice, bool colour,
                       TestContext& context) {
  PicturePlanner planner(scene, context);
  if (scene.precision == Precision::float32) planner.add_direct<float>(first_slice);
  if (scene.precision == Precision::float64) planner.add_direct<double>(first_slice);
  if (scene.precision == Precision::deep) planner.add_deep<double>();
  if (scene.precision == Precision::deep_float32) planner.add_deep<float>();
  if (colour) planner.add_colour();
  return planner.execute();
}

}  // namespace

PlanResult check_picture(const ResolvedScene& scene, TestContext& context) {
  return check_scene(scene, scene.max_iterations, true, context);
}

PlanResult check_resuming(const ResolvedScene& scene, TestContext& context) {
  constexpr cl_uint first_slice = 96;
  return check_scene(scene, first_slice, false, context);
}

}  // namespace clproof::mandelbrot
