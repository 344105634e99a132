#include <clproof/table.hpp>
#include "core/base/text.hpp"
#include "harness/measure/units.hpp"
#include "report/printers/text.hpp"

#include <fmt/core.h>

namespace clproof::report {
namespace {

// How a user's kernel was verified, and where a benchmark stands on the roofline.
std::string notes_on(const Measurement& measurement) {
  const std::string& name = measurement.name;
  if (!measurement.passed()) {
    return fmt::format("{} {}: {}\n", is_failure(measurement.status) ? "Failed" : "Skipped", name,
                       printable(measurement.detail));
  }
  const bool exceeds_peak = measurement.share > 1 + measurement.samples.spread;
  if (!measurement.is_users) {
    if (!exceeds_peak) return "";
    return fmt::format("{} exceeds its ceiling, so {} was measured too low\n", name,
                       measurement.ceiling);
  }
  std::string lines;
  const auto add_line = [&](const std::string& text) {
    lines += fmt::format("{}: {}\n", name, printable(text));
  };
  if (!measurement.detail.empty()) add_line(measurement.detail);
  const double bytes = measurement.bytes_per_second();
  const double flops = measurement.flops_per_second();
  if (bytes > 0 && flops > 0) {
    add_line(fmt::format("{} and {}. At {:.3g} FLOP per byte, its limit on the roofline is {}",
                         format_rate(flops, "FLOP"), format_rate(bytes, "B"), flops / bytes,
                         measurement.ceiling));
  }
  if (exceeds_peak) {
    add_line(measurement.ceiling == "memory" ? "it exceeds peak bandwidth, so its data may fit in "
                                               "a cache; try --cold-cache, and check 'bytes'"
                                             : "it exceeds peak arithmetic; check 'flops'");
  }
  return lines;
}

}  // namespace

std::vector<std::string> measurement_header() {
  return {"Benchmark", "Median rate", "Time", "Spread", "Share of ceiling"};
}

std::vector<std::string> measurement_row(const Measurement& measurement) {
  return {measurement.name, format_rate(measurement.rate, measurement.unit),
          format_seconds(measurement.samples.median),
          fmt::format("{:.1f}%", 100 * measurement.samples.spread),
          measurement.ceiling.empty()
              ? ""
              : fmt::format("{:.0f}% of {}", 100 * measurement.share, measurement.ceiling)};
}

std::string bench_text(const BenchResults& run, const EarlierRates* earlier) {
  std::vector<std::string> header = measurement_header();
  if (earlier != nullptr) header.emplace_back("Change");
  Table table(header);
  std::string notes;
  for (const Measurement& measurement : run.measurements) {
    notes += notes_on(measurement);
    if (!measurement.passed()) continue;
    std::vector<std::string> row = measurement_row(measurement);
    if (earlier != nullptr) {
      const std::optional<RateChange> found = earlier->compare(measurement);
      row.push_back(found ? fmt::format("{} ({:.2f}x)", name_of(found->change), found->ratio)
                          : "new");
    }
    table.add_row(row);
  }
  return table.text() + notes;
}

}  // namespace clproof::report
