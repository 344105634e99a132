#include <clproof/error.hpp>
#include "base/text.hpp"
#include "commands.hpp"
#include "common/console.hpp"
#include "common/picture_files.hpp"
#include "common/report.hpp"
#include "common/scene_flags.hpp"
#include "locations/location.hpp"
#include "locations/scene_json.hpp"
#include "mandelbrot/limits.hpp"
#include "pictures/film.hpp"
#include "pictures/picture_job.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

namespace fs = std::filesystem;
// As the AMD sample counted them: three multiplications and four additions.
constexpr double flop_an_iteration = 7;

class Mandelbrot {
 public:
  explicit Mandelbrot(Arguments& arguments) {
    paths_.declare(arguments, "mandelbrot.png, unless --counts is given");
    declare_frames(arguments, frames_);
    scene_flags_.declare(arguments);
    flags_.declare(arguments);
  }

  Exit run() {
    const Scene asked = scene_flags_.scene(flags_.quiet);
    if (frames_ > 0) flags_.refuse_program_files("a film takes a program for each precision");
    if (!flags_.dump.empty()) {
      Renderer renderer({flags_.devices(needs_fp64(asked)).front()}, flags_.build);
      return dump_program("mandelbrot", flags_, renderer.prepare(asked));
    }
    paths_ = paths_.or_default();
    PicturePaths single = paths_;
    if (frames_ > 0) single.png.clear();
    PictureFiles files(single);
    const RenderRequest request{
        .verify = flags_.verify,
        .timed_passes = flags_.timing || flags_.passes > 1 ? flags_.passes : 0,
        .count_iterations = flags_.timing};
    Report report("mandelbrot", flags_, is_stdout(paths_.png) || is_stdout(paths_.counts));

    Stopwatch setup;
    const std::vector<Device> devices = flags_.devices(needs_fp64(asked));
    Renderer renderer(devices, flags_.build);
    Scene scene;
    const auto prepare = [&] {
      scene = renderer.resolve(frames_ > 0 ? with_steady_colours(asked) : asked);
      renderer.prepare(scene);
    };
    if (!report.passes_self_test(devices, prepare)) return report.finish(Exit::device_wrong);
    if (flags_.timing) warm_up(renderer, scene);
    setup.stop();
    report.add_devices(devices);
    describe(scene, report);

    ProgressLine progress("Rendering", flags_.quiet);
    const PictureOutcome outcome =
        frames_ > 0
            ? draw_film(renderer, {scene, scene_flags_.forced_precision(), frames_, paths_.png},
                        request, progress, report)
            : write_picture(scene, files.sinks(),
                            rendered_by(renderer, request, progress.control()));
    progress.clear();
    report.add_workarounds(renderer.workarounds());
    if (outcome.verdict.passed()) {
      files.commit(scene);
      for (const fs::path& path : {single.png, single.counts, single.location}) {
        if (!path.empty()) report.chat(fmt::format("Wrote {}\n", printable(path.string())));
      }
      if (frames_ == 0 && !outcome.shows_anything && asked.max_iterations && !flags_.quiet) {
        warn("every pixel reached the cap, so all are black; try --max-iterations auto");
      }
    }
    report.add_timing(setup.seconds(), outcome.time, work_of(scene, outcome));
    if (flags_.timing) report.json["timing"]["longest_launch_seconds"] = outcome.longest_launch;
    report.add_verdict(outcome.verdict, "pixel");
    return report.finish(outcome.verdict.passed() ? Exit::done : Exit::device_wrong);
  }

 private:
  // Some drivers finish compiling at the first launch, which is set-up, not rendering.
  static void warm_up(Renderer& renderer, Scene scene) {
    scene.view.width = scene.view.height = 1;
    scene.max_iterations = 1;
    renderer.render(scene);
  }

  static void describe(const Scene& scene, Report& report) {
    report.json["scene"] = Json::parse(scene_to_json(scene));
    const char* fusing = *scene.fma ? ", fused" : ", unfused";
    report.chat(fmt::format("{} x {} pixels, cap {}, {} precision{}\n", scene.view.width,
                            scene.view.height, *scene.max_iterations, name_of(scene.precision),
                            scene.precision == Precision::deep ? "" : fusing));
  }

  std::vector<Work> work_of(const Scene& scene, const PictureOutcome& outcome) const {
    std::vector<Work> work{
        {1.0 * scene.view.width * scene.view.height * (frames_ > 0 ? frames_drawn_ : 1), "pixels"}};
    // A deep view skips most of its iterations, so their rate would flatter the device.
    if (scene.precision != Precision::deep) {
      work.push_back({outcome.iterations, "iterations"});
      work.push_back({outcome.iterations * flop_an_iteration, "FLOP"});
    }
    return work;
  }

  PictureOutcome draw_film(Renderer& renderer, const Film& film, const RenderRequest& request,
                           ProgressLine& progress, Report& report) {
    const std::vector<std::uint32_t> missing = frames_to_draw(film, request.verify);
    PictureOutcome total;
    while (frames_drawn_ < missing.size() && total.verdict.passed()) {
      GuardedFile file(film.path(missing[frames_drawn_]));
      const PictureOutcome outcome = write_picture(
          film.frame(missing[frames_drawn_]), {.png = file.sink()}, rendered_by(renderer, request));
      if (outcome.verdict.passed()) file.commit();
      total.time += outcome.time;
      total.iterations += outcome.iterations;
      total.longest_launch = std::max(total.longest_launch, outcome.longest_launch);
      total.verdict += outcome.verdict;
      ++frames_drawn_;
      progress.update(frames_drawn_, missing.size());
    }
    progress.clear();
    report.json["frames"] = {{"total", frames_}, {"drawn", frames_drawn_}};
    report.chat(fmt::format("Drew {} of {}, which start with {}\n", frames_drawn_,
                            count_of(frames_, "frame"), printable(film.path(0).string())));
    return total;
  }

  DeviceFlags flags_;
  SceneFlags scene_flags_;
  PicturePaths paths_;
  std::uint32_t frames_ = 0;
  std::uint32_t frames_drawn_ = 0;
};

}  // namespace

Action mandelbrot_command(Arguments& arguments) { return action_of<Mandelbrot>(arguments); }

}  // namespace clproof
