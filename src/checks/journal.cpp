#include "checks/journal.hpp"

#include <clproof/error.hpp>
#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "checks/case_json.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

constexpr std::string_view journal_format = "clproof-journal";
constexpr int journal_version = 1;
constexpr std::size_t largest_journal_mib = 256;

std::string line_of(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

// In ASCII, so that it comes back from JSON unchanged.
std::string key_of(const DeviceInfo& device) {
  return markup_text(fmt::format("{}.{}; {}; {}", device.platform_index, device.index, device.name,
                                 device.driver_version));
}

void require_same_run(const nlohmann::json& header, const RunSettings& settings) {
  if (!header.is_object() || !header.contains("format") || header["format"] != journal_format) {
    throw InputError("it is not a journal of 'clproof check --resume'; name a new file");
  }
  if (header.at("version") != journal_version)
    throw InputError("it is from a later clproof; upgrade to read it");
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

Journal::Journal(std::filesystem::path path, const RunSettings& settings) : path_(std::move(path)) {
  std::error_code ignored;
  if (is_stdout(path_) || (exists(path_, ignored) && !is_regular_file(path_, ignored))) {
    throw InputError(quote(path_.string()) + " is not an ordinary file, which a journal must be");
  }
  const std::string text = exists(path_, ignored) ? read_text_file(path_, largest_journal_mib) : "";
  const auto lines = numbered_lines(text);
  std::string kept;
  for (const auto& [number, line] : lines) {
    if (trim(line).empty()) continue;
    const auto refuse = [&, at = number](const std::string& cause) {
      return InputError(fmt::format("{}, line {}: {}", quote(path_.string()), at, cause));
    };
    const auto json = nlohmann::json::parse(line, nullptr, false);
    // A run that was killed may have left half a line.
    if (json.is_discarded() && !kept.empty() && number == lines.size()) break;
    try {
      if (kept.empty()) {
        require_same_run(json, settings);
      } else {
        const auto result = json.get<CaseResult>();
        results_[{json.at("device"), result.name}] = result;
      }
    } catch (const InputError& error) {
      throw refuse(error.what());
    } catch (const nlohmann::json::exception&) {
      throw refuse("it is damaged; delete the line, and that case will run again");
    }
    kept += line + '\n';
  }
  if (kept.empty()) {
    kept = line_of({{"format", journal_format},
                    {"version", journal_version},
                    {"seed", settings.seed},
                    {"flags", settings.flags}});
  }
  if (kept != text) write_file(path_, kept);
  file_.open(path_, std::ios::app);
}

const CaseResult* Journal::find(const DeviceInfo& device, const std::string& name) const {
  const auto found = results_.find({key_of(device), name});
  return found == results_.end() ? nullptr : &found->second;
}

void Journal::add(const DeviceInfo& device, const CaseResult& result) {
  nlohmann::json json = result;
  json["device"] = key_of(device);
  if (!(file_ << line_of(json)).flush()) {
    throw OutputError(fmt::format("cannot add to {}; check its permissions and the free space",
                                  quote(path_.string())));
  }
}

}  // namespace clproof
