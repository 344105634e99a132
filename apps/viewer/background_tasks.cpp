#include <clproof/error.hpp>

#include "background_tasks.hpp"

#include "base/text.hpp"
#include "common/console.hpp"
#include "measure/sampling.hpp"
#include "measure/units.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

std::filesystem::path unused_name() {
  for (int number = 1;; ++number) {
    std::filesystem::path path = fmt::format("mandelbrot-{}.png", number);
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return path;
  }
}

std::string announced(const std::string& line) {
  print(line + '\n');
  return line;
}

}  // namespace

Painter::BackgroundTask save_task(const PicturePaths& paths, const DeviceFlags& flags) {
  return [&paths, &flags](Renderer& renderer, const Scene& scene, const std::stop_token& /*stop*/) {
    PicturePaths named = paths;
    if (named.png.empty()) named.png = unused_name();
    PictureFiles files(named);
    const Verdict verdict =
        write_picture(scene, files.sinks(), rendered_by(renderer, {.verify = flags.verify}))
            .verdict;
    if (!verdict.passed())
      throw Error("the device's picture is wrong, so it was not saved: " + verdict.worst);
    files.commit(scene);
    return announced(
        fmt::format("{}Wrote {}", flags.verify ? "Passed! " : "", printable(named.png.string())));
  };
}

Painter::BackgroundTask benchmark_task(const DeviceFlags& flags) {
  return [&flags](Renderer& renderer, const Scene& scene, const std::stop_token& stop) {
    const auto render = [&](bool totals) {
      return renderer.render(scene, [](const Band& /*band*/) {},
                             {.counts = false, .totals = totals}, {stop});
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
    if (scene.precision != Precision::deep)
      line += ", " + format_rate(iterations / seconds, "iterations");
    return announced(line);
  };
}

}  // namespace clproof
