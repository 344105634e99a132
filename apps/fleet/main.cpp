#include <clproof/error.hpp>
#include "base/text.hpp"
#include "checks/worker.hpp"
#include "common/check_settings.hpp"
#include "jobs.hpp"
#include "worker.hpp"

#include <fmt/core.h>

#include <map>

namespace clproof {
namespace {

Exit lead(const Ranks& ranks, const std::vector<std::string>& words) {
  // First, so that the other ranks are dismissed whatever goes wrong here.
  std::vector<Member> members;
  for (const std::string& host : ranks.hosts()) {
    const auto rank = static_cast<int>(members.size());
    members.push_back(
        {rank == 0 ? nullptr : Ranks::station_of(rank), {{"rank", rank}, {"host", host}}});
  }
  FleetSettings settings;
  if (!settings.parse(words)) return Exit::done;
  members[0].station = std::make_unique<LocalStation>(words, ranks.place(), settings.timeout);

  Report report("fleet " + settings.command, settings.flags,
                is_stdout(settings.paths.png) || is_stdout(settings.paths.counts));
  const Stopwatch stopwatch;
  ask_all(members, {{"do", "introduce"}});
  const bool drawing = settings.command == "mandelbrot";
  const auto job = drawing ? distribute_rendering
                           : (settings.command == "check" ? survey_checks : survey_benchmarks);
  const bool right = job(settings, members, report);

  std::map<std::string, std::size_t> faults;
  std::size_t sound = 0;
  for (const Member& member : members) {
    report.json["ranks"].push_back(member.json);
    if (member.is_sound()) {
      ++sound;
      continue;
    }
    ++faults[member.json["fault"]];
    report.say(fmt::format("{}: {}: {}\n", member.label(), member.json.value("fault", ""),
                           printable(member.json.value("detail", ""))));
  }
  // A picture that the others finished has no need of the devices that were absent.
  Exit code =
      faults.erase("unavailable") > 0 && !(drawing && right) ? Exit::unavailable : Exit::done;
  if (faults.erase("bad input") > 0) code = Exit::bad_input;
  if (!faults.empty() || (!right && !drawing)) code = Exit::device_wrong;
  report.json["passed"] = code == Exit::done;
  report.json["seconds"] = stopwatch.seconds();
  const char* success = drawing ? "Done:" : "Passed!";
  report.say(fmt::format("{} {} of {} answered, in {:.1f} s.\n",
                         code == Exit::done ? success : "Failed:", sound,
                         count_of(members.size(), "rank"), stopwatch.seconds()));
  return report.finish(code);
}

void follow(const Ranks& ranks, const std::vector<std::string>& words) {
  std::optional<LocalStation> station;
  Ranks::follow([&](const Json& request) -> Json {
    try {
      if (!station) {
        FleetSettings settings;
        settings.parse(words);
        station.emplace(words, ranks.place(), settings.timeout);
      }
      station->send(request);
      return station->wait();
    } catch (const std::exception& error) {
      return {{"fault", "unavailable"}, {"detail", error.what()}};
    }
  });
}

Exit run_fleet(const std::vector<std::string>& words) {
  if (words.size() > 3 && words[0] == fleet_worker_name) {
    serve_station(words);
    return Exit::done;
  }
  if (words.size() == 1 && words[0] == check_worker_name) {
    let_crashes_through();
    serve_checks();
    return Exit::done;
  }
  const Ranks ranks;
  if (ranks.leads()) return lead(ranks, words);
  follow(ranks, words);
  return Exit::done;
}

}  // namespace
}  // namespace clproof

int main(int argc, char** argv) { return clproof::run_process(argc, argv, clproof::run_fleet); }
