#include <clproof/error.hpp>
#include "base/text.hpp"
#include "commands.hpp"
#include "worker.hpp"

#include <fmt/core.h>

#include <map>

namespace clproof {
namespace {

Exit lead(const Ranks& ranks, const std::vector<std::string>& words) {
  // First, so that the other ranks are dismissed whatever goes wrong here.
  std::vector<Member> members;
  for (const Ranks::Location& location : ranks.locations()) {
    const auto rank = static_cast<int>(members.size());
    members.push_back({rank, location, Ranks::worker_of(rank)});
  }
  FleetSettings settings;
  if (!settings.parse(words)) return Exit::done;

  Report report("fleet " + settings.command, settings.flags,
                is_stdout(settings.paths.png) || is_stdout(settings.paths.counts));
  const Stopwatch stopwatch;
  const bool drawing = settings.command == "mandelbrot";
  const auto job = drawing ? distribute_rendering
                           : (settings.command == "check" ? survey_checks : survey_benchmarks);
  const bool right = job(settings, members, report);

  std::map<std::string, std::size_t> faults;
  std::size_t sound = 0;
  for (const Member& member : members) {
    const Json& entry = report.json["ranks"].emplace_back(json_of(member));
    if (member.is_sound()) {
      ++sound;
      continue;
    }
    ++faults[entry["fault"]];
    report.say(fmt::format("{}: {}: {}\n", member.label(), entry.value("fault", ""),
                           printable(entry.value("detail", ""))));
  }
  // A picture that the others finished has no need of the devices that were absent.
  Exit code =
      faults.erase("unavailable") > 0 && !(drawing && right) ? Exit::unavailable : Exit::done;
  if (faults.erase("bad input") > 0) code = Exit::bad_input;
  if (faults.erase("internal") > 0) code = Exit::internal;
  if (!faults.empty() || (!right && !drawing)) code = Exit::device_wrong;
  report.json["passed"] = code == Exit::done;
  report.json["seconds"] = stopwatch.seconds();
  const char* success = drawing ? "Done:" : "Passed!";
  report.say(fmt::format("{} {} of {} answered, in {:.1f} s.\n",
                         code == Exit::done ? success : "Failed:", sound,
                         count_of(members.size(), "rank"), stopwatch.seconds()));
  return report.finish(code);
}

Exit run_fleet(const std::vector<std::string>& words) {
  if (words.size() == 1 && words[0] == worker_name) {
    serve_fleet();
    return Exit::done;
  }
  const Ranks ranks;
  if (ranks.leads()) return lead(ranks, words);
  Ranks::follow();
  return Exit::done;
}

}  // namespace
}  // namespace clproof

int main(int argc, char** argv) { return clproof::run_process(argc, argv, clproof::run_fleet); }
