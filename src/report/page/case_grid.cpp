#include "core/base/text.hpp"
#include "report/page/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace clproof::report {
namespace {

// A longer grid starts closed, so that a browser need not lay it out.
constexpr std::size_t max_open_rows = 180;
constexpr std::size_t rows_a_table = 44;

// Such as "1.37 / 4".
std::string ulps_text(const Accuracy& accuracy) {
  const std::string error =
      accuracy.ulps < Accuracy::unbounded ? fmt::format("{:.3g}", accuracy.ulps) : "&infin;";
  return accuracy.allowed_ulps ? fmt::format("{} / {:.5g}", error, *accuracy.allowed_ulps) : error;
}

struct Cell {
  void add(const CaseResult& result, const FailureGroup* group) {
    if (is_pass(result.status)) ++passed;
    if (result.status == ResultStatus::skip) ++skipped;
    if (group != nullptr) ++(result.expected ? known : failed);
    keep_worse(accuracy, result.accuracy);
  }

  std::size_t wrong() const { return failed + known; }

  // A sign as well as a colour, for those who cannot tell red from green.
  std::string cell() const {
    if (wrong() + passed == 0) return skipped > 0 ? "<td class=skip>skip" : "<td>";
    const char* look = failed > 0 ? "fail" : known > 0 ? "known" : "pass";
    const std::string count = wrong() == 0
                                  ? fmt::format("&#x2713; {}", passed)
                                  : fmt::format("{} {}", failed > 0 ? "&#x2717;" : "!", wrong());
    if (!accuracy) return fmt::format("<td class={}>{}", look, count);
    return fmt::format("<td class={} title=\"{}\">{}{}", look, markup_text(accuracy->input),
                       ulps_text(*accuracy), wrong() == 0 ? "" : " &nbsp;" + count);
  }

  std::size_t passed = 0;
  std::size_t known = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  std::optional<Accuracy> accuracy;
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
  std::size_t size() const { return names_.size(); }

 private:
  std::map<std::string, std::size_t> places_;
  std::vector<std::string> names_;
};

class SuiteSection {
 public:
  void add(const CaseResult& result, const FailureGroup* group) {
    std::vector<std::string> parts = split(result.name, "/");
    // These options have bounds of their own.
    const bool own_row = parts.back() == "relaxed" || parts.back() == "correctly-rounded";
    const std::string option = own_row ? ", " + parts.back() : "";
    parts.resize(3);
    if (parse_number<unsigned>(parts[2])) parts[2] = "kernels";  // Generated ones, by number.
    const std::size_t row = rows_.place_of(parts[1] + option);
    cells_[{row, columns_.place_of(parts[2])}].add(result, group);
    whole_rows_[row].add(result, group);
    total_.add(result, group);

    std::string& lines = group != nullptr ? failed_lines_ : other_lines_;
    lines += fmt::format("{:<8} {}", name_of(result.status), markup_text(result.name));
    if (result.status != ResultStatus::pass) {
      lines += ": " + markup_text(result.detail);
    } else if (const std::optional<Accuracy>& accuracy = result.accuracy; accuracy) {
      lines += fmt::format(": {} ULP", ulps_text(*accuracy));
      if (accuracy->ulps > 0) lines += " at " + markup_text(accuracy->input);
    }
    lines += '\n';
  }

  bool has_failures() const { return total_.wrong() > 0; }

  std::string html(const std::string& name) {
    const bool grid = cells_.size() >= std::min<std::size_t>(rows_.size(), 2) * columns_.size();
    const bool open = (has_failures() || name == "math") && rows_.size() <= max_open_rows;
    const std::string lines = fmt::format("<pre>{}{}</pre>", failed_lines_, other_lines_);
    return fmt::format(
        "<details{}><summary><b>{}</b>: {} failed, {} passed, {} skipped</summary>\n{}</details>\n",
        open ? " open" : "", name, total_.wrong(), total_.passed, total_.skipped,
        grid ? fmt::format("{}<details><summary>Every case</summary>{}</details>", tables(), lines)
             : lines);
  }

 private:
  std::string tables() {
    std::vector<std::size_t> order(rows_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(),
                          [&](std::size_t row) { return whole_rows_[row].wrong() > 0; });
    std::string html = "<div class=grids>\n";
    for (std::size_t place = 0; place < order.size(); ++place) {
      if (place % rows_a_table == 0) {
        html += "<table class=grid><tr><th>Function";
        for (const std::string& column : columns_.names()) html += "<th>" + markup_text(column);
      }
      html += "\n<tr><th>" + markup_text(rows_.names()[order[place]]);
      for (std::size_t column = 0; column < columns_.size(); ++column)
        html += cells_[{order[place], column}].cell();
      if ((place + 1) % rows_a_table == 0 || place + 1 == order.size()) html += "</table>\n";
    }
    return html + "</div>\n";
  }

  Axis rows_;
  Axis columns_;
  std::map<std::pair<std::size_t, std::size_t>, Cell> cells_;
  std::map<std::size_t, Cell> whole_rows_;
  Cell total_;
  std::string failed_lines_;
  std::string other_lines_;
};

}  // namespace

std::string case_grid(const CheckResults& run) {
  Axis names;
  std::map<std::size_t, SuiteSection> suites;
  for (std::size_t index = 0; index < run.results.size(); ++index) {
    const CaseResult& result = run.results[index];
    suites[names.place_of(result.name.substr(0, result.name.find('/')))].add(result,
                                                                             run.group_of(index));
  }
  std::string failed;
  std::string passed;
  for (auto& [place, suite] : suites)
    (suite.has_failures() ? failed : passed) += suite.html(names.names()[place]);
  return failed + passed;
}

}  // namespace clproof::report
