#include "commands.hpp"
#include "common/console.hpp"
#include "common/report.hpp"
#include "common/signals.hpp"
#include "core/base/text.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/pictures/film.hpp"
#include "mandelbrot/pictures/picture_job.hpp"
#include "mandelbrot/rendering/scene.hpp"
#include "pictures/picture_files.hpp"
#include "pictures/scene_flags.hpp"

#include <fmt/core.h>

namespace clproof::mandelbrot {
namespace {

namespace fs = std::filesystem;
// As the AMD sample counted them: three multiplications and four additions.
constexpr double flop_per_iteration = 7;
constexpr const char* orbit_label = "Reference orbit";

class Command {
 public:
  explicit Command(Arguments& arguments) {
    paths_.declare(arguments, "mandelbrot.png, unless another is named");
    declare_frames(arguments, frames_);
    scene_flags_.declare(arguments);
    flags_.declare(arguments, DeviceFlags::all_offered);
  }

  Exit run() {
    RequestedScene requested = scene_flags_.request(flags_.quiet);
    if (frames_ > 0) flags_.refuse_program_files("a film takes a program for each precision");
    colours_follow_ = frames_ > 0 && requested.let_colours_follow();
    if (!flags_.dump.empty()) {
      RenderEngine renderer({devices_for(requested, flags_).front()}, flags_.build);
      return dump_program("mandelbrot", flags_, build(renderer, requested.scene));
    }
    paths_ = paths_.or_default(frames_ > 0);
    const PicturePaths single = frames_ > 0 ? beside_film(paths_) : paths_;
    PictureFiles files(single);
    const RenderRequest request{
        .verify = flags_.verify,
        .timed_passes = flags_.timing || flags_.passes > 1 ? flags_.passes : 0,
        .count_iterations = flags_.timing};
    Report report("mandelbrot", flags_, paths_.takes_stdout());

    auto orbits = std::make_unique<OrbitSource>(flags_.build.cache_directory);
    orbits->start(requested.scene);
    report.end_phase(CommandPhase::starting);

    const std::vector<Device> devices = devices_for(requested, flags_);
    auto renderer = std::make_unique<RenderEngine>(devices, flags_.build);
    if (!report.passes_self_test(devices, [&] { build(*renderer, requested.scene); }))
      return report.finish(Exit::device_wrong);
    renderer->use_orbits(std::move(orbits));
    report.end_phase(CommandPhase::setup);
    const ResolvedScene scene = resolve(*renderer, requested.scene, report);
    report.add_devices(devices);
    describe(scene, requested.period, report);

    ProgressLine progress("Rendering", flags_.quiet);
    const PictureOutcome outcome =
        frames_ > 0
            ? draw_film(*renderer, film_to(scene, requested, *renderer), request, progress, report)
            : write_picture(scene, files.sinks(),
                            rendered_by(*renderer, request, progress.control()));
    progress.clear();
    report.set_aside(CommandPhase::timed_passes, outcome.timing_seconds);
    report.end_phase(CommandPhase::job);
    report.add_workarounds(renderer->workarounds());
    if (outcome.verdict.passed()) {
      files.commit(scene);
      for (const fs::path& path : single.named())
        report.info(fmt::format("Wrote {}\n", printable(path.string())));
      advise_on_iterations(*renderer, scene, requested, outcome);
    }
    renderer.reset();
    report.end_phase(CommandPhase::closing);
    report.add_timing(outcome.time, work_of(scene, outcome), outcome.stages);
    if (flags_.timing) report.json["timing"]["longest_launch_seconds"] = outcome.longest_launch;
    return report.finish(report.add_verdict(outcome.verdict, "pixel"));
  }

 private:
  // Builds the scene's program by preparing one pixel, which needs none of the scene's orbit.
  Program build(RenderEngine& renderer, const Scene& scene) const {
    const Precision precision = precision_for(scene, all_have_fp64(renderer.devices()));
    const ResolvedScene pixel =
        renderer.resolve({.view = {.width = 1, .height = 1},
                          .max_iterations = 1,
                          .precision = precision,
                          .fma = scene.fma,
                          .brute_force = scene.brute_force,
                          .shading = paths_.needs_exterior() ? Shading::both : scene.shading});
    Program program = renderer.prepare(pixel);
    // Some drivers finish compiling at the first launch, which is set-up, not rendering.
    if (flags_.timing) renderer.render(pixel);
    return program;
  }

  // If a film has a colour scale, its orbit grows in the background while its first frames are
  // drawn.
  ResolvedScene resolve(RenderEngine& renderer, const Scene& requested, Report& report) const {
    ProgressLine progress(orbit_label, flags_.quiet);
    ResolvedScene scene = renderer.resolve(requested, progress.control());
    if (frames_ == 0) renderer.prepare(scene, progress.control());
    progress.clear();
    report.end_phase(is_deep(scene.precision) ? CommandPhase::orbit : CommandPhase::setup);
    return scene;
  }

  Film film_to(const ResolvedScene& target, const RequestedScene& requested,
               RenderEngine& renderer) const {
    Film film{target, requested.forced_precision, frames_, paths_.png};
    if (!colours_follow_) return film;
    ProgressLine progress("Choosing colours", flags_.quiet);
    std::vector<ColourScale> scales;
    for (std::uint32_t key = 0, keys = film.key_count(); key < keys; ++key) {
      scales.push_back(renderer.resolve(film.key_frame(key)).colour_scale);
      progress.update(key + 1, keys);
    }
    film.set_key_scales(scales);
    return film;
  }

  void advise_on_iterations(RenderEngine& renderer, const ResolvedScene& scene,
                            const RequestedScene& requested, const PictureOutcome& outcome) const {
    if (flags_.quiet || !requested.scene.max_iterations) return;
    if (frames_ == 0 && !outcome.shows_anything) {
      warn("every pixel reached the iteration limit, so all are black; try --max-iterations auto");
    } else if (!requested.user_set_iterations && renderer.needs_more_iterations(scene)) {
      warn(fmt::format("the iteration limit of {} leaves detail black; try --max-iterations auto",
                       scene.max_iterations));
    }
  }

  static void describe(const ResolvedScene& scene, std::optional<std::uint32_t> period,
                       Report& report) {
    report.json["scene"] = parse_json<Json>(scene_to_json(scene));
    if (period) {
      report.json["period"] = *period;
      report.info(fmt::format("A minibrot of period {}: -x {} -y {} -xs {}\n", *period,
                              scene.view.x, scene.view.y, scene.view.size));
    }
    const char* fusing = scene.fma ? ", fused" : ", unfused";
    report.info(fmt::format("{} x {} pixels, iteration limit {}, {} precision{}\n",
                            scene.view.width, scene.view.height, scene.max_iterations,
                            name_of(scene.precision),
                            scene.precision == Precision::deep ? "" : fusing));
  }

  std::vector<Work> work_of(const ResolvedScene& scene, const PictureOutcome& outcome) const {
    std::vector<Work> work{
        {1.0 * scene.view.width * scene.view.height * (frames_ > 0 ? frames_drawn_ : 1), "pixels"}};
    // A deep view skips most of its iterations, so their rate would flatter the device.
    if (!is_deep(scene.precision)) {
      work.push_back({outcome.iterations, "iterations"});
      work.push_back({outcome.iterations * flop_per_iteration, "FLOP"});
    }
    return work;
  }

  PictureOutcome draw_film(RenderEngine& renderer, const Film& film, const RenderRequest& request,
                           ProgressLine& progress, Report& report) {
    const std::vector<std::uint32_t> missing = frames_to_draw(film, request.verify, *paths_.files);
    PictureOutcome total;
    bool has_orbit = false;
    // Only the writer's thread touches it.
    std::unique_ptr<GuardedFile> file;
    PictureWriter writer;
    while (frames_drawn_ < missing.size() && total.verdict.passed()) {
      const ResolvedScene frame = film.frame(missing[frames_drawn_]);
      if (is_deep(frame.precision) && !std::exchange(has_orbit, true)) {
        const Stopwatch waiting;
        ProgressLine orbit_progress(orbit_label, flags_.quiet);
        renderer.prepare(film.target, orbit_progress.control());
        report.set_aside(CommandPhase::orbit, waiting.seconds());
      }
      writer.then([&file, path = film.path(missing[frames_drawn_])] {
        file = std::make_unique<GuardedFile>(path);
      });
      total += writer.draw(frame, {.png = [&](std::string_view bytes) { file->write(bytes); }},
                           rendered_by(renderer, request));
      if (total.verdict.passed()) writer.then([&] { file->commit(); });
      ++frames_drawn_;
      progress.update(frames_drawn_, missing.size());
    }
    total.stages += writer.finish();
    progress.clear();
    report.json["frames"] = {{"total", frames_}, {"drawn", frames_drawn_}};
    report.info(fmt::format("Drew {} of {}, which start with {}\n", frames_drawn_,
                            count_of(frames_, "frame"), printable(film.path(0).string())));
    return total;
  }

  DeviceFlags flags_;
  SceneFlags scene_flags_;
  PicturePaths paths_;
  std::uint32_t frames_ = 0;
  std::uint32_t frames_drawn_ = 0;
  bool colours_follow_ = false;
};

}  // namespace
}  // namespace clproof::mandelbrot

namespace clproof {

Action mandelbrot_command(Arguments& arguments) {
  return action_of<mandelbrot::Command>(arguments);
}

}  // namespace clproof
