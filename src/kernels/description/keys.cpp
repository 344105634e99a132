#include "kernels/description/keys.hpp"

#include "core/runtime/includes.hpp"
#include "core/runtime/program_file.hpp"
#include "kernels/description/toml_value.hpp"

#include <cmath>
#include <set>
#include <sstream>

namespace clproof::kernels {
namespace {

constexpr int kernel_file_version = 1;
constexpr std::size_t max_expression_length = 1000;
constexpr std::size_t max_parameters = 64;
constexpr std::size_t max_arguments = 4096;

Formula formula_of(const TomlValue& value) {
  if (const auto number = value.as_number())
    return {value.location(), fmt::format("{}", *number), number};
  if (!value.node.is_string()) value.refuse("it must be a number, or an expression in quotes");
  if (value.text().size() > max_expression_length) {
    value.refuse(fmt::format("an expression may have {} characters", max_expression_length));
  }
  return {value.location(), value.text()};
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
  KernelCall call{name.text(), name.location()};
  call.global = formulas_of(global);
  if (call.global.empty() || call.global.size() > 3) global.refuse("it needs one to three sizes");
  if (const auto local = table.find("local")) {
    call.local = formulas_of(*local);
    if (call.local.size() != call.global.size()) {
      local->refuse(fmt::format("it has {}, but global has {}", count_of(call.local.size(), "size"),
                                call.global.size()));
    }
  }
  return call;
}

// A matrix may be written as a list of rows.
void add_numbers(const TomlValue& value, std::vector<GivenNumber>& list) {
  if (!value.node.is_array()) {
    list.emplace_back(value.number());
    return;
  }
  // A list may have millions, which `items` would copy.
  for (const toml::node& item : *value.node.as_array()) add_numbers(value.item(item), list);
}

ValueSource list_of(const TomlValue& value) {
  ValueSource source{.location = value.location(), .repeated = !value.node.is_array()};
  add_numbers(value, source.list);
  if (source.list.empty()) value.refuse("the list is empty");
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
    if (!std::isfinite(bound) || bound < 0) value->refuse("it must be finite, and 0 or more");
    if (!bounds) bounds.emplace();
    (*bounds).*field = bound;
  }
  return bounds;
}

std::string macro_value_of(const TomlValue& value) {
  if (value.node.is_string()) {
    if (is_macro_value(value.text())) return value.text();
    value.refuse(quote(value.text()) +
                 " cannot be a macro's value: it must be one word, with no quote or backslash");
  }
  const long double number = value.number();
  if (!value.node.is_floating_point()) return std::to_string(static_cast<std::int64_t>(number));
  if (!std::isfinite(number)) value.refuse("its numbers must be finite");
  const std::string text = fmt::format("{}", static_cast<double>(number));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

Parameter parameter_of(const std::string& name, const TomlValue& value) {
  if (!is_identifier(name)) value.refuse("a macro cannot have this name");
  Parameter parameter{name};
  std::set<std::string> seen;
  for (const TomlValue& item : value.items()) {
    if (const std::string text = macro_value_of(item); seen.insert(text).second)
      parameter.values.push_back(text);
  }
  if (parameter.values.empty()) value.refuse("it needs at least one value");
  return parameter;
}

// Paths are left out, because the files' contents are hashed in their place.
std::string digest_of(toml::table keys, const KernelDescription& description) {
  for (const char* key : {"parameters", "constraints", "source", "code"}) keys.erase(key);
  keys.insert_or_assign("options", description.options.others);
  replace_data_paths(keys, description, [](const ValueSource& /*source*/) { return ""; });
  std::ostringstream text;
  text << keys;
  return digest(text.str());
}

void require_known_version(const TomlValue& top) {
  const TomlValue version = top.at("version", "the format's version: write version = 1");
  if (version.number() > kernel_file_version)
    version.refuse("the file is for a later clproof; upgrade to read it");
  if (version.number() != kernel_file_version) version.refuse("it must be 1");
}

// Whether a list is a vector or a buffer's values depends on the kernel, so it may be both.
ArgumentDescription bare_argument_of(const TomlValue& value) {
  constexpr std::size_t max_lanes = 16;
  const auto is_expression = [](const toml::node& item) {
    return item.is_string() && !parse_number<std::uint64_t>(item.as_string()->get());
  };
  ArgumentDescription entry{value.location()};
  const toml::array* items = value.node.as_array();
  if (items != nullptr && std::none_of(items->begin(), items->end(), is_expression))
    entry.initial = list_of(value);
  if (!entry.initial || (items->size() <= max_lanes && !items->front().is_array()))
    entry.lanes = formulas_of(value);
  return entry;
}

void read_random(const TomlValue& table, ArgumentDescription& entry) {
  table.allow_only({"size", "low", "high"});
  RandomValues& random = entry.random.emplace(RandomValues{table.location()});
  if (const auto low = table.find("low")) random.low = low->number();
  if (const auto high = table.find("high")) random.high = high->number();
  if (entry.size && table.find("size")) table.refuse("give the size only once");
  if (!entry.size) entry.size = formula_of(table.at("size", "the number of values"));
}

std::filesystem::path existing_file(const TomlValue& value) {
  std::filesystem::path path = value.keys.folder / value.text();
  if (std::error_code ignored; is_regular_file(path, ignored)) return path;
  value.refuse(value.is_from_file()
                   ? fmt::format("there is no file {}; a path starts from the kernel file's folder",
                                 quote(path.string()))
                   : "there is no file " + quote(value.text()));
}

ValueSource data_file(const TomlValue& value) {
  ValueSource source{value.location()};
  source.file = existing_file(value);
  source.is_temporary =
      !value.is_from_file() && source.file.parent_path() == value.keys.array_folder;
  return source;
}

KernelCode inline_code_of(const TomlValue& value) {
  KernelCode code{value.text(), value.keys.file, true};
  if (!value.is_from_file()) return code;
  // TOML drops a newline after the opening quotes, so count back from the closing ones.
  const auto newlines =
      static_cast<std::size_t>(std::count(code.text.begin(), code.text.end(), '\n'));
  const std::size_t last = value.node.source().end.line;
  code.first_line = std::max(last - std::min(last, newlines), value.location().line);
  return code;
}

KernelCode code_of(const TomlValue& top) {
  const std::optional<TomlValue> code = top.find("code");
  if (code && top.find("source")) code->refuse("give source or code, but not both");
  if (code) return inline_code_of(*code);
  const TomlValue source = top.at("source", "the .cl file; or give its text as 'code'");
  const std::filesystem::path path = existing_file(source);
  try {
    return {read_source_file(path), path};
  } catch (const InputError& error) {
    source.refuse(error.what());
  }
}

std::vector<Parameter> parameters_of(const TomlValue& table) {
  std::vector<Parameter> all;
  for (const std::string& name : table.names()) {
    const TomlValue value = table[name];
    if (name == "constraints" && value.is_from_file())
      value.refuse("move this key above the first [table] of the file");
    if (all.size() == max_parameters)
      value.refuse(fmt::format("a kernel may have {} parameters", max_parameters));
    all.push_back(parameter_of(name, value));
  }
  const std::vector<std::string>& order = table.keys.parameter_order;
  std::ranges::stable_sort(all, {}, [&](const Parameter& parameter) {
    return std::find(order.begin(), order.end(), parameter.name);
  });
  return all;
}

void read_contents(const TomlValue& table, ArgumentDescription& entry) {
  for (const std::string_view key : {"file", "values", "fill", "random"}) {
    const std::optional<TomlValue> value = table.find(key);
    if (!value) continue;
    if (entry.has_contents()) value->refuse("give only one of file, values, fill and random");
    if (key == "file") entry.initial = data_file(*value);
    if (key == "values") entry.initial.emplace(list_of(*value)).repeated = false;
    if (key == "fill") {
      const long double number = value->number();
      entry.initial = {.location = value->location(), .list = {number}, .repeated = true};
    }
    if (key == "random") read_random(*value, entry);
  }
}

ArgumentDescription argument_of(const TomlValue& value) {
  ArgumentDescription entry{value.location()};
  value.allow_only({"file", "values", "fill", "random", "size", "expect", "absolute", "relative",
                    "ulps", "output", "scratch", "type"});
  entry.size = formula_at(value, "size");
  read_contents(value, entry);
  if (const auto expect = value.find("expect")) {
    const bool is_file = expect->node.is_string() && !expect->as_number();
    entry.expect = is_file ? data_file(*expect) : list_of(*expect);
  }
  entry.bounds = bounds_of(value);
  if (const auto type = value.find("type")) entry.type = type->text();
  if (const auto output = value.find("output")) entry.output = output->flag();
  entry.output |= entry.expect || entry.bounds;
  if (const auto scratch = value.find("scratch")) entry.scratch = scratch->flag();
  if (entry.scratch && entry.output)
    value.refuse(
        "scratch memory is not judged, so drop either 'scratch' or the keys that judge it");
  const auto has_length = [](const std::optional<ValueSource>& source) {
    return source && !source->repeated;
  };
  if (!entry.size && !has_length(entry.initial) && !has_length(entry.expect))
    value.refuse("it needs a size");
  return entry;
}

std::map<std::string, ArgumentDescription> arguments_of(const TomlValue& table) {
  std::map<std::string, ArgumentDescription> all;
  for (const std::string& name : table.names()) {
    const TomlValue value = table[name];
    if (all.size() == max_arguments)
      value.refuse(fmt::format("a kernel may have {} arguments", max_arguments));
    all[name] = value.node.is_table() ? argument_of(value) : bare_argument_of(value);
  }
  return all;
}

}  // namespace

KernelDescription describe_kernel(KernelKeys keys) {
  const TomlValue top{keys.table, keys};
  require_known_version(top);
  top.allow_only({"version", "source", "code", "kernel", "options", "extensions", "global", "local",
                  "bytes", "flops", "constraints", "arguments", "parameters", "reference"});
  KernelDescription description;
  description.call = call_of(top);
  description.location = top.location();
  description.options_location = description.arguments_location = top.location();
  if (const auto options = top.find("options")) {
    description.options_location = options->location();
    for (const TomlValue& item : options->items())
      description.options.add_item(item.text(), keys.folder);
  }
  description.code = code_of(top);
  // A program's string has no folder of its own, so it finds headers where its paths start.
  if (description.code.path.empty()) description.options.folders.push_back(keys.folder);
  if (const auto extensions = top.find("extensions")) {
    for (const TomlValue& item : extensions->items()) description.extensions.push_back(item.text());
  }
  if (const auto reference = top.find("reference")) {
    reference->allow_only({"kernel", "global", "local"});
    description.reference = call_of(*reference);
  }
  if (const auto arguments = top.find("arguments")) {
    description.arguments_location = arguments->location();
    description.arguments = arguments_of(*arguments);
  }
  if (const auto parameters = top.find("parameters"))
    description.parameters = parameters_of(*parameters);
  if (const auto constraints = top.find("constraints"))
    description.constraints = formulas_of(*constraints);
  description.bytes = formula_at(top, "bytes");
  description.flops = formula_at(top, "flops");
  description.constraint_functions = std::move(keys.constraint_functions);
  description.digest = digest_of(std::move(keys.table), description);
  return description;
}

void replace_data_paths(toml::table& table, const KernelDescription& description,
                        const std::function<std::string(const ValueSource&)>& path_of) {
  for (const auto& [name, entry] : description.arguments) {
    toml::table* argument = table["arguments"][name].as_table();
    if (entry.initial && !entry.initial->file.empty())
      argument->insert_or_assign("file", path_of(*entry.initial));
    if (entry.expect && !entry.expect->file.empty())
      argument->insert_or_assign("expect", path_of(*entry.expect));
  }
}

}  // namespace clproof::kernels
