#include "options/books/notices.hpp"

#include "core/base/text.hpp"

namespace clproof::options {

void Findings::add(const Findings& later) {
  for (const Finding& each : later.findings_)
    add(each.severity, each.topic, each.rows, [&] { return each.message; });
}

std::string Findings::cause_of(std::string_view topic) const {
  for (const Finding& each : findings_) {
    if (each.severity == Severity::inconsistent && each.topic == topic) return each.message;
  }
  return "";
}

void Findings::report(Notices& notices) const {
  for (const auto& [severity, topic, message, rows] : findings_) {
    const std::string count = rows > 0 ? count_of(rows, "row") + ' ' : "";
    (severity == Severity::note ? notices.notes : notices.warnings)
        .push_back(fmt::format("{}{}{}", count,
                               severity == Severity::inconsistent ? "marked inconsistent: " : "",
                               message));
  }
}

}  // namespace clproof::options
