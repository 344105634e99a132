#include "harness/saved_report.hpp"

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "core/formats/json.hpp"

#include <fmt/core.h>

namespace clproof {

void read_saved_report(const std::filesystem::path& path, std::string_view command,
                       const std::function<void(const nlohmann::json&)>& take) {
  constexpr std::size_t max_mib = 256;
  const std::string text = read_text_file(path, max_mib);
  try {
    // Samples are nearly all of a soak's report.
    const auto report = parse_json(text, "samples");
    if (report.at("version") != 1) throw InputError("is from a later clproof; upgrade to read it");
    take(report);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}", quote(path.string()), error.what()));
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{} is not the output of 'clproof {} --json': {}",
                                 quote(path.string()), command, quote(error.what())));
  }
}

}  // namespace clproof
