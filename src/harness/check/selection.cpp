#include "harness/check/selection.hpp"

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/lists.hpp"
#include "core/base/option_error.hpp"
#include "core/base/patterns.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <set>

namespace clproof {
namespace {

constexpr std::string_view listing_hint = "'clproof check --list' names them all";

bool could_match(const std::string& pattern, std::string_view suite) {
  const std::string literal = pattern.substr(0, pattern.find_first_of("*?[\\"));
  return literal.starts_with(std::string(suite) + '/') || suite.starts_with(literal);
}

// Up to and with its last slash.
std::string series_of(const std::string& name) { return name.substr(0, name.rfind('/') + 1); }

std::optional<std::uint32_t> number_in(const std::string& name) {
  return parse_number<std::uint32_t>(name.substr(series_of(name).size()));
}

CaseInfo renumbered(CaseInfo info, std::uint64_t number) {
  info.batch = info.name = series_of(info.name) + std::to_string(number);
  info.quick = true;
  return info;
}

// A search may have named cases past those that are listed.
void add_numbered(const std::vector<std::string>& names, std::vector<CaseInfo>& all) {
  std::map<std::string, CaseInfo> series;
  std::set<std::string> listed;
  for (const CaseInfo& info : all) {
    if (!info.numbered) continue;
    series.try_emplace(series_of(info.name), info);
    listed.insert(info.name);
  }
  for (const std::string& name : names) {
    const auto sibling = series.find(series_of(name));
    const std::optional<std::uint32_t> number = number_in(name);
    if (sibling == series.end() || !number) continue;
    const CaseInfo info = renumbered(sibling->second, *number);
    if (listed.insert(info.name).second) all.push_back(info);
  }
}

std::vector<CaseInfo> candidates(const Selection& selection, std::span<const SuiteEntry> suites) {
  std::vector<CaseInfo> all = selection.own;
  for (const SuiteEntry& suite : suites) {
    const auto names_it = [&](const std::vector<std::string>& patterns) {
      return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
        return could_match(pattern, suite.name);
      });
    };
    if (!(selection.patterns.empty() && selection.own.empty()) && !names_it(selection.patterns) &&
        !names_it(selection.excluded))
      continue;
    for (CaseInfo& info : suite.make()->cases())
      all.emplace_back(std::move(info)).rule = suite.rule;
  }
  add_numbered(selection.patterns, all);
  add_numbered(selection.excluded, all);
  return all;
}

void keep_sample(std::vector<CaseInfo>& cases, const std::vector<std::string>& patterns) {
  // A list may have thousands of whole names.
  std::set<std::string> globs(patterns.begin(), patterns.end());
  for (CaseInfo& info : cases) info.quick |= globs.erase(info.name) > 0;
  for (const std::string& pattern : globs) {
    const auto named = [&](const CaseInfo& info) { return matches(pattern, info.name); };
    const auto first = std::find_if(cases.begin(), cases.end(), named);
    if (first != cases.end() && std::none_of(first, cases.end(), [&](const CaseInfo& info) {
          return info.quick && named(info);
        })) {
      first->quick = true;
    }
  }
  std::erase_if(cases, [](const CaseInfo& info) { return !info.quick; });
}

// Equal costs, cut from the cases in order of their batches, so that few programs are built twice.
std::vector<CaseInfo> shard_of(const std::vector<CaseInfo>& cases, std::size_t shard,
                               std::size_t shards) {
  const std::vector<std::size_t> order = rising_order(cases, &CaseInfo::batch);
  double total = 0;
  for (const CaseInfo& info : cases) total += info.cost;
  std::set<std::size_t> own;
  double before = 0;
  for (const std::size_t index : order) {
    const double middle = before + cases[index].cost / 2;
    if (static_cast<std::size_t>(middle / total * static_cast<double>(shards)) + 1 == shard)
      own.insert(index);
    before += cases[index].cost;
  }
  return transformed(own, [&](std::size_t index) { return cases[index]; });
}

// A larger program would save little more, and would be slower to build again after a crash.
constexpr double program_cost = 150;

void merge_small_batches(std::vector<CaseInfo>& cases) {
  struct Merged {
    std::string name;
    double cost = 0;
  };
  std::map<std::string, Merged> open;
  std::map<std::string, std::string> merged_into;
  for (CaseInfo& info : cases) {
    if (info.pool.empty()) continue;
    Merged& merged = open[info.pool];
    const auto [entry, fresh] = merged_into.try_emplace(info.batch);
    if (fresh && (merged.name.empty() || merged.cost >= program_cost)) merged = {info.batch};
    if (fresh) entry->second = merged.name;
    merged.cost += info.cost;
    info.batch = entry->second;
  }
}

bool is_extended(const CaseInfo& sweep, const std::set<std::string>& wanted) {
  if (!sweep.extends.ends_with('/'))
    return wanted.contains(sweep.extends) || wanted.contains(sweep.name);
  const auto next = wanted.lower_bound(sweep.extends);
  return next != wanted.end() && next->starts_with(sweep.extends);
}

}  // namespace

std::vector<CaseInfo> select_cases(const Selection& selection, std::span<const SuiteEntry> suites) {
  if (selection.shard < 1 || selection.shard > selection.shards)
    throw OptionError("", "shard", " must be part I of N, with I from 1 to N");
  std::vector<CaseInfo> all = candidates(selection, suites);
  const std::set<std::string> excluded =
      selection.excluded.empty()
          ? std::set<std::string>()
          : matching(selection.excluded, names_of(all), "case", listing_hint);
  if (!selection.exhaustive)
    std::erase_if(all, [](const CaseInfo& info) { return !info.extends.empty(); });
  std::set<std::string> wanted;
  if (!selection.patterns.empty() || selection.own.empty())
    wanted = matching(selection.patterns, names_of(all), "case", listing_hint);
  for (const CaseInfo& info : selection.own) wanted.insert(info.name);
  std::erase_if(wanted, [&](const std::string& name) { return excluded.contains(name); });
  if (wanted.empty()) throw OptionError("", "exclude", " leaves no case to run");

  // Of the sweeps in one batch, one is enough.
  std::set<std::string> swept;
  std::vector<CaseInfo> chosen;
  for (const CaseInfo& info : all) {
    if (info.extends.empty() ? wanted.contains(info.name)
                             : is_extended(info, wanted) && !excluded.contains(info.name) &&
                                   swept.insert(info.batch).second) {
      chosen.push_back(info);
    }
  }
  if (selection.exhaustive && swept.empty()) {
    throw InputError(
        "no chosen case has an exhaustive sweep; 'clproof check --list --exhaustive' names the "
        "sweeps");
  }
  if (selection.quick) keep_sample(chosen, selection.patterns);
  chosen = shard_of(chosen, selection.shard, selection.shards);
  merge_small_batches(chosen);
  return chosen;
}

std::vector<std::string> read_case_list(const std::filesystem::path& path) {
  constexpr std::size_t max_mib = 16;
  std::vector<std::string> patterns;
  for (auto [number, line] : numbered_lines(read_text_file(path, max_mib))) {
    replace_all(line, "\xc2\xa0", " ");  // A no-break space, from a line that was pasted.
    const std::string_view pattern = trim(std::string_view(line).substr(0, line.find('#')));
    if (!pattern.empty()) patterns.emplace_back(pattern);
  }
  // With no pattern, every case would run.
  if (patterns.empty()) throw InputError(quote(path.string()) + " names no case");
  return patterns;
}

FurtherCases::FurtherCases(const Selection& selection, std::span<const SuiteEntry> suites)
    : selection_(selection) {
  Selection whole = selection;
  whole.shard = whole.shards = 1;
  std::multimap<std::uint32_t, std::string> by_number;
  for (const CaseInfo& info : select_cases(whole, suites)) {
    if (!info.numbered) continue;
    const std::string series = series_of(info.name);
    CaseInfo& last = series_.try_emplace(series, info).first->second;
    if (number_in(info.name) > number_in(last.name)) last = info;
    by_number.emplace(number_in(info.name).value(), series);
  }
  if (series_.empty())
    throw OptionError("", "duration",
                      " is for generated kernels, and none is chosen; add 'generated/*'");
  for (const auto& [number, series] : by_number) turns_.push_back(series);
}

std::vector<CaseInfo> FurtherCases::next(std::size_t count) {
  std::vector<CaseInfo> cases;
  for (; count > 0; ++given_) {
    CaseInfo& last = series_.at(turns_[given_ % turns_.size()]);
    // It wraps round after the last.
    const std::uint32_t number = number_in(last.name).value() + 1;
    last = renumbered(last, number);
    if (number % selection_.shards + 1 != selection_.shard) continue;
    --count;
    if (std::none_of(selection_.excluded.begin(), selection_.excluded.end(),
                     [&](const std::string& pattern) { return matches(pattern, last.name); }))
      cases.push_back(last);
  }
  return cases;
}

}  // namespace clproof
