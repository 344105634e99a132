#include "checks/junit.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <map>

namespace clproof {
namespace {

std::string suite_xml(const DeviceResults& results, const Expectations& expectations) {
  const DeviceInfo& device = results.device.info();
  std::map<std::string_view, std::size_t> counts;
  std::string body;
  double seconds = 0;
  for (const CaseResult& result : results.cases) {
    const bool known = expectations.excuses(result, device);
    std::string_view tag = result.status == CaseStatus::fail ? "failure" : "error";
    if (known || result.status == CaseStatus::skip) tag = "skipped";
    seconds += result.seconds;
    body += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")",
                        result.name.substr(0, result.name.find('/')), result.name, result.seconds);
    if (result.status == CaseStatus::pass) {
      body += "/>\n";
      continue;
    }
    ++counts[tag];
    body +=
        fmt::format(">\n      <{} message=\"{}{}: {}\"/>\n    </testcase>\n", tag,
                    known ? "expected " : "", name_of(result.status), markup_text(result.detail));
  }
  return fmt::format(
      R"(  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">)"
      "\n{}  </testsuite>\n",
      markup_text(device.name + ", driver " + device.driver_version), results.cases.size(),
      counts["failure"], counts["error"], counts["skipped"], seconds, body);
}

}  // namespace

std::string junit_xml(std::span<const DeviceResults> devices, const Expectations& expectations) {
  std::string xml =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clproof check\">\n";
  for (const DeviceResults& results : devices) xml += suite_xml(results, expectations);
  return xml + "</testsuites>\n";
}

}  // namespace clproof
