#include "background_tasks.hpp"

#include "common/console.hpp"
#include "core/base/text.hpp"
#include "harness/measure/sampling.hpp"
#include "harness/measure/units.hpp"
#include "pictures/scene_flags.hpp"

namespace clproof::viewer {
namespace {

std::filesystem::path unused_name() {
  for (int number = 1;; ++number) {
    std::filesystem::path path = fmt::format("mandelbrot-{}.png", number);
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return path;
  }
}

std::string printed(const std::string& line) {
  print(line + '\n');
  return line;
}

}  // namespace

Scene as_shown(Scene requested, const ResolvedScene& resolved) {
  requested.max_iterations = resolved.max_iterations;
  requested.colour_scale = resolved.colour_scale;
  return requested;
}

std::string print_command(const Scene& requested, const ResolvedScene& resolved) {
  print(command_for(as_shown(requested, resolved)) + '\n');
  return "Printed the command for this view";
}

Painter::BackgroundTask save_task(const PicturePaths& paths, const DeviceFlags& flags,
                                  const Scene& wanted) {
  return [&paths, &flags, wanted](RenderEngine& renderer, const ResolvedScene& shown,
                                  const Control& control) {
    const ResolvedScene scene = renderer.resolve(as_shown(wanted, shown));
    PicturePaths named = paths;
    if (named.png.empty() && named.exr.empty()) named.png = unused_name();
    PictureFiles files(named);
    const Verdict verdict = write_picture(scene, files.sinks(),
                                          rendered_by(renderer, {.verify = flags.verify}, control))
                                .verdict;
    if (!verdict.passed())
      throw Error("the device's picture is wrong, so it was not saved: " + verdict.worst);
    files.commit(scene);
    return printed(fmt::format("{}Wrote {}", verdict.checked > 0 ? "Passed! " : "",
                               printable(named.named().front().string())));
  };
}

Painter::BackgroundTask benchmark_task(const DeviceFlags& flags) {
  return [&flags](RenderEngine& renderer, const ResolvedScene& scene, const Control& control) {
    const auto render = [&](bool totals) {
      return renderer.render(scene, [](const Band& /*band*/) {},
                             {.counts = false, .totals = totals}, {control.stop});
    };
    const double iterations = render(true).iterations;
    const auto pass = [&] {
      const Stopwatch stopwatch;
      render(false);
      return stopwatch.seconds();
    };
    const double seconds = flags.passes > 1
                               ? time_passes(flags.passes, [&] { return render(false).time; }).wall
                               : sample_until_settled(pass, 1).median;
    std::string line =
        fmt::format("Benchmark: {} a frame, {}", format_seconds(seconds),
                    format_rate(1.0 * scene.view.width * scene.view.height / seconds, "pixels"));
    if (!is_deep(scene.precision)) line += ", " + format_rate(iterations / seconds, "iterations");
    return printed(line);
  };
}

}  // namespace clproof::viewer
