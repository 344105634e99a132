#include "soak/results.hpp"

#include "core/base/text.hpp"
#include "core/runtime/identity.hpp"
#include "harness/measure/units.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <array>
#include <bit>

namespace clproof::soak {
namespace {

std::string time_text(const EventTime& when) {
  return fmt::format("at {:.1f} s ({})", when.seconds, when.timestamp());
}

bool is_under_floor(const LoadResult& load) {
  const std::optional<double> rate = load.rate();
  return rate && *rate < load.floor.value_or(0);
}

std::vector<std::string> lines_of_loads(const std::vector<LoadResult>& loads,
                                        std::vector<std::string> (LoadResult::*lines_of)() const) {
  std::vector<std::string> lines;
  for (const LoadResult& load : loads) {
    for (const std::string& line : (load.*lines_of)()) lines.push_back(load.name + ": " + line);
  }
  return lines;
}

std::string location_text(const Finding& finding) {
  if (finding.address) return fmt::format("address {:#x}", *finding.address);
  return fmt::format("work-item {}{}", finding.work_item.value_or(0),
                     finding.lane ? fmt::format(", lane {}", *finding.lane) : "");
}

std::string bits_text(std::uint64_t bits) {
  constexpr int max_listed = 4;
  if (std::popcount(bits) > max_listed) return fmt::format("{} bits", std::popcount(bits));
  std::vector<int> set;
  for (; bits != 0; bits &= bits - 1) set.push_back(std::countr_zero(bits));
  return fmt::format("bit{} {}", set.size() == 1 ? "" : "s", fmt::join(set, ", "));
}

std::string cause_text(const Finding& finding) {
  const std::string location = location_text(finding);
  const std::string bits = bits_text(finding.expected ^ finding.actual);
  switch (finding.kind) {
    case Finding::Kind::wrong_bits:
      return fmt::format("{} wrong at {}", bits, location);
    case Finding::Kind::stuck_bits:
      return fmt::format("{} stuck at {}", bits, location);
    case Finding::Kind::aliased_addresses:
      return fmt::format("{} aliases address {:#x}", location, finding.other_address.value_or(0));
    case Finding::Kind::lost_work:
      return "a launch was lost, or part of one, from " + location;
    case Finding::Kind::blind_comparison:
      break;
  }
  return "the device's comparison misjudged the error that was planted at " + location;
}

}  // namespace

bool Finding::has_same_location(const Finding& other) const {
  if ((kind == Kind::lost_work) != (other.kind == Kind::lost_work)) return false;
  // The planted error moves, and either of two aliases may be written last.
  if (kind == Kind::blind_comparison) return other.kind == kind;
  if (other_address && other_address == other.address) return true;
  return address == other.address && work_item == other.work_item && lane == other.lane;
}

std::string_view name_of(Finding::Kind kind) {
  constexpr std::array names{"wrong_bits", "stuck_bits", "aliased_addresses", "lost_work",
                             "blind_comparison"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string word_text(const Finding& finding, std::uint64_t word) {
  return fmt::format("0x{:0{}x}", word, finding.address ? 16 : 8);
}

std::string describe(const Finding& finding) {
  std::string text = cause_text(finding);
  if (finding.expected != finding.actual && finding.kind != Finding::Kind::lost_work) {
    text += fmt::format(": expected {}, actual {}", word_text(finding, finding.expected),
                        word_text(finding, finding.actual));
  }
  if (finding.wrong_words > 0)
    text += fmt::format("; {} of {} words wrong", finding.wrong_words, finding.words);
  if (finding.repeats + finding.repeats_elsewhere == 0) {
    text += fmt::format("; it did not repeat in {} retries", Finding::retries);
  } else {
    text +=
        fmt::format("; it repeated there in {} of {} retries", finding.repeats, Finding::retries);
  }
  if (finding.repeats_elsewhere > 0)
    text += fmt::format(", and elsewhere in {}", finding.repeats_elsewhere);
  if (finding.wrong_passes > 1) text += fmt::format("; seen in {} passes", finding.wrong_passes);
  return text;
}

std::string EventTime::timestamp() const { return fmt::format("{:%FT%TZ}", fmt::gmtime(time)); }

std::string TimedFinding::text() const {
  return fmt::format("{}, in pass {}, {}", time_text(when), finding.pass, describe(finding));
}

ResultStatus LoadResult::status() const {
  if (wrong_passes > 0 || is_under_floor(*this)) return ResultStatus::fail;
  if (ending) return status_of(ending->fault);
  return passes == 0 ? ResultStatus::skip : ResultStatus::pass;
}

std::optional<double> LoadResult::rate() const {
  return history.samples().empty() ? std::nullopt : std::optional(history.sustained());
}

std::vector<std::string> LoadResult::failures() const {
  std::vector<std::string> lines;
  std::uint64_t described = 0;
  for (const TimedFinding& error : errors) {
    lines.push_back(error.text());
    described += error.finding.wrong_passes;
  }
  if (wrong_passes > described)
    lines.push_back(
        fmt::format("wrong elsewhere in {} more of its passes", wrong_passes - described));
  if (ending) {
    lines.push_back(fmt::format("{}, the soak ended: {}", time_text(ending->when),
                                printable(ending->fault.detail)));
  }
  if (is_under_floor(*this)) {
    lines.push_back(fmt::format("{} is under the floor of {}",
                                format_rate(history.sustained(), unit),
                                format_rate(floor.value_or(0), unit)));
  }
  return lines;
}

std::vector<std::string> LoadResult::warnings() const {
  std::vector<std::string> lines;
  if (const std::optional<Slowdown> slowdown = history.slowdown()) {
    lines.push_back(fmt::format(
        "slowed by {:.0f}%, from {:.1f} s to {}", 100 * (1 - slowdown->ratio),
        slowdown->from_seconds,
        slowdown->to_seconds ? fmt::format("{:.1f} s", *slowdown->to_seconds) : "the end"));
  }
  if (longest_stall && !ending)
    lines.push_back(fmt::format("stalled for {:.1f} s, from {:.1f} s", longest_stall->seconds,
                                longest_stall->from_seconds));
  if (peer_rate) {
    lines.push_back(fmt::format("{}, where others of its model reach {}",
                                format_rate(history.sustained(), unit),
                                format_rate(*peer_rate, unit)));
  }
  return lines;
}

Tally DeviceResult::tally() const {
  Tally counts{.interrupted = !finished};
  for (const LoadResult& load : loads) {
    // After a wrong result, the device is at fault whatever ended its soak.
    if (load.ending && load.status() != ResultStatus::fail) {
      counts.add(load.ending->fault);
    } else {
      counts.add(load.status());
    }
  }
  if (!baseline_failure.empty()) counts.add(ResultStatus::fail);
  return counts;
}

bool DeviceResult::is_at_fault() const {
  const Tally counts = tally();
  return counts.failed + counts.unavailable > 0;
}

std::optional<Fault> DeviceResult::fault() const {
  for (const LoadResult& load : loads) {
    if (load.ending) return load.ending->fault;
  }
  return std::nullopt;
}

std::vector<std::string> DeviceResult::failures() const {
  std::vector<std::string> lines = lines_of_loads(loads, &LoadResult::failures);
  if (!baseline_failure.empty()) lines.push_back(baseline_failure);
  return lines;
}

std::vector<std::string> DeviceResult::warnings() const {
  std::vector<std::string> lines = lines_of_loads(loads, &LoadResult::warnings);
  constexpr std::uint64_t mebibyte = 1U << 20U;
  if (covered_bytes > 0 && covered_bytes + mebibyte <= wanted_bytes) {
    lines.push_back(fmt::format(
        "memory: only {} of the {} MiB wanted could be had; another program may hold the rest",
        covered_bytes / mebibyte, wanted_bytes / mebibyte));
  }
  return lines;
}

std::string DeviceResult::label() const { return device_label(info, rank); }

std::string HostCount::text() const {
  return printable(
      fmt::format("{} has {}, where {} expected", host, count_of(found, "device"),
                  expected == 1U ? "1 is" : fmt::format("{} are", expected.value_or(0))));
}

Tally SoakResults::tally() const {
  Tally counts{.interrupted = interrupted};
  for (const DeviceResult& device : devices) counts += device.tally();
  for (const Fault& absence : absences) counts.add(absence);
  for (const HostCount& host : hosts) counts.unavailable += host.passed() ? 0 : 1;
  return counts;
}

ModelRates SoakResults::rates() const {
  ModelRates all;
  for (const DeviceResult& device : devices) {
    for (const LoadResult& load : device.loads) {
      if (const std::optional<double> rate = load.rate())
        all.add({device.info.name, load.name}, *rate, load.unit);
    }
  }
  return all;
}

}  // namespace clproof::soak
