#include "harness/check/case.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace clproof {

void cite_rule(CaseResult& result, const CaseInfo& info, const DeviceInfo& device) {
  if (info.rule == nullptr || !is_failure(result.status)) return;
  const Rule rule = info.rule(result);
  // The specification fixes the form "OpenCL 3.0 ...".
  const std::vector<std::string> words = split(device.version, " ");
  std::string version = printable(words.size() > 1 ? words[1] : "");
  const bool is_language = rule.specification == Rule::Specification::language;
  // OpenCL 2.1 and 2.2 kept the language of 2.0.
  if (is_language && version.starts_with("2.")) version = "2.0";
  // Since 3.0, one text has covered every version, and the titles are those of that text.
  const char* name = is_language ? "C" : "API";
  result.rule =
      version < "3"
          ? fmt::format(R"(unified OpenCL {} specification, for version {}, "{}")", name, version,
                        rule.section)
          : fmt::format(R"(OpenCL {} specification {}, "{}")", name, version, rule.section);
}

}  // namespace clproof
