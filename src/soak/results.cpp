#include "soak/record.hpp"

#include "core/base/text.hpp"
#include "core/runtime/identity.hpp"
#include "harness/measure/units.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

namespace clproof {
namespace {

std::vector<std::string> gathered(const std::vector<LoadRecord>& loads,
                                  std::vector<std::string> (LoadRecord::*lines_of)() const) {
  std::vector<std::string> lines;
  for (const LoadRecord& load : loads) {
    for (const std::string& line : (load.*lines_of)()) lines.push_back(load.name + ": " + line);
  }
  return lines;
}

}  // namespace

std::string SoakTime::timestamp() const { return fmt::format("{:%FT%TZ}", fmt::gmtime(time)); }

std::string SoakTime::text() const { return fmt::format("at {:.1f} s ({})", seconds, timestamp()); }

std::string error_text(const SoakError& error) {
  return fmt::format("{}, in pass {}, {}", error.when.text(), error.finding.pass,
                     describe(error.finding));
}

std::vector<std::string> LoadRecord::failures() const {
  std::vector<std::string> lines;
  std::uint64_t described = 0;
  for (const SoakError& error : errors) {
    lines.push_back(error_text(error));
    described += error.finding.times;
  }
  if (wrong_passes > described)
    lines.push_back(
        fmt::format("wrong elsewhere in {} more of its passes", wrong_passes - described));
  if (stoppage) {
    lines.push_back(fmt::format("{}, the soak ended: {}", stoppage->when.text(),
                                printable(stoppage->fault.detail)));
  }
  if (is_under_floor()) {
    lines.push_back(fmt::format("{} is under the floor of {}", format_rate(rates.sustained(), unit),
                                format_rate(floor.value_or(0), unit)));
  }
  return lines;
}

std::vector<std::string> LoadRecord::warnings() const {
  std::vector<std::string> lines;
  if (const std::optional<Slowdown> slowdown = rates.slowdown()) {
    lines.push_back(fmt::format(
        "slowed by {:.0f}%, from {:.1f} s to {}", 100 * (1 - slowdown->ratio),
        slowdown->from_seconds,
        slowdown->to_seconds ? fmt::format("{:.1f} s", *slowdown->to_seconds) : "the end"));
  }
  if (stall && !stoppage)
    lines.push_back(
        fmt::format("stalled for {:.1f} s, from {:.1f} s", stall->seconds, stall->from_seconds));
  if (peer_rate) {
    lines.push_back(fmt::format("{}, where others of its model reach {}",
                                format_rate(rates.sustained(), unit),
                                format_rate(*peer_rate, unit)));
  }
  return lines;
}

std::vector<std::string> SoakRecord::failures() const {
  std::vector<std::string> lines = gathered(loads, &LoadRecord::failures);
  if (!baseline_failure.empty()) lines.push_back(baseline_failure);
  return lines;
}

std::vector<std::string> SoakRecord::warnings() const {
  std::vector<std::string> lines = gathered(loads, &LoadRecord::warnings);
  constexpr std::uint64_t mebibyte = 1U << 20U;
  if (covered_bytes > 0 && covered_bytes + mebibyte <= wanted_bytes) {
    lines.push_back(fmt::format(
        "memory: only {} of the {} MiB wanted could be had; another program may hold the rest",
        covered_bytes / mebibyte, wanted_bytes / mebibyte));
  }
  return lines;
}

bool SoakRecord::is_at_fault() const {
  const Stoppage* stopped = stoppage();
  const bool by_host = stopped != nullptr && (stopped->fault.kind == Fault::Kind::bad_input ||
                                              stopped->fault.kind == Fault::Kind::internal);
  return failures().size() > (by_host ? 1 : 0);
}

const Stoppage* SoakRecord::stoppage() const {
  for (const LoadRecord& load : loads) {
    if (load.stoppage) return &*load.stoppage;
  }
  return nullptr;
}

std::string SoakRecord::label() const { return device_label(device, rank); }

std::string HostCount::text() const {
  return printable(
      fmt::format("{} has {}, where {} expected", host, count_of(found, "device"),
                  expected == 1U ? "1 is" : fmt::format("{} are", expected.value_or(0))));
}

}  // namespace clproof
