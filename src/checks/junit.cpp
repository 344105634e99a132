#include "checks/junit.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <map>

namespace clproof {
namespace {

std::string_view tag_of(const CaseResult& result, bool expected) {
  if (expected || result.status == CaseStatus::skip) return "skipped";
  return result.status == CaseStatus::fail || result.status == CaseStatus::flaky ? "failure"
                                                                                 : "error";
}

// GitLab and Jenkins show the body of a failure, not its message.
std::string outcome_xml(const CaseResult& result, const FailureGroup* group, std::string_view tag) {
  const std::string message =
      markup_text(fmt::format("{}{}: {}", group != nullptr && group->expected ? "expected " : "",
                              name_of(result.status), result.detail));
  std::string body = message;
  for (const std::string& remark :
       group != nullptr ? remarks_on(*group) : std::vector<std::string>())
    body += '\n' + markup_text(remark);
  return fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", tag, message, body);
}

// Readers tell tests apart by class and name alone, so with several devices the class names one.
std::string suite_xml(const DeviceResults& run, bool several, bool interrupted) {
  const DeviceInfo& device = run.device.info();
  const std::string prefix =
      several ? fmt::format("device-{}-{}.", device.platform_index, device.index) : "";
  std::map<std::string_view, std::size_t> counts;
  std::string body;
  double seconds = 0;
  const auto add = [&](const CaseResult& result, const FailureGroup* group) {
    seconds += result.seconds;
    ++counts["tests"];
    body += fmt::format(R"(    <testcase classname="{}{}" name="{}" time="{:.3f}")", prefix,
                        markup_text(result.name.substr(0, result.name.find('/'))),
                        markup_text(result.name), result.seconds);
    if (result.status == CaseStatus::pass) {
      body += "/>\n";
      return;
    }
    const std::string_view tag = tag_of(result, group != nullptr && group->expected);
    ++counts[tag];
    body += fmt::format(">\n{}    </testcase>\n", outcome_xml(result, group, tag));
  };
  for (std::size_t index = 0; index < run.results.size(); ++index)
    add(run.results[index], run.group_of(index));
  if (interrupted) {
    add({"clproof/interrupted", CaseStatus::error,
         fmt::format("the run was interrupted, with {} not run", count_of(run.not_run, "case"))},
        nullptr);
  }
  return fmt::format(
      R"(  <testsuite name="{}{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">)"
      "\n{}  </testsuite>\n",
      markup_text(device.name + ", driver " + device.driver_version),
      several ? fmt::format(", platform {}, device {}", device.platform_index, device.index) : "",
      counts["tests"], counts["failure"], counts["error"], counts["skipped"], seconds, body);
}

}  // namespace

std::string junit_xml(std::span<const DeviceResults> devices, bool interrupted) {
  std::string xml =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clproof check\">\n";
  for (const DeviceResults& run : devices) {
    xml += suite_xml(run, devices.size() > 1,
                     interrupted && (run.not_run > 0 || &run == &devices.back()));
  }
  return xml + "</testsuites>\n";
}

}  // namespace clproof
