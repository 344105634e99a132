#include "harness/check/finding.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace clproof {
namespace {

// Journals and expectations files store these, so they must not change.
constexpr auto finding_kind_names =
    std::to_array<std::string_view>({"out-of-bounds", "misaligned", "race", "divergent-barrier",
                                     "uninitialized", "division-by-zero", "signed-overflow"});

void add_step_lines(const WorkItemStep& step, std::vector<std::string>& lines) {
  // A source that a program wrote may be all one line.
  constexpr std::size_t max_length = 200;
  lines.push_back(
      fmt::format("  {}, by work-item ({})", step.action, fmt::join(step.work_item, ", ")));
  for (std::size_t depth = 0; depth < step.stack.size(); ++depth) {
    const SourceLine& place = step.stack[depth];
    std::string text = place.text.substr(0, max_length);
    std::replace(text.begin(), text.end(), '\t', ' ');
    lines.push_back(fmt::format("    #{} {}:{} in {}: {}{}", depth, place.file, place.line,
                                place.function, text, place.text.size() > max_length ? "..." : ""));
  }
}

}  // namespace

bool Sanitization::has_error_finding() const {
  return std::any_of(findings.begin(), findings.end(),
                     [](const Finding& each) { return !each.is_note; });
}

std::string_view name_of(Finding::Kind kind) {
  return finding_kind_names.at(static_cast<std::size_t>(kind));
}

std::optional<Finding::Kind> finding_kind_named(std::string_view name) {
  return enum_named<Finding::Kind>(finding_kind_names, name);
}

void add_findings(std::vector<Finding>& findings, const std::vector<Finding>& later) {
  const auto cause_of = [](const Finding& each) {
    return std::tie(each.kind, each.is_note, each.step.place().file, each.step.place().line);
  };
  const std::ptrdiff_t earlier = std::ssize(findings);
  for (const Finding& finding : later) {
    if (std::ranges::count(findings.begin(), findings.begin() + earlier, cause_of(finding),
                           cause_of) == 0)
      findings.push_back(finding);
  }
  std::ranges::stable_sort(findings, {}, &Finding::is_note);
}

std::string summary_of(const Finding& finding) {
  return printable(fmt::format("{} at {}:{}: {}", name_of(finding.kind), finding.step.place().file,
                               finding.step.place().line, finding.message));
}

std::vector<std::string> lines_of(std::span<const Finding> findings) {
  constexpr std::size_t max_shown = 20;
  std::vector<std::string> lines;
  for (const Finding& finding : findings.first(std::min(findings.size(), max_shown))) {
    lines.push_back(
        fmt::format("{}: {}: {}", finding.severity(), name_of(finding.kind), finding.message));
    add_step_lines(finding.step, lines);
    if (finding.other) add_step_lines(*finding.other, lines);
  }
  if (findings.size() > max_shown) {
    lines.push_back(fmt::format("and {}; --json lists all",
                                count_of(findings.size() - max_shown, "more finding")));
  }
  for (std::string& line : lines) line = printable(line);
  return lines;
}

}  // namespace clproof
