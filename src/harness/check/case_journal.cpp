#include "harness/check/journal.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "harness/check/case_json.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

// In ASCII, so that it comes back from JSON unchanged.
std::string key_of(const DeviceInfo& device) {
  return markup_text(fmt::format("{}.{}; {}; {}", device.platform_index, device.index, device.name,
                                 device.driver_version));
}

bool has_timed_out(const CaseResult& result) {
  return result.failure_status() == CaseStatus::timeout;
}

void require_same_run(const nlohmann::json& header, const RunSettings& settings) {
  if (const auto seed = header.at("seed").get<std::uint64_t>(); seed != settings.seed) {
    throw InputError(
        fmt::format("it is of a run with --seed {}; give that, or name a new file", seed));
  }
  if (const auto flags = header.at("flags").get<std::string>(); flags != settings.flags) {
    throw InputError(fmt::format(
        "it is of a run with the compiler flags {}; give those, or name a new file", quote(flags)));
  }
}

}  // namespace

Journal::Journal(const std::filesystem::path& path, const RunSettings& settings)
    : timeout_(settings.timeout),
      file_(
          path, "clproof check --resume",
          {{"format", "clproof-journal"},
           {"version", 1},
           {"seed", settings.seed},
           {"flags", settings.flags}},
          [&](const nlohmann::json& header) { require_same_run(header, settings); },
          [this](const nlohmann::json& line) { read(line); }) {}

void Journal::read(nlohmann::json line) {
  // Earlier releases did not record these.
  line.emplace("profile", nlohmann::json::object());
  line.emplace("build_log", "");
  const auto result = line.get<CaseResult>();
  const std::array<std::string, 3> key{line.at("device"), result.name,
                                       line.value("fingerprint", "")};
  // Without its profile, a failure could not be told from a known one.
  const bool lacks_profile = is_failure(result.status) && result.profile.aspects.empty();
  const bool needs_more_time = has_timed_out(result) && line.value("timeout", 0.0) < timeout_;
  if (lacks_profile || needs_more_time) {
    results_.erase(key);
  } else {
    results_[key] = result;
  }
}

const CaseResult* Journal::find(const DeviceInfo& device, const CaseInfo& info) const {
  const auto found = results_.find({key_of(device), info.name, info.fingerprint});
  return found == results_.end() ? nullptr : &found->second;
}

void Journal::add(const DeviceInfo& device, const CaseInfo& info, const CaseResult& result) {
  nlohmann::json line = result;
  line["device"] = key_of(device);
  if (!info.fingerprint.empty()) line["fingerprint"] = info.fingerprint;
  if (has_timed_out(result)) line["timeout"] = timeout_;
  file_.add(line);
}

}  // namespace clproof
