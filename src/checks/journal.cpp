#include "checks/journal.hpp"

#include <clproof/error.hpp>
#include "base/text.hpp"
#include "checks/case_json.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

// In ASCII, so that it comes back from JSON unchanged.
std::string key_of(const DeviceInfo& device) {
  return markup_text(fmt::format("{}.{}; {}; {}", device.platform_index, device.index, device.name,
                                 device.driver_version));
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
    : file_(
          path, "clproof check --resume",
          {{"format", "clproof-journal"},
           {"version", 1},
           {"seed", settings.seed},
           {"flags", settings.flags}},
          [&](const nlohmann::json& header) { require_same_run(header, settings); },
          [this](const nlohmann::json& line) {
            const auto result = line.get<CaseResult>();
            results_[{line.at("device"), result.name, line.value("fingerprint", "")}] = result;
          }) {}

const CaseResult* Journal::find(const DeviceInfo& device, const CaseInfo& info) const {
  const auto found = results_.find({key_of(device), info.name, info.fingerprint});
  return found == results_.end() ? nullptr : &found->second;
}

void Journal::add(const DeviceInfo& device, const CaseInfo& info, const CaseResult& result) {
  nlohmann::json line = result;
  line["device"] = key_of(device);
  if (!info.fingerprint.empty()) line["fingerprint"] = info.fingerprint;
  file_.add(line);
}

}  // namespace clproof
