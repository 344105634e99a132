#include "harness/check/expectations.hpp"

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/lists.hpp"
#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "harness/check/failure_limits.hpp"
#include "known-failures.txt.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof {
namespace {

constexpr std::size_t max_expectations_mib = 16;

// The first of `characters` that is not inside a quoted value, or else the text's length.
std::size_t find_unquoted(std::string_view text, std::string_view characters) {
  std::size_t at = 0;
  for (; at < text.size() && characters.find(text[at]) == std::string_view::npos; ++at) {
    const bool opens = text[at] == '"' && (at == 0 || text[at - 1] == '=' || text[at - 1] == ',');
    if (opens && (at = text.find('"', at + 1)) == std::string_view::npos)
      throw InputError("a quotation mark is not closed");
  }
  return at;
}

std::vector<std::string> split_unquoted(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const std::size_t end = find_unquoted(text, separators);
    if (end > 0) pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

// A case's name may have an equals sign too, but only after a slash or a star.
bool is_limit(std::string_view word) {
  const std::size_t sign = word.find_first_of("<=");
  return sign != std::string_view::npos && is_identifier(word.substr(0, sign));
}

void parse_limit(std::string_view word, FailureProfile& limits) {
  const std::string_view name = word.substr(0, word.find_first_of("<="));
  const std::optional<Aspect> aspect = aspect_named(name);
  if (!aspect) throw InputError(quote(name) + " is not something that a failure records");
  const std::string start = fmt::format("{}{}", name, is_maximum(*aspect) ? "<=" : "=");
  if (!word.starts_with(start)) throw InputError(quote(word) + " must start with " + start);
  std::vector<std::string> texts = split_unquoted(word.substr(start.size()), ",");
  for (std::string& text : texts) std::erase(text, '"');
  if (!limits.aspects.emplace(*aspect, parse_values(*aspect, texts)).second)
    throw InputError(fmt::format("it limits {} twice", name));
}

// A line with limits always limits the symptom, or a crash could hide a wrong value before it.
void add_implied_symptoms(const std::vector<ResultStatus>& statuses, FailureProfile& limits) {
  const bool given = limits.aspects.contains(Aspect::symptom);
  if (statuses.empty() && !given) limits.add(Symptom::wrong_value);
  for (const ResultStatus status : statuses) {
    if (loses_process(status)) limits.add(Aspect::symptom, name_of(status));
    if (status == ResultStatus::fail && !given) limits.add(Symptom::wrong_value);
  }
}

int parse_version(const std::vector<std::string>& words) {
  if (words.size() != 2 || (words[1] != "1" && words[1] != "2"))
    throw InputError("this clproof reads only versions 1 and 2");
  return words[1] == "1" ? 1 : 2;
}

std::string expectation_line(const CaseResult& result) {
  const ResultStatus status = result.failure_status();
  std::string line =
      fmt::format("{} {}{}", result.name, result.status == ResultStatus::flaky ? "flaky " : "",
                  name_of(status));
  FailureProfile implied;
  add_implied_symptoms({status}, implied);
  for (const auto& [aspect, values] : limits_for(result.profile).aspects) {
    if (aspect != Aspect::symptom || values.words != implied.aspects[aspect].words)
      line += ' ' + limit_text(aspect, values);
  }
  return line + '\n';
}

}  // namespace

Expectations::Expectations(const std::filesystem::path& path)
    : Expectations(read_text_file(path, max_expectations_mib), path.string()) {}

Expectations::Expectations(std::string_view text, const std::string& file_name) : text_(text) {
  int version = 1;
  std::string driver = "*";
  std::string comment_above;
  for (auto [number, whole] : numbered_lines(text)) {
    replace_all(whole, "\xc2\xa0", " ");  // A no-break space, from a line that was pasted.
    try {
      const std::size_t hash =
          version == 1 ? std::min(whole.find('#'), whole.size()) : find_unquoted(whole, "#");
      const std::string_view line = trim(std::string_view(whole).substr(0, hash));
      const std::string comment(
          trim(std::string_view(whole).substr(std::min(hash + 1, whole.size()))));
      const std::vector<std::string> words = split(line, " \t,");
      if (line.empty()) {
        comment_above = comment;
      } else if (line.front() == '[' && line.back() == ']') {
        driver = fmt::format("*{}*", trim(line.substr(1, line.size() - 2)));
        comment_above.clear();
      } else if (!words.empty() && words[0] == "version") {
        version = parse_version(words);
      } else {
        Entry& entry = entries_.emplace_back(parse_entry(line, version));
        entry.driver = driver;
        entry.note = comment.empty() ? comment_above : comment;
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, line {}: {}", quote(file_name), number, error.what()));
    }
  }
}

Expectations::Entry Expectations::parse_entry(std::string_view line, int version) {
  Entry entry;
  const auto add_word = [&](const std::string& word) {
    const std::optional<ResultStatus> status = status_named(lower_case(word));
    if (status && status != ResultStatus::invalid &&
        (is_failure(*status) || status == ResultStatus::pass)) {
      entry.statuses.push_back(*status);
    } else if (entry.cases.empty() && word.find_first_of("/*") != std::string::npos) {
      entry.cases = word;
    } else {
      throw InputError(quote(word) +
                       " is out of place; a line is a case or pattern, then any of fail, crash, "
                       "timeout, error, flaky and pass, then limits such as ulp<=2 after the line "
                       "'version 2', and a comment starts with #");
    }
  };
  for (const std::string& piece : version == 1 ? split(line, " \t") : split_unquoted(line, " \t")) {
    if (version > 1 && is_limit(piece)) {
      parse_limit(piece, entry.limits);
    } else {
      for (const std::string& word : split(piece, ",")) add_word(word);
    }
  }
  if (entry.cases.empty()) throw InputError("it names no case");

  // Release 0.1 called an API error a crash, and its files must go on excusing that.
  if (version == 1 && entry.lists(ResultStatus::crash))
    entry.statuses.push_back(ResultStatus::error);
  entry.seeds.words = {version == 1 ? "*" : std::to_string(default_check_seed)};
  if (auto seeds = entry.limits.aspects.extract(Aspect::seed)) entry.seeds = seeds.mapped();
  if (!entry.limits.aspects.empty()) add_implied_symptoms(entry.statuses, entry.limits);
  return entry;
}

bool Expectations::Entry::lists(ResultStatus status) const {
  return std::find(statuses.begin(), statuses.end(), status) != statuses.end();
}

bool Expectations::Entry::covers(const CaseResult& result, const DeviceInfo& device) const {
  const auto seed = result.profile.aspects.find(Aspect::seed);
  return matches(cases, result.name) &&
         matches(driver, fmt::format("{}; {}; {}", device.platform_version, device.name,
                                     device.driver_version)) &&
         (seed == result.profile.aspects.end() || allows(Aspect::seed, seeds, seed->second));
}

std::vector<std::string> Expectations::Entry::excesses(const CaseResult& result) const {
  if (statuses.empty() || lists(result.status) || lists(result.failure_status()))
    return excesses_over(limits, result.profile);
  const auto names = transformed(statuses, [](ResultStatus status) { return name_of(status); });
  return {fmt::format("the status is {}, not {}", name_of(result.failure_status()),
                      fmt::join(names, " or "))};
}

std::optional<std::string> Expectations::note_on(const CaseResult& result,
                                                 const DeviceInfo& device) const {
  if (!is_failure(result.status)) return std::nullopt;
  for (const Entry& entry : entries_) {
    if (entry.covers(result, device) && entry.excesses(result).empty()) return entry.note;
  }
  return std::nullopt;
}

std::optional<std::string> Expectations::excess_of(const CaseResult& result,
                                                   const DeviceInfo& device) const {
  if (!is_failure(result.status)) return std::nullopt;
  std::optional<std::string> nearest;
  std::size_t min_count = SIZE_MAX;
  for (const Entry& entry : entries_) {
    if (!entry.covers(result, device)) continue;
    const std::vector<std::string> phrases = entry.excesses(result);
    if (phrases.empty()) return std::nullopt;
    if (phrases.size() >= min_count) continue;
    min_count = phrases.size();
    nearest = fmt::format("{}{}", fmt::join(phrases, "; "),
                          entry.note.empty() ? "" : " (" + entry.note + ')');
  }
  return nearest;
}

bool Expectations::is_unexpected_pass(const CaseResult& result, const DeviceInfo& device) const {
  return is_pass(result.status) &&
         std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
           return entry.covers(result, device) && !entry.lists(ResultStatus::pass) &&
                  !entry.lists(ResultStatus::flaky);
         });
}

const Expectations& known_faults() {
  static const Expectations known(known_failures_txt, "known-failures.txt");
  return known;
}

void Expectations::annotate(CaseResult& result, const DeviceInfo& device) const {
  result.unexpected_pass = is_unexpected_pass(result, device);
  result.expected = excuses(result, device);
  if (earlier) earlier->compare(result);
  if (!is_failure(result.status)) return;
  result.known = known_faults().note_on(result, device);
  result.beyond_known = result.expected ? std::nullopt : excess_of(result, device);
  if (!result.expected && !result.beyond_known)
    result.beyond_known = known_faults().excess_of(result, device);
}

std::string expectations_text(const DeviceInfo& device, std::span<const CaseResult> results) {
  std::string text =
      fmt::format("\n[{}]\n", literal_glob(device.name + "; " + device.driver_version));
  for (const CaseResult& result : results) {
    if (is_failure(result.status)) text += expectation_line(result);
  }
  return text;
}

}  // namespace clproof
