#include "commands.hpp"
#include "common/signals.hpp"
#include "worker.hpp"

#include <map>

namespace clproof::fleet {
namespace {

Exit lead(Ranks& ranks, const std::vector<std::string>& words, const std::stop_token& stop) {
  FleetSettings settings;
  if (!settings.parse(words)) return Exit::done;
  const std::map<std::string, Exit (*)(Fleet&, Report&)> commands{{"check", run_check},
                                                                  {"bench", run_bench},
                                                                  {"soak", run_soak},
                                                                  {"mandelbrot", run_mandelbrot}};
  Report report("fleet " + settings.command, settings.flags, settings.takes_stdout());
  Fleet fleet(ranks, settings, stop);
  return commands.at(settings.command)(fleet, report);
}

Exit run_rank(const std::vector<std::string>& words) {
  if (words.size() == 1 && words[0] == worker_name) {
    run_worker();
    return Exit::done;
  }
  const DeferredInterrupt interrupt;
  return Ranks::run(
      [&](Ranks& ranks) {
        // Whatever goes wrong here, the other ranks must still be told to end.
        return run_guarded([&](const auto& own) { return lead(ranks, own, interrupt.stop()); },
                           words);
      },
      interrupt.stop());
}

}  // namespace
}  // namespace clproof::fleet

int main(int argc, char** argv) {
  return clproof::run_process(argc, argv, clproof::fleet::run_rank);
}
