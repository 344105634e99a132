#include "checks/selection.hpp"

#include <clproof/error.hpp>
#include "base/patterns.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace clproof {
namespace {

constexpr std::string_view listing_hint = "'clproof check --list' names them all";

bool could_match(const std::string& pattern, std::string_view suite) {
  const std::string literal = pattern.substr(0, pattern.find_first_of("*?[\\"));
  return literal.starts_with(std::string(suite) + '/') || suite.starts_with(literal);
}

std::vector<CaseInfo> candidates(const Selection& selection, std::span<const SuiteEntry> suites) {
  std::vector<CaseInfo> all;
  for (const SuiteEntry& suite : suites) {
    const auto names_it = [&](const std::vector<std::string>& patterns) {
      return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
        return could_match(pattern, suite.name);
      });
    };
    if (!selection.patterns.empty() && !names_it(selection.patterns) &&
        !names_it(selection.excluded))
      continue;
    for (CaseInfo& info : suite.make()->cases()) all.push_back(std::move(info));
  }
  return all;
}

void keep_sample(std::vector<CaseInfo>& cases, const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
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
  std::vector<std::size_t> order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return cases[a].batch < cases[b].batch; });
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
  std::vector<CaseInfo> chosen;
  chosen.reserve(own.size());
  for (const std::size_t index : own) chosen.push_back(cases[index]);
  return chosen;
}

}  // namespace

std::vector<CaseInfo> select_cases(const Selection& selection, std::span<const SuiteEntry> suites) {
  std::vector<CaseInfo> all = candidates(selection, suites);
  const std::set<std::string> excluded =
      selection.excluded.empty()
          ? std::set<std::string>()
          : matching(selection.excluded, names_of(all), "case", listing_hint);
  if (!selection.exhaustive)
    std::erase_if(all, [](const CaseInfo& info) { return !info.extends.empty(); });
  std::set<std::string> wanted = matching(selection.patterns, names_of(all), "case", listing_hint);
  std::erase_if(wanted, [&](const std::string& name) { return excluded.contains(name); });
  if (wanted.empty()) throw InputError("--exclude leaves no case to run");

  // Of the sweeps in one batch, one is enough.
  std::set<std::string> swept;
  std::vector<CaseInfo> chosen;
  for (const CaseInfo& info : all) {
    const auto extended = wanted.lower_bound(info.extends);
    if (info.extends.empty()
            ? wanted.contains(info.name)
            : extended != wanted.end() && extended->starts_with(info.extends) &&
                  !excluded.contains(info.name) && swept.insert(info.batch).second) {
      chosen.push_back(info);
    }
  }
  if (selection.exhaustive && swept.empty()) {
    throw InputError(
        "no chosen case has an exhaustive sweep; 'clproof check --list --exhaustive' names the "
        "sweeps");
  }
  if (selection.quick) keep_sample(chosen, selection.patterns);
  return shard_of(chosen, selection.shard, selection.shards);
}

}  // namespace clproof
