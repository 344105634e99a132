#include "common/arguments.hpp"

#include <clproof/error.hpp>
#include <clproof/version.hpp>
#include "common/console.hpp"
#include "core/base/option_error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <utility>

namespace clproof {
namespace {

std::string long_name(const std::string& names) { return names.substr(names.rfind(',') + 1); }

std::string role_of(const std::string& names) {
  return names.starts_with('-') ? fmt::format("the {} file", long_name(names))
                                : "the " + lower_case(names);
}

void handle_named(const std::string& names, const Arguments::Handler& handle,
                  const std::string& text) {
  try {
    if (text.empty()) throw InputError("its value is empty");
    handle(text);
  } catch (const OptionError&) {
    throw;  // It names the flag already.
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", long_name(names), error.what()));
  }
}

}  // namespace

Arguments::Arguments(std::shared_ptr<CLI::App> app, std::shared_ptr<CommandFiles> files)
    : app_(std::move(app)), files_(std::move(files)) {
  app_->set_version_flag("-v,--version", fmt::format("clproof {}", version()),
                         "Print the version and exit");
  app_->get_formatter()->column_width(34);
}

Arguments::Arguments(const std::string& name, const std::string& summary)
    : Arguments(std::make_shared<CLI::App>(summary, name), std::make_shared<CommandFiles>()) {
  app_->require_subcommand(0, 1);
}

Arguments Arguments::command(const std::string& name, const std::string& summary) {
  CLI::App* command = app_->add_subcommand(name, summary)->group(summary.empty() ? "" : "Commands");
  Arguments own(std::shared_ptr<CLI::App>(app_, command), files_);
  own.command_lines_ = command_lines_;
  return own;
}

void Arguments::flag(const std::string& names, const std::string& help,
                     const std::function<void()>& handle) {
  app_->add_flag_callback(names, handle, help)->group(section_);
}

void Arguments::flag(const std::string& names, const std::string& help, bool& value) {
  flag(names, help, [&value] { value = true; });
}

void Arguments::option(const std::string& names, const std::string& placeholder,
                       const std::string& help, const Handler& handle) {
  CLI::Option* option = app_->add_option_function<std::string>(
      names, [=](const std::string& text) { handle_named(names, handle, text); }, help);
  option->type_name(placeholder)->group(section_);
  if (names.front() == '-') option->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void Arguments::repeated(const std::string& names, const std::string& placeholder,
                         const std::string& help, const Handler& handle) {
  const auto handle_all = [=](const CLI::results_t& texts) {
    for (const std::string& text : texts) handle_named(names, handle, text);
    return true;
  };
  CLI::Option* option =
      app_->add_option(names, handle_all, help)->type_name(placeholder)->group(section_);
  option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (names.front() != '-') option->expected(1, -1)->allow_extra_args();
}

void Arguments::input(const std::string& names, const std::string& help, const Handler& handle) {
  option(names, names.starts_with('-') ? "FILE" : "", help,
         [names, handle, files = files_](const std::string& text) {
           files->add_input(role_of(names), text);
           handle(text);
         });
}

void Arguments::output(const std::string& names, const std::string& help,
                       const OutputFormat& format, const Handler& handle,
                       const std::string& updates) {
  option(names, "FILE", help, [=, files = files_](const std::string& text) {
    handle(text);
    files->add_output(long_name(names), text, format, updates.empty() ? "" : role_of(updates));
  });
}

void Arguments::command_line(const std::string& name, const std::string& help,
                             std::vector<std::string>& words) {
  (*command_lines_)[app_->get_name()] = &words;
  repeated(name, "", help, [](const std::string& /*text*/) {
    throw InputError("put -- before the program, so that its flags are not taken for clproof's");
  });
}

void Arguments::needs(const std::string& first, const std::string& second) {
  app_->get_option(first)->needs(second);
}

void Arguments::exclusive(const std::string& first, const std::string& second) {
  app_->get_option(first)->excludes(second);
}

bool Arguments::parse(std::vector<std::string> words) {
  // CLI11 has no two-letter short flags.
  for (std::string& word : words) {
    if (word == "--") break;
    if (word == "-xs" || word.starts_with("-xs=")) word.replace(0, 3, "--xsize");
  }
  // Another program's words may be empty, or look like anything, so CLI11 does not see them.
  const auto dashes = std::ranges::find(words, "--");
  if (const auto taker = words.empty() ? command_lines_->end() : command_lines_->find(words[0]);
      taker != command_lines_->end() && dashes != words.end()) {
    taker->second->assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  std::reverse(words.begin(), words.end());
  try {
    app_->parse(words);
    files_->check();
    return true;
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app_->exit(request, text, text);
    print(text.str());
    return false;
  } catch (const CLI::Error& error) {
    throw InputError(fmt::format("{}; see --help", printable(error.what())));
  }
}

bool Arguments::was_chosen() const { return app_->parsed(); }

std::uint64_t whole_number(std::string_view text, std::uint64_t min, std::uint64_t max) {
  static_assert(std::numeric_limits<long double>::digits >= 64,
                "it must hold every 64-bit integer");
  const auto value = parse_number<long double>(trim(text));
  if (value && *value == std::floor(*value) && *value >= min && *value <= max) {
    return static_cast<std::uint64_t>(*value);
  }
  throw InputError(fmt::format("{} is not a whole number from {} to {}", quote(text), min, max));
}

std::uint32_t whole_number32(std::string_view text, std::uint32_t min, std::uint32_t max) {
  return static_cast<std::uint32_t>(whole_number(text, min, max));
}

double real_number(std::string_view text) {
  const auto value = parse_number<double>(text);
  if (!value || !std::isfinite(*value))
    throw InputError(quote(text) + " is not a number such as 1.5");
  return *value;
}

std::uint64_t size_in_bytes(const std::string& text, std::string_view other_forms) {
  const std::size_t unit = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> number = parse_number<double>(text.substr(0, unit));
  const std::string suffix = lower_case(trim(text.substr(unit)));
  for (const auto& [prefix, bytes] : {std::pair{"m", 0x1p20}, {"g", 0x1p30}}) {
    for (const char* ending : {"", "b", "ib"}) {
      if (suffix != std::string(prefix) + ending || !number) continue;
      if (*number * bytes < 0x1p20 || *number * bytes > 0x1p50) break;
      return static_cast<std::uint64_t>(*number * bytes);
    }
  }
  throw InputError(fmt::format("{} is not {}a size from 1M such as 4G", quote(text), other_forms));
}

double positive_number(std::string_view text) {
  if (real_number(text) <= 0) throw InputError("it must be above 0");
  return real_number(text);
}

}  // namespace clproof
