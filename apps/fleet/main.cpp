#include <clproof/error.hpp>
#include "common/report.hpp"
#include "common/signals.hpp"
#include "core/base/environment.hpp"
#include "core/base/file_identity.hpp"
#include "core/base/temporary_folder.hpp"
#include "exchange.hpp"
#include "fleet.hpp"
#include "mandelbrot/pictures/film.hpp"

namespace clproof::fleet {
namespace {

Exit lead(Exchange& exchange, DeviceWorker& worker, const std::stop_token& stop,
          const std::vector<std::string>& words) {
  FleetSettings settings;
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
                   [&](Text text) { settings.patterns.push_back(text); });
  }
  check.flag("--quick", "Run a sample of every suite", settings.quick);
  check.input("--expect", "Known failures, which do not fail the run",
              [&](Text text) { settings.expectations = Expectations(text); });
  check.flag("--sharded", "Share one check among the devices of each model and driver",
             settings.sharded);
  check.output("--junit", "Write the results as JUnit XML", junit_format,
               [&](Text text) { settings.junit = text; });
  check.option("--reproducers", "DIR", "Write a small C program that shows each rank's faults",
               [&](Text text) { settings.reproducers = text; });
  settings.soak_command.declare(soaking);
  declare_scale(bench, settings.scale);
  settings.paths.declare(mandelbrot, "mandelbrot.png, unless --counts is given");
  mandelbrot::declare_frames(mandelbrot, settings.frames);
  for (Arguments* each : {&check, &bench, &soaking, &mandelbrot}) {
    declare_timeout(*each, settings.timeout);
    if (each == &mandelbrot) settings.scene.declare(*each);
    // Each rank takes the next device of its host.
    settings.flags.declare(*each, {.device_index = false,
                                   .verify = each == &mandelbrot,
                                   .no_cache = each != &check,
                                   .no_tuning = each == &bench || each == &mandelbrot});
  }

  if (!arguments.parse(words)) return Exit::done;
  struct Command {
    const char* name;
    const Arguments* own;
    Exit (*run)(Fleet&, Report&);
  };
  for (const auto& [name, own, run] : {Command{"check", &check, run_check},
                                       {"bench", &bench, run_bench},
                                       {"soak", &soaking, run_soak},
                                       {"mandelbrot", &mandelbrot, run_mandelbrot}}) {
    if (!own->was_chosen()) continue;
    settings.command = name;
    const bool stdout_taken = settings.paths.takes_stdout() || is_stdout(settings.junit) ||
                              settings.soak_command.takes_stdout();
    Report report("fleet " + settings.command, settings.flags, stdout_taken);
    Fleet fleet(exchange, worker, settings, stop);
    return run(fleet, report);
  }
  throw InputError("name a command: check, bench, soak or mandelbrot; see --help");
}

Exit run_rank(const std::vector<std::string>& words) {
  if (words.size() == 1 && words[0] == worker_name) {
    run_worker();
    return Exit::done;
  }
  const DeferredInterrupt interrupt;
  // Only a child calls the driver, because a rank that crashed would take the whole job with it.
  // It starts before MPI does, because some fabrics abort a process that forks later.
  LocalWorker worker(worker_command());
  Exchange exchange(interrupt.stop());
  Exit code = Exit::done;
  if (exchange.rank() == 0) {
    // Whatever goes wrong here, the other ranks must still be told to end.
    code = run_guarded(
        [&](const auto& own) { return lead(exchange, worker, interrupt.stop(), own); }, words);
  } else {
    follow(exchange, worker, interrupt.stop());
  }
  // After Ctrl-C, mpirun kills this process while it waits in MPI_Finalize.
  std::error_code ignored;
  std::filesystem::remove_all(environment(temporary_root_variable), ignored);
  exchange.end(static_cast<int>(code == Exit::done ? Exit::device_wrong : code));
  return code;
}

}  // namespace
}  // namespace clproof::fleet

int main(int argc, char** argv) {
  return clproof::run_process(argc, argv, clproof::fleet::run_rank);
}
