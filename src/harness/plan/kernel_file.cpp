#include "core/base/text.hpp"
#include "core/formats/json.hpp"
#include "core/formats/npy.hpp"
#include "harness/plan/printer.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clproof {
namespace {

// A JSON string is a TOML string too.
std::string toml_string(std::string_view text) { return json_text(nlohmann::json(text)); }

std::string toml_number(const Array& values, std::size_t index) {
  const long double value = value_of(values.bits(index), values.type());
  if (!is_float(values.type())) {
    if (value > INT64_MAX) return fmt::format("\"{}\"", values.bits(index));
    return std::to_string(static_cast<std::int64_t>(value));
  }
  // A float's own shortest digits could round to another float by way of a double.
  const std::string text = fmt::format("{}", static_cast<double>(value));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string toml_list(const Array& values) {
  constexpr std::size_t each_line = 8;
  const bool is_long = values.size() > each_line;
  std::string list = "[";
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (at > 0) list += ',';
    if (is_long && at % each_line == 0) list += "\n ";
    list += (is_long || at > 0 ? " " : "") + toml_number(values, at);
  }
  return list + (is_long ? ",\n]" : "]");
}

class KernelFileWriter {
 public:
  KernelFileWriter(const KernelFile& file, ReproducerFiles& files) : file_(file), files_(files) {}

  std::string text() {
    const Launch& launch = file_.plan.launches.at(0);
    std::string text = file_.heading.empty() ? "" : "# " + printable_ascii(file_.heading) + '\n';
    text += fmt::format("version = 2\nsource = \"kernel.cl\"\nkernel = {}\n",
                        toml_string(launch.kernel));
    if (const std::string_view options = trim(file_.plan.options); !options.empty())
      text += fmt::format("options = {}\n", toml_string(options));
    const Range& range = launch.range;
    for (const auto& [key, sizes] :
         {std::pair{"global", range.global}, {"local", range.local}, {"offset", range.offset}}) {
      if (!sizes.empty()) text += fmt::format("{} = [{}]\n", key, fmt::join(sizes, ", "));
    }
    std::string entries;
    for (std::size_t index = 0; index < file_.signature.size(); ++index) {
      const DeclaredArgument& declared = file_.signature[index];
      if (const std::string value = value_for(launch.arguments.at(index), declared); !value.empty())
        entries += fmt::format("{} = {}\n", key_for(declared.name), value);
    }
    if (!entries.empty()) text += "\n[arguments]\n" + entries;
    for (std::size_t index = 0; index < file_.plan.buffers.size(); ++index)
      text += table_for(index);
    return text;
  }

 private:
  static std::string key_for(const std::string& name) {
    return is_identifier(name) ? name : toml_string(name);
  }

  std::string data_file(const std::string& stem, const Array& values) {
    std::string& bytes = files_[stem + ".npy"];
    const ByteSink sink = [&](std::string_view more) { bytes += more; };
    write_npy_header(sink, values.type(), {values.size()});
    write_npy_values(sink, values.bytes());
    return toml_string(stem + ".npy");
  }

  // Floats go in a file, which keeps the bits of a NaN.
  static bool is_listed(const Array& values) {
    constexpr std::size_t max_listed = 1024;
    return values.size() <= max_listed && !is_float(values.type());
  }

  // It is empty for a buffer that has a table of its own.
  std::string value_for(const Argument& argument, const DeclaredArgument& declared) {
    using enum Argument::Kind;
    if (argument.kind == null) return "{ null = true }";
    if (argument.kind == local_memory) {
      const bool is_typed = declared.scalar && declared.width != 3 &&
                            argument.number % size_of(*declared.scalar) == 0;
      return is_typed ? fmt::format("{{ size = {} }}", argument.number / size_of(*declared.scalar))
                      : fmt::format("{{ size = {}, type = \"uchar\" }}", argument.number);
    }
    if (argument.kind == sampler) {
      const SamplerModes& modes = argument.sampler;
      return fmt::format(
          R"({{ addressing = "{}", filter = "{}", normalized = {} }})",
          std::ranges::find(addressing_modes, modes.addressing, &Addressing::value)->name,
          modes.filter == CL_FILTER_LINEAR ? "linear" : "nearest", modes.is_normalised != CL_FALSE);
    }
    if (argument.kind == buffer) return part_for(argument, declared.name);
    if (!declared.scalar)
      return fmt::format("{{ file = {} }}", data_file(declared.name, argument.value));
    return declared.width == 1 ? toml_number(argument.value, 0)
                               : toml_list(argument.value.slice(0, declared.width));
  }

  std::string part_for(const Argument& argument, const std::string& name) const {
    const PlanBuffer& owner = file_.plan.buffers.at(argument.number);
    if (owner.name == name) return "";
    const std::size_t step = size_of(owner.type);
    return fmt::format("{{ buffer = {}{} }}", toml_string(owner.name),
                       argument.part_bytes == 0
                           ? ""
                           : fmt::format(", start = {}, size = {}", argument.part_origin / step,
                                         argument.part_bytes / step));
  }

  std::string shape_of(const PlanBuffer& buffer) const {
    if (!buffer.image) {
      const std::string size = fmt::format("size = {}\n", buffer.count);
      return file_.declared_type(buffer) == buffer.type
                 ? size
                 : fmt::format("type = \"{}\"\n{}", name_of(buffer.type), size);
    }
    const ImageShape& image = *buffer.image;
    const std::size_t sizes =
        std::ranges::find(image_kinds, image.kind, &ImageKind::value)->dimensions;
    return fmt::format("image = [{}]\nformat = \"{}\"\n",
                       fmt::join(std::span(image.region).first(sizes), ", "),
                       image.format().name());
  }

  std::string table_for(std::size_t index) {
    const PlanBuffer& buffer = file_.plan.buffers[index];
    std::string text = fmt::format("\n[arguments.{}]\n{}", key_for(buffer.name), shape_of(buffer));
    if (const Array& values = buffer.initial; !values.empty()) {
      if (std::ranges::count(values.bytes(), std::byte{0}) == std::ssize(values.bytes())) {
        text += "fill = 0\n";
      } else {
        text += is_listed(values) ? "values = " + toml_list(values) + '\n'
                                  : "file = " + data_file(buffer.name, values) + '\n';
      }
    }
    const auto tolerance = file_.outputs.find(index);
    if (const Array& right = buffer.expected.values; buffer.is_output() && !right.empty()) {
      text += fmt::format("expect = {}\n", is_listed(right)
                                               ? toml_list(right)
                                               : data_file(buffer.name + ".expected", right));
    } else if (buffer.use == PlanBuffer::Use::scratch) {
      text += "scratch = true\n";
    } else if (tolerance != file_.outputs.end()) {
      text += "output = true\n";
    }
    if (buffer.unordered != 0) text += fmt::format("unordered = {}\n", buffer.unordered);
    if (file_.paddings.contains(index) && !file_.paddings.at(index).empty() &&
        tolerance != file_.outputs.end())
      text += "padding = " + toml_list(file_.paddings.at(index)) + '\n';
    if (tolerance == file_.outputs.end()) return text;
    for (const auto& [key, bound] : {std::pair{"absolute", tolerance->second.absolute},
                                     {"relative", tolerance->second.relative}}) {
      if (bound > 0) text += fmt::format("{} = {}\n", key, bound);
    }
    return text;
  }

  const KernelFile& file_;
  ReproducerFiles& files_;
};

}  // namespace

KernelFile KernelFile::of_buffers(const TestPlan& plan) {
  KernelFile file{plan};
  for (const Argument& argument : plan.launches.at(0).arguments)
    file.signature.push_back({plan.buffers.at(argument.number).name});
  return file;
}

std::optional<ScalarType> KernelFile::declared_type(const PlanBuffer& buffer) const {
  const auto own = std::ranges::find(signature, buffer.name, &DeclaredArgument::name);
  return own == signature.end() ? std::nullopt : own->scalar;
}

void add_kernel_file(const KernelFile& file, ReproducerFiles& files) {
  const std::string text = KernelFileWriter(file, files).text();
  files[file.name] = text;
}

}  // namespace clproof
