#include "harness/tune/candidate_journal.hpp"

#include "core/runtime/program_file.hpp"
#include "harness/tune/jobs.hpp"

#include <fmt/format.h>

namespace clproof {

CandidateJournal::CandidateJournal(const Tunable& tunable, const TuneRequest& request,
                                   const DeviceInfo& device)
    : search_(digest(fmt::format("{}\n{}.{}\n{}\n{}\n{}\n{}", tunable.fingerprint,
                                 device.platform_index, device.index, device.name,
                                 device.driver_version, request.flags,
                                 tunable.is_users() ? fmt::to_string(tunable.has_cold_cache)
                                                    : fmt::to_string(request.scale)))),
      journal_(open(tunable.space, request)) {}

Journal CandidateJournal::open(const Space& space, const TuneRequest& request) {
  // A later line, such as a finalist's rejection, replaces an earlier one.
  std::vector<Space::Point> order;
  std::map<Space::Point, Candidate> latest;
  const auto read = [&](const nlohmann::json& line, bool had_less_time) {
    const auto candidate = line.get<Candidate>();
    if (candidate.passed() && !(candidate.samples.median > 0))
      throw InputError("its time is not possible; delete the line");
    const std::optional<Space::Point> point = space.point_of(candidate.macros);
    if (line.at("search").get<std::string>() != search_ || !point) return;
    order.push_back(*point);
    latest[*point] = candidate;
    if (candidate.status == ResultStatus::timeout && had_less_time) latest.erase(*point);
  };
  const nlohmann::json header{{"format", "clproof-tuning-journal"}, {"version", 1}};
  Journal journal(request.journal, {"clproof tune", header}, request.timeout.value_or(0), read);
  for (const Space::Point point : order) {
    if (const auto found = latest.extract(point)) earlier_.push_back(found.mapped());
  }
  return journal;
}

void CandidateJournal::add(const Candidate& candidate) {
  nlohmann::json line = candidate;
  line["search"] = search_;
  journal_.add(line, candidate.status == ResultStatus::timeout);
}

}  // namespace clproof
