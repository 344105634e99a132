#include "checks/expectations.hpp"

#include <clproof/error.hpp>
#include "base/input_file.hpp"
#include "base/patterns.hpp"
#include "base/text.hpp"
#include "known-failures.txt.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

constexpr std::size_t largest_expectations_mib = 16;

bool lists(const std::vector<CaseStatus>& statuses, CaseStatus status) {
  // Release 0.1 called an API error a crash, and its files must go on excusing that.
  if (status == CaseStatus::error && lists(statuses, CaseStatus::crash)) return true;
  return std::find(statuses.begin(), statuses.end(), status) != statuses.end();
}

}  // namespace

Expectations::Expectations(const std::filesystem::path& path)
    : Expectations(read_text_file(path, largest_expectations_mib), path.string()) {}

Expectations::Expectations(std::string_view text, const std::string& file_name) : text_(text) {
  std::string driver = "*";
  std::string comment_above;
  for (auto [number, whole] : numbered_lines(text)) {
    replace_all(whole, "\xc2\xa0", " ");  // A no-break space, from a line that was pasted.
    const std::size_t hash = std::min(whole.find('#'), whole.size());
    const std::string_view line = trim(std::string_view(whole).substr(0, hash));
    const std::string comment(
        trim(std::string_view(whole).substr(std::min(hash + 1, whole.size()))));
    const std::vector<std::string> words = split(line, " \t,");
    try {
      if (line.empty()) {
        comment_above = comment;
      } else if (line.front() == '[' && line.back() == ']') {
        driver = fmt::format("*{}*", trim(line.substr(1, line.size() - 2)));
        comment_above.clear();
      } else if (!words.empty() && words[0] == "version") {
        if (words.size() != 2 || words[1] != "1")
          throw InputError("this clproof reads only version 1");
      } else {
        Entry& entry = entries_.emplace_back(parse_entry(words));
        entry.driver = driver;
        entry.note = comment.empty() ? comment_above : comment;
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, line {}: {}", quote(file_name), number, error.what()));
    }
  }
}

Expectations::Entry Expectations::parse_entry(const std::vector<std::string>& words) {
  Entry entry;
  for (const std::string& word : words) {
    const std::optional<CaseStatus> status = status_named(lower_case(word));
    if (status && (is_failure(*status) || status == CaseStatus::pass)) {
      entry.statuses.push_back(*status);
    } else if (entry.cases.empty() && word.find_first_of("/*") != std::string::npos) {
      entry.cases = word;
    } else {
      throw InputError(quote(word) +
                       " is out of place; a line is a case or pattern, then any of fail, crash, "
                       "timeout, error, flaky and pass, and a comment starts with #");
    }
  }
  if (entry.cases.empty()) throw InputError("it names no case");
  return entry;
}

bool Expectations::covers(const Entry& entry, const CaseResult& result, const DeviceInfo& device) {
  return matches(entry.cases, result.name) &&
         matches(entry.driver, fmt::format("{}; {}; {}", device.platform_version, device.name,
                                           device.driver_version));
}

std::optional<std::string> Expectations::note_on(const CaseResult& result,
                                                 const DeviceInfo& device) const {
  if (!is_failure(result.status)) return std::nullopt;
  for (const Entry& entry : entries_) {
    const bool listed =
        entry.statuses.empty() || lists(entry.statuses, result.status) ||
        (result.status == CaseStatus::flaky && lists(entry.statuses, result.first_status));
    if (listed && covers(entry, result, device)) return entry.note;
  }
  return std::nullopt;
}

bool Expectations::is_unexpected_pass(const CaseResult& result, const DeviceInfo& device) const {
  return result.status == CaseStatus::pass &&
         std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
           return covers(entry, result, device) && !lists(entry.statuses, CaseStatus::pass) &&
                  !lists(entry.statuses, CaseStatus::flaky);
         });
}

const Expectations& known_faults() {
  static const Expectations known(known_failures_txt, "known-failures.txt");
  return known;
}

std::string expectations_text(const DeviceInfo& device, std::span<const CaseResult> results) {
  // A driver's text must not end the heading, start a comment or act as a glob.
  std::string heading;
  for (const char c : device.name + "; " + device.driver_version) {
    const bool plain =
        c >= ' ' && c <= '~' && std::string_view("#[]*?\\").find(c) == std::string::npos;
    heading += plain ? c : '?';
  }
  std::string text;
  for (const CaseResult& result : results) {
    if (!is_failure(result.status)) continue;
    const bool flaky = result.status == CaseStatus::flaky && is_failure(result.first_status);
    text += fmt::format("{} {}{}{}\n", result.name, name_of(result.status), flaky ? " " : "",
                        flaky ? name_of(result.first_status) : "");
  }
  return fmt::format("\n[{}]\n{}", heading, text);
}

}  // namespace clproof
