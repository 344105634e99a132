#include "base/text.hpp"
#include "page/page.hpp"

#include <fmt/core.h>

#include <map>

namespace clproof {
namespace {

struct Cell {
  std::size_t passed = 0;
  std::size_t known = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;

  void add(const CaseResult& result, const FailureGroup* group) {
    if (result.status == CaseStatus::pass) ++passed;
    if (result.status == CaseStatus::skip) ++skipped;
    if (group != nullptr) ++(group->expected ? known : failed);
  }

  // A sign as well as a colour, for those who cannot tell red from green.
  std::string html() const {
    if (failed > 0) return fmt::format("<td class=fail>&#x2717; {}", failed + known);
    if (known > 0) return fmt::format("<td class=known>! {}", known);
    if (passed > 0) return fmt::format("<td class=pass>&#x2713; {}", passed);
    return skipped > 0 ? "<td class=skip>skip" : "<td>";
  }
};

// Names in order of their first appearance.
class Axis {
 public:
  std::size_t place_of(const std::string& name) {
    const auto [entry, fresh] = places_.try_emplace(name, names_.size());
    if (fresh) names_.push_back(name);
    return entry->second;
  }
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::map<std::string, std::size_t> places_;
  std::vector<std::string> names_;
};

class SuiteGrid {
 public:
  void add(const CaseResult& result, const FailureGroup* group) {
    std::vector<std::string> parts = split(result.name, "/");
    parts.resize(3);
    cells_[{rows_.place_of(parts[1]), columns_.place_of(parts[2])}].add(result, group);
    Cell alone;
    alone.add(result, group);
    listed_ += fmt::format("<tr><th>{}{}\n", markup_text(result.name), alone.html());
  }

  bool fills_a_grid() const {
    return 3 * cells_.size() > 2 * rows_.names().size() * columns_.names().size();
  }
  const std::string& listed() const { return listed_; }

  std::string tables() {
    constexpr std::size_t rows_a_table = 22;
    std::string html;
    for (std::size_t row = 0; row < rows_.names().size(); ++row) {
      if (row % rows_a_table == 0) {
        html += "<table class=grid><tr><th>Function";
        for (const std::string& column : columns_.names()) html += "<th>" + markup_text(column);
      }
      html += "\n<tr><th>" + markup_text(rows_.names()[row]);
      for (std::size_t column = 0; column < columns_.names().size(); ++column)
        html += cells_[{row, column}].html();
      if ((row + 1) % rows_a_table == 0 || row + 1 == rows_.names().size()) html += "</table>\n";
    }
    return html;
  }

 private:
  Axis rows_;
  Axis columns_;
  std::map<std::pair<std::size_t, std::size_t>, Cell> cells_;
  std::string listed_;
};

}  // namespace

std::string case_grid(const DeviceResults& run) {
  std::map<std::string, SuiteGrid> suites;
  for (std::size_t index = 0; index < run.results.size(); ++index) {
    const CaseResult& result = run.results[index];
    suites[result.name.substr(0, result.name.find('/'))].add(result, run.group_of(index));
  }
  std::string html = "<div class=grids>\n";
  std::string listed;
  for (auto& [name, suite] : suites) {
    if (suite.fills_a_grid()) {
      html += suite.tables();
    } else {
      listed += suite.listed();
    }
  }
  if (!listed.empty()) html += "<table class=grid><tr><th>Case<th>result\n" + listed + "</table>\n";
  return html + "</div>\n";
}

}  // namespace clproof
