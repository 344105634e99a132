#include <clproof/table.hpp>
#include "core/base/text.hpp"
#include "harness/measure/units.hpp"
#include "report/printers/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::report {
namespace {

std::string fastest_table(const TuneResults& run, const Tunable& tunable) {
  constexpr std::size_t max_rows = 5;
  std::vector<std::size_t> ranking = run.ranking();
  ranking.resize(std::min(ranking.size(), max_rows));
  std::vector<std::string> header{"Fastest", "Time", "Spread"};
  if (tunable.amount) header.emplace_back("Rate");
  Table table(header);
  for (const std::size_t index : ranking) {
    const Macros& macros = run.candidates[index].macros;
    const Samples& samples = run.candidates[index].samples;
    std::vector<std::string> row{text_of(macros, tunable.space.parameters()),
                                 format_seconds(samples.median),
                                 fmt::format("{:.1f}%", 100 * samples.spread)};
    if (tunable.amount)
      row.push_back(format_rate(tunable.amount(macros) / samples.median, tunable.unit));
    table.add_row(row);
  }
  return table.text();
}

std::string counts_line(const TuneResults& run, const Tunable& tunable) {
  std::map<ResultStatus, std::size_t> counts;
  for (const Candidate& candidate : run.candidates) ++counts[candidate.status];
  std::vector<std::string> parts;
  for (const auto& [status, words] : {std::pair{ResultStatus::pass, "verified"},
                                      {ResultStatus::fail, "wrong or not built"},
                                      {ResultStatus::crash, "crashed"},
                                      {ResultStatus::timeout, "hung"},
                                      {ResultStatus::error, "refused by the driver"},
                                      {ResultStatus::invalid, "impossible"},
                                      {ResultStatus::skip, "passed over"}}) {
    if (counts[status] > 0) parts.push_back(fmt::format("{} {}", counts[status], words));
  }
  return fmt::format("Tried {} of {}{} in {}{}{}\n", run.candidates.size(),
                     count_of(tunable.space.points().size(), "candidate"),
                     run.resumed > 0 ? fmt::format(" ({} from the journal)", run.resumed) : "",
                     format_seconds(run.seconds), parts.empty() ? "" : ": ",
                     fmt::join(parts, ", "));
}

}  // namespace

std::string candidate_line(const Candidate& candidate, const Tunable& tunable) {
  return printable(fmt::format("{} {}: {}", name_of(candidate.status),
                               text_of(candidate.macros, tunable.space.parameters()),
                               candidate.detail)) +
         findings_text(candidate.sanitization);
}

std::string tune_text(const TuneResults& run, const Tunable& tunable, bool quiet) {
  const std::string name_and_detail = fmt::format("{}: {}\n", tunable.name, printable(run.detail));
  if (run.status == ResultStatus::skip) return "Skipped " + name_and_detail;
  std::string text = quiet ? "" : counts_line(run, tunable);
  if (!run.best) return text + "Failed " + name_and_detail;
  if (!quiet) text += fastest_table(run, tunable);
  if (!run.detail.empty()) text += name_and_detail;
  if (const std::optional<Sanitization>& found = run.candidates[*run.best].sanitization) {
    if (!found->findings.empty())
      text += fmt::format("Notes on the best:{}\n", findings_text(found));
    if (found->has_obstacle())
      text += fmt::format("The best was not sanitized: {}\n", printable(found->obstacle));
  }
  std::string best = text_of(run.candidates[*run.best].macros, tunable.space.parameters());
  if (tunable.is_users()) best = best.empty() ? "it has no parameters" : "--set " + best;
  return text +
         fmt::format("Best for {}{}: {}{}\n", tunable.name, run.interrupted ? " so far" : "", best,
                     run.speed_up ? fmt::format(" ({:.2f}x the defaults)", *run.speed_up) : "");
}

}  // namespace clproof::report
