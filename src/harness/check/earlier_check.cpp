#include "harness/check/earlier_check.hpp"

#include "core/base/text.hpp"
#include "harness/check/failure_limits.hpp"
#include "harness/result_json.hpp"
#include "harness/saved_report.hpp"

#include <fmt/format.h>

namespace clproof {
namespace {

std::vector<std::string> excesses(const EarlierCheck::Entry& earlier, const CaseResult& result) {
  if (result.failure_status() == earlier.status)
    return excesses_over(earlier.limits, result.profile);
  return {fmt::format("the status is {}, not {}", name_of(result.failure_status()),
                      name_of(earlier.status))};
}

}  // namespace

const EarlierCheck::Entry* EarlierCheck::entry_for(const CaseResult& result) const {
  // Under another seed, a generated kernel's name means another kernel.
  if (!has_same_seed_ && result.profile.aspects.contains(Aspect::seed)) return nullptr;
  const auto found = entries_.find(result.name);
  return found == entries_.end() ? nullptr : &found->second;
}

bool EarlierCheck::excuses(const CaseResult& result) const {
  const Entry* earlier = entry_for(result);
  return earlier != nullptr && is_failure(result.status) && excesses(*earlier, result).empty();
}

void EarlierCheck::compare(CaseResult& result) const {
  const Entry* earlier = entry_for(result);
  const bool had_failed = earlier != nullptr && is_failure(earlier->status);
  if (result.is_unexpected_failure()) {
    result.change = had_failed ? CaseChange::worse : CaseChange::new_failure;
    if (had_failed)
      result.how_worse = fmt::format("{}", fmt::join(excesses(*earlier, result), "; "));
  } else if (is_pass(result.status) && had_failed && !earlier->is_flaky) {
    result.change = CaseChange::fixed;
  } else if (result.status == ResultStatus::skip && earlier != nullptr &&
             earlier->status != ResultStatus::skip) {
    result.change = CaseChange::newly_skipped;
  }
}

SavedCheck::SavedCheck(const std::filesystem::path& path) : path_(path) {
  read_saved_report(path, "check", [&](const nlohmann::json& report) {
    seed_ = report.at("seed");
    for (const nlohmann::json& device : report.at("devices"))
      devices_.push_back({device.at("name")});
    for (const nlohmann::json& json : report.at("cases")) {
      const std::size_t device = json.at("device");
      if (device >= devices_.size())
        throw InputError("has a case of a device that it does not list");
      const ResultStatus status = json.at("status");
      devices_[device].entries[json.at("name")] = {json.value("first_status", status),
                                                   status == ResultStatus::flaky,
                                                   json.value("profile", FailureProfile())};
    }
  });
}

EarlierCheck SavedCheck::results_for(const DeviceInfo& device, std::uint64_t seed) const {
  // A new driver may well give its device another name.
  const auto found = devices_.size() == 1
                         ? devices_.begin()
                         : std::ranges::find(devices_, device.name, &Results::device);
  if (found == devices_.end())
    throw InputError(
        fmt::format("{} has no device named {}", quote(path_.string()), quote(device.name)));
  std::map<std::string, EarlierCheck::Entry> entries = found->entries;
  for (auto& [name, entry] : entries)
    entry.limits = seed == seed_ ? tight_limits_for(entry.limits) : limits_for(entry.limits);
  return {std::move(entries), seed == seed_};
}

}  // namespace clproof
