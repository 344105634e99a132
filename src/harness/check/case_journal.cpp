#include "harness/check/case_journal.hpp"

#include <clproof/error.hpp>
#include "core/base/option_error.hpp"
#include "core/base/text.hpp"
#include "harness/check/sanitizing.hpp"
#include "harness/result_json.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

// The key is ASCII, so that it comes back from JSON unchanged.
std::string key_of(const DeviceInfo& device) {
  return markup_text(fmt::format("{}.{}; {}; {}", device.platform_index, device.index, device.name,
                                 device.driver_version));
}

bool has_timed_out(const CaseResult& result) {
  return result.failure_status() == ResultStatus::timeout;
}

std::string mode_of(const SanitizerOptions& options) {
  if (!options.is_on) return "off";
  return options.is_strict ? "strict" : "on";
}

// What kept the sanitizer from running may have gone.
bool lacks_sanitizing_or_blame(const CaseResult& result) {
  const std::optional<Sanitization>& found = result.sanitization;
  return found && (found->has_obstacle() || (is_failure(result.status) && !result.blame));
}

void require_same_run(const nlohmann::json& header, const RunSettings& settings) {
  if (const auto seed = header.at("seed").get<std::uint64_t>(); seed != settings.seed) {
    throw OptionError("it is of a run with ", "seed",
                      fmt::format(" {}; give that, or name a new file", seed));
  }
  if (const auto flags = header.at("flags").get<std::string>(); flags != settings.flags) {
    throw InputError(fmt::format(
        "it is of a run with the compiler flags {}; give those, or name a new file", quote(flags)));
  }
}

Journal::Format format_of(const RunSettings& settings) {
  const nlohmann::json header{{"format", "clproof-journal"},
                              {"version", 1},
                              {"seed", settings.seed},
                              {"flags", settings.flags}};
  return {"clproof check", header,
          [&](const nlohmann::json& found) { require_same_run(found, settings); }};
}

}  // namespace

CaseJournal::CaseJournal(const std::filesystem::path& path, const RunSettings& settings,
                         const DeviceInfo& device)
    : device_(key_of(device)),
      sanitizer_(mode_of(settings.sanitizer)),
      file_(path, format_of(settings), settings.timeout,
            std::bind_front(&CaseJournal::read, this)) {}

void CaseJournal::read(nlohmann::json line, bool had_less_time) {
  // Release 0.2 did not record these.
  line.emplace("profile", nlohmann::json::object());
  line.emplace("build_log", "");
  // Earlier releases had no sanitizer.
  const bool is_users = line.contains("fingerprint");
  line.emplace("sanitization", is_users ? std::optional(no_sanitization()) : std::nullopt);
  line.emplace("blame", nullptr);
  line.emplace("rule", "");
  const auto result = line.get<CaseResult>();
  if (is_users && line.value("sanitizer", "off") != sanitizer_) return;
  if (line.at("device").get<std::string>() != device_) return;
  const std::pair<std::string, std::string> key{result.name, line.value("fingerprint", "")};
  // Without its profile, a failure could not be told from a known one.
  const bool lacks_profile = is_failure(result.status) && result.profile.aspects.empty();
  if (lacks_profile || lacks_sanitizing_or_blame(result) ||
      (has_timed_out(result) && had_less_time)) {
    results_.erase(key);
  } else {
    results_[key] = result;
  }
}

const CaseResult* CaseJournal::find(const CaseInfo& info) const {
  const auto found = results_.find({info.name, info.fingerprint});
  return found == results_.end() ? nullptr : &found->second;
}

void CaseJournal::add(const CaseInfo& info, const CaseResult& result) {
  nlohmann::json line = result;
  line["device"] = device_;
  if (info.is_users()) {
    line["fingerprint"] = info.fingerprint;
    line["sanitizer"] = sanitizer_;
  }
  file_.add(line, has_timed_out(result));
}

}  // namespace clproof
