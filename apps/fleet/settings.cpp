#include "settings.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "mandelbrot/pictures/film.hpp"

namespace clproof::fleet {

bool FleetSettings::parse(const std::vector<std::string>& words) {
  using Text = const std::string&;
  Arguments arguments("clproof-fleet",
                      "Under mpirun or srun, gives each rank a device of its host");
  Arguments check = arguments.command("check", "Test every device's driver");
  Arguments bench = arguments.command("bench", "Measure every device, and name the slow ones");
  Arguments soaking =
      arguments.command("soak", "Load every device for a time, and name the wrong and the slow");
  Arguments mandelbrot =
      arguments.command("mandelbrot", "Share out a poster's bands or a film's frames");

  for (Arguments* each : {&check, &bench}) {
    each->repeated("PATTERN", "", "Run only those that match",
                   [this](Text text) { patterns.push_back(text); });
  }
  check.flag("--quick", "Run a sample of every suite", quick);
  check.input("--expect", "Known failures, which do not fail the run",
              [this](Text text) { expectations = Expectations(text); });
  check.flag("--sharded", "Share one check among the devices of each model and driver", sharded);
  check.output("--junit", "Write the results as JUnit XML", junit_format,
               [this](Text text) { junit = text; });
  check.option("--reproducers", "DIR", "Write a small C program that shows each rank's faults",
               [this](Text text) { reproducers = text; });
  soak_command.declare(soaking);
  declare_scale(bench, scale);
  paths.declare(mandelbrot, "mandelbrot.png, unless --counts is given");
  mandelbrot::declare_frames(mandelbrot, frames);
  for (Arguments* each : {&check, &bench, &soaking, &mandelbrot}) {
    declare_timeout(*each, timeout);
    if (each == &mandelbrot) scene.declare(*each);
    // Each rank takes the next device of its host.
    flags.declare(*each, {.device_index = false,
                          .verify = each == &mandelbrot,
                          .no_cache = each != &check,
                          .no_tuning = each == &bench || each == &mandelbrot});
  }

  if (!arguments.parse(words)) return false;
  if (check.was_chosen()) command = "check";
  if (bench.was_chosen()) command = "bench";
  if (soaking.was_chosen()) command = "soak";
  if (mandelbrot.was_chosen()) command = "mandelbrot";
  if (command.empty())
    throw InputError("name a command: check, bench, soak or mandelbrot; see --help");
  return true;
}

bool FleetSettings::takes_stdout() const {
  return paths.takes_stdout() || is_stdout(junit) || soak_command.takes_stdout();
}

}  // namespace clproof::fleet
