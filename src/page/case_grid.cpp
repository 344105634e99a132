#include "base/text.hpp"
#include "page/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace clproof {
namespace {

constexpr std::array<std::string_view, 4> spaces{"global", "local", "private", "constant"};

struct Cell {
  std::size_t passed = 0;
  std::size_t known = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;

  void add(const CaseResult& result, const Findings& findings) {
    if (result.status == CaseStatus::pass) ++passed;
    if (result.status == CaseStatus::skip) ++skipped;
    if (is_failure(result.status)) {
      ++(findings.expectations.excuses(result, findings.device.info()) ? known : failed);
    }
  }

  // A sign as well as a colour, for those who cannot tell red from green.
  std::string html() const {
    if (failed > 0) return fmt::format("<td class=fail>&#x2717; {}", failed + known);
    if (known > 0) return fmt::format("<td class=known>! {}", known);
    if (passed > 0) return fmt::format("<td class=pass>&#x2713; {}", passed);
    return skipped > 0 ? "<td class=skip>skip" : "<td>";
  }
};

}  // namespace

std::string case_grid(const Findings& findings) {
  std::vector<std::string> functions;
  std::map<std::string, std::array<Cell, spaces.size()>> cells;
  std::string others;
  for (const CaseResult& result : findings.cases) {
    const std::vector<std::string> parts = split(result.name, "/");
    const auto* space = std::find(spaces.begin(), spaces.end(), parts.at(2));
    if (parts[0] != "half" || space == spaces.end()) {
      Cell cell;
      cell.add(result, findings);
      others += fmt::format("<tr><th>{}{}\n", result.name, cell.html());
      continue;
    }
    if (!cells.contains(parts[1])) functions.push_back(parts[1]);
    cells[parts[1]][space - spaces.begin()].add(result, findings);
  }

  constexpr std::size_t rows_a_table = 22;
  std::string html = "<div class=grids>\n";
  for (std::size_t index = 0; index < functions.size(); ++index) {
    if (index % rows_a_table == 0) {
      html += "<table class=grid><tr><th>Function";
      for (const std::string_view space : spaces) html += fmt::format("<th>{}", space);
    }
    html += "\n<tr><th>" + functions[index];
    for (const Cell& cell : cells[functions[index]]) html += cell.html();
    if ((index + 1) % rows_a_table == 0 || index + 1 == functions.size()) html += "</table>\n";
  }
  if (!others.empty()) html += "<table class=grid><tr><th>Case<th>result\n" + others + "</table>\n";
  return html + "</div>\n";
}

}  // namespace clproof
