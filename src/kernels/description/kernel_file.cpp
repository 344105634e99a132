#include "kernels/description/kernel_file.hpp"

#include <clproof/error.hpp>
#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/formats/toml_file.hpp"
#include "core/runtime/includes.hpp"
#include "kernels/description/keys.hpp"

#include <fmt/core.h>

#include <sstream>
#include <type_traits>
#include <variant>

namespace clproof::kernels {
namespace {

namespace fs = std::filesystem;

toml::table parse_kernel_file(const fs::path& path) {
  constexpr std::size_t max_file_mib = 16;
  const std::string text = read_text_file(path, max_file_mib);
  try {
    return parse_toml(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}, {}", quote(path.string()), error.what()));
  }
}

void append(toml::array& list, long double number) {
  const auto push = [&]<class T>(T value) {
    // TOML's integers are signed, so a larger one goes in quotes.
    if constexpr (std::is_same_v<T, std::uint64_t>) {
      list.push_back(std::to_string(value));
    } else {
      list.push_back(value);
    }
  };
  std::visit(push, narrowed(number));
}

void append(toml::array& list, const std::string& text) { list.push_back(text); }

void append(toml::array& list, const Formula& formula) {
  formula.number ? append(list, *formula.number) : append(list, formula.text);
}

template <class Item>
toml::array toml_list(const std::vector<Item>& items) {
  toml::array list;
  for (const Item& item : items) append(list, item);
  return list;
}

template <class Item>
void put_list(toml::table& table, std::string_view key, const std::vector<Item>& items) {
  if (!items.empty()) table.insert(key, toml_list(items));
}

template <class Item>
void put_item(toml::table& table, std::string_view key, const std::optional<Item>& item) {
  if (item) table.insert(key, toml_list<Item>({*item}).front());
}

toml::table call_table(const KernelCall& call) {
  toml::table table{{"kernel", call.kernel}};
  put_list(table, "global", call.global);
  put_list(table, "local", call.local);
  return table;
}

// A table would sort the parameters, and their order decides which combination is the default.
std::string parameters_text(const std::vector<Parameter>& parameters) {
  std::ostringstream text;
  if (!parameters.empty()) text << "\n[parameters]\n";
  for (const auto& [name, values] : parameters) {
    toml::array list;
    for (const std::string& value : values) {
      const std::optional<std::int64_t> whole = parse_number<std::int64_t>(value);
      whole&& std::to_string(*whole) == value ? list.push_back(*whole) : list.push_back(value);
    }
    text << name << " = " << list << '\n';
  }
  return text.str();
}

class KernelFileWriter {
 public:
  explicit KernelFileWriter(fs::path folder) : folder_(std::move(folder)) {}

  fs::path write(const KernelDescription& description) const {
    toml::table top = call_table(description.call);
    top.insert("version", 1);
    top.insert("source", source_path(description));
    CompilerOptions options = description.options;
    // Folders that nothing needs would tie the file to this machine.
    if (!may_include_headers(description.code.text) && !options.has_include_option())
      options.folders.clear();
    if (!options.text().empty()) top.insert("options", trim(options.text()));
    put_list(top, "extensions", description.extensions);
    put_list(top, "constraints", description.constraints);
    put_item(top, "bytes", description.bytes);
    put_item(top, "flops", description.flops);
    if (description.reference) top.insert("reference", call_table(*description.reference));
    toml::table arguments;
    for (const auto& [name, entry] : description.arguments) put_argument(arguments, name, entry);
    top.insert("arguments", std::move(arguments));

    std::ostringstream text;
    text << top << '\n' << parameters_text(description.parameters);
    fs::path path = folder_ / (description.call.kernel + ".toml");
    write_file(path, text.str());
    return path;
  }

 private:
  std::string source_path(const KernelDescription& description) const {
    if (!description.code.is_inline) return absolute(description.code.path);
    std::string name = description.call.kernel + ".cl";
    write_file(folder_ / name, description.code.text);
    return name;
  }

  std::string data_path(const ValueSource& source) const {
    if (!source.is_temporary) return absolute(source.file);
    const fs::path copy = folder_ / source.file.filename();
    if (std::error_code error;
        !equivalent(source.file, copy, error) &&
        !copy_file(source.file, copy, fs::copy_options::overwrite_existing, error))
      throw OutputError(fmt::format("cannot write {}: {}", quote(copy.string()), error.message()));
    return copy.filename();
  }

  // Each of the three forms of values has its own key.
  void put_values(toml::table& table, const ValueSource& source, std::string_view file_key,
                  std::string_view list_key, std::string_view repeated_key) const {
    if (!source.file.empty()) {
      table.insert(file_key, data_path(source));
    } else if (source.repeated) {
      put_item(table, repeated_key, std::optional(source.list[0]));
    } else {
      put_list(table, list_key, source.list);
    }
  }

  void put_argument(toml::table& arguments, const std::string& name,
                    const ArgumentDescription& entry) const {
    if (entry.lanes.size() == 1 && !entry.initial)
      return put_item(arguments, name, std::optional(entry.lanes[0]));
    if (!entry.lanes.empty()) return put_list(arguments, name, entry.lanes);
    toml::table table;
    table.is_inline(true);
    put_item(table, "size", entry.size);
    if (entry.initial) put_values(table, *entry.initial, "file", "values", "fill");
    if (entry.expect) put_values(table, *entry.expect, "expect", "expect", "expect");
    if (entry.random) {
      toml::table random;
      put_item(random, "low", entry.random->low);
      put_item(random, "high", entry.random->high);
      table.insert("random", std::move(random));
    }
    if (const std::optional<ErrorBounds>& bounds = entry.bounds) {
      if (bounds->absolute > 0) table.insert("absolute", bounds->absolute);
      if (bounds->relative > 0) table.insert("relative", bounds->relative);
      // Bounds of 0 ask for equality, where no bounds at all may ask for the default.
      if (bounds->ulps > 0 || bounds->absolute + bounds->relative == 0)
        table.insert("ulps", bounds->ulps);
    }
    if (!entry.type.empty()) table.insert("type", entry.type);
    if (entry.output && !entry.expect) table.insert("output", true);
    if (entry.scratch) table.insert("scratch", true);
    arguments.insert(name, std::move(table));
  }

  fs::path folder_;
};

}  // namespace

KernelDescription read_kernel_file(const fs::path& path) {
  return describe_kernel(parse_kernel_file(path), {path, path.parent_path()});
}

bool is_meant_as_kernel_file(const fs::path& path) {
  const toml::table table = parse_kernel_file(path);
  return table.contains("kernel") || table.contains("code") || table.contains("arguments");
}

fs::path write_kernel_file(const KernelDescription& description, const fs::path& folder) {
  if (!description.constraint_functions.empty())
    throw InputError(
        "a kernel file cannot hold a function; write each constraint as an expression");
  if (!is_identifier(description.call.kernel))
    description.call.location.refuse(quote(description.call.kernel) + " is not a kernel's name");
  make_folder(folder);
  return KernelFileWriter(folder).write(description);
}

}  // namespace clproof::kernels
