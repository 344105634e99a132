#include "harness/check/case.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace clproof {
namespace {

// Numbers, such as addresses and line numbers, change from one run to the next.
std::string without_digits(std::string text) {
  std::erase_if(text, [](char c) { return c >= '0' && c <= '9'; });
  return text;
}

void add_message(FailureProfile& profile, std::string_view text) {
  constexpr std::size_t max_length = 300;
  const std::string message = without_digits(printable_ascii(text.substr(0, max_length)));
  if (!trim(message).empty()) profile.add(Aspect::message, trim(message));
}

// The start of a log has the errors that the rest follow from.
std::string bounded_log(std::string_view log) {
  constexpr std::size_t max_lines = 100;
  constexpr std::size_t max_line_length = 400;
  const std::vector<std::string> lines = split(log, "\r\n");
  std::string text;
  for (std::size_t index = 0; index < std::min(lines.size(), max_lines); ++index)
    text += printable(lines[index].substr(0, max_line_length)) + '\n';
  if (lines.size() > max_lines)
    text += fmt::format("and {}\n", count_of(lines.size() - max_lines, "more line"));
  return text;
}

std::string_view name_of(Phase phase) {
  if (phase == Phase::host) return "host";
  return phase == Phase::build ? "build" : "launch";
}

void describe_crash(const Fault& fault, CaseResult& result) {
  result.profile.add(Aspect::signal, fault.signal.empty() ? "none" : fault.signal);
  const std::size_t words = fault.detail.find(stderr_tail_prefix);
  if (words == std::string::npos) return;
  result.symptom = without_digits(result.symptom);
  // Before another signal, the last line may be about anything.
  if (fault.signal == "SIGABRT" || fault.signal.empty())
    add_message(result.profile, fault.detail.substr(words + stderr_tail_prefix.size()));
}

}  // namespace

std::vector<std::string> build_errors_in(std::string_view log) {
  constexpr std::size_t max_errors = 20;
  std::vector<std::string> lines = split(log, "\r\n");
  // A line that ends in a colon only heads those that follow, and PoCL's last one names the device.
  std::erase_if(lines, [](const std::string& line) {
    return trim(line).ends_with(':') || line.ends_with("failed to build the program");
  });
  const auto is_error = [](const std::string& line) {
    return lower_case(line).find("error") != std::string::npos;
  };
  // Some linkers do not use that word.
  if (std::any_of(lines.begin(), lines.end(), is_error))
    std::erase_if(lines, std::not_fn(is_error));
  lines.resize(std::min(lines.size(), max_errors));
  for (std::string& line : lines) {
    const std::size_t colon = line.rfind(": ");
    line = std::string(trim(line.substr(colon == std::string::npos ? 0 : colon + 1)));
  }
  return lines;
}

void add_last_words(Fault& fault, std::string& printed) {
  if (fault.kind != Fault::Kind::crash || trim(printed).empty()) return;
  constexpr std::size_t longest = 300;
  const std::size_t start = printed.rfind('\n', printed.find_last_not_of(" \t\r\n")) + 1;
  fault.detail += std::string(stderr_tail_prefix) + printable(trim(printed.substr(start, longest)));
  printed.resize(start);
}

CaseResult result_of(const Fault& fault) {
  if (fault.kind == Fault::Kind::bad_input) require_device_fault(fault);
  CaseResult result{.status = status_of(fault), .detail = fault.detail, .symptom = fault.detail};
  FailureProfile& profile = result.profile;
  switch (fault.kind) {
    case Fault::Kind::crash:
      describe_crash(fault, result);
      profile.add(Aspect::phase, name_of(fault.phase));
      break;
    case Fault::Kind::timeout:
      result.symptom = "no answer";
      profile.add(Aspect::phase, name_of(fault.phase));
      break;
    case Fault::Kind::api_error:
      profile.add(Aspect::call, fault.call);
      profile.add(Aspect::code, error_name(fault.code));
      break;
    case Fault::Kind::unavailable:
      add_message(profile, fault.detail);
      break;
    case Fault::Kind::build_error:
      result.symptom = names_of(Symptom::build_failure).group;
      result.build_log = bounded_log(fault.build_log);
      profile.add(Symptom::build_failure);
      for (const std::string& error : build_errors_in(fault.build_log)) add_message(profile, error);
      break;
    case Fault::Kind::wrong_result:
      result.symptom = names_of(Symptom::wrong_result).group;
      profile.add(Symptom::wrong_result);
      add_message(profile, fault.detail);
      break;
    case Fault::Kind::bad_input:
    case Fault::Kind::internal:
      return result;
  }
  if (loses_process(result.status)) profile.add(Aspect::symptom, name_of(result.status));
  if (fault.phase == Phase::build) result.detail.insert(0, "while building: ");
  return result;
}

}  // namespace clproof
