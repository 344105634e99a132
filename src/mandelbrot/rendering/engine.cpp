#include <clproof/mandelbrot.hpp>

#include <clproof/error.hpp>
#include "core/runtime/busiest.hpp"
#include "core/runtime/features.hpp"
#include "harness/measure/self_test.hpp"
#include "mandelbrot/rendering/band_worker.hpp"
#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/orbit_source.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/preview.hpp"
#include "mandelbrot/rendering/self_test.hpp"
#include "mandelbrot/rendering/spare_bands.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <utility>

namespace clproof {
namespace {

// Rows of pixels for a band. Bands start on whole tiles, so a deep picture does not depend on them.
// A device of another model than the first may be far slower, so it starts with the least.
Worker band_sizes(const DeviceInfo& device, const DeviceInfo& first, const Scene& scene,
                  bool distances) {
  const bool optional = device.name != first.name;
  const std::uint64_t most_bytes_a_sample = distances ? 160 : 96;
  const bool cpu = device.type == DeviceType::cpu;
  const std::uint64_t most = std::min({std::uint64_t{1} << (cpu ? 20U : 24U),
                                       device.max_buffer_bytes / most_bytes_a_sample,
                                       device.global_memory_bytes / 4 / most_bytes_a_sample});
  const std::uint64_t least =
      std::min(most, cpu ? device.compute_units << 15U : device.compute_units << 17U);
  const std::uint64_t row = std::uint64_t{scene.view.width} * scene.antialias * scene.antialias;
  const std::uint64_t unit = 4 / std::gcd(4U, scene.antialias);
  const std::uint64_t smallest =
      optional ? unit : std::max<std::uint64_t>(least / row / unit, 1) * unit;
  return {smallest, std::max(smallest, most / row), {}, optional};
}

void append(Band& whole, const Band& band) {
  whole.rows += band.rows;
  whole.counts.insert(whole.counts.end(), band.counts.begin(), band.counts.end());
  whole.rgb.insert(whole.rgb.end(), band.rgb.begin(), band.rgb.end());
  whole.exterior.insert(whole.exterior.end(), band.exterior.begin(), band.exterior.end());
  // Each half stays a half.
  const auto middle = band.details.begin() + std::ssize(band.details) / 2;
  whole.details.insert(whole.details.begin() + std::ssize(whole.details) / 2, band.details.begin(),
                       middle);
  whole.details.insert(whole.details.end(), middle, band.details.end());
}

}  // namespace

struct Renderer::State {
  struct Built {
    Program program;
    std::vector<BandWorker> workers;
  };

  Scene resolve(Scene scene, const Control& control);
  const Preview& preview(const Scene& scene, const Control& control);
  std::vector<Built>& build(const Arithmetic& arithmetic);
  const ReferenceOrbit* prepare_orbit(const Scene& scene, const Control& control);
  RenderReport render(const Scene& scene, const std::function<void(const Band&)>& deliver,
                      const RenderOutputs& outputs, const Control& control);

  std::mutex mutex;
  BuildOptions options;
  std::vector<Context> contexts;
  std::unique_ptr<OrbitSource> orbits;
  std::map<Arithmetic, std::vector<Built>> programs;
  std::vector<std::string> workarounds;
  SpareBands spare_bands;
  /// With the scene that it is of. The cap, the colours and the advice on the cap all ask for it.
  std::optional<std::pair<Scene, Preview>> last_preview;
};

Scene Renderer::State::resolve(Scene scene, const Control& control) {
  validate(scene);
  const auto all_have = [&](bool DeviceInfo::*feature) {
    return std::all_of(contexts.begin(), contexts.end(),
                       [&](const Context& context) { return context.device().info().*feature; });
  };
  if (scene.precision == Precision::automatic) {
    scene.precision = precision_for(scene, all_have(&DeviceInfo::fp64));
    validate(scene);
  }
  scene.fma = scene.fma.value_or(all_have(&DeviceInfo::hardware_fma));
  suit_to_view(scene, [&](const Scene& capped) { return preview(capped, control); });
  return scene;
}

const Preview& Renderer::State::preview(const Scene& scene, const Control& control) {
  const Scene small = miniature(scene);
  if (last_preview && last_preview->first == small) return last_preview->second;
  // At the full picture's precision, so that the orbit serves that too.
  prepare_orbit(scene, control);
  // The counts are the same with distance estimates, so no second program is built for this.
  const bool exterior = scene.shading != Shading::none ||
                        (!programs.contains(Arithmetic::of(small)) &&
                         programs.contains(Arithmetic::of(small, {.exterior = true})));
  Band whole;
  const RenderReport report =
      render(small, [&](const Band& band) { append(whole, band); },
             {.rgb = false, .totals = true, .exterior = exterior}, {control.stop});
  return last_preview.emplace(small, Preview{std::move(whole.counts), report.undecided}).second;
}

std::vector<Renderer::State::Built>& Renderer::State::build(const Arithmetic& arithmetic) {
  if (programs.contains(arithmetic)) return programs[arithmetic];
  std::vector<Built> all;
  for (const Context& context : contexts) {
    const DeviceInfo& device = context.device().info();
    if (uses_fp64(arithmetic.precision)) {
      require_fp64(device, "choose another device, or --precision deep-float");
    }
    const MandelbrotTuning usual = mandelbrot_tuning(device, arithmetic, options.tuning_directory);
    const auto tuning_with = [&](const quirks::Workaround& workaround) {
      MandelbrotTuning tuning = usual;
      if (workaround.scalar) tuning.width = tuning.chains = 1;
      return tuning;
    };
    const SelfTest test{workload_name(arithmetic),
                        [&](const auto& workaround) {
                          return mandelbrot_source(arithmetic, tuning_with(workaround));
                        },
                        [&](const Program& program, const auto& workaround) {
                          return test_mandelbrot(program, arithmetic, tuning_with(workaround));
                        }};
    const TestedProgram tested = build_tested(context, test, options);
    if (!tested.notice.empty()) workarounds.push_back(tested.notice);
    Built built{tested.program, {}};
    const auto turn = std::make_shared<std::mutex>();
    for (int queue = device.shares_host_memory ? 1 : 2; queue > 0; --queue) {
      built.workers.emplace_back(built.program, arithmetic, tuning_with(tested.workaround), turn);
    }
    all.push_back(std::move(built));
  }
  return programs[arithmetic] = std::move(all);
}

const ReferenceOrbit* Renderer::State::prepare_orbit(const Scene& scene, const Control& control) {
  if (!is_deep(scene.precision)) return nullptr;
  std::uint64_t most_bytes = UINT64_MAX;
  for (const Context& context : contexts) {
    most_bytes = std::min(most_bytes, context.device().info().max_buffer_bytes);
  }
  return &orbits->orbit_for(scene, control, most_bytes);
}

RenderReport Renderer::State::render(const Scene& scene,
                                     const std::function<void(const Band&)>& deliver,
                                     const RenderOutputs& outputs, const Control& control) {
  const std::uint32_t height = scene.view.height;
  if (outputs.first_row > height || outputs.rows > height - outputs.first_row) {
    throw InputError("the rows that were asked for are not all in the picture");
  }
  const Arithmetic arithmetic = Arithmetic::of(scene, outputs);
  std::vector<Built>& all = build(arithmetic);
  SampleGrid grid = sample_grid(scene, prepare_orbit(scene, {control.stop}), control.stop);
  std::deque<OrbitBuffers> tables;
  if (!outputs.rgb) grid.extra_steps = unsmoothed;
  if (outputs.recolourable) grid.extra_steps = smooth_steps;
  RenderReport total;
  std::vector<DeviceTime> times(all.size());
  std::vector<Worker> workers;
  for (std::size_t device = 0; device < all.size(); ++device) {
    tables.emplace_back(contexts[device], grid, device == 0);
    for (BandWorker& band_worker : all[device].workers) {
      band_worker.begin(scene, grid, tables.back(), outputs);
      workers.push_back(band_sizes(contexts[device].device().info(), contexts[0].device().info(),
                                   scene, arithmetic.distances));
      workers.back().compute = [&, device](Chunk rows, const std::stop_token& stop) -> Delivery {
        Band band = spare_bands.take();
        band.first_row = outputs.first_row + static_cast<std::uint32_t>(rows.first);
        band.rows = static_cast<std::uint32_t>(rows.count);
        const RenderReport report = band_worker.render(band, stop);
        return [&, device, report, band = std::move(band)]() mutable {
          times[device] += report.time;
          total.longest_launch = std::max(total.longest_launch, report.longest_launch);
          total.iterations += report.iterations;
          total.undecided += report.undecided;
          deliver(band);
          spare_bands.put(std::move(band));
        };
      };
    }
  }
  run_chunks(outputs.rows.value_or(height - outputs.first_row), workers, control);
  total.time = busiest(times);
  return total;
}

Renderer::Renderer(const std::vector<Device>& devices, BuildOptions options)
    : state_(std::make_unique<State>()) {
  if (devices.empty()) throw InputError("rendering needs at least one device");
  state_->orbits = std::make_unique<OrbitSource>(options.cache_directory);
  state_->options = std::move(options);
  for (const Device& device : devices) state_->contexts.emplace_back(device);
}

void OrbitSource::install(std::unique_ptr<OrbitSource> source, Renderer& renderer) {
  const std::scoped_lock lock(renderer.state_->mutex);
  renderer.state_->orbits = std::move(source);
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

std::vector<Device> Renderer::devices() const {
  std::vector<Device> devices;
  for (const Context& context : state_->contexts) devices.push_back(context.device());
  return devices;
}

std::vector<std::string> Renderer::workarounds() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->workarounds;
}

Scene Renderer::resolve(Scene scene, const Control& control) {
  const std::scoped_lock lock(state_->mutex);
  return state_->resolve(std::move(scene), control);
}

bool Renderer::needs_higher_cap(const Scene& scene, const Control& control) {
  const std::scoped_lock lock(state_->mutex);
  const Scene resolved = state_->resolve(scene, control);
  return is_starved(state_->preview(resolved, control), *resolved.max_iterations);
}

std::vector<std::uint8_t> Renderer::recolour(const Scene& scene, const Band& band) {
  const std::scoped_lock lock(state_->mutex);
  const Scene resolved = state_->resolve(scene, {});
  const std::size_t samples =
      std::size_t{scene.view.width} * band.rows * scene.antialias * scene.antialias;
  const Arithmetic arithmetic = Arithmetic::of(resolved, {.exterior = !band.exterior.empty()});
  if (band.counts.size() != samples || band.details.size() != 2 * samples ||
      band.exterior.size() != (arithmetic.distances ? samples : 0)) {
    throw InputError("the band is not a recolourable one of this scene, or lacks its exterior");
  }
  if (samples == 0) return {};
  return state_->build(arithmetic).front().workers.front().recolour(resolved, band);
}

Program Renderer::prepare(const Scene& scene, const Control& control) {
  const std::scoped_lock lock(state_->mutex);
  const Scene resolved = state_->resolve(scene, control);
  Program program = state_->build(Arithmetic::of(resolved)).front().program;
  state_->prepare_orbit(resolved, control);
  return program;
}

RenderReport Renderer::render(const Scene& scene, const std::function<void(const Band&)>& deliver,
                              const RenderOutputs& outputs, const Control& control) {
  const std::scoped_lock lock(state_->mutex);
  return state_->render(state_->resolve(scene, {control.stop}), deliver, outputs, control);
}

Band Renderer::render(const Scene& scene, const RenderOutputs& outputs, const Control& control) {
  Band whole{outputs.first_row};
  render(
      scene, [&](const Band& band) { append(whole, band); }, outputs, control);
  return whole;
}

}  // namespace clproof
