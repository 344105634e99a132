#include "report/printers/soak.hpp"

#include <clproof/table.hpp>
#include "core/base/text.hpp"
#include "harness/device_report.hpp"
#include "harness/measure/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof::report {
namespace {

// The rate in each tenth of the run, as a percentage of the best of them.
std::string rates_over_time(const soak::RateHistory& history) {
  std::vector<double> medians(std::min<std::size_t>(history.samples().size(), 10));
  for (std::size_t part = 0; part < medians.size(); ++part)
    medians[part] = history.median(part, medians.size());
  const double best = *std::max_element(medians.begin(), medians.end());
  for (double& median : medians) median *= 100 / best;
  return fmt::format("{:3.0f}", fmt::join(medians, " "));
}

std::string load_table(const soak::DeviceResult& device) {
  Table table({"Load", "Passes", "Wrong", "Rate", "From start to end, % of its best"});
  std::string notes;
  for (const soak::LoadResult& load : device.loads) {
    if (!load.skip_reason.empty())
      notes += fmt::format("Skipped {}: {}\n", load.name, load.skip_reason);
    if (load.passes == 0) continue;
    const std::optional<double> rate = load.rate();
    table.add_row({load.name, std::to_string(load.passes), std::to_string(load.wrong_passes),
                   rate ? format_rate(*rate, load.unit) : "",
                   rate ? rates_over_time(load.history) : ""});
  }
  if (device.covered_bytes > 0) {
    const auto bytes = static_cast<double>(device.covered_bytes);
    notes += fmt::format("Covered {:.2f} GiB, {:.0f}% of its memory\n", bytes / 0x1p30,
                         100 * bytes / static_cast<double>(device.info.global_memory_bytes));
  }
  return table.text() + notes;
}

// A fleet may have thousands of devices, so those without problems share one table.
std::string soak_tables(const soak::SoakResults& run) {
  const bool is_fleet = !run.devices.empty() && run.devices[0].rank.has_value();
  std::string text;
  std::uint64_t passes = 0;
  double seconds = 0;
  for (const soak::DeviceResult& device : run.devices) {
    if (!is_fleet || !device.failures().empty() || !device.warnings().empty()) {
      text += fmt::format("Device: {}\n  {}\n{}\n", printable(device.info.name),
                          location_line(device.info), load_table(device));
    }
    for (const soak::LoadResult& load : device.loads) passes += load.passes;
    seconds = std::max(seconds, device.seconds);
  }
  if (is_fleet) text += rate_ranges_text(run.rates(), "Load");
  return text + fmt::format("Compared {} pass{} on {}, in {:.1f} s.\n", passes,
                            passes == 1 ? "" : "es", count_of(run.devices.size(), "device"),
                            seconds);
}

std::string device_problems(std::string_view heading, const soak::DeviceResult& device,
                            const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  return fmt::format("{}: {}\n  {}\n", heading, device.label(), fmt::join(lines, "\n  "));
}

}  // namespace

std::string soak_text(const soak::SoakResults& run, bool quiet) {
  std::string text;
  if (!quiet && run.floor && run.passed())
    text += fmt::format("Every load reached {:g}% of its baseline rate.\n", 100 * *run.floor);
  if (!quiet) text += soak_tables(run);
  for (const soak::DeviceResult& device : run.devices)
    text += device_problems("Warning", device, device.warnings());
  for (const soak::DeviceResult& device : run.devices)
    text +=
        device_problems(device.is_at_fault() ? "Failed" : "Not tested", device, device.failures());
  for (const Fault& absence : run.absences) text += "Failed: " + printable(absence.detail) + '\n';
  for (const soak::HostCount& count : run.hosts) {
    if (!count.passed()) text += "Failed: " + count.text() + '\n';
  }
  if (run.passed()) text += "Passed!\n";
  if (run.interrupted) text += "Interrupted before its time was up.\n";
  return text;
}

std::string rate_ranges_text(const ModelRates& rates, const std::string& heading) {
  Table table({"Model", heading, "Slowest", "Fastest"});
  for (const auto& [key, each] : rates.all()) {
    const auto [slowest, fastest] = std::minmax_element(each.values.begin(), each.values.end());
    table.add_row({printable(key.first), key.second, format_rate(*slowest, each.unit),
                   format_rate(*fastest, each.unit)});
  }
  return table.text();
}

}  // namespace clproof::report
