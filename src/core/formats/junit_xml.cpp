#include "core/formats/junit_xml.hpp"

#include "core/base/text.hpp"
#include "core/runtime/identity.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

namespace clproof {
namespace {

// Readers tell tests apart by class and name alone, so the class has the suite's key.
std::string case_xml(const JunitCase& test, const std::string& key) {
  const std::string start = fmt::format(
      R"(    <testcase classname="{}" name="{}" time="{:.3f}")",
      markup_text(key + (key.empty() ? "" : ".") + test.name.substr(0, test.name.find('/'))),
      markup_text(test.name), test.seconds);
  std::string body;
  for (const std::string& remark : test.remarks) body += '\n' + markup_text(remark);
  if (test.outcome == JunitCase::Outcome::passed) {
    if (body.empty()) return start + "/>\n";
    return fmt::format("{}>\n      <system-out>{}</system-out>\n    </testcase>\n", start, body);
  }
  // GitLab and Jenkins show the body of a failure, not its message.
  body.insert(0, markup_text(test.message));
  constexpr std::array tags{"", "failure", "error", "skipped"};
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", start,
                     tags.at(static_cast<std::size_t>(test.outcome)), markup_text(test.message),
                     body);
}

std::string suite_xml(const JunitSuite& suite) {
  std::string name = suite.key;
  std::string host;
  std::string body;
  if (const std::optional<DeviceInfo>& device = suite.device) {
    name = device->name + ", driver " + device->driver_version;
    if (!suite.key.empty())
      name += fmt::format(", platform {}, device {}, on {}", device->platform_index, device->index,
                          device->host);
    host = fmt::format(R"( hostname="{}")", markup_text(device->host));
    body = "    <properties>\n";
    for (const auto& [key, value] : identity_of(*device))
      body += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", key, markup_text(value));
    body += "    </properties>\n";
  }
  using enum JunitCase::Outcome;
  std::map<JunitCase::Outcome, std::size_t> counts;
  double seconds = 0;
  for (const JunitCase& test : suite.cases) {
    ++counts[test.outcome];
    seconds += test.seconds;
    body += case_xml(test, suite.key);
  }
  return fmt::format(
      R"(  <testsuite name="{}"{} tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">)"
      "\n{}  </testsuite>\n",
      markup_text(name), host, suite.cases.size(), counts[failure], counts[error], counts[skipped],
      seconds, body);
}

}  // namespace

std::string device_key(const DeviceInfo& device) {
  return fmt::format("device-{}-{}", device.platform_index, device.index);
}

std::string rank_key(int rank) { return fmt::format("rank-{}", rank); }

std::string junit_xml(std::string_view command, std::span<const JunitSuite> suites) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clproof {}\">\n", command);
  for (const JunitSuite& suite : suites) xml += suite_xml(suite);
  return xml + "</testsuites>\n";
}

}  // namespace clproof
