#include "harness/journal.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"
#include "core/base/input_file.hpp"
#include "core/base/option_error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/formats/json.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

constexpr std::size_t max_journal_mib = 256;

std::string not_a_journal(std::string_view command) {
  return fmt::format("it is not a journal of '{}'; name a new file", command);
}

bool is_bad_syntax(const nlohmann::json::exception& error) {
  return dynamic_cast<const nlohmann::json::parse_error*>(&error) != nullptr;
}

std::string why_unreadable(const nlohmann::json::exception& error, std::string_view command,
                           bool is_header) {
  if (!is_header) return "it is damaged; delete the line, and that case will run again";
  return is_bad_syntax(error) ? not_a_journal(command)
                              : "it is not a journal: " + quote(error.what());
}

void require_format(const nlohmann::json& found, const Journal::Format& format) {
  const auto& [command, header, require_header] = format;
  if (!found.is_object() || !found.contains("format") || found["format"] != header["format"]) {
    throw InputError(not_a_journal(command));
  }
  if (found.at("version") != header["version"])
    throw InputError("it is from a later clproof; upgrade to read it");
  if (require_header) require_header(found);
}

}  // namespace

Journal::Journal(std::filesystem::path path, const Format& format, double timeout,
                 const Reader& read)
    : path_(std::move(path)), timeout_(timeout) {
  std::error_code ignored;
  if (is_stdout(path_) || (exists(path_, ignored) && !is_regular_file(path_, ignored))) {
    throw InputError(quote(path_.string()) + " is not an ordinary file, which a journal must be");
  }
  const std::string text = exists(path_, ignored) ? read_text_file(path_, max_journal_mib) : "";
  const auto lines = numbered_lines(text);
  std::string kept;
  for (const auto& [number, line] : lines) {
    if (trim(line).empty()) continue;
    const auto at_line = [&, at = number](const std::string& cause) {
      return fmt::format("{}, line {}: {}", quote(path_.string()), at, cause);
    };
    const auto refuse = [&](const std::string& cause) { return InputError(at_line(cause)); };
    try {
      const auto json = parse_json(line);
      if (kept.empty()) {
        require_format(json, format);
      } else {
        const double had = json.value("timeout", 0.0);
        read(json, timeout == 0 ? had != 0 : had < timeout);
      }
    } catch (const OptionError& error) {
      throw OptionError(at_line(error.before), error.option, error.after);
    } catch (const InputError& error) {
      throw refuse(error.what());
    } catch (const nlohmann::json::exception& error) {
      // A run that was killed may have left half a line.
      if (!kept.empty() && number == lines.size() && is_bad_syntax(error)) break;
      throw refuse(why_unreadable(error, format.command, kept.empty()));
    }
    kept += line + '\n';
  }
  if (kept.empty()) kept = json_text(format.header) + '\n';
  if (kept != text) write_file(path_, kept);
  file_.open(path_, std::ios::app);
}

void Journal::add(nlohmann::json line, bool timed_out) {
  if (timed_out && timeout_ > 0) line["timeout"] = timeout_;
  if (!(file_ << json_text(line) + '\n').flush()) {
    throw OutputError(fmt::format("cannot add to {}; check its permissions and the free space",
                                  quote(path_.string())));
  }
}

}  // namespace clproof
