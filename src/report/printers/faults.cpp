#include "core/base/text.hpp"
#include "harness/check/severity.hpp"
#include "report/printers/text.hpp"

#include <fmt/format.h>

#include <map>

// The summary of a driver's faults, with a line for each.

namespace clproof::report {
namespace {

// A line is short, so a screen has room for many.
constexpr std::size_t max_lines = 60;

// What went wrong, without the bits and lanes of a wrong value.
std::string outline_of(const CaseResult& failure) {
  const FailureProfile& profile = failure.profile;
  if (const std::vector<std::string> errors = build_errors_in(failure.build_log); !errors.empty())
    return "it does not build: " + errors[0] +
           (errors.size() == 1 ? "" : ", and " + count_of(errors.size() - 1, "other error"));
  const std::optional<double> share = profile.largest(Aspect::share);
  if (!share || failure.failure_status() != ResultStatus::fail ||
      profile.aspects.contains(Aspect::message))
    return failure.detail;
  std::string text = fmt::format("{:g}% of the results are wrong", *share);
  const double ulp = profile.largest(Aspect::ulp).value_or(0);
  // Past this, the error is no matter of rounding.
  constexpr double max_ulp = 1e6;
  if (ulp > 0 && ulp < max_ulp) text += fmt::format(", by up to {:g} ULP", ulp);
  if (profile.has(Symptom::missing_write)) text += "; some were not written";
  if (profile.has(Symptom::stray_write)) text += "; it wrote outside its output";
  if (failure.status == ResultStatus::flaky) text += "; it did not fail so when tried again";
  return text;
}

std::string comment_on(const FailureGroup& group, const CaseResult& first) {
  std::string text =
      first.known.value_or("").empty() ? outline_of(first) : first.known.value_or("");
  if (first.change == CaseChange::worse) {
    text += ". Worse than before: " + first.how_worse;
  } else if (first.beyond_known) {
    text += ". Not the known failure: " + *first.beyond_known;
  }
  if (!group.constructs.empty()) text += ". Reduced, it has " + group.constructs;
  if (group.passed_over) text += ". Not reduced, as others like it showed nothing new";
  if (group.cured_by_opt_disable == true) text += ". -cl-opt-disable cures it";
  if (const std::optional<Reproducer>& reproducer = group.reproducer)
    text += fmt::format(". Reproducer: {}{}", reproducer->folder.string(), caveat_on(*reproducer));
  return text;
}

struct FaultLine {
  Severity severity;
  std::vector<std::size_t> members;
  std::string comment;
};

// Generated kernels that are not reduced may be any number of faults, so those that look alike
// share a line.
std::vector<FaultLine> faults_among(const CheckResults& run,
                                    const std::function<bool(const CaseResult&)>& is_wanted) {
  std::vector<FaultLine> faults;
  std::map<std::pair<std::string, Severity>, std::size_t> unreduced;
  for (const FailureGroup& group : run.groups) {
    const CaseResult& first = run.first_of(group);
    if (first.sanitization || !is_wanted(first)) continue;
    Severity severity = severity_of(first);
    for (const std::size_t member : group.members)
      severity = std::min(severity, severity_of(run.results[member]));
    const CaseInfo& info = run.cases[group.members[0]];
    if (is_unreduced(run, group) && !first.known && !first.beyond_known &&
        first.change != CaseChange::worse &&
        first.symptom.find(stderr_tail_prefix) == std::string::npos) {
      const auto [entry, is_first] = unreduced.try_emplace({info.family, severity}, faults.size());
      if (!is_first) {
        append(faults[entry->second].members, group.members);
        faults[entry->second].comment = "one fault or several, until they are reduced";
        continue;
      }
    }
    faults.push_back({severity, group.members, comment_on(group, first)});
  }
  std::ranges::stable_sort(faults, {}, &FaultLine::severity);
  return faults;
}

}  // namespace

std::string cases_text(const CheckResults& run, const std::vector<std::size_t>& members) {
  const std::string& first = run.results[members[0]].name;
  return members.size() == 1 ? first : fmt::format("{} and {} more", first, members.size() - 1);
}

bool is_unreduced(const CheckResults& run, const FailureGroup& group) {
  return run.cases[group.members[0]].shrink != nullptr && !group.shrunk && !group.passed_over &&
         !group.reproducer;
}

std::string outline_line(const CaseResult& failure) {
  if (failure.sanitization) return result_line(failure);
  return printable(
      fmt::format("{} {}: {}", name_of(failure.status), failure.name, outline_of(failure)));
}

std::string fault_section(std::string_view title, const CheckResults& run,
                          const std::function<bool(const CaseResult&)>& is_wanted) {
  const auto lines = transformed(faults_among(run, is_wanted), [&](const FaultLine& fault) {
    return printable(fmt::format("{:<13}  {}: {}", name_of(fault.severity),
                                 cases_text(run, fault.members), fault.comment));
  });
  return section(title, lines, max_lines);
}

}  // namespace clproof::report
