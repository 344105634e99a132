#include "kernels/description/description.hpp"

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "core/formats/toml_file.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/program_file.hpp"
#include "kernels/description/toml_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

namespace clproof {
namespace {

namespace fs = std::filesystem;

constexpr int kernel_file_version = 1;
constexpr std::size_t largest_kernel_file_mib = 16;
constexpr std::size_t longest_expression = 1000;
constexpr std::size_t most_parameters = 64;
constexpr std::size_t max_arguments = 4096;

toml::table parse_kernel_file(const fs::path& path) {
  const std::string text = read_text_file(path, largest_kernel_file_mib);
  try {
    return parse_toml(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}, {}", quote(path.string()), error.what()));
  }
}

Formula formula_of(const TomlValue& value) {
  if (const auto number = value.as_number())
    return {value.place(), fmt::format("{}", *number), number};
  if (!value.node().is_string())
    value.place().refuse("it must be a number, or an expression in quotes");
  if (value.text().size() > longest_expression) {
    value.place().refuse(fmt::format("an expression may have {} characters", longest_expression));
  }
  return {value.place(), value.text()};
}

std::vector<Formula> formulas_of(const TomlValue& value) {
  std::vector<Formula> all;
  for (const TomlValue& item : value.items()) all.push_back(formula_of(item));
  return all;
}

std::optional<Formula> formula_at(const TomlValue& table, std::string_view key) {
  const std::optional<TomlValue> value = table.find(key);
  return value ? std::optional(formula_of(*value)) : std::nullopt;
}

KernelCall call_of(const TomlValue& table) {
  const TomlValue name = table.at("kernel", "the kernel's name");
  const TomlValue global = table.at("global", "the number of work-items, such as [1024]");
  KernelCall call{name.text(), name.place(), formulas_of(global)};
  if (call.global.empty() || call.global.size() > 3)
    global.place().refuse("it needs one to three sizes");
  if (const auto local = table.find("local")) {
    call.local = formulas_of(*local);
    if (call.local.size() != call.global.size()) {
      local->place().refuse(fmt::format("it has {}, but global has {}",
                                        count_of(call.local.size(), "size"), call.global.size()));
    }
  }
  return call;
}

// A matrix may be written as a list of rows.
void add_numbers(const TomlValue& value, std::vector<long double>& list) {
  if (!value.node().is_array()) return list.push_back(value.number());
  // One at a time, because a list may have millions.
  for (const toml::node& item : *value.node().as_array())
    add_numbers(TomlValue(item, value.place().file, value.place().key), list);
}

ValueSource list_of(const TomlValue& value) {
  ValueSource source{.place = value.place(), .repeated = !value.node().is_array()};
  add_numbers(value, source.list);
  if (source.list.empty()) value.place().refuse("the list is empty");
  return source;
}

std::optional<ErrorBounds> bounds_of(const TomlValue& table) {
  std::optional<ErrorBounds> bounds;
  for (const auto& [key, field] : {std::pair{"absolute", &ErrorBounds::absolute},
                                   {"relative", &ErrorBounds::relative},
                                   {"ulps", &ErrorBounds::ulps}}) {
    const std::optional<TomlValue> value = table.find(key);
    if (!value) continue;
    const auto bound = static_cast<double>(value->number());
    if (!std::isfinite(bound) || bound < 0)
      value->place().refuse("it must be finite, and 0 or more");
    if (!bounds) bounds.emplace();
    (*bounds).*field = bound;
  }
  return bounds;
}

std::string macro_value_of(const TomlValue& value) {
  if (value.node().is_string()) {
    if (is_macro_value(value.text())) return value.text();
    value.place().refuse(
        quote(value.text()) +
        " cannot be a macro's value: it must be one word, with no quote or backslash");
  }
  const long double number = value.number();
  if (!value.node().is_floating_point()) return std::to_string(static_cast<std::int64_t>(number));
  if (!std::isfinite(number)) value.place().refuse("its numbers must be finite");
  const std::string text = fmt::format("{}", static_cast<double>(number));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

Parameter parameter_of(const std::string& name, const TomlValue& value) {
  if (!is_identifier(name)) value.place().refuse("a macro cannot have this name");
  Parameter parameter{name};
  std::set<std::string> seen;
  for (const TomlValue& item : value.items()) {
    if (const std::string text = macro_value_of(item); seen.insert(text).second)
      parameter.values.push_back(text);
  }
  if (parameter.values.empty()) value.place().refuse("it needs at least one value");
  return parameter;
}

// Paths are left out, because the files' contents are hashed in their place.
std::string digest_of(toml::table table, const KernelFile& file) {
  for (const char* key : {"parameters", "constraints", "source", "code"}) table.erase(key);
  table.insert_or_assign("options", file.options.others);
  for (const auto& [name, entry] : file.arguments) {
    for (const auto& [key, data] : {std::pair{"file", &entry.initial}, {"expect", &entry.expect}}) {
      if (*data && !(*data)->file.empty())
        table["arguments"][name].as_table()->insert_or_assign(key, "");
    }
  }
  std::ostringstream text;
  text << table;
  return digest(text.str());
}

class KernelFileReader {
 public:
  explicit KernelFileReader(fs::path path) : path_(std::move(path)) {}

  KernelFile read() const {
    toml::table table = parse_kernel_file(path_);
    const TomlValue top(table, quote(path_.string()), "");
    const TomlValue version = top.at("version", "the format's version: write version = 1");
    if (version.number() > kernel_file_version)
      version.place().refuse("the file is for a later clproof; upgrade to read it");
    if (version.number() != kernel_file_version) version.place().refuse("it must be 1");
    top.allow_only({"version", "source", "code", "kernel", "options", "extensions", "global",
                    "local", "bytes", "flops", "constraints", "arguments", "parameters",
                    "reference"});
    KernelFile file;
    file.call = call_of(top);
    file.options_place = file.arguments_place = top.place();
    if (const auto options = top.find("options")) {
      file.options_place = options->place();
      for (const TomlValue& item : options->items()) add_options(item.text(), file.options);
    }
    file.code = code_of(top);
    if (const auto extensions = top.find("extensions")) {
      for (const TomlValue& item : extensions->items()) file.extensions.push_back(item.text());
    }
    if (const auto reference = top.find("reference")) {
      reference->allow_only({"kernel", "global", "local"});
      file.reference = call_of(*reference);
    }
    if (const auto arguments = top.find("arguments")) {
      file.arguments_place = arguments->place();
      for (const auto& [name, value] : arguments->entries()) {
        if (file.arguments.size() == max_arguments)
          value.place().refuse(fmt::format("a file may have {} arguments", max_arguments));
        file.arguments[name] = argument_of(value);
      }
    }
    if (const auto parameters = top.find("parameters"))
      file.parameters = parameters_of(*parameters);
    if (const auto constraints = top.find("constraints"))
      file.constraints = formulas_of(*constraints);
    file.bytes = formula_at(top, "bytes");
    file.flops = formula_at(top, "flops");

    file.digest = digest_of(std::move(table), file);
    return file;
  }

 private:
  fs::path file_beside(const TomlValue& value) const {
    fs::path path = path_.parent_path() / value.text();
    std::error_code ignored;
    if (!is_regular_file(path, ignored)) {
      value.place().refuse(
          fmt::format("there is no file {}; a path starts from the kernel file's folder",
                      quote(path.string())));
    }
    return path;
  }

  // An item of a list needs no quotes around a folder with spaces.
  void add_options(const std::string& item, CompilerOptions& options) const {
    const bool follows_flag = (' ' + options.others).ends_with(" -I ");
    if (follows_flag) options.others.resize(options.others.size() - 3);
    const std::string text = (follows_flag ? "-I " : "") + item;
    const fs::path folder =
        path_.parent_path() / trim(text.substr(std::min<std::size_t>(2, text.size())));
    if (std::error_code ignored;
        text.starts_with("-I") && trim(text) != "-I" && is_directory(folder, ignored)) {
      options.folders.push_back(absolute(folder));
    } else {
      options.add(text, path_.parent_path());
    }
  }

  KernelCode code_of(const TomlValue& top) const {
    const std::optional<TomlValue> code = top.find("code");
    if (code && top.find("source")) code->place().refuse("give source or code, but not both");
    const TomlValue value =
        code ? *code : top.at("source", "the .cl file; or give its text as 'code'");
    const std::string text = value.text();
    if (code) {
      // TOML drops a newline after the opening quotes, so count back from the closing ones.
      const auto newlines = static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
      const std::size_t last = value.node().source().end.line;
      return {text, path_, true, std::max(last - std::min(last, newlines), value.place().line)};
    }
    const fs::path path = file_beside(value);
    try {
      return {read_source_file(path), path};
    } catch (const InputError& error) {
      value.place().refuse(error.what());
    }
  }

  static std::vector<Parameter> parameters_of(const TomlValue& table) {
    std::vector<Parameter> all;
    for (const auto& [name, value] : table.entries()) {
      if (name == "constraints")
        value.place().refuse("move this key above the first [table] of the file");
      if (all.size() == most_parameters)
        value.place().refuse(fmt::format("a file may have {} parameters", most_parameters));
      all.push_back(parameter_of(name, value));
    }
    return all;
  }

  void read_contents(const TomlValue& table, ArgumentEntry& entry) const {
    for (const std::string_view key : {"file", "values", "fill", "random"}) {
      const std::optional<TomlValue> value = table.find(key);
      if (!value) continue;
      if (entry.has_contents())
        value->place().refuse("give only one of file, values, fill and random");
      if (key == "file") entry.initial = {value->place(), file_beside(*value)};
      if (key == "values") entry.initial.emplace(list_of(*value)).repeated = false;
      if (key == "fill")
        entry.initial = {.place = value->place(), .list = {value->number()}, .repeated = true};
      if (key != "random") continue;
      value->allow_only({"size", "low", "high"});
      ArgumentEntry::Random& random = entry.random.emplace(ArgumentEntry::Random{value->place()});
      if (const auto low = value->find("low")) random.low = low->number();
      if (const auto high = value->find("high")) random.high = high->number();
      if (entry.size && value->find("size")) value->place().refuse("give the size only once");
      if (!entry.size) entry.size = formula_of(value->at("size", "the number of values"));
    }
  }

  ArgumentEntry argument_of(const TomlValue& value) const {
    ArgumentEntry entry{value.place()};
    if (!value.node().is_table()) {
      // Whether a list is a vector or a buffer's values depends on the kernel.
      constexpr std::size_t widest_vector = 16;
      const toml::array* items = value.node().as_array();
      const auto is_expression = [](const toml::node& item) {
        return item.is_string() && !parse_number<std::uint64_t>(item.as_string()->get());
      };
      if (items != nullptr && std::none_of(items->begin(), items->end(), is_expression))
        entry.initial = list_of(value);
      if (!entry.initial || (items->size() <= widest_vector && !items->front().is_array()))
        entry.lanes = formulas_of(value);
      return entry;
    }
    value.allow_only({"file", "values", "fill", "random", "size", "expect", "absolute", "relative",
                      "ulps", "output", "scratch", "type"});
    entry.size = formula_at(value, "size");
    read_contents(value, entry);
    if (const auto expect = value.find("expect")) {
      const bool is_file = expect->node().is_string() && !expect->as_number();
      entry.expect =
          is_file ? ValueSource{expect->place(), file_beside(*expect)} : list_of(*expect);
    }
    entry.bounds = bounds_of(value);
    if (const auto type = value.find("type")) entry.type = type->text();
    if (const auto output = value.find("output")) entry.output = output->flag();
    entry.output |= entry.expect || entry.bounds;
    if (const auto scratch = value.find("scratch")) entry.scratch = scratch->flag();
    if (entry.scratch && entry.output)
      value.place().refuse(
          "scratch memory is not judged, so drop either 'scratch' or the keys that judge it");
    const auto has_length = [](const std::optional<ValueSource>& source) {
      return source && !source->repeated;
    };
    if (!entry.size && !has_length(entry.initial) && !has_length(entry.expect))
      value.place().refuse("it needs a size");
    return entry;
  }

  fs::path path_;
};

}  // namespace

KernelFile read_kernel_file(const fs::path& path) { return KernelFileReader(path).read(); }

bool is_meant_as_kernel_file(const fs::path& path) {
  const toml::table table = parse_kernel_file(path);
  return table.contains("kernel") || table.contains("code") || table.contains("arguments");
}

std::vector<fs::path> KernelFile::data_files() const {
  std::vector<fs::path> paths;
  for (const auto& [name, entry] : arguments) {
    for (const auto* data : {&entry.initial, &entry.expect}) {
      if (*data && !(*data)->file.empty()) paths.push_back((*data)->file);
    }
  }
  return paths;
}

bool is_macro_value(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return c > ' ' && c <= '~' && c != '"' && c != '\'' && c != '\\';
  });
}

}  // namespace clproof
