#include "kernels/description/argument_keys.hpp"

#include "core/base/lists.hpp"

#include <cmath>

namespace clproof::kernels {
namespace {

constexpr std::size_t max_expression_length = 1000;
constexpr std::size_t max_arguments = 4096;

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

void read_random(const TomlValue& table, ArgumentDescription& entry) {
  table.allow_only({"size", "low", "high"});
  RandomValues& random = entry.random.emplace(RandomValues{table.location()});
  if (const auto low = table.find("low")) random.low = low->number();
  if (const auto high = table.find("high")) random.high = high->number();
  if (entry.size && table.find("size")) table.refuse("give the size only once");
  if (!entry.size && entry.image.empty())
    entry.size = formula_of(table.at("size", "the number of values"));
}

ValueSource data_file(const TomlValue& value) {
  ValueSource source{value.location()};
  source.file = existing_file(value);
  source.is_temporary =
      !value.is_from_file() && source.file.parent_path() == value.keys.array_folder;
  return source;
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

// The index of a key's text among the choices.
std::size_t choice_of(const TomlValue& value, const std::vector<std::string_view>& choices) {
  const auto found = std::ranges::find(choices, value.text());
  if (found == choices.end())
    value.refuse(fmt::format("it must be one of {}", fmt::join(choices, ", ")));
  return found - choices.begin();
}

SamplerModes sampler_of(const TomlValue& table) {
  table.allow_only({"addressing", "filter", "normalized"});
  SamplerModes modes;
  if (const auto mode = table.find("addressing")) {
    modes.addressing =
        addressing_modes.at(choice_of(*mode, transformed(addressing_modes, &Addressing::name)))
            .value;
  }
  if (const auto filter = table.find("filter");
      filter && choice_of(*filter, {"nearest", "linear"}) == 1)
    modes.filter = CL_FILTER_LINEAR;
  if (const auto flag = table.find("normalized"); flag && flag->flag())
    modes.is_normalised = CL_TRUE;
  return modes;
}

// A sampler, a null pointer, or a part of another entry's buffer.
std::optional<ArgumentDescription> argument_without_memory(const TomlValue& table) {
  ArgumentDescription entry{table.location()};
  if (table.find("addressing") || table.find("filter") || table.find("normalized")) {
    entry.sampler = sampler_of(table);
  } else if (const auto null = table.find("null")) {
    table.allow_only({"null"});
    entry.is_null = null->flag();
    if (!entry.is_null) null->refuse("it can only be true");
  } else if (const auto owner = table.find("buffer")) {
    table.allow_only({"buffer", "start", "size"});
    entry.buffer = owner->text();
    if (entry.buffer.empty()) owner->refuse("it must name another entry");
    entry.start = formula_at(table, "start");
    entry.size = formula_at(table, "size");
  } else {
    return std::nullopt;
  }
  return entry;
}

void read_image(const TomlValue& table, ArgumentDescription& entry) {
  entry.image = formulas_of(table.at("image", "the image's sizes, such as [640, 480]"));
  if (entry.image.empty()) table["image"].refuse("it needs one to three sizes");
  const TomlValue format = table.at("format", "the image's format, such as \"RGBA/FLOAT\"");
  entry.format = format.text();
  if (std::ranges::count(all_image_formats(), entry.format, &ImageFormat::name) == 0)
    format.refuse(R"(it must be a channel order and type, such as "RGBA/UNORM_INT8" or "R/FLOAT")");
  for (const char* key : {"size", "type", "row", "pitch"}) {
    if (table.find(key)) table[key].refuse("an image's sizes and format already say that");
  }
}

void read_layout(const TomlValue& table, ArgumentDescription& entry) {
  if (table.find("image") || table.find("format")) read_image(table, entry);
  if (table.find("row") || table.find("pitch")) {
    entry.row = formula_of(table.at("row", "the number of values in a row"));
    entry.pitch = formula_of(table.at("pitch", "the number of values from one row to the next"));
  }
  if (const auto unordered = table.find("unordered")) {
    const long double length = unordered->number();
    if (!(length >= 0 && length <= UINT32_MAX) || length != std::floor(length))
      unordered->refuse("it must be true, or the number of values in a record");
    entry.unordered = static_cast<std::size_t>(length);
  }
  if (const auto padding = table.find("padding")) {
    for (const TomlValue& item : padding->items())
      entry.padding.push_back(item.number() != 0 ? 1 : 0);
    if (std::ranges::count(entry.padding, 0) == 0)
      padding->refuse(
          "it needs a 0 for each of a record's bytes that matters, and a 1 for each other");
  }
}

ArgumentDescription argument_of(const TomlValue& value) {
  if (const auto other = argument_without_memory(value)) return *other;
  ArgumentDescription entry{value.location()};
  value.allow_only({"file",     "values", "fill",   "random",  "size",   "expect",    "absolute",
                    "relative", "ulps",   "output", "scratch", "type",   "unordered", "padding",
                    "row",      "pitch",  "image",  "format",  "buffer", "null"});
  read_layout(value, entry);
  entry.size = formula_at(value, "size");
  read_contents(value, entry);
  if (const auto expect = value.find("expect")) {
    const bool is_file = expect->node.is_string() && !expect->as_number();
    entry.expect = is_file ? data_file(*expect) : list_of(*expect);
  }
  entry.bounds = bounds_of(value);
  if (const auto type = value.find("type")) entry.type = type->text();
  if (const auto output = value.find("output")) entry.output = output->flag();
  entry.output |= entry.expect || entry.bounds || entry.unordered != 0;
  if (const auto scratch = value.find("scratch")) entry.scratch = scratch->flag();
  if (entry.scratch && entry.output)
    value.refuse(
        "scratch memory is not judged, so drop either 'scratch' or the keys that judge it");
  const auto has_length = [](const std::optional<ValueSource>& source) {
    return source && !source->repeated;
  };
  if (!entry.size && entry.image.empty() && !has_length(entry.initial) && !has_length(entry.expect))
    value.refuse("it needs a size");
  return entry;
}

}  // namespace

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

std::filesystem::path existing_file(const TomlValue& value) {
  std::filesystem::path path = value.keys.folder / value.text();
  if (std::error_code ignored; is_regular_file(path, ignored)) return path;
  value.refuse(value.is_from_file()
                   ? fmt::format("there is no file {}; a path starts from the kernel file's folder",
                                 quote(path.string()))
                   : "there is no file " + quote(value.text()));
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

std::map<std::string, ArgumentDescription> arguments_of(const TomlValue& table) {
  std::map<std::string, ArgumentDescription> all;
  for (const std::string& name : table.names()) {
    const TomlValue value = table[name];
    if (all.size() == max_arguments)
      value.refuse(fmt::format("a kernel may have {} arguments", max_arguments));
    all[name] = value.node.is_table() ? argument_of(value) : bare_argument_of(value);
  }
  for (const auto& [name, entry] : all) {
    if (entry.buffer.empty()) continue;
    const auto owner = all.find(entry.buffer);
    if (owner == all.end() || !owner->second.has_memory())
      entry.location.refuse(quote(entry.buffer) + " is not an entry with a buffer of its own");
  }
  return all;
}

}  // namespace clproof::kernels
