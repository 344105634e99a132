#include <clproof/table.hpp>
#include "core/base/text.hpp"
#include "harness/check/severity.hpp"
#include "harness/measure/units.hpp"
#include "report/printers/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace clproof::report {
namespace {

// A user's own kernel always gets its whole report.
std::vector<std::string> group_entries(const CheckResults& run, bool expected, bool verbose) {
  std::vector<const FailureGroup*> groups;
  for (const FailureGroup& group : run.groups) {
    const CaseResult& first = run.first_of(group);
    if (first.expected == expected && (verbose || first.sanitization)) groups.push_back(&group);
  }
  std::ranges::stable_sort(groups, {}, [&](const FailureGroup* group) {
    const CaseResult& first = run.first_of(*group);
    return std::pair(first.known.has_value(), first.sanitization ? Severity() : severity_of(first));
  });
  return transformed(groups, [&](const FailureGroup* group) {
    std::string entry = result_line(run.first_of(*group));
    for (const std::string& remark : remarks_on(*group, run.first_of(*group)))
      entry += "\n    " + printable(remark);
    return entry;
  });
}

std::string failure_sections(const CheckResults& run, bool verbose) {
  if (verbose) return section("Failures", group_entries(run, false, true), SIZE_MAX);
  const auto unexpected = [&](std::string_view title, CaseChange change,
                              std::optional<bool> known = {}) {
    return fault_section(title, run, [&](const CaseResult& first) {
      return !first.expected && first.change == change &&
             known.value_or(first.known.has_value()) == first.known.has_value();
    });
  };
  return section("Failures", group_entries(run, false, false)) +
         unexpected("New since the earlier report", CaseChange::new_failure) +
         unexpected("Worse than in the earlier report", CaseChange::worse) +
         unexpected("New faults", CaseChange::none, false) +
         unexpected("Known faults of this driver", CaseChange::none, true);
}

// The cases with that change, by their suite and function.
std::vector<std::string> change_entries(const CheckResults& run, CaseChange change) {
  std::map<std::string, std::vector<std::size_t>> by_function;
  for (std::size_t index = 0; index < run.results.size(); ++index) {
    const CaseResult& result = run.results[index];
    if (result.change == change) by_function[function_of(result.name)].push_back(index);
  }
  return transformed(by_function, [&](const auto& entry) {
    const CaseResult& first = run.results[entry.second[0]];
    return printable(fmt::format("{}{}", cases_text(run, entry.second),
                                 change == CaseChange::newly_skipped ? ": " + first.detail : ""));
  });
}

std::string changes_line(const CheckResults& run) {
  const auto count = [&](CaseChange change) {
    return std::ranges::count(run.results, change, &CaseResult::change);
  };
  return fmt::format("Cases since the earlier report: {} new, {} worse, {} fixed.\n",
                     count(CaseChange::new_failure), count(CaseChange::worse),
                     count(CaseChange::fixed));
}

std::string advice_line(const CheckResults& run, bool verbose) {
  bool has_outline = false;
  bool has_unreduced = false;
  for (const FailureGroup& group : run.groups) {
    if (run.first_of(group).expected) continue;
    has_outline |= !verbose && !run.first_of(group).sanitization;
    has_unreduced |= is_unreduced(run, group);
  }
  return std::string(has_outline
                         ? "--verbose gives each fault's values and the rule that it breaks.\n"
                         : "") +
         (has_unreduced
              ? "--reproducers DIR reduces generated kernels, and tells their faults apart.\n"
              : "");
}

// Every device lacks dozens of the features that cases need.
std::vector<std::string> skip_entries(const CheckResults& run, bool verbose) {
  constexpr std::size_t max_reasons = 5;
  std::map<std::string, std::vector<std::string>> by_reason;
  std::size_t total = 0;
  for (const CaseResult& result : run.results) {
    if (result.status != ResultStatus::skip) continue;
    by_reason[result.detail].push_back(result.name);
    ++total;
  }
  if (!verbose && by_reason.size() > max_reasons)
    return {fmt::format("{} cases, for {} reasons that --verbose lists", total, by_reason.size())};
  std::vector<std::string> entries;
  entries.reserve(by_reason.size());
  for (const auto& [reason, names] : by_reason) {
    entries.push_back(printable(fmt::format(
        "{}: {}", names.size() == 1 ? names[0] : count_of(names.size(), "case"), reason)));
  }
  return entries;
}

// A driver that departs from a recommendation does so in many cases.
std::vector<std::string> advisory_entries(const CheckResults& run, bool verbose) {
  std::map<std::string, std::vector<std::size_t>> by_advice;
  for (std::size_t index = 0; index < run.results.size(); ++index) {
    const CaseResult& result = run.results[index];
    if (result.status == ResultStatus::advisory)
      by_advice[result.detail.substr(0, result.detail.find(':'))].push_back(index);
  }
  std::vector<std::string> entries;
  for (const auto& [advice, members] : by_advice) {
    const CaseResult& first = run.results[members[0]];
    if (!verbose) {
      entries.push_back(printable(fmt::format("{}: {}", cases_text(run, members), advice)));
      continue;
    }
    entries.push_back(result_line(first));
    if (members.size() > 1) {
      entries.back() += fmt::format("\n    One of {} such cases, among {}", members.size(),
                                    pattern_of(run, members));
    }
  }
  return entries;
}

/// The names of the kernels that could not be sanitized, by the obstacle.
using Unsanitized = std::map<std::string, std::vector<std::string>>;

Unsanitized unsanitized_in(const CheckResults& run) {
  Unsanitized names;
  for (const CaseResult& result : run.results) {
    if (result.sanitization && result.sanitization->has_obstacle())
      names[printable(result.sanitization->obstacle)].push_back(result.name);
  }
  return names;
}

// The summary has room for one obstacle, so several need a section.
std::vector<std::string> obstacle_entries(const Unsanitized& unsanitized) {
  std::vector<std::string> entries;
  if (unsanitized.size() < 2) return entries;
  for (const auto& [obstacle, names] : unsanitized) {
    for (const std::string& name : names) entries.push_back(fmt::format("{}: {}", name, obstacle));
  }
  return entries;
}

std::string obstacle_remark(const Unsanitized& unsanitized) {
  if (unsanitized.empty()) return "";
  std::size_t count = 0;
  for (const auto& [obstacle, names] : unsanitized) count += names.size();
  const auto& [obstacle, names] = *unsanitized.begin();
  if (count == 1) return fmt::format(" {} was not sanitized: {}", names[0], obstacle);
  return fmt::format(" {} kernels were not sanitized{}", count,
                     unsanitized.size() == 1 ? ": " + obstacle : ", for the reasons above.");
}

std::string_view heading_of(const Tally& counts) {
  if (counts.interrupted) return "Interrupted:";
  switch (counts.conclusion()) {
    case Conclusion::passed:
      return "Passed!";
    case Conclusion::failed:
      return "Failed:";
    case Conclusion::incomplete:
      return "Incomplete:";
    default:
      return "Not verified:";
  }
}

std::string times_table(const CheckResults& run) {
  Table times({"Case", "Average ns/element", "Best ns/element"});
  for (const CaseResult& result : run.results) {
    if (result.average_ns > 0)
      times.add_row({result.name, fmt::format("{:.4f}", result.average_ns),
                     fmt::format("{:.4f}", result.best_ns)});
  }
  return times.text();
}

}  // namespace

std::string section(std::string_view title, const std::vector<std::string>& entries,
                    std::size_t max_entries) {
  if (entries.empty()) return "";
  std::string text = fmt::format("{}:\n", title);
  for (std::size_t index = 0; index < std::min(entries.size(), max_entries); ++index)
    text += fmt::format("  {}\n", entries[index]);
  if (entries.size() > max_entries)
    text += fmt::format("  and {} more; --json lists all\n", entries.size() - max_entries);
  return text;
}

std::string verdict_line(const CheckResults& run, std::string_view if_all_skipped) {
  const Tally counts = run.tally();
  const auto mention = [](std::size_t count, std::string_view what) {
    return count == 0 ? "" : fmt::format("{} {}, ", count, what);
  };
  std::string_view remark = counts.conclusion() == Conclusion::all_skipped
                                ? if_all_skipped
                                : why_unverified(counts.conclusion());
  if (counts.failed > 0 &&
      std::none_of(run.results.begin(), run.results.end(), [](const CaseResult& each) {
        return each.is_unexpected_failure() && (!each.known || each.change != CaseChange::none);
      }))
    remark = "Every failure is a known fault of the driver.";
  return fmt::format("{} {} passed, {}{} failed, {}{} skipped, {}in {}.{}{}{}\n",
                     heading_of(counts), counts.passed, mention(counts.advisory, "advisory"),
                     counts.failed, mention(counts.expected, "failed as expected"), counts.skipped,
                     mention(counts.not_run + counts.internal, "not run"),
                     format_seconds(run.seconds), remark.empty() ? "" : " ", remark,
                     obstacle_remark(unsanitized_in(run)));
}

std::string result_line(const CaseResult& result) {
  return printable(fmt::format("{} {}{}{}", name_of(result.status), result.name,
                               result.detail.empty() ? "" : ": ", result.detail));
}

std::string findings_text(const std::optional<Sanitization>& found) {
  std::string text;
  if (!found) return text;
  for (const std::string& line : lines_of(found->findings)) text += "\n    " + line;
  return text;
}

std::string check_sections(const CheckResults& run, bool verbose) {
  std::vector<std::string> surprises;
  std::vector<std::string> internal;
  std::vector<std::string> remarks;
  for (const CaseResult& result : run.results) {
    if (result.unexpected_pass) surprises.push_back(result.name);
    if (result.status == ResultStatus::internal) internal.push_back(result_line(result));
    if (result.status != ResultStatus::pass) continue;
    const std::string notes = findings_text(result.sanitization);
    if (!result.detail.empty() || !notes.empty())
      remarks.push_back(printable(trim(result.name + ": " + result.detail)) + notes);
  }

  return failure_sections(run, verbose) +
         section("Fixed since the earlier report", change_entries(run, CaseChange::fixed)) +
         section("Skipped, but run in the earlier report",
                 change_entries(run, CaseChange::newly_skipped)) +
         section("Errors in clproof, not in the device", internal) +
         section("Advisories, which do not fail the run", advisory_entries(run, verbose)) +
         section("Unexpected passes", surprises) + section("Notes", remarks) +
         section("Not sanitized", obstacle_entries(unsanitized_in(run)));
}

std::string check_text(const CheckResults& run, const CheckStyle& style) {
  std::string text = check_sections(run, style.verbose);
  // A comparison is about what has changed.
  if (!style.quiet && (style.verbose || !style.compared)) {
    text += section("Expected failures", group_entries(run, true, style.verbose));
    if (!style.verbose) text += fault_section("Expected faults", run, &CaseResult::expected);
    text += section("Skipped", skip_entries(run, style.verbose), SIZE_MAX);
  }
  if (style.timing) text += times_table(run);
  if (!style.quiet) text += advice_line(run, style.verbose);
  if (style.compared) text += changes_line(run);
  return text + verdict_line(run, why_unverified(Conclusion::all_skipped));
}

}  // namespace clproof::report
