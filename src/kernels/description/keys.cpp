#include "kernels/description/keys.hpp"

#include "core/runtime/includes.hpp"
#include "core/runtime/program_file.hpp"
#include "kernels/description/argument_keys.hpp"

#include <cmath>
#include <set>
#include <sstream>

namespace clproof::kernels {
namespace {

constexpr int kernel_file_version = 2;
constexpr std::size_t max_parameters = 64;
constexpr std::size_t max_launches = 1024;

KernelCall call_of(const TomlValue& table) {
  const TomlValue name = table.at("kernel", "the kernel's name");
  const TomlValue global = table.at("global", "the number of work-items, such as [1024]");
  KernelCall call{name.text(), name.location()};
  call.global = formulas_of(global);
  if (call.global.empty() || call.global.size() > 3) global.refuse("it needs one to three sizes");
  for (const auto& [key, sizes] : {std::pair{"local", &call.local}, {"offset", &call.offset}}) {
    const std::optional<TomlValue> value = table.find(key);
    if (!value) continue;
    *sizes = formulas_of(*value);
    if (sizes->size() != call.global.size()) {
      value->refuse(fmt::format("it has {}, but global has {}", count_of(sizes->size(), "size"),
                                call.global.size()));
    }
  }
  return call;
}

// An argument is given the name of an entry, or a value, which becomes an entry of its own.
void add_later_call(const TomlValue& table, KernelDescription& description) {
  table.allow_only({"kernel", "global", "local", "offset", "arguments"});
  if (description.later_calls.size() + 1 == max_launches)
    table.refuse(fmt::format("a run may have {} launches", max_launches));
  KernelCall& call = description.later_calls.emplace_back(call_of(table));
  const std::optional<TomlValue> arguments = table.find("arguments");
  if (!arguments) return;
  for (const std::string& name : arguments->names()) {
    const TomlValue value = (*arguments)[name];
    if (value.node.is_table())
      value.refuse("describe it in [arguments], and give that entry's name here");
    const bool is_entry = value.node.is_string() && description.arguments.contains(value.text());
    call.entries[name] =
        is_entry ? value.text() : fmt::format("{} {}", name, description.later_calls.size());
    if (!is_entry) description.arguments[call.entries[name]] = bare_argument_of(value);
  }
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
  keys.insert_or_assign("version", 1);  // Version 2 only has more keys.
  keys.insert_or_assign("options", description.options.others);
  replace_data_paths(keys, description, [](const ValueSource& /*source*/) { return ""; });
  std::ostringstream text;
  text << keys;
  return digest(text.str());
}

void require_known_version(const TomlValue& top) {
  const TomlValue version = top.at("version", "the format's version: write version = 2");
  if (version.number() > kernel_file_version)
    version.refuse("the file is for a later clproof; upgrade to read it");
  if (version.number() != 1 && version.number() != 2) version.refuse("it must be 1 or 2");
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

}  // namespace

KernelDescription describe_kernel(KernelKeys keys) {
  const TomlValue top{keys.table, keys};
  require_known_version(top);
  top.allow_only({"version", "source", "code", "kernel", "options", "extensions", "global", "local",
                  "offset", "then", "bytes", "flops", "constraints", "arguments", "parameters",
                  "reference"});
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
    reference->allow_only({"kernel", "global", "local", "offset"});
    description.reference = call_of(*reference);
  }
  if (const auto arguments = top.find("arguments")) {
    description.arguments_location = arguments->location();
    description.arguments = arguments_of(*arguments);
  }
  if (const auto later = top.find("then")) {
    for (const TomlValue& table : later->items()) add_later_call(table, description);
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
