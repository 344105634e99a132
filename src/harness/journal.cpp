#include "core/formats/json_lines.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/formats/json_text.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

constexpr std::size_t largest_journal_mib = 256;

std::string line_of(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

void require_format(const nlohmann::json& found, const nlohmann::json& header,
                    std::string_view command) {
  if (!found.is_object() || !found.contains("format") || found["format"] != header["format"]) {
    throw InputError(fmt::format("it is not a journal of '{}'; name a new file", command));
  }
  if (found.at("version") != header["version"])
    throw InputError("it is from a later clproof; upgrade to read it");
}

}  // namespace

JsonLines::JsonLines(std::filesystem::path path, std::string_view command,
                     const nlohmann::json& header, const Taker& take_header, const Taker& take_line)
    : path_(std::move(path)) {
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
    try {
      const auto json = nlohmann::json::parse(shallow_json(line), nullptr, false);
      // A run that was killed may have left half a line.
      if (json.is_discarded() && !kept.empty() && number == lines.size()) break;
      if (kept.empty()) require_format(json, header, command);
      if (const Taker& take = kept.empty() ? take_header : take_line) take(json);
    } catch (const InputError& error) {
      throw refuse(error.what());
    } catch (const nlohmann::json::exception& error) {
      if (kept.empty()) throw refuse(fmt::format("it is not a journal: {}", quote(error.what())));
      throw refuse("it is damaged; delete the line, and that case will run again");
    }
    kept += line + '\n';
  }
  if (kept.empty()) kept = line_of(header);
  if (kept != text) write_file(path_, kept);
  file_.open(path_, std::ios::app);
}

void JsonLines::add(const nlohmann::json& line) {
  if (!(file_ << line_of(line)).flush()) {
    throw OutputError(fmt::format("cannot add to {}; check its permissions and the free space",
                                  quote(path_.string())));
  }
}

}  // namespace clproof
