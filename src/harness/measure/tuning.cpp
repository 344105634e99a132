#include "harness/measure/tuning.hpp"

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/formats/json.hpp"
#include "core/runtime/program_file.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

constexpr int format_version = 1;

[[noreturn]] void refuse_tuning(const std::filesystem::path& file, const std::string& cause) {
  throw InputError(
      fmt::format("the tuning file {} {}; delete it", printable(file.string()), cause));
}

std::map<std::string, Settings> read_workloads(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) return {};
  try {
    const auto json = parse_json(read_text_file(file, 1));
    if (json.at("version") != format_version) refuse_tuning(file, "is from a later clproof");
    for (const auto& settings : json.at("workloads")) {
      for (const auto& value : settings) {
        if (!value.is_number_unsigned()) refuse_tuning(file, "has a value that is not a count");
      }
    }
    return json.at("workloads");
  } catch (const nlohmann::json::exception& error) {
    refuse_tuning(file, "is damaged, " + quote(error.what()));
  }
}

}  // namespace

std::filesystem::path tuning_path(const std::filesystem::path& directory,
                                  const DeviceInfo& device) {
  const ProgramIdentity identity(device, "");
  return directory / (digest(identity.device + '\n' + identity.driver) + ".json");
}

Settings stored_settings(const std::filesystem::path& directory, const DeviceInfo& device,
                         const std::string& workload) {
  return directory.empty() ? Settings{} : read_workloads(tuning_path(directory, device))[workload];
}

void store_settings(const std::filesystem::path& directory, const DeviceInfo& device,
                    const std::string& workload, const Settings& settings) {
  const std::filesystem::path file = tuning_path(directory, device);
  auto workloads = read_workloads(file);
  workloads[workload] = settings;
  const ProgramIdentity identity(device, "");
  const nlohmann::json json{{"format", "clproof-tuning"},
                            {"version", format_version},
                            {"device", identity.device},
                            {"driver", identity.driver},
                            {"workloads", workloads}};
  make_folder(directory);
  write_file(file, json_text(json, 2) + '\n');
}

void require_choice(const std::filesystem::path& file, std::string_view name, std::size_t value,
                    std::span<const std::size_t> choices) {
  if (std::find(choices.begin(), choices.end(), value) != choices.end()) return;
  refuse_tuning(file, fmt::format("sets {} to {}, which is not possible", name, value));
}

}  // namespace clproof
