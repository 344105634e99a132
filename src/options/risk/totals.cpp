#include "options/risk/totals.hpp"

#include "core/base/lists.hpp"
#include "options/risk/risk_reference.hpp"

#include <fmt/core.h>

namespace clproof {

Scenario Scenarios::operator[](std::size_t index) const {
  const std::size_t days = days_ahead.size();
  return {spot_shocks.at(index / days / vol_shocks.size()),
          vol_shocks[index / days % vol_shocks.size()], days_ahead[index % days]};
}

PositionError::PositionError(std::size_t its_row, const std::string& its_reason)
    : InputError(fmt::format("position {} cannot be valued: {}", its_row, its_reason)),
      row(its_row),
      reason(its_reason) {}

namespace options {
namespace {

void require_sound(const Scenarios& scenarios, std::size_t groups) {
  const auto require = [](const std::vector<double>& values, auto is_allowed,
                          std::string_view rule) {
    const auto is_sound = [&](double value) { return std::isfinite(value) && is_allowed(value); };
    if (values.empty() || !std::ranges::all_of(values, is_sound))
      throw InputError(fmt::format("{}, and there must be at least one", rule));
  };
  require(
      scenarios.spot_shocks, [](double shock) { return shock > -1; },
      "spot shocks must be above -100%");
  require(
      scenarios.vol_shocks, [](double /*shock*/) { return true; }, "vol shocks must be numbers");
  require(
      scenarios.days_ahead, [](double days) { return days >= 0; }, "days ahead must be from 0 up");
  auto totals = static_cast<double>(groups);
  for (const auto* values : {&scenarios.spot_shocks, &scenarios.vol_shocks, &scenarios.days_ahead})
    totals *= static_cast<double>(values->size());
  const std::size_t limit = max_risk_totals / (scenarios.with_greeks ? 10 : 1);
  if (totals > static_cast<double>(limit)) {
    throw InputError(fmt::format("scenarios times groups come to {:.0f}, and the limit is {}{}",
                                 totals, limit, scenarios.with_greeks ? " with Greeks" : ""));
  }
}

// Says why a position cannot be valued, or gives "".
std::string_view fault_of(const Option& option, double vol, double quantity) {
  if (!std::isfinite(quantity)) return "quantity must be a number";
  if (option.type == OptionType::stock)
    return std::isfinite(option.spot) && option.spot >= 0 ? "" : "spot must be a number from 0 up";
  const Status status = diagnose(option, vol);
  return status == Status::ok ? "" : meaning_of(status);
}

// Positions by the program that values them.
class SortedPositions {
 public:
  explicit SortedPositions(const Positions& positions) : positions_(positions) {
    for (std::size_t row = 0, rows = count_positions(positions); row < rows; ++row) {
      groups_ = std::max<std::size_t>(groups_, positions.group[row] + std::size_t{1});
      if (positions.quantity[row] == 0) continue;
      const Option option = option_at(positions.options, row);
      const std::string_view fault = fault_of(option, positions.vol[row], positions.quantity[row]);
      if (!fault.empty()) throw PositionError(row, std::string(fault));
      (option.type == OptionType::stock ? shares_ : by_model_[model_of(option)]).push_back(row);
    }
    for (auto& [model, rows] : by_model_) sort(model, rows);
  }

  std::size_t groups() const { return groups_; }

  ScenarioSums sum(const Scenarios& scenarios, const KernelSource& kernel_for,
                   const Control& control, DeviceTime& time) const {
    ScenarioSums sums(groups_, scenarios.size(),
                      RiskJob{.with_greeks = scenarios.with_greeks}.outputs());
    std::uint64_t all = 0;
    for (const auto& [model, rows] : by_model_) all += rows.size() * scenarios.size();
    std::uint64_t before = 0;
    Control part{.stop = control.stop};
    if (control.progress)
      part.progress = [&](std::uint64_t done, std::uint64_t /*total*/) {
        control.progress(before + done, all);
      };
    for (const auto& [model, rows] : by_model_) {
      time +=
          kernel_for({model, scenarios.with_greeks}).add(positions_, rows, scenarios, sums, part);
      before += rows.size() * scenarios.size();
    }
    add_shares(scenarios, sums);
    return sums;
  }

  // For a scenario whose total is no number.
  [[noreturn]] void refuse(const Scenario& scenario) const {
    for (const auto& [model, rows] : by_model_) {
      for (const std::size_t row : rows) {
        Option option = option_at(positions_.options, row);
        // It keeps its model, and so that model's range, when its dividends have gone by.
        const DividendSchedule paid{{option.time - scenario.days_ahead / 365, 1e-300}};
        option = option_in(option, scenario);
        if (model == Model::dividends) option.schedule = paid;
        const Status status = diagnose(option, vol_in(positions_.vol[row], scenario));
        if (status != Status::ok)
          throw PositionError(row, fmt::format("{}, {}", text_of(scenario), meaning_of(status)));
      }
    }
    throw InputError(
        fmt::format("{}, a position could not be valued, or the total is too large for a double",
                    text_of(scenario)));
  }

 private:
  // A vector costs as much as its dearest lane, so neighbours should be alike.
  void sort(Model model, std::vector<std::size_t>& rows) const {
    if (model == Model::european) {
      // Only options with enough variance share a series in the spot.
      std::map<int, std::vector<std::size_t>> by_variance;
      for (const std::size_t row : rows) {
        const double vol = positions_.vol[row];
        by_variance[std::ilogb(vol * vol * positions_.options.time[row])].push_back(row);
      }
      rows.clear();
      for (const auto& [power, alike] : by_variance) append(rows, alike);
    } else if (model == Model::dividends) {
      std::ranges::stable_sort(rows, {}, [&](std::size_t row) {
        const auto paid =
            positions_.options.cash_dividends[row].until(positions_.options.time[row]);
        return std::pair(paid.size(), positions_.vol[row] * std::sqrt(paid[0].time));
      });
    }
    if (groups_ > 1)
      std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return positions_.group[row]; });
  }

  // All the shares of a group move as one.
  void add_shares(const Scenarios& scenarios, ScenarioSums& sums) const {
    std::map<std::uint32_t, std::pair<long double, long double>> held;
    for (const std::size_t row : shares_) {
      auto& [count, value] = held[positions_.group[row]];
      count += positions_.quantity[row];
      value += positions_.quantity[row] * static_cast<long double>(positions_.options.spot[row]);
    }
    for (const auto& [group, shares] : held) {
      for (std::size_t index = 0; index < scenarios.size(); ++index) {
        sums.at(group, index, 0) += shares.second * (1.0L + scenarios[index].spot_shock);
        if (scenarios.with_greeks) sums.at(group, index, 1) += shares.first;
      }
    }
  }

  const Positions& positions_;
  std::size_t groups_ = 1;
  std::vector<std::size_t> shares_;
  std::map<Model, std::vector<std::size_t>> by_model_;
};

// Adds up the groups from `first` until `end`. Today is a scenario of `base`.
RiskTotals totals_of(const Scenarios& scenarios, ScenarioSums& sums, ScenarioSums& base,
                     std::size_t today, std::size_t first, std::size_t end) {
  const auto total = [&](ScenarioSums& from, std::size_t scenario, std::size_t output) {
    long double sum = 0;
    for (std::size_t group = first; group < end; ++group) sum += from.at(group, scenario, output);
    return sum;
  };
  const long double base_value = total(base, today, 0);
  RiskTotals totals{.base_value = static_cast<double>(base_value)};
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    const long double value = total(sums, index, 0);
    totals.value.push_back(static_cast<double>(value));
    totals.pnl.push_back(static_cast<double>(value - base_value));
    for (std::size_t greek = 0; scenarios.with_greeks && greek < greeks.size(); ++greek)
      (totals.*total_greeks.at(greek))
          .push_back(static_cast<double>(total(sums, index, 1 + greek)));
  }
  return totals;
}

}  // namespace

std::size_t count_positions(const Positions& positions) {
  RowCount rows(positions.options);
  rows.add(positions.vol, positions.quantity, positions.group);
  return rows.value_or(1);
}

Model model_of(const Option& option) {
  if (option.pays_cash()) return Model::dividends;
  return may_pay_early(option) ? Model::american : Model::european;
}

Option option_in(Option option, const Scenario& scenario) {
  const double years = scenario.days_ahead / 365;
  option.schedule = after_years(option.schedule, years);
  option.spot *= 1 + scenario.spot_shock;
  option.time = std::max(option.time - years, 0.0);
  return option;
}

std::size_t worst_scenario(const RiskTotals& totals) {
  return std::ranges::min_element(totals.pnl) - totals.pnl.begin();
}

Risk total_risk(const Positions& positions, const Scenarios& scenarios,
                const KernelSource& kernel_for, const Control& control) {
  const SortedPositions sorted(positions);
  require_sound(scenarios, sorted.groups());
  DeviceTime time;
  ScenarioSums sums = sorted.sum(scenarios, kernel_for, control, time);
  // Today's value comes from the scenarios if they have it, so that its profit is exactly 0.
  std::size_t today = 0;
  while (today < scenarios.size() && scenarios[today] != Scenario{}) ++today;
  std::optional<ScenarioSums> apart;
  if (today == scenarios.size()) {
    apart = sorted.sum({.with_greeks = scenarios.with_greeks}, kernel_for, {.stop = control.stop},
                       time);
    today = 0;
  }
  ScenarioSums& base = apart ? *apart : sums;
  Risk risk{totals_of(scenarios, sums, base, today, 0, sorted.groups()), {}, time};
  if (!std::isfinite(risk.base_value)) sorted.refuse({});
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    if (!std::isfinite(risk.value[index])) sorted.refuse(scenarios[index]);
  }
  for (std::size_t group = 0; !positions.group.is_scalar() && group < sorted.groups(); ++group)
    risk.groups.push_back(totals_of(scenarios, sums, base, today, group, group + 1));
  return risk;
}

Workload<RiskJob, RiskTuning> risk_workload() {
  const auto without_lanes = [](RiskTuning tuning) {
    tuning.width = 1;
    return tuning;
  };
  const auto test = [](const Program& program, const RiskJob& job, const RiskTuning& tuning) {
    ScenarioKernel kernel(program, job, tuning);
    const TestPortfolio book(job.model, job.model == Model::dividends ? 3 : 19);
    const Scenarios scenarios{{0.1, -0.2, 0}, {0}, {0, 30}, job.with_greeks};
    try {
      const Risk risk = total_risk(
          book.positions(), scenarios, [&](const RiskJob&) -> auto& { return kernel; });
      return verify_risk(book.positions(), scenarios, risk).verdict;
    } catch (const InputError& error) {
      return Verdict::of(false, error.what());
    }
  };
  return {risk_name, risk_tuning, without_lanes, risk_source, test};
}

}  // namespace options
}  // namespace clproof
