#include "core/base/text.hpp"
#include "core/runtime/identity.hpp"
#include "report/printers/soak.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

namespace clproof::report {
namespace {

using Labels = std::vector<std::pair<std::string, std::string>>;

// The format wants each metric's lines together, under one heading.
class MetricsFile {
 public:
  void gauge(const std::string& name, std::string_view help, const Labels& labels, auto value) {
    auto family = std::find_if(families_.begin(), families_.end(),
                               [&](const auto& each) { return each.first == name; });
    if (family == families_.end()) {
      family = families_.emplace(
          family, name,
          fmt::format("# HELP clproof_soak_{0} {1}\n# TYPE clproof_soak_{0} gauge\n", name, help));
    }
    std::vector<std::string> pairs;
    for (const auto& [key, text] : labels) {
      std::string escaped = printable_ascii(text);
      replace_all(escaped, "\\", "\\\\");
      replace_all(escaped, "\"", "\\\"");
      pairs.push_back(fmt::format("{}=\"{}\"", key, escaped));
    }
    family->second += fmt::format("clproof_soak_{}{} {}\n", name,
                                  pairs.empty() ? "" : fmt::format("{{{}}}", fmt::join(pairs, ",")),
                                  static_cast<double>(value));
  }

  std::string text() const {
    std::string all;
    for (const auto& [name, lines] : families_) all += lines;
    return all;
  }

 private:
  std::vector<std::pair<std::string, std::string>> families_;
};

void add_load(MetricsFile& out, const soak::LoadResult& load, Labels labels) {
  if (load.passes == 0) return;
  labels.emplace_back("load", load.name);
  out.gauge("passes", "Passes that were verified.", labels, load.passes);
  out.gauge("wrong_passes", "Passes with a wrong result.", labels, load.wrong_passes);
  if (load.history.samples().empty()) return;
  out.gauge("slowdown_ratio", "The rate in the deepest slowdown, over that before it; else 1.",
            labels, load.history.slowdown().value_or(soak::Slowdown{.ratio = 1}).ratio);
  labels.emplace_back("unit", load.unit);
  out.gauge("rate", "The sustained rate, in its unit per second.", labels,
            load.history.sustained());
  if (load.floor) out.gauge("floor", "The least rate that passes.", labels, *load.floor);
}

}  // namespace

std::string prometheus_text(const soak::SoakResults& run, bool has_ended) {
  const Tally counts = run.tally();
  MetricsFile out;
  out.gauge("failed", "1 if any device or gate has failed.", {},
            counts.failed + counts.internal + counts.bad_input + counts.unavailable > 0);
  out.gauge("finished", "1 once the soak has ended, unless it was interrupted.", {},
            has_ended && !run.interrupted);
  out.gauge("timestamp_seconds", "When this was written.", {}, std::time(nullptr));
  for (const soak::HostCount& count : run.hosts) {
    const Labels host{{"host", count.host}};
    out.gauge("devices", "Devices that were found.", host, count.found);
    if (count.expected)
      out.gauge("expected_devices", "Devices that there must be.", host, *count.expected);
  }
  for (const soak::DeviceResult& device : run.devices) {
    Labels labels = identity_of(device.info);
    out.gauge("device_failed", "1 if this device was wrong, crashed, hung or was under its floor.",
              labels, device.is_at_fault());
    // With the versions as labels, each upgrade would start new series.
    std::erase_if(labels, [](const auto& label) { return label.first.ends_with("_version"); });
    out.gauge("duration_seconds", "For how long it was soaked.", labels, device.seconds);
    out.gauge("memory_bytes", "The memory that was covered.", labels, device.covered_bytes);
    for (const soak::LoadResult& load : device.loads) add_load(out, load, labels);
  }
  return out.text();
}

}  // namespace clproof::report
