#include "checks/expectations.hpp"

#include <clproof/error.hpp>
#include "base/input_file.hpp"
#include "base/patterns.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

std::optional<CaseStatus> status_named(std::string_view word) {
  for (const CaseStatus status :
       {CaseStatus::pass, CaseStatus::fail, CaseStatus::crash, CaseStatus::timeout}) {
    if (name_of(status) == lower_case(word)) return status;
  }
  return std::nullopt;
}

bool lists(const std::vector<CaseStatus>& statuses, CaseStatus status) {
  return std::find(statuses.begin(), statuses.end(), status) != statuses.end();
}

}  // namespace

Expectations::Expectations(const std::filesystem::path& path) {
  std::string driver = "*";
  for (const auto& [number, whole] : numbered_lines(read_text_file(path, 1))) {
    const std::string_view line = trim(std::string_view(whole).substr(0, whole.find('#')));
    const auto refuse = [&, at = number](const std::string& cause) {
      return InputError(fmt::format("{}, line {}: {}", quote(path.string()), at, cause));
    };
    if (line.empty()) continue;
    if (line.front() == '[' && line.back() == ']') {
      driver = fmt::format("*{}*", trim(line.substr(1, line.size() - 2)));
      continue;
    }
    const std::vector<std::string> words = split(line, " \t,");
    if (!words.empty() && words[0] == "version") {
      if (words.size() != 2 || words[1] != "1") throw refuse("this clproof reads only version 1");
      continue;
    }
    Entry entry{.driver = driver};
    for (const std::string& word : words) {
      if (const auto status = status_named(word)) {
        entry.statuses.push_back(*status);
      } else if (entry.cases.empty() && word.find_first_of("/*") != std::string::npos) {
        entry.cases = word;
      } else {
        throw refuse(quote(word) +
                     " is out of place; a line is a case or pattern, then any of fail, crash, "
                     "timeout and pass, and a comment starts with #");
      }
    }
    if (entry.cases.empty()) throw refuse("it names no case");
    entries_.push_back(entry);
  }
}

bool Expectations::covers(const Entry& entry, const CaseResult& result, const DeviceInfo& device) {
  return matches(entry.cases, result.name) &&
         matches(entry.driver, fmt::format("{}; {}; {}", device.platform_version, device.name,
                                           device.driver_version));
}

bool Expectations::excuses(const CaseResult& result, const DeviceInfo& device) const {
  return is_failure(result.status) &&
         std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
           return covers(entry, result, device) &&
                  (entry.statuses.empty() || lists(entry.statuses, result.status));
         });
}

bool Expectations::is_unexpected_pass(const CaseResult& result, const DeviceInfo& device) const {
  return result.status == CaseStatus::pass &&
         std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
           return covers(entry, result, device) && !lists(entry.statuses, CaseStatus::pass);
         });
}

}  // namespace clproof
