#include "kernels/diagnose/diagnose.hpp"
#include <clproof/error.hpp>
#include <clproof/table.hpp>
#include "core/base/text.hpp"
#include "harness/device_report.hpp"
#include "harness/measure/units.hpp"
#include "report/printers/json.hpp"
#include "report/printers/text.hpp"

#include <fmt/format.h>

namespace clproof::report {
namespace {

using kernels::DiagnosedKernel;
using kernels::DiagnoseResults;

std::string launches_text(std::uint64_t count) {
  return fmt::format("{} launch{}", count, count == 1 ? "" : "es");
}

std::string program_text(const DiagnoseResults& run) {
  std::string text = fmt::format("After {} in {}, {}.\n", launches_text(run.launches()),
                                 format_seconds(run.program_seconds), run.ending.text);
  for (std::size_t index = 0; index < run.devices.size(); ++index) {
    const DeviceInfo& device = run.devices[index].info();
    const bool is_tested = std::ranges::count(run.kernels, index, &DiagnosedKernel::device) > 0;
    text += printable(fmt::format("{}: {}, {} {}", is_tested ? "Device" : "Reference device",
                                  device.name, device.platform_name, device.driver_version)) +
            '\n';
  }
  return text;
}

std::string kernel_table(const DiagnoseResults& run) {
  double total = 0;
  std::multimap<double, std::size_t, std::greater<>> by_time;
  for (const DiagnosedKernel& kernel : run.kernels) {
    total += kernel.seconds;
    by_time.emplace(kernel.seconds, by_time.size());
  }
  Table table({"Case", "Result", "Launches", "Judged", "Device time", "Share"});
  for (const auto& [seconds, index] : by_time) {
    const CaseResult& result = run.checks.results[index];
    table.add_row({printable(result.name), std::string(name_of(result.status)),
                   std::to_string(run.kernels[index].launches),
                   std::to_string(run.kernels[index].judged),
                   seconds > 0 ? format_seconds(seconds) : "",
                   seconds > 0 ? fmt::format("{:.1f}%", 100 * seconds / total) : ""});
  }
  return table.text();
}

std::string left_out_text(const DiagnoseResults& run) {
  std::map<kernels::capture::Omission, std::pair<std::uint64_t, std::vector<std::string>>> reasons;
  for (std::size_t index = 0; index < run.kernels.size(); ++index) {
    for (const auto& [omission, count] : run.kernels[index].left_out) {
      reasons[omission].first += count;
      reasons[omission].second.push_back(run.checks.results[index].name);
    }
  }
  constexpr std::size_t max_names = 3;
  std::vector<std::string> entries;
  for (const auto& [omission, each] : reasons) {
    const auto& [count, names] = each;
    entries.push_back(
        printable(fmt::format("{}: {} {}",
                              names.size() > max_names ? count_of(names.size(), "case")
                                                       : fmt::format("{}", fmt::join(names, ", ")),
                              launches_text(count), reason_for(omission))));
  }
  return section("Left out", entries);
}

// A program that does not look at these goes on with stale data.
std::string errors_text(const DiagnoseResults& run) {
  std::vector<std::string> entries;
  for (std::size_t index = 0; index < run.kernels.size(); ++index) {
    if (const int code = run.kernels[index].refusal; code != 0)
      entries.push_back(
          printable(OpenClError(code, "a launch of " + run.checks.results[index].name, "").what()));
  }
  if (run.failed_builds > 0) entries.push_back(count_of(run.failed_builds, "build") + " failed");
  return section("Errors that the driver gave the program", entries);
}

// The other skips are explained among what was left out.
std::string obstacles_text(const DiagnoseResults& run) {
  std::vector<std::string> entries;
  for (std::size_t index = 0; index < run.kernels.size(); ++index) {
    const CaseResult& result = run.checks.results[index];
    if (result.status == ResultStatus::skip &&
        (run.kernels[index].left_out.empty() ||
         run.kernels[index].left_out.contains(kernels::capture::Omission::obstacle)))
      entries.push_back(result_line(result));
  }
  return section("Not judged", entries);
}

}  // namespace

std::string diagnose_text(const DiagnoseResults& run, bool quiet) {
  const std::string findings =
      check_sections(run.checks) + errors_text(run) + obstacles_text(run) + left_out_text(run);
  std::string verdict = verdict_line(run.checks, "No launch could be judged.");
  if (run.checks.tally().conclusion() == Conclusion::passed && run.unjudged() > 0)
    verdict.replace(
        0, verdict.find(' '),
        fmt::format("Nothing found, but {} could not be judged:", launches_text(run.unjudged())));
  return (quiet ? findings : findings + program_text(run) + kernel_table(run)) + verdict;
}

void add_json(Json& report, const DiagnoseResults& run) {
  report["launches"] = run.launches();
  report["program_exit_code"] = run.ending.code;
  report["failed_builds"] = run.failed_builds;
  report["program_seconds"] = run.program_seconds;
  report["capture_bytes"] = run.capture_bytes;
  report["devices"] = report["cases"] = Json::array();
  for (std::size_t index = 0; index < run.devices.size(); ++index) {
    Json& json = report["devices"].emplace_back(clproof::json_of(run.devices[index].info()));
    if (run.reference_devices.contains(index)) json["is_reference"] = true;
  }
  for (std::size_t index = 0; index < run.kernels.size(); ++index) {
    const DiagnosedKernel& kernel = run.kernels[index];
    Json& json = report["cases"].emplace_back(json_of(run.checks.results[index]));
    json["kernel"] = kernel.name;
    if (!kernel.kernel_file.empty()) json["kernel_file"] = kernel.kernel_file;
    if (kernel.device) json["device"] = *kernel.device;
    if (kernel.launch > 0) json["launch"] = kernel.launch;
    json["launches"] = kernel.launches;
    json["judged"] = kernel.judged;
    for (const auto& [omission, count] : kernel.left_out)
      json["left_out"][std::string(name_of(omission))] = count;
    if (kernel.refusal != 0) json["refusal"] = kernel.refusal;
    if (kernel.seconds > 0) json["device_seconds"] = kernel.seconds;
    const FailureGroup* group = run.checks.group_of(index);
    if (group == nullptr || !group->reproducer) continue;
    const std::filesystem::path& folder = group->reproducer->folder;
    json["reproducer"] = folder.parent_path().filename() / folder.filename();
    json["kernel_lines"] = group->reproducer->kernel_lines;
  }
}

}  // namespace clproof::report
