#include "core/formats/json.hpp"
#include "harness/plan/printer.hpp"

#include <fmt/format.h>

namespace clproof {
namespace {

std::string toml_list(const Array& words) {
  constexpr std::size_t each_line = 8;
  std::string list = "[";
  for (std::size_t at = 0; at < words.size(); ++at)
    list += fmt::format("{}{},", at % each_line == 0 ? "\n  " : " ", words.bits(at));
  return list + "\n]";
}

}  // namespace

std::string kernel_file_text(const TestPlan& plan) {
  const Launch& launch = plan.launches.at(0);
  // A JSON string is a TOML string too.
  const std::string options = json_text(nlohmann::json(plan.options));
  std::string text = fmt::format(
      "version = 1\nsource = \"kernel.cl\"\nkernel = \"{}\"\noptions = {}\nglobal = [{}]\n"
      "local = [{}]\n",
      launch.kernel, options, fmt::join(launch.range.global, ", "),
      fmt::join(launch.range.local, ", "));
  for (const PlanBuffer& buffer : plan.buffers) {
    text += fmt::format("\n[arguments.{}]\nvalues = {}\n", buffer.name, toml_list(buffer.initial));
    if (buffer.is_output()) text += fmt::format("expect = {}\n", toml_list(buffer.expected.values));
  }
  return text;
}

}  // namespace clproof
