#include "kernels/sanitizer/parsing/device_macros.hpp"

#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/quirks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::kernels::sanitizer {
namespace {

std::vector<std::string> identifiers_in(std::string line) {
  std::ranges::replace_if(
      line, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '_'; },
      ' ');
  std::vector<std::string> words = split(line, " ");
  std::erase_if(words, std::not_fn(is_identifier));
  return words;
}

// A driver's macro may reach a test through another macro, or be used as a value.
bool looks_predefined(const std::string& name) {
  return matches("cl_*_*", name) || name.starts_with("__opencl_c_") ||
         (name.starts_with("__") &&
          std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; }));
}

void scan_for_macros(std::string text, std::set<std::string>& tested) {
  for (const char* joint : {"\\\r\n", "\\\n"}) replace_all(text, joint, "");
  for (const std::string& line : split(text, "\r\n")) {
    const std::vector<std::string> words = identifiers_in(line.substr(0, line.find("//")));
    const std::string directive = trim(line).starts_with('#') && !words.empty() ? words[0] : "";
    if (directive == "pragma") continue;

    const bool is_test = directive.starts_with("if") || directive.starts_with("elif");
    for (std::size_t index = is_test ? 1 : 0; index < words.size(); ++index) {
      if (is_test || looks_predefined(words[index])) tested.insert(words[index]);
    }
  }
}

}  // namespace

std::set<std::string> macros_tested_by(const std::string& source,
                                       const std::vector<std::filesystem::path>& headers,
                                       const CompilerOptions& options) {
  std::set<std::string> tested;
  std::set<std::string> defined{"defined",      "__FILE__",          "__LINE__",    "__DATE__",
                                "__TIME__",     "__COUNTER__",       "__VA_ARGS__", "__VA_OPT__",
                                "__FUNCTION__", "cl_mem_fence_flags"};
  scan_for_macros(source, tested);
  for (const std::filesystem::path& header : headers)
    scan_for_macros(read_source_file(header), tested);
  std::string before;
  for (const std::string& word : options.words()) {
    const std::string option = before == "-D" ? before + word : word;
    if (option.starts_with("-D")) defined.insert(option.substr(2, option.find_first_of("=(") - 2));
    before = word;
  }
  std::erase_if(tested, [&](const std::string& name) {
    return defined.contains(name) || name.starts_with("__has_");
  });
  return tested;
}

std::map<std::string, std::string> device_macros(const std::set<std::string>& names,
                                                 const std::string& options, TestContext& context) {
  constexpr std::size_t max_bytes = 1 << 16;
  std::string source =
      "#define CLP_QUOTE(text) #text\n#define CLP_EXPAND(text) CLP_QUOTE(text)\n"
      "constant char clp_text[] = \"\"\n";
  for (const std::string& name : names)
    source += fmt::format("#ifdef {0}\n\"{0} \" CLP_EXPAND(({0})) \"\\n\"\n#endif\n", name);
  source += fmt::format(
      ";\nkernel void clp_macros(global char* text) {{\n"
      "  for (uint i = 0; i < sizeof clp_text && i < {}; ++i) text[i] = clp_text[i];\n}}\n",
      max_bytes);
  context.announce(Phase::build);
  Kernel kernel(Program(context.context(), source,
                        {.flags = options, .cache_directory = {}, .check_arguments = false}),
                "clp_macros");
  const Buffer<char> buffer(context.context(), std::vector<char>(max_bytes + 1));
  Queue queue(context.context());
  queue.launch(kernel, {{1}, {1}}, buffer);
  std::map<std::string, std::string> macros;
  for (const std::string& line : split(queue.read(buffer).data(), "\n")) {
    const std::string name = line.substr(0, line.find(' '));
    // Its parentheses kept any commas in one argument.
    const std::string text = line.substr(name.size() + 2, line.size() - name.size() - 3);
    macros[name] = text.starts_with(quirks::renamed_prefix) ? name : text;
  }
  return macros;
}

}  // namespace clproof::kernels::sanitizer
